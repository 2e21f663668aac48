"""An additive model of some rows in memory, which Improve can refit quickly with another target or more pairs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.data.table import Table
from core.design.design import Design
from core.design.penalties import blocks_of
from core.estimators.base import Block
from core.families.base import Family
from core.families.generalised import Generalised
from core.fit.reml import Shrunk, reml
from core.lazy import cached_property

_TOLERANCE = 0.1  # in the log-likelihood; enough to choose by
_FIRST_ROUNDS, _LATER_ROUNDS = 5, 2  # of a generalised model


@dataclass(frozen=True, eq=False)
class Columns:
    """The columns of some blocks, side by side."""

    table: Table
    rows: np.ndarray
    design: Design
    blocks: tuple[Block, ...]
    values: np.ndarray
    owners: np.ndarray  # each column's place among the blocks
    coarse: dict[str, np.ndarray]  # by feature, the centred columns that a pair multiplies

    @classmethod
    def of(cls, design: Design, table: Table, rows: np.ndarray) -> Self:
        matrix = design.matrix(table, rows)
        blocks = blocks_of(design, means := np.average(matrix, axis=0, weights=design.weights(table, rows)))
        matrix[:, 1:] -= means[1:]
        values = matrix @ np.hstack([each.basis for each in blocks])
        values[:, 1:] = design.residualized(table, rows, values[:, 1:].T).T
        coarse = {}
        for name in dict.fromkeys(encoder.column for encoder in design.encoders):
            place = design.place(encoder := design.encoder(name))
            terms = [design.main_terms[place, k] for k in encoder.interacting()]
            coarse[name] = matrix[:, terms] @ encoder.interacting_basis()
        owners = np.repeat(np.arange(len(blocks)), [each.basis.shape[1] for each in blocks])
        return cls(table, rows, design, tuple(blocks), values, owners, coarse)

    @cached_property
    def weights(self) -> np.ndarray:
        return np.ones(len(self.rows)) if (given := self.design.weights(self.table, self.rows)) is None else given

    @cached_property
    def gram(self) -> np.ndarray:
        scaled = self.values * np.sqrt(self.weights)[:, None]
        return scaled.T @ scaled

    def product(self, pair: tuple[str, ...], rows: slice = slice(None)) -> np.ndarray:
        first, second = (self.coarse[name][rows] for name in pair)
        return (first[:, :, None] * second[:, None]).reshape(len(first), -1)

    def changed(self, kept: np.ndarray, pairs: list[tuple[str, ...]]) -> Self:
        """Returns the masked blocks, followed by those of these pairs."""
        products = [self.design.residualized(self.table, self.rows, self.product(pair).T).T for pair in pairs]
        blocks = [*(each for each, keep in zip(self.blocks, kept, strict=True) if keep)]
        sizes = [*np.bincount(self.owners)[kept], *(each.shape[1] for each in products)]
        return replace(
            self,
            blocks=(*blocks, *(Block(pair, np.empty(0)) for pair in pairs)),
            values=np.hstack([self.values[:, kept[self.owners]], *products]),
            owners=np.repeat(np.arange(len(sizes)), sizes),
        )


@dataclass(frozen=True, eq=False)
class Trial:
    columns: Columns
    family: Family
    shrunk: Shrunk
    fitted: np.ndarray  # on the family's scale
    residuals: np.ndarray  # of a generalised model these and the weights are the working ones
    weights: np.ndarray

    @classmethod
    def fit(
        cls, columns: Columns, family: Family, start: np.ndarray | None = None, near: np.ndarray | None = None
    ) -> Self:
        """`start` has penalties to begin from, and `near` fitted values."""
        design, table, rows = columns.design, columns.table, columns.rows
        actual, free = design.target.actual(table, rows), np.array([each.free for each in columns.blocks])
        cases = table.cases(rows) - design.with_intercepts_of(table, rows).intercepts.parameters
        scale = columns.weights.sum() / table.cases(rows) if family.predicts_chance else None

        def solved(response: np.ndarray, weights: np.ndarray, gram: np.ndarray) -> tuple[Shrunk, np.ndarray]:
            centred = design.residualized(table, rows, (response - np.average(response, weights=weights))[None])[0]
            sums = (weights * centred) @ columns.values
            whole = np.block([[gram, sums[:, None]], [sums, weights @ centred**2]])
            shrunk = reml(whole, columns.owners, free, cases, scale, start, _TOLERANCE)
            return shrunk, centred - columns.values @ shrunk.coefficients

        if not isinstance(family, Generalised):
            shrunk, residuals = solved(response := family.link(actual), columns.weights, columns.gram)
            return cls(columns, family, shrunk, response - residuals, residuals, columns.weights)
        fitted, offset = family.link(family.start(actual)) if near is None else near, design.offset(table, rows)
        for _ in range(_FIRST_ROUNDS if near is None else _LATER_ROUNDS):
            variance = family.variance(mean := family.inverse_link(fitted))
            response, weights = fitted + (actual - mean) / variance, columns.weights * variance
            scaled = columns.values * np.sqrt(weights)[:, None]
            shrunk, residuals = solved(response - offset, weights, scaled.T @ scaled)
            fitted, start = response - residuals, shrunk.penalties
        return cls(columns, family, shrunk, fitted, residuals, weights)

    def with_pairs(self, pairs: list[tuple[str, ...]], dropped: np.ndarray | None = None) -> "Trial":
        kept = np.isfinite(self.shrunk.penalties) if dropped is None else np.isfinite(self.shrunk.penalties) & ~dropped
        start = np.append(self.shrunk.penalties[kept], np.full(len(pairs), np.nan))
        return self.fit(self.columns.changed(kept, pairs), self.family, start, self.fitted)

    @cached_property
    def left_out(self) -> np.ndarray:
        """Each row's prediction from the other rows, in the target's own units."""
        q = self.columns.values @ self.shrunk.inverse
        misses = self.residuals / np.maximum(1 - self.weights * np.einsum("ij,ij->i", q, q), 0.01)
        return self.family.mean(self.fitted + self.residuals - misses, self.family.smearing(misses, self.weights))

    @property
    def error(self) -> float:
        columns = self.columns
        misses = columns.design.target.actual(columns.table, columns.rows) - self.left_out
        return float(np.sqrt(np.average(misses**2, weights=columns.weights)))

    def evidence(self, place: int) -> float:
        """Returns the log of a block's Bayes factor, as a ratio of densities at zero (Dickey 1971)."""
        penalty, own = self.shrunk.penalties[place], self.columns.owners == place
        if not 0 < penalty < np.inf:
            return np.inf if not penalty else 0.0
        covariance, coefficients = self.shrunk.inverse[own] @ self.shrunk.inverse[own].T, self.shrunk.coefficients[own]
        distance = coefficients @ np.linalg.solve(covariance, coefficients) / self.shrunk.scale
        return float(distance + np.linalg.slogdet(penalty * covariance)[1]) / 2

    def strongest(self) -> list[str]:
        """Returns the features, by how much each moves the predictions."""
        columns, moves = self.columns, dict.fromkeys(self.columns.coarse, 0.0)
        for place, block in enumerate(columns.blocks):
            own = columns.owners == place
            for name in block.features:
                moves[name] += float(np.var(columns.values[::5, own] @ self.shrunk.coefficients[own]))
        return sorted(moves, key=lambda name: -moves[name])
