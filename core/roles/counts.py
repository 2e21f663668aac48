"""A column that says how many cases each row stands for, as in a table of frequencies."""

import math

import numpy as np

from core.data.hints import is_row_number
from core.data.table import Column, Table
from core.roles.columns import is_whole, tells_time
from core.roles.vocabulary import named, named_only
from core.spec.reading import Kind

_MOST_ROWS, _MOST_COLUMNS = 100_000, 12
_FULL = 0.75  # the share of a grid's cells that must be there, where the name is no help


def find_counts(table: Table) -> str | None:
    """Returns the one column beside a grid, if it holds whole numbers."""
    found = [column for column in table.columns if is_count_of_rows(table, column)]
    found.sort(key=lambda column: (named(column, "frequency"), len(column.levels.labels)), reverse=True)
    return found[0].name if found else None


def is_count_of_rows(table: Table, column: Column, offered: bool = False) -> bool:
    """Returns whether all the other columns form a grid of distinct combinations, each of which it counts.

    `offered` says that the user has given it as weights. That is as good as a name such as 'Freq'.
    """
    if len(table) > _MOST_ROWS or not 3 <= len(table.columns) <= _MOST_COLUMNS or not is_whole(column):
        return False
    if np.nanmin(column.numbers) < 0 or np.nanmax(column.numbers) < 2 or is_row_number(column):
        return False
    if named(column, "exposure") or tells_time(column) or column.notation.unit or column.notation.percent:
        return False
    others = [each for each in table.columns if each is not column and each.kind is not Kind.EMPTY]
    others = [each for each in others if not is_row_number(each)]
    if len(others) < 2 or any(2 * each.values.iloc[:1_000].nunique() > len(table) for each in others):
        return False
    if table.frame(each.name for each in others).duplicated().any():
        return False
    sizes = [len(each.levels.labels) for each in others]
    if offered or named_only(column, "frequency", "tag"):
        # Rows can also be distinct because they are few, and have many columns.
        return len(table) >= 0.1 * math.prod(sizes)
    return len(table) >= _FULL * math.prod(sizes) and 2 * len(column.levels.labels) > min(len(table), 20)
