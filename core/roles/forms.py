"""Columns that are only another form of a given one: its log, its value in other units, a cut of it, or its parts."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from core.data.table import Column
from core.roles.columns import is_design_factor, is_year, tells_time
from core.roles.vocabulary import named
from core.rows.sampling import sample
from core.spec.reading import Kind
from core.words import listing, quoted

_MOST_ROWS, _MOST_PARTS = 1_000, 100
_FEWEST_ROWS, _ROWS_A_RATE = 20, 5
_NEAR_COPY = 0.99  # the squared correlation of their ranks
_ROUNDING = 1e-4  # the share of a variance that rounding may leave unexplained


def other_forms(
    name: str, values: np.ndarray, columns: Sequence[Column], rows: np.ndarray, exactly: bool = False
) -> dict[str, str]:
    """Returns those of `columns` that are a form of the column `name`, each with why. It has `values` in `rows`.

    A near copy counts too, unless `exactly` is asked for or the values rise with time, as any two trends do together.
    """
    known = np.flatnonzero(np.isfinite(values))
    known = known[sample(len(known), _MOST_ROWS)]
    values, rows = values[known], rows[known]
    if len(rows) < _FEWEST_ROWS or not np.ptp(values):
        return {}
    order = np.argsort(values, kind="stable")
    values, rows = values[order], rows[order]
    times = (column.numbers[rows] for column in columns if column.kind is not Kind.CATEGORY and tells_time(column))
    a_trend = abs(_rank_correlation(rows, values)) > 0.9 and any(abs(_rank_correlation(t, values)) > 0.9 for t in times)
    found = {}
    for column in columns:
        if how := _form(column, values, rows, name, exactly or a_trend):
            found[column.name] = how
    numbers = [c for c in columns if c.kind is Kind.NUMBER and c.name not in found and not c.missing[rows].mean() > 0.2]
    if parts := _summands(numbers[:_MOST_PARTS], values, rows):
        found |= dict.fromkeys(parts, f"{quoted(name)} is worked out from {listing(map(quoted, parts), 4)}")
    elif ratio := _ratio_parts(numbers[:_MOST_PARTS], values, rows):
        found[ratio[0]] = f"{quoted(name)} is worked out from it and {quoted(ratio[1])}"
    return found


def cut_from(name: str, values: np.ndarray, columns: Sequence[Column], rows: np.ndarray) -> dict[str, str]:
    """Returns the columns that settle a column of a few values outright, as a score does a pass."""
    found = {}
    for column in columns if len(np.unique(values)) <= 10 else ():
        known = ~column.missing[rows] & np.isfinite(values)
        if known.sum() < _FEWEST_ROWS or not np.ptp(values[known]) or column.kind is Kind.DATE or is_year(column):
            continue
        if column.kind is Kind.NUMBER:
            settles = not named(column, "set") and _is_cut(values[known], column.numbers[rows[known]])
        else:
            settles = _follows_levels(values[known], column.levels.codes[rows[known]])
        if settles:
            found[column.name] = f"{quoted(name)} follows from it"
    return found


def _follows_levels(values: np.ndarray, codes: np.ndarray) -> bool:
    within = pd.Series(values).groupby(codes)
    left = ((values - within.transform("mean")) ** 2).sum() / max(1, len(values) - within.ngroups)
    return bool(2 * within.ngroups < len(values) and left < (1 - _NEAR_COPY) * values.var())


def _is_cut(values: np.ndarray, own: np.ndarray) -> bool:
    """Returns whether the few `values` follow from ranges of `own`, as a pass does from a score."""
    order = np.lexsort((values, own))
    changes = np.diff(values[order]) != 0
    return changes.sum() == len(np.unique(values)) - 1 and bool((np.diff(own[order])[changes] > 0).all())


def is_set(column: Column) -> bool:
    """Returns whether it looks like what an experiment varies, so that a reading may follow it almost perfectly."""
    return named(column, "set") or is_design_factor(column)


def _form(column: Column, values: np.ndarray, rows: np.ndarray, name: str, exactly: bool) -> str:
    """`values` are in rising order. A trend over time is no form of them, however closely they follow it."""
    if column.kind not in (Kind.NUMBER, Kind.CATEGORY) or is_year(column) or named(column, "set"):
        return ""
    present = ~column.missing[rows]
    own = (column.numbers if column.kind is Kind.NUMBER else column.levels.codes)[rows[present]]
    values = values[present]
    if len(own) < _FEWEST_ROWS or not np.ptp(own) or not np.ptp(values):
        return ""
    distinct, own_distinct = int(np.count_nonzero(np.diff(values))) + 1, len(np.unique(own))
    # A rare level may lie at one end by chance.
    few = own_distinct <= min(distinct, 10) and np.sort(np.unique(own, return_counts=True)[1])[-2] >= 4
    # A treatment may part the values completely. It was then set, or leaves a wide gap between its groups.
    if few and _is_cut(own, values) and not (distinct > 10 and (is_design_factor(column) or _has_gaps(own, values))):
        if exactly and not np.count_nonzero(np.diff(own[np.argsort(rows[present])])) > own_distinct < distinct:
            return f"it repeats {quoted(name)}" if own_distinct == distinct else ""  # a step in time, such as a new law
        return f"it is a cut of {quoted(name)}" if own_distinct < distinct else f"it repeats {quoted(name)}"
    if column.kind is Kind.CATEGORY or distinct <= 10:
        return ""
    alike = bool(set(name.lower().split()) & column.name_words) or name.lower() in column.name.lower()
    if alike and own_distinct > 10 and _is_converted(own, values):
        return f"it is {quoted(name)} in another form"
    # The log of zero is often written as zero, out of order.
    rest = values != values[0] if values[0] == values[1] else slice(None)
    if _rank_correlation(own[rest], values[rest]) ** 2 < _NEAR_COPY:
        return ""
    near = not exactly and 2 * own_distinct > distinct and not is_design_factor(column)
    return f"it is {quoted(name)} in another form" if alike or near or _is_function(own[rest], values[rest]) else ""


def _is_function(own: np.ndarray, values: np.ndarray) -> bool:
    """Whether one is the other in new units, or its log, or a power of it."""
    with np.errstate(all="ignore"):
        pairs = product((own, np.log(own)), (values, np.log(values)))
        return any(np.corrcoef(a, b)[0, 1] ** 2 > 1 - _ROUNDING for a, b in pairs)


def _is_converted(own: np.ndarray, values: np.ndarray) -> bool:
    """Whether it, or its antilog, is the values at one of a few rates, as a price is after each year's inflation."""
    with np.errstate(all="ignore"):
        rates = (np.sort(np.log(values) - logs) for logs in (np.log(own), own))
        counts = (1 + np.count_nonzero(np.diff(each) > _ROUNDING) for each in rates if np.isfinite(each).all())
        return any(_ROWS_A_RATE * count <= len(np.unique(values)) for count in counts)


def copies(columns: Sequence[Column], target: np.ndarray, rows: np.ndarray) -> dict[str, str]:
    """Returns the numbers that are an earlier one in other units, each with why. `target` has its values in `rows`.

    Two readings of a meter are as close, but what is between them tells of the target.
    """
    known = np.flatnonzero(np.isfinite(target))
    known = known[sample(len(known), _MOST_ROWS // 2)]
    numbers = [column for column in columns if column.kind is Kind.NUMBER]
    if len(known) < _FEWEST_ROWS or len(numbers) < 2:
        return {}
    frame = pd.DataFrame(np.column_stack([target[known], *(column.numbers[rows[known]] for column in numbers)]))
    with np.errstate(all="ignore"):
        centred = (frame - frame.mean()).fillna(0).to_numpy().T
        unit = np.nan_to_num(centred / np.linalg.norm(centred, axis=1, keepdims=True))
    y, scaled = unit[0], unit[1:]
    found: dict[str, str] = {}
    for first, second in np.argwhere(np.triu((scaled @ scaled.T) ** 2 > 1 - _ROUNDING, 1)):
        between, left = (own - (own @ scaled[first]) * scaled[first] for own in (scaled[second], y))
        tells = between @ between > 1e-20 and len(y) * (between @ left) ** 2 > 10 * (between @ between) * (left @ left)
        if not tells and numbers[first].name not in found:
            found.setdefault(numbers[second].name, f"it repeats {quoted(numbers[first].name)}")
    return found


def _has_gaps(own: np.ndarray, values: np.ndarray) -> bool:
    """Whether the widest step between neighbouring values, but for the tails, is where the levels change."""
    steps, at_change = np.diff(values), np.diff(own) != 0
    middle = slice(len(steps) // 10, -(len(steps) // 10))
    return bool(steps[at_change].min() > 3 * steps[middle][~at_change[middle]].max(initial=0))


def _rank_correlation(a: np.ndarray, b: np.ndarray) -> float:
    if len(a) < _FEWEST_ROWS or not np.ptp(a) > 0 or not np.ptp(b):
        return 0.0
    if abs(np.corrcoef(np.argsort(np.argsort(a, kind="stable")), np.arange(len(a)))[0, 1]) < 0.5:  # most columns
        return 0.0
    return float(np.corrcoef(pd.Series(a).rank(), pd.Series(b).rank())[0, 1])


def _summands(columns: Sequence[Column], values: np.ndarray, rows: np.ndarray) -> list[str]:
    """Returns the columns whose sum, difference or mean the values are, to within rounding."""
    if len(columns) < 2:
        return []
    matrix = np.column_stack([column.numbers[rows] for column in columns])
    complete = np.isfinite(matrix).all(axis=1)
    if complete.sum() < len(columns) + 10:
        return []
    matrix, values = matrix[complete] - matrix[complete].mean(axis=0), values[complete] - values[complete].mean()
    sizes = np.linalg.norm(matrix, axis=0)
    matrix /= np.where(sizes, sizes, 1)

    def fitted(used: np.ndarray) -> np.ndarray | None:
        coefficients = np.linalg.lstsq(matrix[:, used], values, rcond=1e-7)[0]
        left = values - matrix[:, used] @ coefficients
        return coefficients if left @ left <= _ROUNDING * (values @ values) else None

    used = np.ones(len(columns), bool)
    if (coefficients := fitted(used)) is None:
        return []
    for place in np.argsort(np.abs(coefficients)):
        used[place] = False
        used[place] = fitted(used) is None
    if used.sum() < 2 or (coefficients := fitted(used)) is None:
        return []
    weights = np.abs(coefficients / sizes[used])
    is_sum = any(np.allclose(weights, each, rtol=0.03) for each in (1, 1 / used.sum()))
    return [column.name for column, is_part in zip(columns, used, strict=True) if is_part and is_sum]


def _ratio_parts(columns: Sequence[Column], values: np.ndarray, rows: np.ndarray) -> tuple[str, str] | None:
    """Returns the numerator and the denominator, if the values are a rate that was worked out from two columns."""
    some = sample(len(rows), 200)
    with np.errstate(all="ignore"):
        y, logs = np.log(values[some]), np.log([column.numbers[rows[some]] for column in columns])
        known = np.isfinite(y)
        if known.sum() < _FEWEST_ROWS or len(columns) < 2:
            return None
        left = (logs[:, None] - logs - y)[:, :, known].var(axis=2)
    left[np.diag_indices(len(columns))] = np.nan
    top, bottom = divmod(int(np.argmin(np.nan_to_num(left, nan=np.inf))), len(columns))
    return (columns[top].name, columns[bottom].name) if left[top, bottom] < _ROUNDING * y[known].var() else None
