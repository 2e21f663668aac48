"""The uncertainty that a filled gap adds to a prediction."""

from dataclasses import replace

import numpy as np

from core.analysis import Analysis
from core.data.table import Table
from core.rows.sampling import sample

_MOST_ROWS = 2_000


def gaps_of(analysis: Analysis, table: Table, rows: np.ndarray) -> np.ndarray:
    """Returns a mask, rows by features, of the values that the model fills in."""
    encoders = map(analysis.design.encoder, analysis.spec.feature_names)
    return np.array([table[e.column].missing[rows] if e.fills_gaps else np.zeros(len(rows), bool) for e in encoders]).T


def gap_variance(analysis: Analysis, gaps: np.ndarray) -> np.ndarray:
    """Returns, for each row of `gaps`, the variance on the fitted scale that comes from not knowing those values.

    It is measured by blanking each feature in rows that have it, and seeing how far their predictions move.
    """
    lacking = np.flatnonzero(gaps.any(axis=0)).tolist()
    if not lacking:
        return np.zeros(len(gaps))
    rows = analysis.in_sample.rows[sample(len(analysis.in_sample.rows), _MOST_ROWS)]
    columns = [analysis.table[name] for name in analysis.spec.predictors]
    columns = [replace(column, values=column.values.take(rows).reset_index(drop=True)) for column in columns]

    def predicted(blank: int | None) -> np.ndarray:
        cells = (replace(c, values=c.values.shift(len(rows))) if k == blank else c for k, c in enumerate(columns))
        return analysis.model.centred(Table(tuple(cells)), np.arange(len(rows)))

    moves = np.column_stack([predicted(k) for k in lacking]) - predicted(None)[:, None]
    known = 1.0 * ~gaps_of(analysis, analysis.table, rows)[:, lacking]
    products = moves.T @ moves / np.maximum(known.T @ known, 1)
    return np.maximum(((gaps[:, lacking] @ products) * gaps[:, lacking]).sum(axis=1), 0)
