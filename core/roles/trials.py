"""The column that a target is plainly a number of successes, or a share, of."""

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.roles.columns import is_whole
from core.roles.vocabulary import named_only
from core.rows.sampling import sample
from core.spec.reading import Kind
from core.words import quoted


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


def forms_of_successes(cases: Table, target: str, columns: list[Column]) -> dict[str, str]:
    """Returns the columns that only restate a row's successes, its failures or their share.

    `cases` has the trials written out, with a target of 0 and 1.
    """
    rows = np.flatnonzero(~cases[target].missing)
    sizes = np.ones(len(rows)) if cases.frequencies is None else cases.frequencies[rows]
    _, firsts, places = np.unique(cases.in_file(rows), return_index=True, return_inverse=True)
    trials, successes = np.bincount(places, sizes), np.bincount(places, sizes * cases[target].numbers[rows])
    forms = pd.DataFrame({"successes": successes, "failures": trials - successes, "share": successes / trials})
    found = {}
    for column in columns if len(forms) >= 5 else ():
        with np.errstate(all="ignore"):
            alike = forms.corrwith(pd.Series(column.numbers[rows[firsts]])).abs() > 0.999
        # With rare successes, the failures are all but the number of trials, which is a fair feature.
        if alike.any() and not np.array_equal(column.numbers[rows[firsts]], trials):
            found[column.name] = f"it is {quoted(target)} in another form"
    return found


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
