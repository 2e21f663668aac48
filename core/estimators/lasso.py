"""The lasso: least squares with a penalty on the coefficients' sizes, which sets some of them to zero."""

import warnings
from dataclasses import replace

import numpy as np

from core.estimators.base import ScriptContext, ScriptFit
from core.estimators.constrained import Constrained, penalised_glm_script, scikit_learn_script

_ROUNDS, _ROUGH_ROUNDS = 20_000, 1_000


class Lasso(Constrained):
    name, label, phrase = "lasso", "Lasso", "lasso"
    penalties = tuple(np.logspace(0, -4, 41).tolist())
    selects_terms = True

    def slopes(self, x: np.ndarray, y: np.ndarray, penalties: np.ndarray, rough: bool) -> tuple[np.ndarray, bool]:
        from sklearn.linear_model import lasso_path

        warnings.filterwarnings("ignore", "Objective did not converge")  # the result says so
        tolerance, most = (1e-6, _ROUGH_ROUNDS) if rough else (1e-10, _ROUNDS)
        # Checking the input again for each penalty would take as long as fitting.
        options = {"tol": tolerance, "max_iter": most, "return_n_iter": True, "check_input": False}
        _, slopes, _, rounds = lasso_path(np.asfortranarray(x), y, alphas=penalties / len(y), **options)
        return slopes, max(rounds) < most

    def script(self, context: ScriptContext) -> ScriptFit:
        if context.family:
            return penalised_glm_script(1, context)
        weights = context.weights("weights")
        centred = f"(y[rows] - np.average(y[rows]{weights}))" if context.intercept else "y[rows]"
        fit = scikit_learn_script("Lasso", "alpha=penalty * spread, tol=1e-12, max_iter=200_000", context)
        return replace(fit, lines=[f"spread = np.sqrt(np.average({centred} ** 2{weights}))", *fit.lines])
