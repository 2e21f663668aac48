"""Huber's M-estimator, with threshold 1.345 and the median absolute residual for scale, as `rlm` in R's MASS."""

import warnings
from collections.abc import Iterator

import numpy as np

from core.estimators.base import ScriptContext
from core.estimators.robust import Robust

_ROUNDS = 200


class Huber(Robust):
    name, label, phrase = "huber", "Huber", "Huber"
    script_rounding = 1e-6

    def correction(self, q: np.ndarray, residuals: np.ndarray) -> tuple[np.ndarray, bool, np.ndarray | None]:
        from statsmodels.robust.robust_linear_model import RLM

        unit = np.linalg.norm(residuals)
        # statsmodels warns, and divides by zero, when over half the rows are fitted exactly; the fit is then final.
        warnings.filterwarnings("ignore", "Estimated scale is 0")
        with np.errstate(all="ignore"):
            result = RLM(residuals / unit, q).fit(maxiter=_ROUNDS, tol=1e-10, conv="coefs")
            covariance = result.bcov_scaled
        usable = np.isfinite(covariance).all() and result.scale > 1e-8
        return result.params * unit, result.fit_history["iteration"] < _ROUNDS, covariance * unit**2 if usable else None

    def script_lines(self, context: ScriptContext) -> Iterator[str]:
        yield from ["root = np.sqrt(w[seen])"] * context.weighted
        model = "sm.RLM(y[seen] * root, A.mul(root, axis=0))" if context.weighted else "sm.RLM(y[seen], A)"
        yield f"b = {model}.fit(maxiter=200, conv='coefs', tol={1e-5 * context.rounding:.0e}).params  # Huber's"
