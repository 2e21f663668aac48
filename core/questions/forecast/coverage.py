"""How much of each period the rows of a flow cover, and how long the periods are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.questions.forecast.question import Absent
from core.questions.forecast.special_days import SpecialDays
from core.questions.forecast.zeros import always_zero
from core.rows.periods import FiscalPeriod, Period


@dataclass(frozen=True, eq=False)
class Covered:
    lengths: np.ndarray  # of each period, less its holes; the usual one is about 1
    empty: np.ndarray  # a mask of the periods that have no row, and are zero
    zeroed: int = 0  # in grains
    holes: int = 0


@dataclass(frozen=True)
class Coverage:
    period: Period
    grain: Period  # the rows' own period if they are regular, and else `period`
    special: SpecialDays
    absent: Absent | None  # None: a gap, except in a season that never has a row
    events: bool  # rows are single events, at any time
    dates_end: bool  # a fiscal month's date is its last day

    def of(self, index: np.ndarray, past: int, present: np.ndarray) -> Covered:
        """`present` has the numbers of the grains with a row, and the first `past` of `index` are not ahead."""
        grains = index
        if self.grain != self.period:
            first, last = self.grain.index(self.period.start(np.array([index[0] - 1, index[-1] + 2])))
            grains = np.arange(first, last + 1)
        place = (grains if grains is index else self.period.index(self.grain.time(grains))) - index[0]
        grains, place = grains[inside := (place >= 0) & (place < len(index))], place[inside]

        has_row = np.isin(grains, present)
        due = (place < past) & (grains >= present.min())
        zero = due & ~has_row
        if self.absent is Absent.GAP:
            zero[:] = False
        elif not self.absent:
            zero &= always_zero(np.where(due, has_row, np.nan), self.grain, grains, self.special)
        covered = has_row | zero | (place >= past)
        days = self._days(grains)
        lengths = np.bincount(place, days * covered, len(index))
        empty = (lengths > 0) & (np.bincount(place, has_row, len(index)) == 0) & (np.arange(len(index)) < past)
        usual = days.sum() / len(index)
        return Covered(np.where(lengths, lengths / usual, 1), empty, int(zero.sum()), int((due & ~covered).sum()))

    def _days(self, grains: np.ndarray) -> np.ndarray:
        """Returns the grains' lengths, in any one unit. Monthly figures follow their months' lengths as a season."""
        grain = self.grain
        if isinstance(grain, FiscalPeriod):
            edges = np.append(grains, grains[-1] + 1) * int(grain.size)
            return np.diff(grain.month_dates(edges - 1 if self.dates_end else edges))
        if self.events and grain.unit == "M":
            return np.diff(grain.start(np.append(grains, grains[-1] + 1)))
        return np.ones(len(grains))


def dates_end(period: Period, totals: pd.Series) -> bool:
    """Returns whether fiscal months' totals are steadier per day since the date before than per day until the next."""
    if not isinstance(period, FiscalPeriod):
        return False
    totals = totals.groupby("period").sum()
    dates = [period.month_dates(totals.index.to_numpy() + step) for step in (-1, 0, 1)]
    since, until = ((totals / days).diff().abs().mean() for days in np.diff(dates, axis=0))
    return bool(since <= until)
