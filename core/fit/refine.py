"""Iterative refinement of a least-squares solution (Björck's corrected semi-normal equations)."""

from collections.abc import Callable, Iterable

import numpy as np

from core.extended import Extended
from core.fit.solve import Solution

ExactBlocks = Iterable[tuple[Extended, Extended, np.ndarray | None]]  # matrix, target, weights

_EPSILON = np.finfo(float).eps
_SMALL_CELLS = 200_000


def needs_refining(solution: Solution, to_raw: np.ndarray, raw: np.ndarray, rows: int) -> bool:
    """Whether rounding may have cost a raw coefficient, or the residuals, their twelfth digit.

    On a large table a refinement takes longer than the fit. There the aim is ten digits, and a coefficient
    that is lost in its own standard error is held to ten digits of that.
    """
    lengths = np.linalg.norm(solution.r, axis=0)
    inverse = solution.inverse[solution.kept]
    reach = to_raw[solution.kept] @ solution.inverse
    sensitivity = np.hypot.reduce(reach, axis=1)
    signal = lengths @ np.abs(solution.coefficients[solution.kept])
    # First-order perturbation bound (Higham 2002, section 20.1), a coefficient at a time.
    error = _EPSILON * (sensitivity * signal + solution.residual_norm * (np.abs(reach @ inverse.T) @ lengths))
    size, aim = np.abs(raw[solution.kept]), 1e-12
    if rows * solution.rank > _SMALL_CELLS:
        size, aim = np.maximum(size, sensitivity * solution.residual_norm / np.sqrt(rows)), 1e-10
    return bool((error > aim * size).any() or _EPSILON * signal > aim * solution.residual_norm)


def refined(solution: Solution, gradient_at: Callable[[Extended], Extended]) -> Extended:
    """Returns the coefficients in extended precision. `gradient_at` gives the `exact_gradient` of all rows."""
    coefficients = Extended.of(solution.coefficients)
    for _ in range(2):
        coefficients += Extended.of(solution.inverse @ (solution.inverse.T @ gradient_at(coefficients).high))
    return coefficients


def exact_gradient(blocks: ExactBlocks, coefficients: Extended) -> Extended:
    """Returns X'W(y − Xb), which is zero at the solution."""
    total = Extended.of(np.zeros(len(coefficients.high)))
    for matrix, target, weights in blocks:
        residuals = _residuals(matrix, target, coefficients)
        if weights is not None:
            residuals *= Extended.of(weights)
        total += (matrix * residuals[:, None]).sum()
    return total


def exact_residuals(blocks: ExactBlocks, coefficients: Extended) -> np.ndarray:
    """Returns the unweighted residuals."""
    return np.concatenate([_residuals(x, y, coefficients).high for x, y, _ in blocks])


def _residuals(matrix: Extended, target: Extended, coefficients: Extended) -> Extended:
    return target - (matrix.T * coefficients[:, None]).sum()
