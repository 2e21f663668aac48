"""Some of the fitted rows, laid out for a person to look at."""

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.table import Column
from core.rows.sampling import sample
from core.spec.reading import Kind
from core.words import readable

MOST_LISTED = 200
_MOST_COMPARED = 2_000


def listed(analysis: Analysis, rows: np.ndarray) -> pd.DataFrame:
    """The worst missed first, indexed by row number. After the target come the prediction, and then the other
    columns, with those first in which these rows are most extreme.
    """
    table, in_sample, target = analysis.table, analysis.in_sample, analysis.design.target
    places = np.searchsorted(in_sample.rows, rows)
    places = places[np.argsort(-np.abs(in_sample.residuals[places]), kind="stable")[:MOST_LISTED]]
    rows = in_sample.rows[places]
    usual = in_sample.rows[sample(len(in_sample.rows), _MOST_COMPARED)]
    others = sorted(analysis.spec.columns, key=lambda name: -_extremity(table[name], rows, usual))
    names = dict.fromkeys(filter(None, [table.label_column, target.column, *others]))
    frame = table.frame(names).iloc[rows].set_axis(pd.Index(table.in_file(rows) + 1, name=_unused("Row", table.names)))
    predicted = analysis.model.back_transform(in_sample.fitted[places] - target.centre)
    frame.insert(list(names).index(target.column) + 1, _unused("Predicted", table.names), readable(predicted))
    if table.trail:
        frame.insert(0, _unused("From", table.names), table.sources(rows))
    return frame


def _extremity(column: Column, rows: np.ndarray, usual: np.ndarray) -> float:
    """Returns how many standard deviations the rows lie from the middle of a number, on average."""
    if column.kind is not Kind.NUMBER:
        return 0.0
    own, others = (pd.Series(column.numbers[each]) for each in (rows, usual))
    with np.errstate(all="ignore"):
        return float(np.nan_to_num((own - others.median()).abs().mean() / others.std()))


def _unused(name: str, taken: list[str]) -> str:
    return _unused(f"{name} ", taken) if name in taken else name
