"""Robust covariances. `q` is the weighted matrix times R⁻¹, whose orthonormal columns make the bread vanish.

Each function gives the sandwich's filling; residuals are times the root of their weights.
"""

import numpy as np

from core.fit.matrix import group_sums

_ONE = 1 - 1e-9


def has_unit_leverage(leverage: np.ndarray) -> np.ndarray:
    """Leverage 1: the fit passes through the row whatever its target."""
    return leverage > _ONE


def left_out_residuals(residuals: np.ndarray, leverage: np.ndarray) -> np.ndarray:
    """Each row's residual from a fit without it; zero for a row of leverage 1. HC3 is the sandwich of these."""
    return np.divide(residuals, 1 - leverage, out=np.zeros_like(residuals), where=~has_unit_leverage(leverage))


def sums_by(scores: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Column sums within each code; the codes run from 0 with no gap."""
    return group_sums(scores, codes, int(codes.max()) + 1)


def clustered(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For scores that are all in hand. `clusters.py` builds the same from a few rows at a time."""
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
