"""The triangular factor R of a system [X y]. It holds all that least squares needs of the rows, and the
factors of separate rows merge, so one pass serves the training fit, every fold and the fit to all rows.

There are two roads to it. Householder's QR is always accurate. The Cholesky factor of the Gram matrix is many times
quicker, but squares the condition number, so it is taken only where that is small.
"""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import lapack

from core.pacing import checkpoint

MOST_INFLATION = 2e5  # a Gram matrix then costs under six digits
_QUICK_BY_QR = 5e6  # rows times terms squared
_REDUNDANT = 1e-12  # the share of a dummy's sum of squares that is left only by rounding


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


def is_worth_a_gram(rows: int, terms: int) -> bool:
    return rows * terms**2 > _QUICK_BY_QR


def inflation(r: np.ndarray, inverse: np.ndarray) -> float:
    """Returns the sum of the columns' uncentred variance inflation factors: about the squared condition number."""
    return float(np.einsum("ij,ij->j", r, r) @ np.einsum("ij,ij->i", inverse, inverse))


def of_gram(gram: np.ndarray, dummies: np.ndarray) -> np.ndarray | None:
    """Returns the factor, or `None` if it would not be accurate. A redundant column gets a row of zeros.

    `dummies` masks the 0/1 columns. Only they are known to be redundant when they seem so; another may just be close.
    """
    if not np.isfinite(gram).all():
        return None
    # A 1 on the diagonal stands in for an empty column, so that the rest need not be gathered.
    squares, padded = gram.diagonal(), np.array(gram, order="F")
    np.fill_diagonal(padded, np.where(empty := squares <= 0, 1, squares))
    r, failed = lapack.dpotrf(padded, overwrite_a=True)
    if failed or (r.diagonal() ** 2 < _REDUNDANT * squares).any():
        return _of_singular_gram(gram, dummies)
    accurate = inflation(r, lapack.dtrtri(r)[0]) < MOST_INFLATION
    r[empty, empty] = 0
    return r if accurate else None


def _of_singular_gram(gram: np.ndarray, dummies: np.ndarray) -> np.ndarray | None:
    r = np.zeros_like(gram, order="F")
    for place in np.flatnonzero(gram.diagonal() > 0):
        row = gram[place, place:] - r[:place, place] @ r[:place, place:]
        if row[0] > _REDUNDANT * gram[place, place]:
            r[place, place:] = row / np.sqrt(row[0])
        elif not dummies[place]:
            return None
    own = r[np.ix_(kept := r.diagonal() > 0, kept)]
    return r if inflation(own, lapack.dtrtri(own)[0]) < MOST_INFLATION else None
