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

    @property
    def one(self) -> str:
        return "an hour" if self.noun == "hour" else f"a {self.noun}"

    def counted(self, periods: int) -> str:
        return count(periods, self.noun)

    def calendar(self, index: np.ndarray) -> pd.DatetimeIndex:
        """Returns for each period a time that has its hour, weekday and month."""
        return pd.to_datetime(np.round(self.time(index) * 86_400).astype(np.int64).astype("datetime64[s]"))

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


@dataclass(frozen=True)
class FiscalPeriod(Period):
    """Months of whole weeks, such as four, four and five. Each is numbered as the calendar month that it mostly is."""

    first: int = 0  # the number of the month of the first date
    dates: tuple[float, ...] = ()  # one for each month from there, as the table has them
    steps: tuple[float, ...] = ()  # the days to each of the next three dates, which then repeat

    def month_dates(self, months: np.ndarray) -> np.ndarray:
        place = months - self.first
        within = np.clip(place, 0, len(self.dates) - 1)

        def days_on(place: np.ndarray) -> np.ndarray:
            quarters, more = np.divmod(place - len(self.dates) + 1, 3)
            return quarters * sum(self.steps) + np.cumsum([0, *self.steps])[more]

        return np.take(self.dates, within) + days_on(place) - days_on(within)

    def index(self, times: np.ndarray) -> np.ndarray:
        known = np.clip(np.searchsorted(self.dates, times - 14), 0, len(self.dates) - 1)
        months = self.first + known + np.round((times - np.take(self.dates, known)) / (91 / 3)).astype(np.int64)
        return months // int(self.size)

    def time(self, index: np.ndarray) -> np.ndarray:
        return self.month_dates(index * int(self.size) + int(self.size) // 2)

    def calendar(self, index: np.ndarray) -> pd.DatetimeIndex:
        return Period("M", self.size).calendar(index)

    def name(self, index: int) -> str:
        return Period("M", self.size).name(index)


def _fiscal(distinct: np.ndarray) -> FiscalPeriod | None:
    steps = np.diff(distinct)
    months = np.round(steps / (91 / 3)).astype(int)
    # A year of 53 weeks has one month that is a week longer.
    if len(steps) < 5 or (steps % 7).any() or np.isin(steps, (28, 35, 42)).mean() < 0.9 or (months < 1).any():
        return None
    places = np.cumsum([0, *months])
    ends = (places[1:] - places[-1] - 1) % 3
    pattern = [
        np.median(steps[(ends == k) & (months == 1)]) if ((ends == k) & (months == 1)).any() else 0 for k in range(3)
    ]
    if sorted(pattern) != [28, 28, 35] or np.mean(steps == np.take(pattern, ends)) < 0.85:
        return None
    # Books close on a Friday or a Saturday, and open on a Sunday or a Monday.
    middle = distinct[0] + (-15 if as_date(distinct[0]).day_of_week in (4, 5) else 15)
    dates = 7 * np.round((np.interp(np.arange(places[-1] + 1), places, distinct) - distinct[0]) / 7) + distinct[0]
    first = int(_whole(np.array([middle]), "M")[0])
    return FiscalPeriod("M", 1, first=first, dates=tuple(dates.tolist()), steps=tuple(map(float, pattern)))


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
    if _UNITS[wanted or "month"][0] == "M" and (fiscal := _fiscal(distinct)):
        return replace(fiscal, size=_UNITS[wanted or "month"][1])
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
