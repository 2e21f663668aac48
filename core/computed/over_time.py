"""Columns that look back along the time column, within each group. None of them can look ahead."""

from collections.abc import Callable
from typing import cast

import pandas as pd

from core.computed.base import Calculation, numbers
from core.computed.timeline import Timeline
from core.data.table import Table
from core.words import count


class Lag(Calculation):
    reads_own_row = False

    @property
    def periods(self) -> int:
        return int(cast(float, self.computed.operands[1]))

    def values(self, table: Table, timeline: Callable[[], Timeline]) -> pd.Series:
        return table[self.column].values.reindex(timeline().earlier(self.periods)).reset_index(drop=True)

    def describe(self) -> str:
        return f"the value of {self.column} {count(self.periods, 'period')} before"

    @property
    def usual_name(self) -> str:
        return self.describe().removeprefix("the ").removeprefix("value of ")


class Change(Lag):
    reads_own_row = True

    def values(self, table: Table, timeline: Callable[[], Timeline]) -> pd.Series:
        now = pd.Series(numbers(table, self.column))
        return now - now.reindex(timeline().earlier(self.periods)).to_numpy()

    def describe(self) -> str:
        return f"the change in {self.column} over {count(self.periods, 'period')}"


class Mean(Lag):
    def values(self, table: Table, timeline: Callable[[], Timeline]) -> pd.Series:
        return pd.Series(timeline().mean_before(numbers(table, self.column), self.periods))

    def describe(self) -> str:
        return f"the average {self.column} over the {count(self.periods, 'period')} before"
