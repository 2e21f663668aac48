"""The imputation estimator (Borusyak, Jaravel and Spiess 2024).

Effects of the groups, the periods and any features are fitted to the unchanged rows alone. They say what would have
happened in the others.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve, pinvh

from core.fit.matrix import Dummies, Matrix
from core.lazy import cached_property
from core.pacing import checkpoint

_RIDGE = 1e-11  # over each column's sum of squares: what the rows leave open comes out as zero
_ALL_EXACT, _HEAVY = 100, 0.02  # groups; a group's share of a period's known rows


@dataclass(frozen=True, eq=False)
class Rows:
    """A regression of `y` on `z` and on an intercept for each group."""

    y: np.ndarray
    weights: np.ndarray
    z: Matrix
    groups: np.ndarray
    count: int  # of the groups
    times: np.ndarray

    def with_dummies(self, codes: np.ndarray, size: int) -> Self:
        """A code of `size` stands for no column."""
        z = self.z
        return replace(
            self, z=replace(z, width=z.width + size, categories=(*z.categories, Dummies(z.width, size, codes)))
        )


class Imputation:
    """The fit to the rows that are `known`. The groups' intercepts are taken out by the within transformation."""

    def __init__(self, rows: Rows, known: np.ndarray) -> None:
        checkpoint()
        self.rows, self.weights = rows, rows.weights * known
        z, groups = rows.z, rows.groups
        self.totals = np.bincount(groups, self.weights, rows.count)
        shares = self.weights / np.where(self.totals > 0, self.totals, 1)[groups]
        self.means = z.sums_by(shares, groups, rows.count)
        centred = rows.y - np.bincount(groups, shares * rows.y, rows.count)[groups]
        gram = z.gram(np.sqrt(self.weights))
        self._ridge = _RIDGE * np.diag(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
        self.gram = gram - (self.means.T * self.totals) @ self.means
        self._factor = cho_factor(self.gram + self._ridge)
        self.coefficients = self.solve(z.sums(self.weights * centred))
        self.gaps = centred - self.within(self.coefficients)  # each row's target less its fitted value

    def solve(self, right: np.ndarray) -> np.ndarray:
        """One step of refinement takes back what the ridge did to all that the rows determine."""
        first = cho_solve(self._factor, right)
        return first + cho_solve(self._factor, right - self.gram @ first)

    def bread(self) -> np.ndarray:
        """Returns a generalised inverse of the Gram matrix."""
        scales = np.outer(*[np.sqrt(_RIDGE / self._ridge.diagonal())] * 2)
        return pinvh(self.gram * scales, atol=1e-10) * scales

    def within(self, coefficients: np.ndarray) -> np.ndarray:
        return self.rows.z.times(coefficients) - (self.means @ coefficients)[self.rows.groups]

    @cached_property
    def open_direction(self) -> np.ndarray:
        """A change of the coefficients that moves no known row's fitted value. It involves all that can do so."""
        found = np.random.default_rng(0).uniform(1, 2, len(self.gram))
        for _ in range(2):
            found = cho_solve(self._factor, self._ridge @ found)
        return found

    @cached_property
    def determined(self) -> np.ndarray:
        """A mask of the rows whose fitted value the known rows settle."""
        return (self.totals[self.rows.groups] > 0) & (np.abs(self.within(self.open_direction)) < 1e-4)

    @cached_property
    def moves(self) -> np.ndarray:
        """How the coefficients move without each group. One of many that weighs little gets a first-order step."""
        rows, periods = self.rows, self.rows.times.max() + 1
        cells = np.bincount(rows.groups * periods + rows.times, self.weights, rows.count * periods).reshape(-1, periods)
        exactly = (cells > _HEAVY * cells.sum(axis=0)).any(axis=1) | (rows.count <= _ALL_EXACT)
        scores = rows.z.sums_by(self.weights * self.gaps, rows.groups, rows.count)
        moves = -self.solve(scores.T).T
        for group in np.flatnonzero(exactly):
            checkpoint()
            own = np.flatnonzero(rows.groups == group)
            gram = rows.z.take(own).gram(np.sqrt(self.weights[own]))
            gram -= self.totals[group] * np.outer(self.means[group], self.means[group])
            moves[group] = -cho_solve(cho_factor(self.gram - gram + 100 * self._ridge), scores[group])
        return moves

    @cached_property
    def own_moves(self) -> np.ndarray:
        """How each row's fitted value moves when its own group has no say in the coefficients."""
        groups = self.rows.groups
        return self.rows.z.times_own(self.moves, groups) - np.einsum("gk,gk->g", self.means, self.moves)[groups]
