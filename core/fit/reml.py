"""Ridge regression with a penalty for each block of columns, chosen by restricted maximum likelihood (REML).

The penalties follow the fixed-point update of MacKay (1992), which is that of Fellner and Schall for such blocks.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, lapack

from core.pacing import checkpoint

_MOST_ROUNDS = 200
_LIGHTEST = 1e-10  # over a block's sum of squares; it keeps redundant columns apart
_NOTHING = 0.02  # effective terms
_LONGEST_STRIDE = 4.0


@dataclass(frozen=True, eq=False)
class Shrunk:
    penalties: np.ndarray  # for each block: zero if it is free, and infinite if it is dropped
    effective: np.ndarray  # for each block, its effective degrees of freedom
    coefficients: np.ndarray
    inverse: np.ndarray  # columns by those that are left: R⁻¹ of the penalised Gram matrix
    scale: float  # the variance of the noise


def reml(
    gram: np.ndarray,
    owners: np.ndarray,
    free: np.ndarray,
    rows: float,
    scale: float | None = None,
    start: np.ndarray | None = None,
    tolerance: float = 1e-2,
) -> Shrunk:
    """Fits the Gram matrix of [X y], whose columns belong to the blocks that `owners` number.

    `free` masks the blocks that take no penalty. `scale` is the variance of the noise, if it is known. `start` has
    penalties to begin from, or NaN. The rounds end when two in turn move the log-likelihood by under `tolerance`.
    """
    count, sizes = len(free), np.bincount(owners, minlength=len(free))
    squares = np.bincount(owners, gram.diagonal()[:-1], count)
    penalties = squares / rows if start is None else np.where(np.isfinite(start), start, squares / rows)
    penalties = np.where(squares > 1e-20 * squares.max(), np.where(free, 0, penalties), np.inf)
    losses, last_step, stride, left = [np.inf, np.inf], np.zeros(count), np.ones(count), np.empty(0, int)
    for done in range(1, _MOST_ROUNDS + 1):
        checkpoint()
        used = np.maximum(penalties, _LIGHTEST * squares)
        if np.count_nonzero(active := np.isfinite(used[owners])) != len(left):
            left, plain = np.flatnonzero(active), gram[:-1, :-1].compress(active, 0).compress(active, 1)
        matrix, own = plain.copy(), owners[left]
        np.fill_diagonal(matrix, matrix.diagonal() + used[own])
        r = lapack.dpotrf(matrix.T, overwrite_a=True)[0]
        inverse, coefficients = lapack.dtrtri(r)[0], cho_solve((r, False), gram[left, -1], check_finite=False)
        effective = np.bincount(own, 1 - used[own] * np.einsum("ij,ij->i", inverse, inverse), count)
        unexplained = max(gram[-1, -1] - coefficients @ gram[left, -1], 1e-14 * gram[-1, -1], 1e-300)
        dof = max(rows - round(effective[free].sum()), 1)
        noise = scale or unexplained / dof
        misfit = unexplained / scale if scale else dof * np.log(unexplained)
        losses.append((misfit - np.log(used[own]).sum()) / 2 + np.log(np.abs(r.diagonal())).sum())
        if max(losses[-3:]) - min(losses[-3:]) < tolerance or done == _MOST_ROUNDS:
            break
        moving = ~free & np.isfinite(penalties)
        lengths = np.bincount(own, coefficients**2, count)[moving]
        step = np.zeros(count)
        step[moving] = np.log(noise * np.maximum(effective[moving], 1e-12) / used[moving]) - np.log(lengths + 1e-300)
        # The plain update creeps where the evidence is weak, so steps that keep their direction grow.
        stride = np.where(
            (step * last_step > 0) & (losses[-1] < losses[-2]), np.minimum(1.5 * stride, _LONGEST_STRIDE), 1
        )
        change = np.clip(stride * step, np.minimum(-1, step), np.maximum(1, step))
        penalties[moving] = used[moving] * np.exp(np.clip(change[moving], -7, 7))
        penalties[moving & (step > 0) & (effective < _NOTHING * np.minimum(sizes, 2))] = np.inf
        last_step = step
    whole, spread = np.zeros(len(owners)), np.zeros((len(owners), len(left)))
    whole[left], spread[left] = coefficients, inverse
    return Shrunk(np.where(free, 0, used), effective, whole, spread, noise)
