"""Columns that say which row it is, or where and when, and so are no measurement of it."""

from datetime import date
from itertools import pairwise

import numpy as np

from core.data.hints import is_row_number
from core.data.table import Column, Table
from core.roles.vocabulary import named_as_id, named_only
from core.rows.periods import times_of
from core.rows.sampling import sample
from core.spec.reading import Kind

FULLEST_EMPTY = 0.1  # a column that fewer rows have than this share is as good as empty
ID_WORDS = set("id uuid guid index idx key row rowid rownames obs serial unnamed case seqno".split())
_NUMBERING_WORDS = set("no nr num number serial key pid parcel order invoice ticket account".split())
_CODE_WORDS = set("code zip zipcode postcode postal fips phone sku isbn plz cep".split())
_HOUR_WORDS = {"hr", "hh"}
_CALENDAR_WORDS = _HOUR_WORDS | set("quarter qtr month mo mm week wk weekday wday dow day dd hour year yr".split())
_YEAR_WORDS = set("year yr yyyy jahr ano año année anno".split())
_STEP_WORDS = set("t time trend period wave round visit session occasion date season".split())
_COORDINATE_WORDS = set("lat latitude lon long lng longitude easting northing coord coordinate".split())


def some_values(column: Column) -> np.ndarray:
    """Returns a sample of a column's finite numbers."""
    values = column.numbers[sample(len(column.values), 5_000)]
    return values[np.isfinite(values)]


def is_whole(column: Column) -> bool:
    return column.kind is Kind.NUMBER and len(values := some_values(column)) > 0 and not (values % 1).any()


def is_id(column: Column) -> bool:
    """Returns whether a column labels its rows, as an order number or a postcode does."""
    if column.kind is Kind.CATEGORY:
        return _is_numbered(column)
    if not is_whole(column) or np.ptp(some_values(column)) == 1:  # a 'phone' of 0 and 1 says who has one
        return False
    words, values = column.name_words, column.numbers[np.isfinite(column.numbers)]
    if words & _CODE_WORDS or "id" in words or is_row_number(column):
        return True
    if named_as_id(column) and any("id" in (word[:2], word[-2:]) for word in words):
        return True
    if is_calendar_part(column):
        return False
    # An order with several lines repeats its number, but never goes back to an earlier one as a month does.
    if any((steps >= 0).all() and _counts_on(steps) for steps in (np.diff(values), -np.diff(values))):
        return True
    # "Price index" and "order number" are told apart by their values: an ID does not repeat.
    if "of" in words or len(np.unique(values := some_values(column))) < 0.98 * len(values):
        return False
    numbering = bool(words) and (
        words <= ID_WORDS | _NUMBERING_WORDS or bool(words & {"no", "nr", "number", "serial", "key"})
    )
    numbering |= named_only(column, "individual", "place", "tag") and len(values) >= 20
    # Amounts of a hundred million vary by more than this, and are rounded or have a unit.
    long_code = (
        len(values) >= 20 and 1e8 <= values.min() <= values.max() < 2 * values.min() and not column.notation.unit
    )
    return numbering or bool(long_code and (values % 1_000).any())


def _is_numbered(column: Column) -> bool:
    """Its levels differ only in their digits, as #1001 and #1002 do, and each has a few rows."""
    labels = column.levels.labels
    return (
        len(labels) >= 10
        and column.count < 10 * len(labels)
        and labels.str.replace(r"\d+", "0", regex=True).nunique() == 1
    )


def _counts_on(steps: np.ndarray) -> bool:
    moves = steps[steps > 0]
    return len(moves) > 0.3 * len(steps) and len(moves) >= 15 and (moves == 1).mean() > 0.9


def is_year(column: Column) -> bool:
    if not is_whole(column):
        return False
    values = some_values(column)
    if column.name_words & _YEAR_WORDS:
        return bool(values.min() >= 1000 and values.max() <= 2200) or column.name_words <= _YEAR_WORDS
    return bool(values.min() >= 1900 and values.max() <= date.today().year + 5)


def is_calendar_part(column: Column) -> bool:
    """'Month number', 'day of week' or 'month sold', but not 'days' or 'visits per month'."""
    words = column.name_words - {"number", "no", "of", "sold"}
    most = 24 if words <= _HOUR_WORDS else 366  # an 'HR' of 80 is a heart rate
    return is_year(column) or (bool(words) and words <= _CALENDAR_WORDS and (some_values(column) <= most).all().item())


def tells_time(column: Column) -> bool:
    """Returns whether a column says when: a date, a part of the calendar, or a step with such a name."""
    if column.kind is Kind.DATE or (column.name_words and column.name_words <= _STEP_WORDS | _YEAR_WORDS):
        return True
    return is_calendar_part(column)


def is_amount(column: Column) -> bool:
    return column.kind is Kind.NUMBER and not is_id(column) and not is_calendar_part(column)


def is_coordinate(column: Column, table: Table) -> bool:
    """Mostly y is the thing to explain. It is a place as 'y position', or as x, y or x, y, z among many columns."""
    words = column.name_words
    if column.name.lower() in ("x", "y", "z"):
        names = [name.lower() for name in table.names]
        if {"x", "y", "z"} <= {*names}:
            return len(names) > 4
        pairs = (pair for pair in pairwise(table.columns) if [each.name.lower() for each in pair] == ["x", "y"])
        return len(names) > 5 and any(all(map(is_amount, pair)) for pair in pairs)  # R calls its row numbers X
    on_the_globe = bool(words & _COORDINATE_WORDS) and (np.abs(some_values(column)) <= 360).all().item()
    return (
        on_the_globe
        or bool(words & {"easting", "northing"})
        or (bool(words & {"x", "y"}) and bool(words & {"pos", "position", "coord", "utm"}))
    )


def is_design_factor(column: Column) -> bool:
    """Returns whether the values were set rather than observed: all equally common, or numbering groups in order."""
    if column.count < 20:
        return False
    values = column.numbers if column.kind in (Kind.NUMBER, Kind.DATE) else column.levels.codes
    counts = np.unique(values[:100_000], return_counts=True)[1]
    in_order = len(counts) > 5 and counts.mean() > 2 and is_whole(column) and (values[1:] >= values[:-1]).all()
    return bool(counts.min() == counts.max() > 2 or (in_order and np.ptp(values) < 2 * len(counts)))


def time_choices(table: Table) -> list[str]:
    """Returns the columns that a forecast or a lag can run along: dates, and then years, the finest first."""
    numbers = (table[name] for name in table.named(Kind.NUMBER))
    years = [c.name for c in numbers if c.name_words & {"year", "yr", "time", "date", "jahr", "año"} and times_of(c)[1]]
    return table.named(Kind.DATE) + sorted(years, key=lambda name: -table[name].values.nunique())
