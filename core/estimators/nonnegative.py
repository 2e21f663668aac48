"""Least squares in which no slope may be negative."""

from collections.abc import Iterator

import numpy as np

from core.estimators.base import Problem, ScriptContext
from core.estimators.constrained import Constrained, scikit_learn_lines


class NonNegative(Constrained):
    name, label, phrase = "nonnegative", "Non-negative least squares", "non-negative least squares"
    script_imports = ("from sklearn.linear_model import LinearRegression",)

    def slopes(self, x: np.ndarray, y: np.ndarray, penalties: np.ndarray, rough: bool) -> tuple[np.ndarray, bool]:
        from scipy.optimize import nnls

        return nnls(x, y, maxiter=100 * len(y))[0][:, None], True

    def is_tied(self, problem: Problem, coefficients: np.ndarray) -> bool:
        return not problem.solution.kept.all()

    def script_lines(self, context: ScriptContext) -> Iterator[str]:
        return scikit_learn_lines("LinearRegression", "positive=True", context)
