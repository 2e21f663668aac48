"""The penalised additive model, as `gam` in R's mgcv fits it with `method = "REML"` and `select = TRUE`."""

from dataclasses import dataclass, field, replace

import numpy as np

from core.estimators.base import Estimator, EstimatorResult, Prior, Problem, ScriptContext, ScriptFit

_DROPPED = 1e7  # times a block's sum of squares


@dataclass(frozen=True)
class Additive(Estimator):
    name, label, phrase = "additive", "Additive model", "the additive model"
    advantage = "your line follows noise, and holding back what the rows do not support helps"
    reweights = has_sandwich = by_block = True

    settled_on: Prior | None = field(default=None, compare=False, repr=False)

    def settled(self, prior: Prior | None) -> Estimator:
        return replace(self, settled_on=prior)

    def fit(self, problem: Problem, penalty: float | None) -> EstimatorResult:
        prior = self.settled_on or _chosen(problem)
        solution = problem.solution_under(prior.root)
        return EstimatorResult(
            np.where(prior.dropped, 0, solution.coefficients), solution.kept, True, None, prior, solution
        )

    def script(self, context: ScriptContext) -> ScriptFit:
        if not context.family:
            weights = "np.sqrt(w[rows])" if context.weighted else "1"
            lines = [
                f"x = pd.concat([X.loc[rows].mul({weights}, axis=0), penalty], ignore_index=True)",
                f"return sm.OLS(np.append(y[rows] * {weights}, np.zeros(len(penalty))), x).fit()",
            ]
            return ScriptFit(lines, standardized=True)
        lines = [
            f"model, matrix = {context.glm}, (penalty.T @ penalty).to_numpy()",
            "start = np.linalg.lstsq(model.exog, model.family.link(model.family.starting_mu(model.endog)))[0]",
            "for _ in range(50):  # Newton's method on the penalised likelihood",
            "    start += np.linalg.solve(matrix - model.hessian(start, 1), model.score(start, 1) - matrix @ start)",
            "return model.fit(start, maxiter=0, method='bfgs', max_start_irls=0, skip_hessian=True, disp=False)",
        ]
        return ScriptFit(lines, standardized=True)


def _chosen(problem: Problem) -> Prior:
    from core.fit.reml import reml

    blocks = problem.blocks
    basis, free = np.hstack([each.basis for each in blocks]), np.array([each.free for each in blocks])
    owners = np.repeat(np.arange(len(blocks)), [each.basis.shape[1] for each in blocks])
    system = np.column_stack([problem.r[:, :-1] @ basis, problem.r[:, -1]])
    gram = system.T @ system
    found = reml(gram, owners, free, problem.cases, problem.known_scale)
    # A dropped block keeps its terms, under a penalty that leaves nothing of them.
    dropped, squares = np.isinf(found.penalties), np.bincount(owners, gram.diagonal()[:-1])
    penalties = np.where(dropped, _DROPPED * np.maximum(squares, 1e-6 * squares[0]), found.penalties)
    root = np.sqrt(penalties[owners, None]) * np.linalg.inv(basis)
    return Prior(root[~free[owners]], np.count_nonzero(basis[:, ~dropped[owners]], axis=1) == 0, found.scale)
