"""The base of estimators that penalise or constrain the coefficients of the standardized terms.

They work on the R factor, which has the same sums of squares as the rows and so gives the same answer. Below the
intercept's row it is the factor of the centred terms, which leaves the intercept free.
"""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from core.estimators.base import Estimator, EstimatorResult, Problem, ScriptContext, ScriptFit


class Constrained(Estimator):
    reweights = True
    advantage = "your line follows noise, and holding its coefficients back helps"
    no_intervals = "There are no intervals or p-values: this estimator biases coefficients on purpose."

    @abstractmethod
    def slopes(self, x: np.ndarray, y: np.ndarray, penalties: np.ndarray, rough: bool) -> tuple[np.ndarray, bool]:
        """Returns the slopes (terms by penalties), and whether they converged.

        `x` is scaled to one row's weight and `y` to length 1, so a penalty means the same in any fold and any units.
        """

    def fit(self, problem: Problem, penalty: float | None) -> EstimatorResult:
        path = self.path(problem, np.array([penalty or 0.0]))
        return replace(path, coefficients=path.coefficients[:, 0])

    def path(self, problem: Problem, penalties: np.ndarray, rough: bool = False) -> EstimatorResult:
        (r, back), first, root = problem.standardized(), int(problem.intercept), np.sqrt(problem.total_weight)
        x, y = r[first:, first:-1], r[first:, -1]
        # A column that is constant but for rounding must not be given a huge coefficient.
        x = x * (np.linalg.norm(x, axis=0) > 1e-9 * np.linalg.norm(r[:, first:-1], axis=0))
        length = root if problem.generalised else np.linalg.norm(y) or 1.0
        slopes, converged = self.slopes(x / root, y / length, penalties, rough)
        slopes = slopes * (length / root)
        if problem.intercept:
            slopes = np.vstack([(r[0, -1] - r[0, 1:-1] @ slopes) / r[0, 0], slopes])
        return EstimatorResult(back @ slopes, np.ones(len(back), bool), converged)


def scikit_learn_script(model: str, arguments: str, context: ScriptContext) -> ScriptFit:
    """Returns the script's fit of one of scikit-learn's linear models."""
    if not context.intercept:
        arguments += ", fit_intercept=False"
    lines = [
        f"model = linear_model.{model}({arguments})",
        f"return model.fit(X.loc[rows], y[rows]{context.weights('sample_weight')})",
    ]
    return ScriptFit(lines, scikit_learn=True, standardized=True)


def penalised_glm_script(lasso_share: int, context: ScriptContext) -> ScriptFit:
    """Returns the script's fit of a generalised linear model with statsmodels' elastic net."""
    penalised = "(np.arange(X.shape[1]) > 0)" if context.intercept else "np.ones(X.shape[1])"
    lines = [
        f"alpha = penalty * {penalised}{' * w[rows].mean()' if context.weighted else ''}",
        f"return {context.glm}.fit_regularized(alpha=alpha, L1_wt={lasso_share}, maxiter=1_000)",
    ]
    return ScriptFit(lines, standardized=True, caveat="statsmodels stops its search for a penalised fit sooner")
