"""Numbers such as -99 that stand for "no value"."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from core import words
from core.data.remarks import Log, quoted_list
from core.data.table import Column, label
from core.data.values.rules import rules_for
from core.spec.reading import Kind

# Codes that are read as missing unasked, and others that are only pointed out.
_CONVENTIONAL = re.compile(r"-?(?:9{2,}(?:\.9+)?|9{2,}[78]|8{3,})|-9\.9+|-0\.99+|-200")
_POSSIBLE = re.compile(rf"{_CONVENTIONAL.pattern}|-?7{{3,}}|-9|-1")
_FEWEST_OTHERS = 4


def as_numbers(codes: list[str], decimal: str = ".") -> np.ndarray:
    """Returns the value of each text, or NaN."""
    texts = pd.Series(codes, dtype="str").str.replace(decimal, ".").str.replace("−", "-")
    return pd.to_numeric(texts, errors="coerce").to_numpy(float, na_value=np.nan)


def _values(column: Column) -> np.ndarray:
    """Returns the numbers of a number column, or of one that was made a category. Other columns give none."""
    if column.kind is Kind.CATEGORY and not column.ordered:
        levels = as_numbers(list(column.values.cat.categories), column.notation.decimal or ".")
        if not np.isnan(levels).any():
            return np.append(levels, np.nan)[column.values.cat.codes]
    return column.numbers if column.kind is Kind.NUMBER else np.empty(0)


def _outlying(values: np.ndarray) -> tuple[list[float], np.ndarray]:
    """Returns the possible codes at either end of the values, and the distinct values between those."""
    if not len(values) or not any(_POSSIBLE.fullmatch(label(end.reduce(values))) for end in (np.fmin, np.fmax)):
        return [], values
    distinct, codes = np.unique(values[np.isfinite(values)]).tolist(), []
    for end in (0, -1):
        while distinct and _POSSIBLE.fullmatch(label(distinct[end])):
            codes.append(distinct.pop(end))
    enough = distinct and np.count_nonzero((distinct[0] <= values) & (values <= distinct[-1])) >= _FEWEST_OTHERS
    return codes if enough else [], np.array(distinct)


def suspected_codes(column: Column) -> list[str]:
    """Returns values that may be codes, since they stand apart from the rest."""
    codes, rest = _outlying(column.numbers if column.kind is Kind.NUMBER else np.empty(0))

    def apart(code: float) -> bool:
        if code < 0 <= rest[0]:
            return code != -1 or rest[-1] > 2
        return code != -1 and max(rest[0] - code, code - rest[-1]) > max(rest[-1] - rest[0], 5)

    return [label(code) for code in sorted(codes) if apart(code)]


def _is_far_out(code: float, rest: np.ndarray) -> bool:
    """The rest are distinct and rising. A large value can be an honest extreme, so it must lie much further out."""
    if code > 0:
        prices = np.mean(np.floor(rest) % 10 == 9) > 0.5
        return code > (5 if code < 100 else 3) * np.abs(rest).max() and not prices
    return bool(rest[0] - code > rest[-1] - rest[0] or (rest[0] >= 0 and (code != -200 or len(rest) > 10)))


def without_missing_codes(columns: list[Column], log: Log) -> list[Column]:
    """Returns the columns without the user's codes, and without conventional ones that repeat far outside the rest.

    A code that repeats in one column counts in the others even where it occurs once. New rows get only the codes of
    the model's own table.
    """
    far: dict[str, dict[float, int]] = {}
    for column in (column for column in columns if column.name not in log.like):
        values, kept = (
            _values(column),
            as_numbers(rules_for(column.name, log).kept_codes) if log.asked.kept_codes else (),
        )
        codes, rest = _outlying(values)
        codes = [c for c in codes if _CONVENTIONAL.fullmatch(label(c)) and c not in kept and len(rest) > 1]
        far[column.name] = {code: int(np.count_nonzero(values == code)) for code in codes if _is_far_out(code, rest)}
    repeated = {code for counts in far.values() for code, count in counts.items() if count > 1}
    for code in sorted(repeated):
        names = [name for name, counts in far.items() if code in counts]
        cells = words.count(sum(far[name][code] for name in names), "cell")
        kept_codes = (*log.asked.kept_codes, *((name, label(code)) for name in names))
        remark = (
            f"Read {label(code)} as missing in {quoted_list(names)} ({cells}): it lies far outside the other values."
        )
        log.note(remark, names, True, log.offer(f"Keep {label(code)} as a value", kept_codes=kept_codes))
    return [_without(c, [label(code) for code in far.get(c.name, ()) if code in repeated], log) for c in columns]


def _without(column: Column, found: list[str], log: Log) -> Column:
    if not (asked := rules_for(column.name, log).missing) and not found:
        return column
    notation = replace(column.notation, missing=tuple(dict.fromkeys([*column.notation.missing, *found])))
    codes = np.concatenate([as_numbers(asked, notation.decimal or "."), as_numbers(found)])
    values = column.values.mask(coded) if (coded := np.isin(_values(column), codes)).any() else column.values
    return Column(
        column.name, values.cat.remove_unused_categories() if column.kind is Kind.CATEGORY else values, notation
    )
