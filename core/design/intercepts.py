"""What a design has beside its listed terms. The plain kind has nothing; `absorbed.py` has the other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from core.data.table import Table
from core.design.terms.base import Fault
from core.expression import Sum


@dataclass(frozen=True, eq=False)
class Intercepts:
    """One intercept for all rows, or none. It is a term like any other, so there is nothing to add or take out.

    A `system` is the transpose of [X y], unweighted, with the intercept's column first.
    """

    varies_by_fold: ClassVar[bool] = False  # it must be learnt again from the rows of each fit
    keeps_dummies: ClassVar[bool] = True  # `take_out` leaves 0/1 columns as they are
    level_is_known: ClassVar[bool] = True  # the covariance holds for a prediction, and not just for a difference

    names: tuple[str, ...] = ()  # the columns whose levels each get an intercept

    @property
    def parameters(self) -> int:
        """How many it estimates, beside the terms' coefficients."""
        return 0

    @property
    def scope(self) -> str:
        """Which rows the model compares, as in 'within each shop'. It is empty for all rows."""
        return ""

    def learn(
        self, table: Table, rows: np.ndarray, terms: int, system: Callable[[], np.ndarray], weights: np.ndarray | None
    ) -> Self:
        """Returns the intercepts of a fit to these rows."""
        return self

    def take_out(self, table: Table, rows: np.ndarray, system: np.ndarray) -> None:
        """Subtracts what the intercepts explain from each column of the system, or of its X alone."""

    def residualized(
        self, table: Table, rows: np.ndarray, columns: np.ndarray, weights: np.ndarray | None
    ) -> np.ndarray:
        """Returns any other columns, given as rows, less what such intercepts would explain of them."""
        return columns

    def variance_left(self, term: int) -> float:
        """Returns the share of a term's variance that `take_out` leaves."""
        return 1.0

    def added(self, table: Table, rows: np.ndarray, coefficients: np.ndarray) -> dict[str, np.ndarray]:
        """Returns, by column, what each row's level adds to its prediction."""
        return {}

    def expression(self, coefficients: np.ndarray) -> Sum:
        """Returns the formula of `added`."""
        return {}

    def faults(self, table: Table, rows: np.ndarray) -> list[Fault]:
        """Returns the reasons why new rows cannot be predicted."""
        return []

    def leverage(self, table: Table, rows: np.ndarray) -> np.ndarray | float:
        """Returns what the intercepts add to the leverage of a row of weight 1."""
        return 0.0

    def informative(self, table: Table, rows: np.ndarray) -> np.ndarray | slice:
        """Returns an index of the rows that bear on the terms' coefficients, and so count for standard errors."""
        return slice(None)

    def nested_in(self, clusters: np.ndarray, table: Table, rows: np.ndarray) -> int:
        """Returns the number of intercepts that each lie within one cluster."""
        return 0

    def unit(self, table: Table, rows: np.ndarray, time: str | None, features: Sequence[np.ndarray]) -> str | None:
        """Returns the column to cluster errors by where none is named, given the values of the features that matter."""
        return None
