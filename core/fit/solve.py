"""Least squares from a factor, with redundant terms dropped."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, qr_delete, solve_triangular

from core.fit.factor import MOST_INFLATION, factor, inflation
from core.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: np.ndarray  # zero for a dropped term
    kept: np.ndarray  # a mask over the terms
    r: np.ndarray  # the factor of the kept terms
    inverse: np.ndarray  # terms by kept terms: R⁻¹, so that X @ inverse is orthonormal
    whole: np.ndarray  # the factor of [X y], with the dropped terms
    residual_norm: float

    @property
    def rank(self) -> int:
        return len(self.r)

    @cached_property
    def null(self) -> np.ndarray:
        """Terms by dropped terms: each a combination of columns that is zero in every row."""
        return _null(self.whole, self.kept)

    @cached_property
    def bread(self) -> np.ndarray:
        """The inverse of X'X, with zeros for the dropped terms."""
        return self.inverse @ self.inverse.T

    @cached_property
    def inflation(self) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            return inflation(self.r, self.inverse[self.kept])

    @property
    def well_conditioned(self) -> bool:
        return self.inflation < MOST_INFLATION


def solve(r: np.ndarray, tolerances: np.ndarray) -> Solution:
    """A term is dropped when the earlier ones leave less of it than its tolerance, as a share of its length."""
    size = len(r) - 1
    floors = tolerances * np.linalg.norm(r[:, :size], axis=0)
    mask, current = floors > 0, r
    if not r[:size][empty := r.diagonal()[:size] == 0].any() and not r[:size][~mask].any():
        mask &= ~empty  # their rows are zero too, as from a Gram matrix, so what is left is still a triangle
        current = r if mask.all() else r[np.ix_(*[np.append(mask, True)] * 2)]
    elif not mask.all():
        current = factor([r[:, np.append(mask, True)]], mask.sum() + 1)
    kept = np.flatnonzero(mask)
    while (weak := np.abs(np.diag(current)[:-1]) <= floors[kept]).any():
        place = int(weak.argmax())
        kept = np.delete(kept, place)
        current = qr_delete(np.eye(len(current)), current, place, which="col", check_finite=False)[1][:-1]

    mask = np.isin(np.arange(size), kept)
    triangle = current[:-1, :-1]
    inverse = np.zeros((size, len(kept)))
    inverse[kept] = lapack.dtrtri(triangle)[0] if len(kept) else 0
    coefficients = np.zeros(size)
    coefficients[kept] = solve_triangular(triangle, current[:-1, -1])
    return Solution(coefficients, mask, triangle, inverse, r, abs(float(current[-1, -1])))


def _null(r: np.ndarray, kept: np.ndarray) -> np.ndarray:
    dropped, rank = np.flatnonzero(~kept), int(kept.sum())
    null = np.zeros((len(kept), len(dropped)))
    if len(dropped):
        reordered = factor([r[:, [*np.flatnonzero(kept), *dropped]]], len(kept))
        null[kept] = -solve_triangular(reordered[:rank, :rank], reordered[:rank, rank:])
        null[np.arange(len(kept))[:, None] > dropped] = 0  # a term repeats only earlier ones
        null[dropped, np.arange(len(dropped))] = 1
    return null
