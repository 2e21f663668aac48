"""When Newey-West errors need a small-sample correction.

A month's effect rests on as many Januaries as there are years. The fit hugs so few, and their residuals understate the
noise. Each spell of time then counts by how far the coefficients move without it, as HC3 does for rows.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.data.table import Table
from core.design.design import Design
from core.evaluate.scores import dense_codes
from core.spec.spec import Spec

_ENOUGH, _FEWEST_TO_JUDGE, _FEWEST_MONTHS = 30, 3, 12


def thin_spells(design: Design, table: Table, spec: Spec, rows: np.ndarray, times: np.ndarray) -> np.ndarray | None:
    """Returns each row's spell, in order of time, if some level is seen in only a few of them.

    A spell is one of the `times` or, where the time column's month is a term, a calendar month.
    """
    if not spec.time:
        return None
    if any(feature.month and feature.column == spec.time for feature in spec.features):
        months = dense_codes(table[spec.time].values.to_numpy()[rows].astype("datetime64[M]"))
        times = months if months.max() + 1 >= _FEWEST_MONTHS else times
    seen = (_spells_of_level(category.positions(table, rows), times) for category in design.categoricals)
    return times if any(spells.min() < _ENOUGH for spells in seen) else None


def unjudged_levels(design: Design, table: Table, rows: np.ndarray, spells: np.ndarray) -> Iterator[np.ndarray]:
    """Yields groupings of the rows in which a level that is seen in only one or two spells is one group."""
    for category in design.categoricals:
        levels = category.positions(table, rows)
        if (thin := _spells_of_level(levels, spells) < _FEWEST_TO_JUDGE).any():
            yield dense_codes(np.where(thin, levels, len(category.levels) + np.arange(len(rows))))


def _spells_of_level(levels: np.ndarray, spells: np.ndarray) -> np.ndarray:
    """Returns, for each row, the number of spells that its level is seen in."""
    return pd.Series(spells).groupby(levels).transform("nunique").to_numpy()
