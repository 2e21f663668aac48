"""The cycles of the calendar that a series may follow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from core.rows.periods import Period

_YEAR = 365.2425
_SPARSE = 0.3  # the share of the periods that are zero
_MONTHS = "January February March April May June July August September October November December".split()
# For each kind of part of a cycle: the field of a date that numbers it, and the names by that number.
_PARTS = {
    "hour": ("hour", [f"{hour:02}:00" for hour in range(24)]),
    "day": ("day_of_week", "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()),
    "month": ("month", ["", *_MONTHS]),
    "quarter": ("quarter", ["", "Q1", "Q2", "Q3", "Q4"]),
}
_MOST_WAVES = {"day": 8, "week": 6, "year": 8}
_MOST_WAVES_OF_WEEKS = 18  # a week's holiday peak needs short ones


@dataclass(frozen=True)
class Season:
    name: str  # of the cycle
    period: Period
    length: float  # in periods
    naive_lag: int  # how many periods back "the same period" lies

    @property
    def harmonics(self) -> np.ndarray:
        """For each column, the number of its waves in a cycle. The cosines come first."""
        most = _MOST_WAVES_OF_WEEKS if self.period.days >= 7 else _MOST_WAVES[self.name]
        if self.name == "week" and self.period.unit == "h":  # faster ones would repeat the day's
            most = len({(hour // 24) for hour in self.period.open} or range(7)) - 1
        waves = np.arange(1, min(most, int((24 if self.name == "day" else self.length) // 2)) + 1)
        return np.append(waves, waves[2 * waves != self.length])

    def columns(self, index: np.ndarray) -> np.ndarray:
        """Returns its sines and cosines. The faster ones are smaller, so that they are shrunk more."""
        cycles = index / self.length
        if self.name == "day":
            cycles = self.period.start(index)
        elif self.name == "year" and self.period.unit != "M":
            cycles = self.period.start(index) / _YEAR
        angles, cosines = 2 * np.pi * np.outer(cycles % 1, self.harmonics), self.harmonics.max()
        waves = np.column_stack([np.cos(angles[:, :cosines]), np.sin(angles[:, cosines:])])
        return waves / np.sqrt(self.harmonics)

    @property
    def part(self) -> str:
        """What the parts of the cycle are called."""
        of_year = "month" if self.period.days < 32 else self.period.noun
        return {"day": "hour", "week": "day", "year": of_year}[self.name]

    def parts(self, index: np.ndarray) -> pd.Categorical:
        """Returns the part of the cycle that each period is in, with the categories in the calendar's order."""
        times = self.period.calendar(index)
        field, names = _PARTS.get(self.part, _PARTS["month"])
        places, codes = np.unique(getattr(times, field), return_inverse=True)
        return pd.Categorical.from_codes(codes, [names[place] for place in places])

    def shows_in(self, values: np.ndarray, index: np.ndarray) -> bool:
        """Among many zeros, a few chance events look like a season to the model. A test of ranks is not fooled."""
        known = ~np.isnan(values)
        if np.mean(values[known] == 0) < _SPARSE or not np.ptp(values[known]):
            return True
        by_part = [own for _, own in pd.Series(values[known]).groupby(self.parts(index[known]))]
        return len(by_part) > 1 and scipy.stats.kruskal(*by_part).pvalue < 0.01


def seasons_of(period: Period) -> Iterator[Season]:
    """Yields the cycles that such periods can show, the shortest first."""
    if period.unit == "h":
        week = len(period.open) or period.week
        day = week / len({hour // 24 for hour in period.open} or range(7))
        if day / period.size >= 2:
            yield Season("day", period, day / period.size, round(day / period.size))
    if period.unit in ("h", "D") and period.size == 1:
        yield Season("week", period, length := len(period.open) or period.week, length)
    if period.unit == "M" and period.size <= 6:
        yield Season("year", period, 12 / period.size, round(12 / period.size))
    if period.unit == "D" and period.days < _YEAR / 2:
        yield Season("year", period, _YEAR / period.days, round(364 / period.days))  # 364 days keep the weekday
