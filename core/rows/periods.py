"""Periods of time, such as months or working days, and how to find them from a column of times."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.data.table import Column, as_date, label
from core.errors import SpecError
from core.spec.reading import Kind
from core.spec.spec import PeriodName
from core.words import count, quoted

# For each period: NumPy's code for the unit that it is counted in, and how many of those it has.
_UNITS = {
    "hour": ("h", 1),
    "day": ("D", 1),
    "week": ("D", 7),
    "month": ("M", 1),
    "quarter": ("M", 3),
    "year": ("M", 12),
}
_DAYS = {"h": 1 / 24, "D": 1.0, "M": 365.25 / 12}
_IN_A_WEEK = {"h": 168, "D": 7}
_MONDAY = 4  # in days since 1970
_WEEKDAYS = (0, 1, 4, 5, 6)  # Monday to Friday, counted from a Thursday as days since 1970 are
_FULL = 0.8  # the share of the periods that irregular times must fill


@dataclass(frozen=True)
class Period:
    """Numbers the periods. Times are in days since 1970 or, where there is no `unit`, plain numbers."""

    unit: str | None
    size: float  # in units
    origin: float = 0  # the unit that starts period 0
    open: tuple[int, ...] = ()  # the units of a week that count, where some never have a row
    # Where in a period its date stands: so many months in, and then so many days. Negative days count from the end.
    mark_months: int = 0
    mark: float = 0

    def index(self, times: np.ndarray) -> np.ndarray:
        """Returns the number of each time's period. The times must have no gaps."""
        if not self.unit:
            return np.round((times - self.origin) / self.size).astype(np.int64)
        units = _whole(times, self.unit)
        if self.open:
            weeks, within = np.divmod(units, self.week)
            units = weeks * len(self.open) + np.searchsorted(self.open, within)
        return (units - int(self.origin)) // int(self.size)

    def start(self, index: np.ndarray) -> np.ndarray:
        units = index * self.size + self.origin
        if not self.unit:
            return units
        units = units.astype(np.int64)
        if self.open:
            weeks, within = np.divmod(units, len(self.open))
            units = weeks * self.week + np.take(self.open, within)
        return units.astype(f"datetime64[{self.unit}]").astype("datetime64[h]").astype(np.int64) / 24

    def time(self, index: np.ndarray) -> np.ndarray:
        """Returns the time that stands for each period, placed in it as the table's own are."""
        if self.unit == "M":
            return (
                Period("M", 1).start(index * self.size + self.origin + self.mark_months + (self.mark < 0)) + self.mark
            )
        return self.start(index + (self.mark < 0)) + self.mark

    @property
    def week(self) -> int:
        """The units in a week."""
        return _IN_A_WEEK[self.unit or ""]

    @property
    def days(self) -> float:
        """Its usual length, with any closed time shared out."""
        stretch = self.week / len(self.open) if self.open else 1
        return self.size * _DAYS[self.unit] * stretch if self.unit else np.nan

    @property
    def noun(self) -> str:
        if self.unit == "D" and self.open == _WEEKDAYS:
            return "working day"
        names = {units: name for name, units in _UNITS.items()}
        return names.get((self.unit or "", int(self.size)), "period")

    def counted(self, periods: int) -> str:
        return count(periods, self.noun)

    def stamps(self, index: np.ndarray) -> list[str]:
        """Returns each period's time in full, for a file."""
        return [label(as_date(time) if self.unit else round(time, 10)) for time in self.time(index).tolist()]

    def name(self, index: int) -> str:
        """Returns a period as it reads in a sentence."""
        time = self.time(np.array([index]))[0]
        if not self.unit:
            return label(round(time, 10))
        day = as_date(time)
        forms = {"year": f"{day.year}", "quarter": f"Q{day.quarter} {day.year}", "month": f"{day:%B} {day.year}"}
        return forms.get(self.noun, f"{day.day} {day:%B} {day.year}" + (f", {day:%H:%M}" if self.unit == "h" else ""))


def _whole(days: np.ndarray, unit: str) -> np.ndarray:
    seconds = np.round(days * 86_400).astype(np.int64).astype("datetime64[s]")
    return seconds.astype(f"datetime64[{unit}]").astype(np.int64)


def times_of(column: Column) -> tuple[np.ndarray, bool]:
    """Returns a time column's times, and whether they are dates. Years such as 1990 or 1990.25 become dates."""
    if column.kind not in (Kind.NUMBER, Kind.DATE):
        raise SpecError(f"{quoted(column.name)} holds no dates or numbers; choose another time column.")
    times = np.where(np.isfinite(column.numbers), column.numbers, np.nan)
    months = (times[known := ~np.isnan(times)] - 1970) * 12
    yearly = known.any() and 1500 <= times[known].min() <= times[known].max() <= 2200
    if column.kind is Kind.NUMBER and yearly and np.abs(months - months.round()).max() < 0.1:
        times[known] = Period("M", 1).start(months.round())
        return times, True
    return times, column.kind is Kind.DATE


def find_period(times: np.ndarray, dated: bool, wanted: PeriodName | None = None) -> Period:
    """Returns the longest period that gives each time its own or, for irregular times, the shortest that they fill."""
    distinct = np.sort(pd.unique(times[~np.isnan(times)]))
    if len(distinct) < 2:
        raise SpecError("The rows in use have fewer than two different times; choose another time column.")
    if not dated:
        step = float(np.quantile(np.diff(distinct), 0.5, method="lower"))
        if np.ptp(distinct) > 1e15 * step:
            raise SpecError("The times are too far apart to count periods; choose another time column.")
        return Period(None, np.ptp(distinct) / round(np.ptp(distinct) / step), distinct[0])
    candidates = dict(_candidates(distinct))
    if wanted:
        return candidates[wanted]
    for period in reversed(candidates.values()):
        steps = np.diff(period.index(distinct))
        if (steps > 0).mean() > 0.98:  # a stray date or two does not decide it
            period = _strided(period, distinct)
            if np.mean(np.diff(period.index(distinct)) <= 1) >= _FULL - 0.2:
                return period
            break
    return next((p for p in list(candidates.values())[:-1] if _fills(p, distinct)), candidates["year"])


def _fills(period: Period, distinct: np.ndarray) -> bool:
    steps = np.diff(pd.unique(period.index(distinct)))
    return not len(steps) or np.mean(steps == 1) >= _FULL


def _candidates(distinct: np.ndarray) -> Iterator[tuple[str, Period]]:
    """Yields each named period, the shortest first, lined up with these times."""
    days = _whole(distinct, "D")
    for name, (unit, size) in _UNITS.items():
        period = Period(unit, size)
        if size == 1 and unit in _IN_A_WEEK:
            period = replace(period, open=_open(_whole(distinct, unit), _IN_A_WEEK[unit]))
        elif name == "week":
            # A weekly date that a holiday moves by a day or two stays in its week.
            weekdays = np.bincount(days % 7, minlength=7)
            weekly = weekdays.max() > 0.7 * len(days)
            period = replace(period, origin=int(weekdays.argmax()) - 3 if weekly else _MONDAY)
        yield name, _marked(period, distinct)


def _open(units: np.ndarray, week: int) -> tuple[int, ...]:
    """Returns the hours or days of the week that have rows, if others never do in three weeks or more."""
    present = np.unique(units % week)
    often = len(np.unique(units)) >= 0.6 * len(present) * np.ptp(units) / week
    return tuple(present.tolist()) if np.ptp(units) >= 2.5 * week and week // 7 < len(present) < week and often else ()


def _marked(period: Period, distinct: np.ndarray) -> Period:
    """Dates that mostly stand at one place in their period, such as a month's last day, go on doing so."""
    unit, months = period, 0.0
    if period.unit == "M":
        if (found := _usual((_whole(distinct, "M") - period.origin) % period.size)) is None:
            return replace(period, mark_months=0, mark=0)
        unit, months = Period("M", 1), found
    index = unit.index(distinct)
    marks = (_usual(distinct - unit.start(index + end)) for end in (0, 1))
    otherwise = 3 if period.unit == "D" and period.size == 7 and period.origin != _MONDAY else 0
    return replace(period, mark_months=int(months), mark=next((mark for mark in marks if mark is not None), otherwise))


def _usual(values: np.ndarray) -> float | None:
    distinct, counts = np.unique(values.round(6), return_counts=True)
    return float(distinct[counts.argmax()]) if counts.max() > 0.9 * len(values) else None


def _strided(period: Period, distinct: np.ndarray) -> Period:
    """Times that come every second week, or every fifth year, have a period of that length."""
    index = period.index(distinct)
    if (stride := int(np.gcd.reduce(np.diff(index)))) < 2 or period.open:
        return period
    longer = replace(period, size=period.size * stride, origin=period.origin + period.size * int(index[0] % stride))
    return _marked(longer, distinct)
