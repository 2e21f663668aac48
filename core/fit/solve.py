"""Least squares from a factor, with redundant terms dropped."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr_delete, solve_triangular

from core.fit.factor import factor


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: np.ndarray  # zero for a dropped term
    kept: np.ndarray  # a mask over the terms
    r: np.ndarray  # the factor of the kept terms
    inverse: np.ndarray  # terms by kept terms: R⁻¹, so that X @ inverse is orthonormal
    null: np.ndarray  # terms by dropped terms: each a combination of columns that is zero in every row
    residual_norm: float

    @property
    def rank(self) -> int:
        return len(self.r)

    def rotated(self, system: np.ndarray) -> np.ndarray:
        """Returns X @ inverse for some rows of [X y], with its columns still together in memory."""
        return (self.inverse.T @ system[:, :-1].T).T


def solve(r: np.ndarray, tolerances: np.ndarray) -> Solution:
    """A term is dropped when the earlier ones leave less of it than its tolerance, as a share of its length."""
    size = len(r) - 1
    floors = tolerances * np.linalg.norm(r[:, :size], axis=0)
    kept, current = np.flatnonzero(floors > 0), r
    if len(kept) < size:
        current = factor([r[:, [*kept, size]]], len(kept) + 1)
    while (weak := np.abs(np.diag(current)[:-1]) <= floors[kept]).any():
        place = int(weak.argmax())
        kept = np.delete(kept, place)
        current = qr_delete(np.eye(len(current)), current, place, which="col", check_finite=False)[1][:-1]

    mask = np.isin(np.arange(size), kept)
    triangle = current[:-1, :-1]
    inverse = np.zeros((size, len(kept)))
    inverse[kept] = solve_triangular(triangle, np.eye(len(kept)))
    coefficients = np.zeros(size)
    coefficients[kept] = solve_triangular(triangle, current[:-1, -1])
    return Solution(coefficients, mask, triangle, inverse, _null(r, mask), abs(float(current[-1, -1])))


def _null(r: np.ndarray, kept: np.ndarray) -> np.ndarray:
    dropped, rank = np.flatnonzero(~kept), int(kept.sum())
    null = np.zeros((len(kept), len(dropped)))
    if len(dropped):
        reordered = factor([r[:, [*np.flatnonzero(kept), *dropped]]], len(kept))
        null[kept] = -solve_triangular(reordered[:rank, :rank], reordered[:rank, rank:])
        null[np.arange(len(kept))[:, None] > dropped] = 0  # a term repeats only earlier ones
        null[dropped, np.arange(len(dropped))] = 1
    return null
