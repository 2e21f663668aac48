"""The base of estimators that give large residuals less weight.

Each fits the least-squares residuals on orthonormal columns, and adds the result to the least-squares solution. They
are equivariant, so this changes no answer, and it makes their tolerances free of units.
"""

from abc import abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from core.estimators.base import Estimator, EstimatorResult, Problem

if TYPE_CHECKING:
    from core.fit.rotated import Rotated


class Robust(Estimator):
    advantage = "a few far-off rows pull your line"
    resists_outliers = needs_whole_matrix = True

    @abstractmethod
    def correction(self, q: "Rotated", residuals: np.ndarray) -> tuple[np.ndarray, bool, np.ndarray | None]:
        """Returns the coefficients of `residuals` on `q`, whether they converged, and their covariance if known."""

    def fit(self, problem: Problem, penalty: float | None) -> EstimatorResult:
        solution = problem.solution
        residuals = problem.residuals(solution.coefficients)
        if len(residuals) <= solution.rank or not solution.rank or not residuals.any():
            return EstimatorResult(solution.coefficients, solution.kept)
        change, converged, covariance = self.correction(problem.orthonormal(self.label), residuals)
        return EstimatorResult(solution.coefficients + solution.inverse @ change, solution.kept, converged, covariance)
