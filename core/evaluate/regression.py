"""The rows of one fit, in the forms that estimators ask for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy.linalg import solve_triangular

from core import limits
from core.data.table import Table
from core.design.basis import to_standardized
from core.design.design import Design
from core.evaluate.blocks import Block, Blocks, Parts
from core.evaluate.totals import Factor, Totals
from core.fit.factor import extend, factor
from core.fit.solve import Solution, solve
from core.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Regression:
    """A design and the rows to fit it on. This is the `Problem` of `core.estimators.base`, which explains each part."""

    design: Design
    table: Table
    rows: np.ndarray  # those in hand; see `Blocks.in_hand`
    r: np.ndarray  # the triangular factor of [X y]

    @classmethod
    def of(cls, design: Design, table: Table, rows: np.ndarray) -> Self:
        blocks = (design.system(table, rows[block]) for block in design.blocks(len(rows)))
        return cls(design, table, rows, factor(blocks, len(design.terms) + 1))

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

    def residuals(self, coefficients: np.ndarray) -> np.ndarray:
        fitted = self.design.predictor(self.table, self.rows, coefficients)
        residuals = self.design.target.centred(self.table, self.rows) - fitted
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
    blocks: Blocks

    def on(self, parts: Parts) -> Regression:
        return self.on_each([parts])[parts]

    def on_each(self, wanted: Iterable[Parts]) -> dict[Parts, Regression]:
        """Takes at most one pass for all of them."""
        designs = {parts: self.blocks.refit(self.design, parts) for parts in wanted}
        if self._by_part is None:
            factors = self.blocks.total(partial(_own_factors, designs), "Fitting")
        else:
            none = Factor(factor([], len(self.design.terms) + 1))
            factors = {parts: sum((self._by_part.get(part, none) for part in parts), none) for parts in designs}
        return {parts: Regression(own, *self.blocks.in_hand(parts), factors[parts].r) for parts, own in designs.items()}

    def held_out(self, trained: Regression, part: int) -> Regression:
        """Returns the rows of another part, in the columns that `trained` has learnt. They must all be in hand."""
        table, rows = self.blocks.in_hand((part,))
        if self._by_part is None or trained.design.has_unknown_level(table, rows).any():
            return Regression.of(trained.design, table, rows)
        return Regression(trained.design, table, rows, self._by_part[part].r)

    @cached_property
    def _by_part(self) -> Totals | None:
        if self.blocks.varies_by_fold(self.design):
            return None
        return self.blocks.total(partial(_part_factors, self.design), "Fitting")


def _part_factors(design: Design, block: Block) -> Totals:
    factors, none = Totals(), factor([], len(design.terms) + 1)
    for part, rows in block.split.pieces(design.block_rows):
        factors[part] = Factor(extend(factors[part].r if part in factors else none, design.system(block.table, rows)))
    return factors


def _own_factors(designs: Mapping[Parts, Design], block: Block) -> Totals:
    return {parts: Factor(Regression.of(own, block.table, block.split.of(parts)).r) for parts, own in designs.items()}
