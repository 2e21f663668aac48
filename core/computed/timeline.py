"""Each row's place in time, for finding the rows that came before it."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd

from core import limits
from core.data.table import Table
from core.errors import SpecError
from core.rows.periods import Period, find_period, times_of
from core.rows.select import eligible_rows
from core.spec.spec import Spec

_MOST_PICKING = 2  # if it takes more filters than this to pick one series, all of them are applied


@dataclass(frozen=True, eq=False)
class Timeline:
    period: Period
    size: int  # of the table
    rows: np.ndarray  # those that have a place, sorted by group and then by time
    places: np.ndarray  # rising; one period is a step of 1, and groups lie far apart

    @classmethod
    def of(cls, table: Table, spec: Spec, period: Period | None = None) -> Self:
        """A filter chooses rows, and does not change what came before them, so hidden rows have a place too.

        Only a filter that picks one of several series with the same times is applied first, as one shop of many.
        """
        if not spec.time:
            raise SpecError("it needs a time column to follow; choose one")
        rules = [rule for rule in spec.filters if rule.column not in spec.over_time]
        rules.sort(key=lambda rule: rule.column == spec.time)
        for size in range(min(len(rules), _MOST_PICKING + 1)):
            for picking in combinations(rules, size):
                with suppress(SpecError):
                    return cls._of_eligible(table, spec.but(filters=picking), period)
        return cls._of_eligible(table, spec.but(filters=tuple(rules)), period)

    @classmethod
    def _of_eligible(cls, table: Table, spec: Spec, period: Period | None) -> Self:
        times, dated = times_of(table[spec.time or ""])
        groups = table[spec.group].levels.codes if spec.group else np.zeros(len(table), int)
        rows = np.flatnonzero(eligible_rows(table, spec) & ~np.isnan(times) & (groups >= 0))
        period = period or find_period(times[rows], dated, spec.period)
        index = period.index(times[rows])
        places = groups[rows].astype(np.int64) * (np.ptp(index) + 2 * limits.MAX_PERIODS) + (index - index.min())
        order = np.argsort(places, kind="stable")
        if (np.diff(places[order]) == 0).any():
            shared = period.name(index[order][np.diff(places[order]).argmin()])
            raise SpecError(
                f"several rows fall in {shared}, so no one value comes before the next {period.noun}; choose the group "
                "column that tells them apart",
            )
        return cls(period, len(table), rows[order], places[order])

    def earlier(self, periods: int) -> np.ndarray:
        """Returns, for each row of the table, the row of its group that many periods before; -1 if there is none."""
        found, at = np.full(self.size, -1), pd.Index(self.places).get_indexer(self.places - periods)
        found[self.rows] = np.where(at < 0, -1, self.rows[at])
        return found

    def mean_before(self, values: np.ndarray, periods: int) -> np.ndarray:
        """Returns the mean over the periods before each row; NaN unless they all have a value."""
        means = pd.Series(values[self.rows]).rolling(periods).mean().shift().to_numpy()
        unbroken = self.places - pd.Series(self.places).shift(periods).to_numpy() == periods
        found = np.full(self.size, np.nan)
        found[self.rows] = np.where(unbroken, means, np.nan)
        return found
