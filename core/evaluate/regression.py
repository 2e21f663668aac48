"""The rows of one fit, in the forms that estimators ask for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.linalg import lapack

from core import limits
from core.data.table import Table
from core.design.basis import to_standardized
from core.design.design import Design
from core.design.penalties import blocks_of
from core.estimators.base import Block as PenaltyBlock
from core.evaluate.blocks import Block, Blocks, Parts, TableBlocks
from core.evaluate.totals import Factor, Totals, added
from core.fit.factor import extend, factor, is_worth_a_gram, of_gram
from core.fit.matrix import Matrix
from core.fit.rotated import Rotated
from core.fit.solve import Solution, solve
from core.lazy import cached_property
from core.threads import map_threads

Reduction = Callable[[Design, Table, np.ndarray], Any]  # from rows to their Gram matrix, or to their factor


@dataclass(frozen=True, eq=False)
class Regression:
    """A design and the rows to fit it on. This is the `Problem` of `core.estimators.base`, which explains each part."""

    design: Design
    table: Table
    rows: np.ndarray  # those in hand; see `Blocks.in_hand`
    r: np.ndarray  # the triangular factor of [X y]

    @classmethod
    def of(cls, design: Design, table: Table, rows: np.ndarray) -> Self:
        return cls.of_parts(design, TableBlocks.of_rows(table, rows), (0,))

    @classmethod
    def of_parts(cls, design: Design, blocks: Blocks, parts: Parts) -> Self:
        """The design is taken as it is, and not learnt again."""
        factors = _factors(blocks, {parts: design}, partial(_own_totals, blocks))
        return cls(design, *blocks.in_hand(parts), factors[parts])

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

    @property
    def blocks(self) -> list[PenaltyBlock]:
        return blocks_of(self.design, self.r[0] / self.r[0, 0])

    @property
    def cases(self) -> int:
        return self.table.cases(self.rows) - self.design.intercepts.parameters

    @property
    def known_scale(self) -> float | None:
        """Real counts spread more than Poisson's law says, so only a yes or no has one."""
        if not self.design.target.family.predicts_chance:
            return None
        return self.total_weight / self.table.cases(self.rows)

    def solution_under(self, root: np.ndarray) -> Solution:
        """The penalty is as more rows, whose target is zero. Only terms that it leaves free can be redundant."""
        tolerances = np.where(root.any(axis=0), 1e-14, self.design.tolerances)
        return solve(extend(self.r, np.pad(root, ((0, 0), (0, 1)))), tolerances)

    def standardized(self) -> tuple[np.ndarray, np.ndarray]:
        change = to_standardized(self.design, self.table, self.rows).matrix
        back = lapack.dtrtri(change)[0]
        return np.column_stack([self.r[:, :-1] @ back, self.r[:, -1]]), back

    def orthonormal(self, purpose: str) -> Rotated:
        return orthonormal(self.design, self.solution, self.table, self.rows, purpose)

    def residuals(self, coefficients: np.ndarray) -> np.ndarray:
        fitted = self.design.predictor(self.table, self.rows, coefficients)
        residuals = self.design.target.centred(self.table, self.rows) - fitted
        return residuals if (weights := self.weights) is None else residuals * np.sqrt(weights)


def gradient(design: Design, coefficients: np.ndarray, blocks: Blocks, parts: Parts) -> np.ndarray:
    """Returns X'W(y − X @ coefficients) over these parts."""
    return blocks.total(partial(_gradient, design, coefficients, parts), "Refining")[0]


def _gradient(design: Design, coefficients: np.ndarray, parts: Parts, block: Block) -> Totals:
    def of(some: slice) -> np.ndarray:
        system = design.system(block.table, rows[some])
        return system.x.sums(system.times(np.append(-coefficients, 1)))

    rows = block.split.of(parts)
    return {0: sum(design.map_blocks(of, len(rows)), np.zeros(len(coefficients)))}


def orthonormal(design: Design, solution: Solution, table: Table, rows: np.ndarray, purpose: str) -> Rotated:
    """Returns the whole weighted matrix times R⁻¹, for methods that cannot go a block at a time."""
    if solution.well_conditioned and design.cells_a_row < len(design.terms):
        limits.require_matrix(len(rows), design.cells_a_row, purpose)
        return Rotated.of(design.system(table, rows).x, solution)
    limits.require_matrix(len(rows), len(design.terms), purpose)
    q = np.empty((solution.rank, len(rows)))
    for block in design.blocks_in_full(len(rows)):
        q[:, block] = design.system(table, rows[block]).x.times(solution.inverse).T
    return Rotated(Matrix.of(q), None)


@dataclass(frozen=True, eq=False)
class SplitRegressions:
    """Gives the regression of one design on any parts of a split.

    Most designs have the same columns in every fold. One pass over the table then gives a Gram matrix or a factor for
    each part, and a fit only adds up those of its own parts.
    """

    design: Design
    blocks: Blocks
    _by_part: dict[Reduction, Totals] = field(default_factory=dict)

    def on(self, parts: Parts) -> Regression:
        return self.on_each([parts])[parts]

    def on_each(self, wanted: Iterable[Parts]) -> dict[Parts, Regression]:
        """Takes at most one pass for all of them, and one more if some are ill-conditioned."""
        designs = {parts: self.blocks.refit(self.design, parts) for parts in wanted}
        factors = _factors(self.blocks, designs, self._totals)
        return {parts: Regression(own, *self.blocks.in_hand(parts), factors[parts]) for parts, own in designs.items()}

    def held_out(self, trained: Regression, part: int) -> np.ndarray:
        """Returns the [X y] of another part in the columns that `trained` has learnt, or its factor if that is smaller.

        Both have the same sums of squares. The part's rows must all be in hand.
        """
        table, rows = self.blocks.in_hand((part,))
        terms = len(self.design.terms)
        if len(rows) <= 10 * terms:
            return trained.design.system(table, rows).array()
        if self._varies or trained.design.has_unknown_level(table, rows).any():
            return Regression.of(trained.design, table, rows).r
        return _factors(self.blocks, {(part,): self.design}, self._totals)[part,]

    @cached_property
    def _varies(self) -> bool:
        return self.blocks.varies_by_fold(self.design)

    def _totals(self, reduce: Reduction, designs: Mapping[Parts, Design]) -> Totals:
        if self._varies:
            return _own_totals(self.blocks, reduce, designs)
        if reduce not in self._by_part:
            self._by_part[reduce] = self.blocks.total(partial(_of_parts, reduce, self.design), "Fitting")
        by_part, width = self._by_part[reduce], len(self.design.terms) + 1
        none = Factor(factor([], width)) if reduce is _factor else np.zeros((width, width))
        return {parts: sum((by_part[part] for part in parts if part in by_part), none) for parts in designs}


def _factors(
    blocks: Blocks, designs: Mapping[Parts, Design], totals: Callable[[Reduction, Mapping[Parts, Design]], Totals]
) -> dict[Parts, np.ndarray]:
    """Takes the Gram matrix where that is quicker and accurate, and else the QR."""
    found, design = {}, next(iter(designs.values()))
    if is_worth_a_gram(blocks.size, len(design.terms)):
        grams = totals(_gram, designs)
        found = {parts: r for parts in designs if (r := of_gram(grams[parts], design.dummies)) is not None}
    if others := {parts: own for parts, own in designs.items() if parts not in found}:
        factors = totals(_factor, others)
        found |= {parts: factors[parts].r for parts in others}
    return found


def _own_totals(blocks: Blocks, reduce: Reduction, designs: Mapping[Parts, Design]) -> Totals:
    return blocks.total(partial(_of_own_designs, reduce, designs), "Fitting")


def _gram(design: Design, table: Table, rows: np.ndarray) -> np.ndarray:
    width = len(design.terms) + 1
    with np.errstate(over="ignore", invalid="ignore"):  # `of_gram` then declines
        grams = design.map_blocks(lambda block: design.system(table, rows[block]).gram(), len(rows))
        return sum(grams, np.zeros((width, width)))


def _factor(design: Design, table: Table, rows: np.ndarray) -> Factor:
    blocks = (design.system(table, rows[block]).array() for block in design.blocks_in_full(len(rows)))
    return Factor(factor(blocks, len(design.terms) + 1))


def _of_parts(reduce: Reduction, design: Design, block: Block) -> Totals:
    pieces = list(block.split.pieces(design.block_rows))
    worthwhile = len(block.split.rows) > 2 * design.block_rows
    return added(map_threads(lambda piece: {piece[0]: reduce(design, block.table, piece[1])}, pieces, worthwhile))


def _of_own_designs(reduce: Reduction, designs: Mapping[Parts, Design], block: Block) -> Totals:
    return {parts: reduce(own, block.table, block.split.of(parts)) for parts, own in designs.items()}
