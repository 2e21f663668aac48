"""The base of the terms for a number or a date: a straight line or a curve."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from core.data.table import Column, Table, is_category
from core.design.terms.base import Encoder, Fault
from core.expression import Expression, IfMissing, Log, Value
from core.spec.spec import Feature, Spec


@dataclass(frozen=True)
class Remedy:
    """A curve that may take out a bend. It is worth offering only if it predicts better than its simpler `rival`."""

    label: str
    spec: Spec
    rival: Spec | None = None


@dataclass(frozen=True, eq=False)
class Numeric(Encoder):
    """Its position is the column's value, with gaps filled and then logged. Its columns are numbered from 1."""

    basis: ClassVar[str]  # its name in a Feature
    is_power_basis: ClassVar[bool] = False  # column k is the k-th power, so a shift or a scale changes no fit

    search_sizes: ClassVar[tuple[int, ...]]  # those that Improve tries

    size: int  # how many columns it has
    log: bool
    fill: float | None  # `None` if rows with a gap are not used

    @classmethod
    def applies(cls, column: Column, feature: Feature, spec: Spec, rows: np.ndarray) -> bool:
        return feature.basis == cls.basis and not is_category(column, feature)

    @classmethod
    def learn(cls, table: Table, feature: Feature, spec: Spec, rows: np.ndarray) -> Self:
        return cls(
            feature.column, feature.degree, feature.log, _median(table[feature.column], rows) if spec.fill else None
        )

    def refit(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        """A column with no gap has its median only for new rows, so no score can depend on where it is from."""
        if self.fill is None or table[self.column].count == len(table):
            return self
        return replace(self, fill=_median(table[self.column], rows))

    @property
    def fills_gaps(self) -> bool:
        return self.fill is not None

    @classmethod
    @abstractmethod
    def describe(cls, size: int) -> str:
        """Returns the words for a curve of this size, such as 'degree 2'."""

    @classmethod
    @abstractmethod
    def remedies(cls, spec: Spec, column: str, distinct: int) -> Iterator[Remedy]:
        """Yields the curves of this kind to try on a feature that has a bend, and `distinct` values."""

    @property
    def swings_out(self) -> bool:
        """Whether the curve runs wild just beyond the values seen, so that no average may include those."""
        return False

    @property
    def label(self) -> str:
        return f"log({self.column})" if self.log else self.column

    def indices(self, spanning: bool = False) -> list[int]:
        return list(range(1, self.size + 1))

    def actual(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns the values in the column's own units, with gaps filled."""
        values = table[self.column].numbers.take(rows)
        if self.fill is not None:
            values[np.isnan(values)] = self.fill
        return values

    def positions(self, table: Table, rows: np.ndarray) -> np.ndarray:
        values = self.actual(table, rows)
        return np.log(values) if self.log else values

    def unit_positions(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns the positions centred and scaled to lie within ±1, so that their powers cannot overflow."""
        centred = (positions := self.positions(table, rows)) - positions.mean()
        return centred / (np.abs(centred).max() or 1)

    def back_transform(self, positions: np.ndarray) -> np.ndarray:
        """Returns positions in the column's own units."""
        return np.exp(positions) if self.log else positions

    @abstractmethod
    def slope_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        """Returns the derivative of `column_at`."""

    def faults(self, table: Table, rows: np.ndarray) -> list[Fault]:
        values, name = self.actual(table, rows), self.column
        return [
            (~np.isfinite(values), f"{name} is not a usable number"),
            ((values <= 0) & self.log, f"{name} is zero or less, which has no log"),
            (np.isnan(values), f"{name} is missing"),
        ]

    @property
    def position_expression(self) -> Expression:
        value = Value(self.column) if self.fill is None else IfMissing(self.column, self.fill, Value(self.column))
        return Log(value) if self.log else value


def _median(column: Column, rows: np.ndarray) -> float:
    values = column.numbers.take(rows)
    if not (present := len(values) - np.count_nonzero(np.isnan(values))):
        return 1.0  # the term is constant, and is dropped
    values.partition(middle := present // 2)  # gaps go last; `np.median` takes several times as long
    return float(values[middle] if present % 2 else (values[:middle].max() + values[middle]) / 2)
