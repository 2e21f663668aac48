"""Which amounts may be added up."""

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.roles.vocabulary import are_all, named, named_only
from core.spec.reading import Kind

_MOST_ROWS, _FEWEST_STEPS = 2_000, 8


def is_flow(column: Column) -> bool:
    """Amounts such as sales add up. Prices, rates, readings and balances do not."""
    unit = column.notation.unit
    if column.notation.percent or unit in ("%", "°C", "°F") or "/" in unit or "%" in column.name:
        return False
    if named(column, "change") and not named(column, "level", "each"):
        return True
    return not named(column, "level", "balance") and (named(column, "total") or not named(column, "each"))


def can_be_negative(column: Column) -> bool:
    return named(column, "signed", "change")


def is_running_total(table: Table, column: Column, group: str | None = None) -> bool:
    """Returns whether each row moves it by another column's amount, or by a credit or a debit."""
    if column.kind is not Kind.NUMBER:
        return False
    values = column.values.iloc[:_MOST_ROWS]
    within = values.groupby(table[group].levels.codes[:_MOST_ROWS] if group else np.zeros(len(values)))
    # A column such as 'change on last month' was worked out from the values, and says nothing of what they are.
    others = [c for c in table.columns if c.kind is Kind.NUMBER and c is not column and not named(c, "change")]
    for steps in (within.diff().abs().to_numpy(), within.diff(-1).abs().to_numpy()):  # the newest row may come first
        moved = steps > 0
        matches = [np.isclose(np.abs(c.numbers[:_MOST_ROWS]), steps, 1e-9, 0.011)[moved] for c in others]
        best = sorted(matches, key=np.count_nonzero)[-2:]
        if best and len(np.unique(steps[moved].round(2))) >= _FEWEST_STEPS and np.any(best, axis=0).mean() > 0.9:
            return True
    return False


def unit_column(table: Table, amount: Column, rows: np.ndarray) -> str | None:
    """Returns a column that gives the amount more than one currency or unit in these rows."""
    words = amount.name_words
    own_currency = bool(amount.notation.unit) or named(amount, "currencies")
    for column in table.columns:
        if column.kind is not Kind.CATEGORY or column is amount:
            continue
        labels = column.levels.labels
        if (named_only(column, "currency", "tag") and named(column, "currency")) or are_all("currencies", labels):
            applies = not own_currency and not named(amount, "quantity")
        elif are_all("measures", labels) and labels.str.len().max() > 1:  # S, M and L are sizes
            applies = not own_currency and not named(amount, "money") and not named(amount, "measures")
        else:
            applies = named_only(column, "measure", "tag") and named(column, "measure") and len(words) <= 1
        if applies and np.count_nonzero(pd.unique(column.levels.codes[rows]) >= 0) > 1:
            return column.name
    return None
