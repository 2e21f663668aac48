"""A date's month or day of the week, as levels."""

import calendar
from abc import abstractmethod
from typing import ClassVar

import numpy as np

from core.data.table import Column
from core.design.terms.category import Categorical
from core.expression import Indicator, InMonth, OnWeekday
from core.spec.spec import Feature, Spec


class Season(Categorical):
    period: ClassVar[str]  # also the name of the Feature's field that turns it on
    names: ClassVar[list[str]]
    cycle_days: ClassVar[float]
    fewest_days: ClassVar[int]  # that dates must span for the pattern to come round again, and be more than a bend

    @classmethod
    @abstractmethod
    def codes_of_days(cls, days: np.ndarray) -> np.ndarray:
        """Returns the index into `names` for whole days since 1970."""

    @classmethod
    def applies(cls, column: Column, feature: Feature, spec: Spec, rows: np.ndarray) -> bool:
        return getattr(feature, cls.period)

    @classmethod
    def labels_of(cls, column: Column) -> list[str]:
        return cls.names

    @classmethod
    def codes_of(cls, column: Column, rows: np.ndarray) -> np.ndarray:
        days = np.floor(np.nan_to_num(column.numbers.take(rows))).astype(np.int64)
        return np.where(column.missing.take(rows), -1, cls.codes_of_days(days))

    @property
    def label(self) -> str:
        return self.column if self.column.lower() == self.period else f"{self.column} {self.period}"

    @property
    def noun(self) -> str:
        return self.period

    def _code(self, k: int) -> int:
        """A column with no date in any row has one blank level, which matches nothing."""
        return self.names.index(self.levels[k]) if self.levels[k] else -2


class Month(Season):
    period, names, cycle_days, fewest_days = "month", calendar.month_name[1:], 365.25, 540

    @classmethod
    def codes_of_days(cls, days: np.ndarray) -> np.ndarray:
        return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12

    def indicator(self, k: int) -> Indicator:
        return InMonth(self.column, self.name(k), self._code(k) + 1)


class Weekday(Season):
    period, names, cycle_days, fewest_days = "weekday", calendar.day_name[:], 7.0, 14

    @classmethod
    def codes_of_days(cls, days: np.ndarray) -> np.ndarray:
        return (days + calendar.THURSDAY) % 7  # 1 January 1970

    def indicator(self, k: int) -> Indicator:
        return OnWeekday(self.column, self.name(k), self._code(k))
