"""The base of the terms for a number or a date: a straight line or a curve."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from core.data.table import Column, Table, is_category
from core.design.terms.base import Encoder, Fault
from core.expression import Clipped, Expression, IfMissing, Log, Value
from core.roles.columns import tells_time
from core.spec.spec import FamilyName, Feature, Spec

_NO_BOUNDS = (-np.inf, np.inf)
_MARGIN = 0.25  # past each end of the range seen, as a share of that range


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
    is_smooth: ClassVar[bool] = False  # its columns mean little one by one, so it is shown as a whole

    size: int  # how many columns it has
    log: bool
    fill: float | None  # `None` if rows with a gap are not used
    bounds: tuple[float, float] | None = None  # positions beyond these count as these, so no wild row gets far

    @classmethod
    def applies(cls, column: Column, feature: Feature, spec: Spec, rows: np.ndarray) -> bool:
        return feature.basis == cls.basis and not is_category(column, feature)

    @classmethod
    def learn(cls, table: Table, feature: Feature, spec: Spec, rows: np.ndarray) -> Self:
        column = table[feature.column]
        # A straight line on the target's own scale needs no guard, and a trend in time must carry on.
        bends = feature.degree > 1 or spec.log_target or spec.root_target or spec.family is FamilyName.POISSON
        bounded = spec.estimator.by_block and bends and column.name != spec.time and not tells_time(column)
        fill = _median(column, rows) if spec.fill else None
        return cls(feature.column, feature.degree, feature.log, fill, _NO_BOUNDS if bounded else None)

    def refit(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        """A column with no gap has its median only for new rows, so no score can depend on where it is from."""
        own = self
        if self.fill is not None and table[self.column].count < len(table):
            own = replace(self, fill=_median(table[self.column], rows))
        if self.bounds:
            positions = replace(own, bounds=None).positions(table, rows)
            low, high = float(positions.min()), float(positions.max())
            own = replace(own, bounds=(low - _MARGIN * (high - low), high + _MARGIN * (high - low)))
        return own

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
        values = np.log(values) if self.log else values
        return np.clip(values, *self.bounds) if self.bounds else values

    def bases(self, size: int) -> list[np.ndarray]:
        return [np.eye(size)[:, :1], np.eye(size)[:, 1:]][: min(size, 2)]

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
        value: Expression = (
            Value(self.column) if self.fill is None else IfMissing(self.column, self.fill, Value(self.column))
        )
        value = Log(value) if self.log else value
        return Clipped(value, *self.bounds) if self.bounds else value


def _median(column: Column, rows: np.ndarray) -> float:
    values = column.numbers.take(rows)
    if not (present := len(values) - np.count_nonzero(np.isnan(values))):
        return 1.0  # the term is constant, and is dropped
    values.partition(middle := present // 2)  # gaps go last; `np.median` takes several times as long
    return float(values[middle] if present % 2 else (values[:middle].max() + values[middle]) / 2)
