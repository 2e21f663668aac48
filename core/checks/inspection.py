"""Some of the fitted rows, laid out for a person to look at."""

import numpy as np
import pandas as pd

from core.analysis import Analysis

MOST_LISTED = 200


def listed(analysis: Analysis, rows: np.ndarray) -> pd.DataFrame:
    """The worst missed first, indexed by row number, with the prediction after the target."""
    table, in_sample, target = analysis.table, analysis.in_sample, analysis.design.target
    places = np.searchsorted(in_sample.rows, rows)
    places = places[np.argsort(-np.abs(in_sample.residuals[places]), kind="stable")[:MOST_LISTED]]
    rows = in_sample.rows[places]
    names = dict.fromkeys(filter(None, [table.label_column, *analysis.spec.columns]))
    frame = table.frame(names).iloc[rows].set_axis(pd.Index(rows + 1, name=_unused("Row", table.names)))
    predicted = analysis.model.back_transform(in_sample.fitted[places] - target.centre)
    frame.insert(list(names).index(target.column) + 1, _unused("Predicted", table.names), predicted)
    return frame


def _unused(name: str, taken: list[str]) -> str:
    return _unused(f"{name} ", taken) if name in taken else name
