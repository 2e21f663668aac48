"""Median regression by the Frisch-Newton interior-point method (Portnoy and Koenker 1997).

SciPy's general solver writes every cell into a linear programme. A round here is one weighted least-squares fit.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from core.fit.rotated import Rotated
from core.pacing import checkpoint

_MOST_ROUNDS, _GAP = 60, 1e-12  # the duality gap, for each row
_TO_BOUNDARY = 0.9995
_WHOLE_ROWS = 20_000


def median_regression(q: Rotated, y: np.ndarray) -> np.ndarray | None:
    """Returns the coefficients, or `None` if the search fails. `y` has a typical size of 1.

    On many rows, those far from a first guess have their residual's sign fixed and then verified.
    """
    size, nothing = int(len(q) ** (2 / 3) * np.sqrt(q.width)), np.zeros(q.width)
    if len(q) > max(_WHOLE_ROWS, 4 * size):
        some = np.sort(np.random.default_rng(0).choice(len(q), size, replace=False))
        guess = _interior_point(q.take(some), y[some], nothing)
        residuals = y if guess is None else y - q.times(guess)
        nearest = np.argsort(np.abs(residuals) / np.sqrt(q.leverage() + 1e-24))
        free = np.zeros(len(q), bool)
        free[nearest[:size]] = True
        while free.mean() < 0.5:
            sides = np.where(free, 0, np.where(residuals < 0, -1.0, 1.0))
            plane = _interior_point(q.take(np.flatnonzero(free)), y[free], -q.sums(sides))
            if plane is None:
                free[nearest[: 2 * free.sum()]] = True
            elif (wrong := sides * (y - q.times(plane)) < -1e-9).any():
                free |= wrong
            else:
                return plane
    return _interior_point(q, y, nothing)


def _interior_point(q: Rotated, y: np.ndarray, balance: np.ndarray) -> np.ndarray | None:
    """Maximises y'd where q'd = balance and −1 ≤ d ≤ 1, by Mehrotra's predictor and corrector.

    The multipliers of q'd are the coefficients. `room` is how far d is above −1 and below 1, and `miss` has each
    residual as its negative part and its positive part.
    """
    coefficients, room, miss = np.zeros(q.width), np.ones((2, len(y))), np.maximum([-y, y], 0) + 0.1
    for _ in range(_MOST_ROUNDS):
        checkpoint()
        gap, unbalanced = np.vdot(room, miss), balance - q.sums(room[0] - 1)
        balanced = np.abs(unbalanced).max() < 1e-6
        if gap < _GAP * len(y) and balanced:
            return coefficients
        weights = 1 / (miss / room).sum(axis=0)
        gram = q.gram(np.sqrt(weights))
        try:  # where several planes fit equally well, the matrix tends to a singular one
            factor = cho_factor(gram + 1e-15 * gram.trace() * np.eye(q.width))
        except (np.linalg.LinAlgError, ValueError):
            break
        aim = np.zeros_like(room)
        for corrected in (False, True):
            pull = aim / room - miss
            step = cho_solve(factor, q.sums(weights * (pull[0] - pull[1])) - unbalanced)
            moved = weights * (pull[0] - pull[1] - q.times(step)) * [[1], [-1]]
            change = pull - miss / room * moved
            primal, dual = (
                _TO_BOUNDARY / max(_TO_BOUNDARY, (-by / of).max()) for by, of in ((moved, room), (change, miss))
            )
            if not corrected:
                shrunk = np.vdot(room + primal * moved, miss + dual * change) / gap
                aim = shrunk**3 * gap / room.size - moved * change
        room, miss, coefficients = room + primal * moved, miss + dual * change, coefficients + dual * step
        if miss.max() > 1e12:  # no d has that balance
            break
    return coefficients if gap < 1e4 * _GAP * len(y) and balanced else None
