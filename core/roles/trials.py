"""The column that a target is plainly a number of successes, or a share, of."""

import numpy as np

from core.data.table import Column, Table
from core.roles.columns import is_whole
from core.roles.vocabulary import named_only
from core.rows.sampling import sample
from core.spec.reading import Kind


def find_trials(table: Table, target: Column) -> str | None:
    if target.kind is not Kind.NUMBER:
        return None
    rows = sample(len(table), 1_000)
    rows = rows[~target.missing[rows]]
    values = target.numbers[rows] / (100 if target.notation.percent else 1)
    if len(np.unique(values)) < min(3, len(table)) or values.min() < 0:
        return None
    candidates = (column for column in table.columns if column is not target and is_whole(column))
    return next((column.name for column in candidates if _are_trials(column, column.numbers[rows], values)), None)


def _are_trials(column: Column, trials: np.ndarray, values: np.ndarray) -> bool:
    """A share of the right trials is a whole number, to within its rounding."""
    if not (trials >= 1).all() or trials.max() < 2:
        return False
    is_named = named_only(column, "trials", "tag")
    if not (values % 1).any():
        return is_named and bool((values <= trials).all())
    digits = next((places for places in range(1, 7) if np.allclose(values, values.round(places), 0, 1e-12)), 7)
    slack = trials * 0.51 * 10.0**-digits
    if values.max() > 1 or (np.abs(values * trials - np.round(values * trials)) > slack).any():
        return False
    return is_named or (np.log10(np.minimum(2 * slack, 1)).sum() < -6 and np.ptp(trials) > 0)
