"""Rows that stand twice, because two exports overlap or the clocks went back."""

import numpy as np
import pandas as pd

from core.data.hints import is_row_number
from core.data.table import Column, Table
from core.roles.columns import is_id
from core.roles.vocabulary import named, named_only
from core.rows.periods import Period, find_period
from core.spec.reading import Kind
from core.spec.spec import Spec

_MOST_COPIES, _MOST_CATEGORIES = 3, 6
_FULL = 0.9  # the share of the periods that have a row, in a table with one for each
_NONE = np.empty(0, int)


def repeated_rows(
    table: Table, spec: Spec, rows: np.ndarray, times: np.ndarray, dated: bool, groups: np.ndarray
) -> np.ndarray:
    """Returns those of `rows` that a later one repeats. `times` and `groups` are those of the whole table.

    Identical transactions are real. So it takes an ID that repeats, or a table with otherwise one row for each time.
    """
    keys = pd.DataFrame({"time": times[rows], "group": groups[rows]}, rows)
    if keys["time"].nunique() < 3 or not keys.duplicated().any():
        return _NONE
    content = [c for c in table.columns if not (named_only(c, "origin") or is_row_number(c) or c.derivation)]
    for column in filter(_may_name_rows, content):
        ids = column.values.take(rows).dropna()
        twice = ids.index[ids.duplicated(keep=False)].to_numpy()
        if 0 < len(twice) < 0.9 * len(ids) and len(copies := _copies(content, twice)) == ids.duplicated().sum():
            return copies

    categories = [c for c in content if c.kind is Kind.CATEGORY or (named(c, "place") and is_id(c))][:_MOST_CATEGORIES]
    for apart in ([], *([column] for column in categories), categories):
        own = keys.assign(**{f"by {k}": column.levels.codes[rows] for k, column in enumerate(apart)})
        sizes = own.value_counts(sort=False)
        if sizes.max() == 1:
            break
        if sizes.max() > _MOST_COPIES or not _is_full(sizes.index.to_frame(index=False), dated):
            continue
        earlier = rows[own.duplicated(keep="last")]
        # Where most are identical, the others were revised in the later export.
        copies = _copies(content, rows[own.duplicated(keep=False)])
        if 2 * len(copies) >= len(earlier) and table[spec.target].values.nunique() >= min(8, len(sizes) / 2):
            return earlier
        if dated and (times[rows] % 1).any() and clocks_go_back(times[earlier]):
            return earlier
    return _NONE


def clocks_go_back(times: np.ndarray) -> bool:
    """Returns whether these times are all in the small hours of a Sunday in autumn, north or south."""
    when = Period("h", 1).calendar(Period("h", 1).index(times))
    return bool((when.hour.isin([1, 2, 3]) & (when.day_of_week == 6) & when.month.isin([3, 4, 10, 11])).all())


def _may_name_rows(column: Column) -> bool:
    return is_id(column) or (column.kind is Kind.TEXT and named(column, "tag"))


def _copies(columns: list[Column], rows: np.ndarray) -> np.ndarray:
    return rows[pd.DataFrame({c.name: c.values.take(rows) for c in columns}).duplicated(keep="last").to_numpy()]


def _is_full(keys: pd.DataFrame, dated: bool) -> bool:
    times = keys.pop("time").to_numpy()
    index = pd.Series(find_period(times, dated).index(times)).groupby([keys[name] for name in keys])
    even = index.value_counts().value_counts(normalize=True).iloc[0] >= _FULL
    return bool(even and index.nunique().sum() >= _FULL * (index.max() - index.min() + 1).sum())
