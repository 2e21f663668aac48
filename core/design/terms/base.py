"""What every kind of term provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

import numpy as np

from core.data.table import Column, Table
from core.design.moments import middle_value
from core.expression import Sum
from core.extended import Extended
from core.spec.spec import Feature, Spec

# For each of an encoder's columns, the columns of another basis that it is a sum of. `None` is the constant.
BasisMap = dict[int, dict[int | None, Fraction]]
MomentsOf = Callable[["Encoder"], tuple[float, float]]  # the mean and standard deviation of its first column
Fault = tuple[np.ndarray, str]  # a mask of rows that cannot be predicted, and the reason


@dataclass(frozen=True, eq=False)
class Encoder(ABC):
    """Learns its state from some rows of one column, and replays it on any table that has the column.

    It first reduces each row to one number, its position: a number's value, or the index of a category's level. Each
    of its columns, identified by an integer `k`, is a function of that position.
    """

    # It needs only how many rows have each value, and takes that from `Table.counts`. So it can learn from a census of
    # all the rows of a large table, where other kinds get a sample.
    learns_from_counts: ClassVar[bool] = False

    column: str

    # Learning

    @classmethod
    @abstractmethod
    def applies(cls, column: Column, feature: Feature, spec: Spec, rows: np.ndarray) -> bool:
        """Returns whether the feature gets an encoder of this kind."""

    @classmethod
    @abstractmethod
    def learn(cls, table: Table, feature: Feature, spec: Spec, rows: np.ndarray) -> Self:
        """Returns the encoder for a model of these rows. The design calls `refit` on it before any use."""

    @abstractmethod
    def refit(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        """Returns an encoder of the same terms, with all that could leak from other rows learnt from `rows` alone."""

    def varies_by_fold(self, table: Table, rows: np.ndarray) -> bool:
        """Returns whether `refit` on some of these rows can change the columns of those same rows."""
        return self.fills_gaps and bool(table[self.column].missing[rows].any())

    @property
    def fills_gaps(self) -> bool:
        """Whether a gap gets a typical value in place of the one that is not known."""
        return False

    # Columns

    @abstractmethod
    def indices(self, spanning: bool = False) -> list[int]:
        """Returns each column's `k`. With `spanning`, the columns must also do the work of a missing intercept."""

    @property
    def can_span_intercept(self) -> bool:
        return False

    @abstractmethod
    def interacting(self) -> list[int]:
        """Returns the columns that an interaction multiplies."""

    @abstractmethod
    def name(self, k: int) -> str:
        """Returns the name of a column."""

    @abstractmethod
    def positions(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns each row's position, with gaps filled if the model fills them."""

    @abstractmethod
    def column_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        """Returns a column's values at any positions."""

    @abstractmethod
    def write(self, table: Table, rows: np.ndarray, indices: list[int], out: np.ndarray) -> None:
        """Fills `out` (columns by rows). This is the fast path of every fit."""

    @property
    def has_codes(self) -> bool:
        """Whether its columns are many, and have at most a single 1 in a row, so that `codes` can stand for them."""
        return False

    def codes(self, table: Table, rows: np.ndarray, indices: list[int]) -> np.ndarray | None:
        """Returns the place in `indices` of each row's 1, or their number. `None` if some row has other values."""
        return None

    def exact_columns(self, table: Table, rows: np.ndarray, columns: Sequence[np.ndarray]) -> list[Extended]:
        """Returns the columns that `write` gave, in extended precision."""
        return [Extended.of(column) for column in columns]

    def tolerance(self, k: int) -> float:
        """Returns the share of a column's length below which what is new in it counts as nothing. R's `lm` has 1e-7."""
        return 1e-7

    @abstractmethod
    def faults(self, table: Table, rows: np.ndarray) -> list[Fault]:
        """Returns the reasons why new rows cannot be predicted. A later reason overrides an earlier one."""

    def bases(self, size: int) -> list[np.ndarray]:
        """Returns the `Block.basis` of its line or levels, and then that of any curve, over its own `size` columns."""
        return [np.eye(size)]

    def interacting_basis(self) -> np.ndarray:
        """Returns the same over the columns that an interaction multiplies."""
        return np.eye(len(self.interacting()))

    # Reporting

    def to_raw(self) -> BasisMap:
        """Returns the way from the fitted columns to those that raw coefficients multiply. Empty means the same."""
        return {}

    def to_standardized(self, moments_of: MomentsOf, centred: bool) -> BasisMap:
        """Returns the same for standardized coefficients."""
        return {}

    @abstractmethod
    def expression(self, k: int, raw: bool = False) -> Sum:
        """Returns the formula of a fitted column or, with `raw`, of the column that its raw coefficient multiplies."""

    def support(self, table: Table, rows: np.ndarray) -> dict[int, int]:
        """Returns, for each column, how many of the rows set it apart from the rest and so bear its coefficient."""
        positions = self.positions(table, rows)
        return dict.fromkeys(self.indices(), int(np.count_nonzero(positions != middle_value(positions))))

    def coefficient_notes(self, intercept: bool, interacts: bool) -> list[str]:
        """Returns what a reader must know to understand its coefficients."""
        return []
