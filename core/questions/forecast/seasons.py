"""The cycles of the calendar that a series may follow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.rows.periods import Period

_YEAR = 365.2425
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
        cycles = index / self.length
        if self.name == "day":
            cycles = self.period.start(index)
        elif self.name == "year" and self.period.unit != "M":
            cycles = self.period.start(index) / _YEAR
        angles, cosines = 2 * np.pi * np.outer(cycles % 1, self.harmonics), self.harmonics.max()
        return np.column_stack([np.cos(angles[:, :cosines]), np.sin(angles[:, cosines:])])

    @property
    def part(self) -> str:
        """What the parts of the cycle are called."""
        of_year = "month" if self.period.days < 32 else self.period.noun
        return {"day": "hour", "week": "day", "year": of_year}[self.name]

    def parts(self, index: np.ndarray) -> pd.Categorical:
        """Returns the part of the cycle that each period is in, with the categories in the calendar's order."""
        times = pd.to_datetime(np.round(self.period.time(index) * 86_400).astype(np.int64).astype("datetime64[s]"))
        places, names = {
            "hour": (times.hour, times.strftime("%H:00")),
            "day": (times.day_of_week, times.day_name()),
            "quarter": (times.quarter, "Q" + times.quarter.astype(str)),
        }.get(self.part, (times.month, times.month_name()))
        return pd.Categorical(names, pd.unique(names[np.argsort(places, kind="stable")]))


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
