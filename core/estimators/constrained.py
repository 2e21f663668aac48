"""The base of estimators that penalise or constrain the coefficients of the standardized terms.

They work on the R factor, which has the same sums of squares as the rows and so gives the same answer. Below the
intercept's row it is the factor of the centred terms, which leaves the intercept free.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.estimators.base import Estimator, Fit, Problem, ScriptContext


class Constrained(Estimator):
    reweights = True
    advantage = "your line follows noise, and holding its coefficients back helps"
    no_intervals = "There are no intervals or p-values: this estimator biases coefficients on purpose."

    @abstractmethod
    def slopes(self, x: np.ndarray, y: np.ndarray, penalties: np.ndarray, rough: bool) -> tuple[np.ndarray, bool]:
        """Returns the slopes (terms by penalties), and whether they converged.

        `x` is scaled to one row's weight and `y` to length 1, so a penalty means the same in any fold and any units.
        """

    def fit(self, problem: Problem, penalty: float | None) -> Fit:
        path = self.path(problem, np.array([penalty or 0.0]))
        return replace(path, coefficients=path.coefficients[:, 0])

    def path(self, problem: Problem, penalties: np.ndarray, rough: bool = False) -> Fit:
        (r, back), first, root = problem.standardized(), int(problem.intercept), np.sqrt(problem.total_weight)
        x, y = r[first:, first:-1], r[first:, -1]
        # A column that is constant but for rounding must not be given a huge coefficient.
        x = x * (np.linalg.norm(x, axis=0) > 1e-9 * np.linalg.norm(r[:, first:-1], axis=0))
        length = root if problem.generalised else np.linalg.norm(y) or 1.0
        slopes, converged = self.slopes(x / root, y / length, penalties, rough)
        slopes = slopes * (length / root)
        if problem.intercept:
            slopes = np.vstack([(r[0, -1] - r[0, 1:-1] @ slopes) / r[0, 0], slopes])
        return Fit(back @ slopes, np.ones(len(back), bool), converged)


def scikit_learn_lines(model: str, arguments: str, context: ScriptContext) -> Iterator[str]:
    """Yields the script's lines that fit one of scikit-learn's linear models."""
    intercept = context.intercept
    yield f"model = {model}({arguments}{'' if intercept else ', fit_intercept=False'})"
    yield f"model.fit({'A.iloc[:, 1:]' if intercept else 'A'}, y[seen]{context.weights('sample_weight')})"
    yield f"b = pd.Series({'[model.intercept_, *model.coef_]' if intercept else 'model.coef_'}, A.columns)"
