"""Seeded samples of rows, for work and pictures that need not see them all."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core import limits


def sample(total: int, most: int) -> np.ndarray:
    """Up to `most` of `total` positions, rising, and the same every time."""
    if total <= most:
        return np.arange(total)
    return _drawn(total, most).copy()


@lru_cache(16)
def _drawn(total: int, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).choice(total, most, replace=False))


def thin(columns: Sequence[np.ndarray], most: int = limits.MAX_MARKS) -> np.ndarray:
    """Up to `most` positions to draw: a sample, with the highest and lowest values of each column."""
    total = len(columns[0])
    if total <= most:
        return np.arange(total)
    each = max(1, most // (100 * len(columns)))
    ends = [np.argpartition(sign * values, each)[:each] for values in columns for sign in (1, -1)]
    return np.unique(np.concatenate([sample(total, most - each * len(ends)), *ends]))
