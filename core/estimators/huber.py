"""Huber's M-estimator, with threshold 1.345 and the median absolute residual for scale, as `rlm` in R's MASS."""

from typing import TYPE_CHECKING

import numpy as np

from core.estimators.base import ScriptContext, ScriptFit
from core.estimators.robust import Robust
from core.pacing import checkpoint

if TYPE_CHECKING:
    from core.fit.rotated import Rotated

_ROUNDS, _THRESHOLD = 200, 1.345
_MEDIAN_SIZE = 0.6744897501960817  # of a standard normal value


class Huber(Robust):
    name, label, phrase = "huber", "Huber", "Huber"

    def correction(self, q: "Rotated", residuals: np.ndarray) -> tuple[np.ndarray, bool, np.ndarray | None]:
        """Iteratively reweighted least squares, with the covariance H1 of statsmodels' `RLM`.

        `RLM` itself keeps a copy of the matrix for every round. Here a round touches only the rows that it downweights,
        and the normal equations are formed again only when some weight has moved by a fifth.
        """
        change, left, tolerance = np.zeros(q.width), residuals, 1e-10 * np.linalg.norm(residuals)
        used = np.zeros(len(q))  # the weights behind `inverse`
        for _ in range(_ROUNDS):
            checkpoint()
            scale = np.median(sizes := np.abs(left)) / _MEDIAN_SIZE
            if scale <= 100 * tolerance / np.sqrt(len(q)):  # over half the rows are fitted exactly, so the fit is final
                return change, True, None
            far = np.flatnonzero((weights := 1 / np.maximum(sizes / (_THRESHOLD * scale), 1)) < 1)
            if (np.abs(weights - used) > weights / 5).any():
                used, inverse = weights, np.linalg.inv(np.eye(q.width) - q.take(far).gram(np.sqrt(1 - weights[far])))
            step = inverse @ q.sums(weights * left)
            change += step
            left = residuals - q.times(change)
            if converged := bool(np.abs(step).max() <= tolerance):
                break
        rows, terms, inside = len(q), len(change), 1 - len(far) / len(q)
        spread = np.sum(np.clip(left, -_THRESHOLD * scale, _THRESHOLD * scale) ** 2) / (rows - terms) / inside**2
        return change, converged, (1 + terms / rows * (1 - inside) / inside) ** 2 * spread * np.eye(terms)

    def script(self, context: ScriptContext) -> ScriptFit:
        rows = "y[rows], X.loc[rows]"
        if context.weighted:
            rows = "y[rows] * w[rows] ** 0.5, X.loc[rows].mul(w[rows] ** 0.5, axis=0)"
        return ScriptFit([f"return sm.RLM({rows}, sm.robust.norms.HuberT()).fit(maxiter=200, conv='coefs')"])
