"""The triangular factor R of a system [X y]. It holds all that least squares needs of the rows, and the
factors of separate rows merge, so one pass serves the training fit, every fold and the fit to all rows."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import lapack

from core.pacing import checkpoint


def factor(blocks: Iterable[np.ndarray], width: int) -> np.ndarray:
    """From blocks of rows, or from the factors of such blocks."""
    r = np.zeros((width, width), order="F")
    for block in blocks:
        r = extend(r, block)
    return r


def extend(r: np.ndarray, block: np.ndarray) -> np.ndarray:
    """The factor with more rows folded in by Householder reflections."""
    if not len(block):
        return r
    checkpoint()
    # Narrow panels were fastest on tall, thin blocks.
    panel = min(len(r), 4 if len(r) < 64 else 8)
    return lapack.dtpqrt(0, panel, r, block)[0]
