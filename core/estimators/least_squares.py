"""Ordinary or weighted least squares."""

from core.estimators.base import Estimator, EstimatorResult, Problem, ScriptContext, ScriptFit


class LeastSquares(Estimator):
    name, label, phrase = "ols", "Least squares", "least squares"
    least_squares = has_sandwich = reweights = True

    def fit(self, problem: Problem, penalty: float | None) -> EstimatorResult:
        return EstimatorResult(problem.solution.coefficients, problem.solution.kept)

    def script(self, context: ScriptContext) -> ScriptFit:
        line = "sm.WLS(y[rows], X.loc[rows], w[rows])" if context.weighted else "sm.OLS(y[rows], X.loc[rows])"
        return ScriptFit([f"model = {context.glm if context.family else line}", "return model.fit(**errors)"])
