"""Dates that were written with digits alone, such as 201501, the week 202146, the year 2019-20 or the day 45292."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core import words
from core.data.remarks import Log
from core.data.table import Column, label
from core.data.values.dates import DAY_COUNTS, parse_dates
from core.data.values.rules import ColumnRules, rules_for
from core.spec.reading import Kind

_FORMATS = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_LABELS = {"weeks": "{}-W{}", "quarters": "{}-Q{}", "years": "FY{}"}
_DATE_WORDS = {"date", "datum", "fecha"}
_WEEK_WORDS = {"week", "yearweek", "wk", "yyyyww", "kw", "woche", "semaine", "semana", "settimana"}
_CALENDAR_WORDS = _DATE_WORDS | _WEEK_WORDS | {"day", "month", "monat", "mes", "period"}
_TIME_WORDS = _CALENDAR_WORDS | {"data", "year", "time", "yyyymm"}
_AMOUNT_WORDS = {"id", "no", "number", "per", "to"}  # as in "sales to date"


def spelled_out(cells: list[str], name: str, rules: ColumnRules) -> tuple[list[str], str]:
    """Returns cells of a year and a number as labels of weeks, quarters or fiscal years, and which of those they are.

    Any other cells, such as months, are returned as they came. Empty cells stay empty.
    """
    pairs = {cell: (int(cell[:4]), int(cell[4:].lstrip("-–/"))) for cell in cells if cell}
    period = (rules.like and rules.like.period) or _period(np.array(sorted(pairs.values())), name)
    if period not in _LABELS:
        return cells, ""
    return [cell and _LABELS[period].format(*pairs[cell]) for cell in cells], period


def _period(pairs: np.ndarray, name: str) -> str:
    """Returns what the numbers after the years count, going by where they start again. The pairs are in order."""
    years, numbers = pairs.T
    if ((numbers == years + 1) | (numbers == (years + 1) % 100)).all() and (len(years) > 1 or numbers[0] > 12):
        return "years"
    if numbers.max() <= 53 and _WEEK_WORDS.intersection(words.name_words(name)):
        return "weeks"
    if len(years) < 6 or years[0] == years[-1] or np.mean(np.diff(numbers) == 1) < 0.6:
        return ""
    return {4: "quarters", 52: "weeks", 53: "weeks"}.get(numbers.max(), "")


def as_dates(numbers: np.ndarray, name: str, rules: ColumnRules) -> tuple[pd.Series, str] | None:
    """Returns the dates and their period, if every number spells a date in the same way."""
    start = numbers[:1_000][~np.isnan(numbers[:1_000])]
    digits = len(label(start[0])) if len(start) else 0
    if (
        digits not in (5, *_FORMATS)
        or not 1800 < start.min() / 10 ** (digits - 4) <= start.max() / 10 ** (digits - 4) < 2101
    ):
        return None
    codes, distinct = pd.factorize(numbers)
    texts = [*map(label, distinct), ""]
    if not all(len(text) == digits and text.isdecimal() for text in texts[:-1]):
        return None
    labels, period = spelled_out(texts, name, rules)
    if period:
        dates = pd.Series(parse_dates(labels, False, None).day_first)
    elif digits in _FORMATS:
        dates = pd.to_datetime(pd.Series(texts), format=_FORMATS[digits], errors="coerce").astype("datetime64[us]")
        period = "months" if digits == 6 else "days"
    else:
        return None
    return None if dates[:-1].isna().any() else (dates.take(codes).reset_index(drop=True), period)


def dates_from_digits(column: Column, log: Log) -> Column:
    """Returns a number column as dates, if its values, or those and its name, leave little doubt."""
    if column.kind is not Kind.NUMBER or (rules := rules_for(column.name, log)).kind or column.notation.unit:
        return column
    name, first = words.quoted(column.name), int(column.missing.argmin())
    named = set() if column.name_words & _AMOUNT_WORDS else column.name_words & _TIME_WORDS
    if spelled := as_dates(column.numbers, column.name, rules):
        dates, period = spelled
        if period in _LABELS:
            certain = dates.nunique() > 3 or bool(named)
        elif named:
            certain = period == "days" or dates.dt.month.max() > 4  # 201501 to 201504 may be quarters
        else:
            certain = dates.nunique() > 12 and dates.dt.month.nunique() > 4  # serial numbers can spell a few dates
    elif _may_count_days(column.numbers, first):
        dates = pd.to_datetime(column.values, unit="D", origin="1899-12-30").dt.round("s").astype("datetime64[us]")
        called_so = named & _DATE_WORDS or (named and column.name_words <= _CALENDAR_WORDS)
        period, certain = "days", bool(called_so) or _follow_the_calendar(dates)
    else:
        return column
    if certain:
        remark = f"Read {name} as dates: {label(column.numbers[first])} is {label(dates[first])}."
        log.note(remark, [column.name], True, log.offer_kind("Read them as numbers", Kind.NUMBER, column.name))
        return Column(column.name, dates, replace(column.notation, date_digits=True, period=period))
    if column.name_words & _TIME_WORDS:
        remark = f"{name} was read as numbers, but values such as {label(np.nanmin(column.numbers))} may be dates."
        log.doubt(remark, [column.name], True, log.offer_kind("Read them as dates", Kind.DATE, column.name))
    return column


def _may_count_days(numbers: np.ndarray, first: int) -> bool:
    low, high = DAY_COUNTS.start, DAY_COUNTS.stop
    return low <= numbers[first] < high and low <= np.nanmin(numbers) and np.nanmax(numbers) < high


def _follow_the_calendar(dates: pd.Series) -> bool:
    """Returns whether the dates fall as no amounts or serial numbers would: monthly, weekly or on working days."""
    days = pd.DatetimeIndex(dates.dropna().dt.normalize().unique()).sort_values()
    if len(days) < 5:
        return False
    if days.is_month_start.all() or days.is_month_end.all():
        return True
    steps = np.diff(days) / np.timedelta64(1, "D")
    working_days = len(days) >= 20 and np.median(steps) == 1 and days.day_of_week.max() < 5
    return bool(working_days or (len(days) >= 10 and np.mean(steps == 7) > 0.8))
