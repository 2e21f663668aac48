"""Least squares in which no slope may be negative."""

import numpy as np

from core.errors import SpecError
from core.estimators.base import ScriptContext, ScriptFit
from core.estimators.constrained import Constrained, scikit_learn_script


class NonNegative(Constrained):
    name, label, phrase = "nonnegative", "Non-negative least squares", "non-negative least squares"

    def slopes(self, x: np.ndarray, y: np.ndarray, penalties: np.ndarray, rough: bool) -> tuple[np.ndarray, bool]:
        from scipy.optimize import nnls

        return nnls(x, y, maxiter=100 * len(y))[0][:, None], True

    def script(self, context: ScriptContext) -> ScriptFit:
        if context.family:
            raise SpecError(
                "Neither statsmodels nor scikit-learn fits this family with no negative slope, so there is no script."
            )
        return scikit_learn_script("LinearRegression", "positive=True", context)
