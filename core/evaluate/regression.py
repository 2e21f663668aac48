"""The rows of one fit, in the forms that estimators ask for."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve_triangular

from core import limits
from core.data.table import Table
from core.design.basis import to_standardized
from core.design.design import Design
from core.fit.factor import extend, factor
from core.fit.solve import Solution, solve
from core.lazy import cached_property
from core.rows.split import Split


@dataclass(frozen=True, eq=False)
class Regression:
    """A design and the rows to fit it on. This is the `Problem` of `core.estimators.base`, which explains each part."""

    design: Design
    table: Table
    rows: np.ndarray
    r: np.ndarray  # the triangular factor of [X y]

    @classmethod
    def of(cls, design: Design, table: Table, rows: np.ndarray) -> Self:
        blocks = (design.system(table, rows[block]) for block in design.blocks(len(rows)))
        return cls(design, table, rows, factor(blocks, len(design.terms) + 1))

    @classmethod
    def learn(cls, design: Design, table: Table, rows: np.ndarray) -> Self:
        """Returns the regression of a design that first learns all it needs from these rows."""
        return cls.of(design.refit(table, rows).absorbing(table, rows), table, rows)

    @cached_property
    def solution(self) -> Solution:
        return solve(self.r, self.design.tolerances)

    @property
    def intercept(self) -> bool:
        return self.design.intercept

    @property
    def generalised(self) -> bool:
        return self.design.working is not None

    @property
    def weights(self) -> np.ndarray | None:
        return self.design.weights(self.table, self.rows)

    @property
    def total_weight(self) -> float:
        return len(self.rows) if (weights := self.weights) is None else float(weights.sum())

    def standardized(self) -> tuple[np.ndarray, np.ndarray]:
        change = to_standardized(self.design, self.table, self.rows).matrix
        back = solve_triangular(change, np.eye(len(change)))
        return np.column_stack([self.r[:, :-1] @ back, self.r[:, -1]]), back

    def orthonormal(self, purpose: str) -> np.ndarray:
        return orthonormal(self.design, self.solution, self.table, self.rows, purpose)

    def unweighted_residuals(self, coefficients: np.ndarray) -> np.ndarray:
        fitted = self.design.predictor(self.table, self.rows, coefficients)
        return self.design.target.centred(self.table, self.rows) - fitted

    def residuals(self, coefficients: np.ndarray) -> np.ndarray:
        residuals = self.unweighted_residuals(coefficients)
        return residuals if (weights := self.weights) is None else residuals * np.sqrt(weights)


def orthonormal(design: Design, solution: Solution, table: Table, rows: np.ndarray, purpose: str) -> np.ndarray:
    """Returns the whole weighted matrix times R⁻¹, for methods that cannot go a block at a time."""
    limits.require_matrix(len(rows), len(design.terms), purpose)
    q = np.empty((len(rows), solution.rank), order="F")
    for block in design.blocks(len(rows)):
        q[block] = design.system(table, rows[block])[:, :-1] @ solution.inverse
    return q


@dataclass(frozen=True, eq=False)
class SplitRegressions:
    """Gives the regression of one design on any parts of a split.

    Most designs have the same columns in every fold. One pass over the table then gives a factor for each part, and
    a fit only merges the factors of its own parts.
    """

    design: Design
    table: Table
    split: Split

    def on(self, parts: Iterable[int]) -> Regression:
        rows = self.split.of(parts := tuple(parts))
        if self._factors is None:
            return Regression.learn(self.design, self.table, rows)
        design = self.design.refit(self.table, rows)
        merged = factor((self._factors[part] for part in parts if part in self._factors), len(design.terms) + 1)
        return Regression(design, self.table, rows, merged)

    def held_out(self, trained: Regression, part: int) -> Regression:
        """Returns the rows of another part, in the columns that `trained` has learnt."""
        rows = self.split.of([part])
        if self._factors is None or trained.design.has_unknown_level(self.table, rows).any():
            return Regression.of(trained.design, self.table, rows)
        return Regression(trained.design, self.table, rows, self._factors[part])

    @cached_property
    def _factors(self) -> dict[int, np.ndarray] | None:
        if self.design.absorb or any(
            encoder.varies_by_fold(self.table, self.split.rows) for encoder in self.design.encoders
        ):
            return None
        return part_factors(self.design, self.table, self.split)


def part_factors(design: Design, table: Table, split: Split) -> dict[int, np.ndarray]:
    """Returns the factor of each part of the split, from one pass over the rows."""
    empty = factor([], len(design.terms) + 1)
    factors: dict[int, np.ndarray] = {}
    for part, rows in split.pieces(design.block_rows):
        factors[part] = extend(factors.get(part, empty), design.system(table, rows))
    return factors
