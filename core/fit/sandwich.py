"""Robust covariances. `q` is the weighted matrix times R⁻¹, whose orthonormal columns make the bread vanish.

Each function gives the sandwich's filling; residuals are times the root of their weights.
"""

from collections.abc import Iterator

import numpy as np

_ONE = 1 - 1e-9


def has_unit_leverage(leverage: np.ndarray) -> np.ndarray:
    """Leverage 1: the fit passes through the row whatever its target."""
    return leverage > _ONE


def independent(q: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    scores = q * residuals[:, None]
    return scores.T @ scores


def left_out_residuals(residuals: np.ndarray, leverage: np.ndarray) -> np.ndarray:
    """Each row's residual from a fit without it; zero for a row of leverage 1. HC3 is `independent` on these."""
    return np.divide(residuals, 1 - leverage, out=np.zeros_like(residuals), where=~has_unit_leverage(leverage))


def sums_by(scores: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Column sums within each code; the codes run from 0 with no gap."""
    return np.column_stack([np.bincount(codes, column) for column in scores.T])


def clustered(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    sums = sums_by(scores, groups)
    return sums.T @ sums * len(sums) / (len(sums) - 1)


def newey_west_lag(times: int) -> int:
    return int(4 * (times / 100) ** (2 / 9))


def newey_west(scores: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Bartlett's kernel, as the mean square of moving sums. Rows of one time are summed first."""
    sums = sums_by(scores, times)
    window = newey_west_lag(len(sums)) + 1
    running = np.cumsum(np.pad(sums, ((window, window - 1), (0, 0))), axis=0)
    moving = running[window:] - running[:-window]
    return moving.T @ moving / window


def jackknife(q: np.ndarray, residuals: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """From the change in the coefficients without each group (CV3 in MacKinnon, Nielsen and Webb 2023)."""
    return _spread_of(left_out_changes(q, residuals, groups))


def jackknife_from(shares: np.ndarray, directions: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """The same, from the eigenvalues and eigenvectors of each group's q'q, and its sum of `q` times residuals."""
    along = left_out_residuals(np.einsum("gpk,gp->gk", directions, sums), shares)
    return _spread_of(np.einsum("gk,gpk->gp", along, directions))


def _spread_of(changes: np.ndarray) -> np.ndarray:
    return changes.T @ changes * (len(changes) - 1) / len(changes)


def left_out_changes(q: np.ndarray, residuals: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Returns, for each group, how far the coefficients of `q` move when it is left out."""
    changes = np.empty((int(groups.max()) + 1, q.shape[1]))
    for rows in _rows_by_group(groups, np.ones(len(changes), bool)):
        u, s, vt = np.linalg.svd(q[rows], full_matrices=False)
        along = left_out_residuals(s * np.einsum("gmk,gm->gk", u, residuals[rows]), s**2)
        changes[groups[rows[:, 0]]] = np.einsum("gk,gkp->gp", along, vt)
    return changes


def blind_directions(q: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Returns, as columns, the directions in which the fit rests on one group alone, such as that group's own dummy.

    The group's residuals sum to zero along such a direction whatever the noise, so no sandwich can measure it.
    """
    blind = [np.empty((0, q.shape[1]))]
    for rows in _rows_by_group(groups, has_unit_leverage(np.bincount(groups, np.einsum("ij,ij->i", q, q)))):
        _, s, vt = np.linalg.svd(q[rows], full_matrices=False)
        blind.append(vt[has_unit_leverage(s**2)])
    return np.concatenate(blind).T


def _rows_by_group(groups: np.ndarray, wanted: np.ndarray) -> Iterator[np.ndarray]:
    """Yields the rows of the wanted groups as arrays of groups by rows, one array for each size of group."""
    if not wanted.any():
        return
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes[wanted]):
        yield order[starts[wanted & (sizes == size), None] + np.arange(size)]
