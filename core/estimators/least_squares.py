"""Ordinary or weighted least squares."""

from collections.abc import Iterator

from core.estimators.base import Estimator, Fit, Problem, ScriptContext


class LeastSquares(Estimator):
    name, label, phrase = "ols", "Least squares", "least squares"
    least_squares = reweights = True

    def fit(self, problem: Problem, penalty: float | None) -> Fit:
        return Fit(problem.solution.coefficients, problem.solution.kept)

    def script_lines(self, context: ScriptContext) -> Iterator[str]:
        yield f"b = sm.{'WLS(y[seen], A, w[seen])' if context.weighted else 'OLS(y[seen], A)'}.fit(method='qr').params"
