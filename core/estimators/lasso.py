"""The lasso: least squares with a penalty on the coefficients' sizes, which sets some of them to zero."""

import warnings
from collections.abc import Iterator

import numpy as np

from core.estimators.base import Problem, ScriptContext
from core.estimators.constrained import Constrained, scikit_learn_lines

_ROUNDS, _ROUGH_ROUNDS = 20_000, 1_000


class Lasso(Constrained):
    name, label, phrase = "lasso", "Lasso", "lasso"
    penalties = tuple(np.logspace(0, -4, 41).tolist())
    selects_terms = True
    script_imports = ("from sklearn.linear_model import Lasso",)
    script_rounding = 1e-5

    def slopes(self, x: np.ndarray, y: np.ndarray, penalties: np.ndarray, rough: bool) -> tuple[np.ndarray, bool]:
        from sklearn.linear_model import lasso_path

        warnings.filterwarnings("ignore", "Objective did not converge")  # the result says so
        tolerance, most = (1e-6, _ROUGH_ROUNDS) if rough else (1e-10, _ROUNDS)
        _, slopes, _, rounds = lasso_path(
            x, y, alphas=penalties / len(y), tol=tolerance, max_iter=most, return_n_iter=True
        )
        return slopes, max(rounds) < most

    def is_tied(self, problem: Problem, coefficients: np.ndarray) -> bool:
        return not problem.solution.kept.all()

    def script_lines(self, context: ScriptContext) -> Iterator[str]:
        weights = context.weights("weights")
        centred = f"(y[seen] - np.average(y[seen]{weights}))" if context.intercept else "y[seen]"
        spread = "total / w[seen].sum()" if context.generalised else f"np.sqrt(np.average({centred} ** 2{weights}))"
        yield f"spread = {spread}"
        yield from scikit_learn_lines(
            "Lasso", "penalty * spread, precompute=True, tol=1e-12, max_iter=200_000", context
        )
