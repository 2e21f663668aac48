"""Dates in the usual spellings."""

import datetime
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.data.values.century import full_year
from core.lazy import cached_property

# In English, German, French, Spanish, Portuguese, Italian and Dutch.
_MONTH_NAMES = (
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, 5, len(name))
}
_YEAR, _NAME, _DAY = r"(?P<y>[12]\d{3})", r"(?P<name>[^\W\d]{3,10})\.?", r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?"
_ANY_YEAR = r"(?P<y>[12]\d{3}|\d\d)"
# A numbered part of a year. In French S05 is a week, and S1 half a year.
_PART = (
    r"(?:(?:q|qtr|quarter|quartal|t|trim(?:estre)?)\.? ?(?P<q>[1-4])|(?:h|s|hj|sem(?:est(?:er|re))?) ?(?P<h>[12])"
    r"|(?:w|wk|week|kw|cw|woche|s(?=\d\d)|sem(?:aine|ana)|settimana)\.? ?(?P<w>[0-4]?\d|5[0-3]))"
)
_FISCAL = r"(?:fy ?)"
_FORMS = [
    re.compile(r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?" + form, re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.年] ?(?P<m>\d\d?)[-/.月] ?(?P<d>\d\d?)[.日]?",
        r"(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)(?P=mark) ?(?P<y>[12]\d{3})\.?",
        r"(?P<a>\d\d?)(?P<mark>/)(?P<b>\d\d?)/(?P<y>\d\d)",
        r"(?P<a>\d\d)(?P<mark>[-.])(?P<b>\d\d)(?P=mark)(?P<y>\d\d)",
        rf"{_FISCAL}?{_YEAR}[-/:, ]*{_PART}",
        rf"{_PART}[-/, ]+{_FISCAL}?{_YEAR}",
        rf"{_FISCAL}{_ANY_YEAR}[-/ ]?{_PART}",
        rf"q(?P<q>[1-4])[-/ '’]*{_FISCAL}?{_ANY_YEAR}",
        rf"(?P<q>[1-4])(?:q|\. ?quartal )[- ]?{_ANY_YEAR}",
        rf"{_FISCAL}{_ANY_YEAR}(?:[-–/](?:\d\d){{1,2}})?",
        rf"{_DAY}(?: de | of |[-/ ])?{_NAME}(?: de |, |[-/ ])?{_ANY_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_ANY_YEAR}",
        rf"{_YEAR}[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}(?:, |[-/ ])?{_YEAR}",
        rf"{_NAME}-(?P<y>\d\d)",
        rf"{_YEAR}(?:[-/m年]|-m)(?P<m>\d\d?)月?",
        rf"(?P<m>\d\d?)[-/]{_YEAR}",
    )
]
# Only where the user says that the column holds dates: on their own these are numbers.
_BARE = re.compile(rf"{_YEAR}(?:(?P<m>\d\d)(?P<d>\d\d)?)?")
_DIGIT = re.compile(r"\d")
_SERIAL = re.compile(r"\d{5}(?:\.\d+)?")
DAY_COUNTS = range(30_000, 50_000)  # those that a spreadsheet gives the days from 1982 to 2036
# A year and a number, such as 2011-12. Only the whole column tells a month from a week or a fiscal year.
YEAR_AND_NUMBER = r"[12]\d{3}[-–/](?:[12]\d)?\d\d"
_TIME = re.compile(
    r"(?:T|,? | at )(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:Z|UTC|GMT)?(?:[-+]\d\d:?(?:\d\d)?)?$",
    re.IGNORECASE,
)
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30).toordinal() - _EPOCH
_ANY_CENTURY = 2049
_MOST_STRAYS = 0.2  # for each date that suits the user's order
NO_DATE = np.datetime64("NaT", "us")


class _Day(NamedTuple):
    """Days since 1970 under each order of day and month; NaN where that gives no date."""

    day_first: float = np.nan
    month_first: float = np.nan
    period: str = ""
    dotted: bool = False
    short_year: int | None = None


@dataclass(frozen=True)
class Dates:
    day_first: np.ndarray
    month_first: np.ndarray
    periods: frozenset[str]  # of "days", "weeks", "months", "quarters", "half-years" and "years"
    dotted: bool
    short_years: frozenset[int] = frozenset()  # those written with two digits
    last_year: int | None = None  # which gave them their century
    asked_order: bool | None = None

    @cached_property
    def order(self) -> bool | None:
        """Whether the day comes first, if the user says so or the column shows it.

        The user's word holds despite stray cells, but not for a column that is plainly written the other way.
        """
        if self.asked_order is not None:
            theirs, other = (self.day_first, self.month_first)[:: 1 if self.asked_order else -1]
            if np.count_nonzero(np.isnat(theirs) & ~np.isnat(other)) <= _MOST_STRAYS * np.count_nonzero(
                ~np.isnat(theirs)
            ):
                return self.asked_order
        lead = int(np.isnat(self.month_first).sum()) - int(np.isnat(self.day_first).sum())
        return lead > 0 if lead else None

    @property
    def swappable(self) -> bool:
        return self.order is None and not np.array_equal(self.day_first, self.month_first, equal_nan=True)

    @property
    def likely_order(self) -> bool | None:
        """Dots go with the day first; and monthly figures over several years fall on the first of a month."""
        if self.dotted:
            return True
        for order, values in ((True, self.day_first), (False, self.month_first)):
            dates = pd.DatetimeIndex(values).dropna()
            if (dates.day == 1).all() and dates.year.nunique() > 1:
                return order
        return None


def looks_like_date(cell: str) -> bool:
    if not _DIGIT.search(cell) or _SERIAL.fullmatch(cell):
        return False
    return bool(_day(_TIME.sub("", cell), False, _ANY_CENTURY).period or re.fullmatch(YEAR_AND_NUMBER, cell))


def part_of_year(text: str) -> tuple[str, int] | None:
    """Returns what a label such as 'März', 'Q3' or 'KW 5' counts, such as "months", and its number."""
    if month := _MONTHS.get(text.lower().removesuffix(".")):
        return "months", month
    found = re.fullmatch(_PART, text, re.IGNORECASE)
    if found and not found["h"]:
        return ("quarters", int(found["q"])) if found["q"] else ("weeks", int(found["w"]))
    return None


def parse_dates(cells: list[str], forced: bool, last_year: int | None) -> Dates:
    """Returns the dates of the cells. A time keeps its clock reading, whatever zone it names."""
    clock = np.zeros(len(cells))
    if ":" in "".join(cells):
        times = [_TIME.search(cell, max(0, cell.find(":") - 6)) if ":" in cell else None for cell in cells]
        cells = [cell[: time.start()] if time else cell for cell, time in zip(cells, times, strict=True)]
        clock = np.array([_seconds(time) if time else 0.0 for time in times])
    codes, distinct = pd.factorize(np.array(cells, object))
    known = list(map(_day, distinct, repeat(forced), repeat(last_year or _ANY_CENTURY)))
    day_first, month_first, lengths, dotted, short_years = zip(*known, strict=True)
    days = np.array([day_first, month_first]).T[codes]
    micros = np.round(np.nan_to_num(days) * 86_400).astype(np.int64) * 1_000_000
    micros += np.round(clock * 1e6).astype(np.int64)[:, None]
    values = np.where(np.isnan(days), NO_DATE, micros.view("datetime64[us]"))
    periods, years = frozenset(lengths) - {""}, frozenset(short_years) - {None}
    return Dates(values[:, 0], values[:, 1], periods, any(dotted), years, last_year if years else None)


def _seconds(time: re.Match[str]) -> float:
    hours, minutes, seconds, half = time.groups("")
    hour = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
    return 3600 * hour + 60 * int(minutes) + float(seconds.replace(",", ".") or 0)


@lru_cache(1 << 15)  # a wide table has the same days in many columns
def _day(text: str, forced: bool, last_year: int) -> _Day:
    if _SERIAL.fullmatch(text) and (forced or int(text[:5]) in DAY_COUNTS):
        return _Day(float(text) + _SPREADSHEET_EPOCH, float(text) + _SPREADSHEET_EPOCH, "days")
    forms = [*_FORMS, _BARE] if forced else _FORMS
    found = next(filter(None, (form.fullmatch(text) for form in forms)), None)
    if not found:
        return _Day()
    parts = {name: part for name, part in found.groupdict().items() if part}
    short = int(parts["y"]) if len(parts["y"]) == 2 else None
    year = int(parts["y"]) if short is None else full_year(short, last_year)
    if "a" in parts:
        first, second = int(parts["a"]), int(parts["b"])
        both = _days(year, second, first), _days(year, first, second)
        return _Day() if np.isnan(both).all() else _Day(*both, "days", parts["mark"] == ".", short)
    if "w" in parts:
        # Week 1 holds 4 January. A week 53 that the ISO calendar lacks is the next year's first.
        fourth = datetime.date(year, 1, 4)
        monday = fourth.toordinal() - fourth.weekday() + 7 * (int(parts["w"]) - 1) - _EPOCH
        return _Day(monday, monday, "weeks", False, short)
    if "q" in parts:
        month, period = 3 * int(parts["q"]) - 2, "quarters"
    elif "h" in parts:
        month, period = 6 * int(parts["h"]) - 5, "half-years"
    elif "name" in parts or "m" in parts:
        month = _MONTHS.get(parts["name"].lower(), 0) if "name" in parts else int(parts["m"])
        period = "days" if "d" in parts else "months"
    else:
        month, period = 1, "years"
    days = _days(year, month, int(parts.get("d", 1)))
    return _Day() if np.isnan(days) else _Day(days, days, period, False, short)


def _days(year: int, month: int, day: int) -> float:
    try:
        return datetime.date(year, month, day).toordinal() - _EPOCH
    except ValueError:
        return np.nan
