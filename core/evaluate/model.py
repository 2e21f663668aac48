"""A trained model."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.data.table import Table
from core.design.basis import Change, standardizing, to_standardized
from core.design.design import Design
from core.design.terms.base import Encoder
from core.estimators.base import Estimator
from core.evaluate.regression import Regression
from core.expression import Sum
from core.fit.covariance import Covariance, square_root
from core.fit.solve import Solution
from core.pacing import checkpoint


@dataclass(frozen=True, eq=False)
class Model:
    design: Design
    coefficients: np.ndarray  # of the design's matrix
    solution: Solution  # least squares on the same rows: leverage and redundancy, whatever the estimator
    kept: np.ndarray  # a mask of the terms that have a coefficient
    penalty: float | None
    converged: bool
    own_covariance: Covariance | None  # from an estimator that brings one
    mean_factor: float  # see `Family.mean_factor`

    @classmethod
    def fit(cls, regression: Regression, estimator: Estimator, penalty: float | None) -> Self:
        checkpoint()
        fit, design, solution = estimator.fit(regression, penalty), regression.design, regression.solution
        covariance, factor = None, 1.0
        if fit.covariance is not None:
            dof = len(regression.rows) - solution.rank - (design.absorbed.parameters if design.absorbed else 0)
            covariance = Covariance(solution.inverse, square_root(fit.covariance), np.empty((solution.rank, 0)), dof)
        if not design.target.family.identity_link and not design.working:
            residuals = regression.unweighted_residuals(fit.coefficients)
            factor = design.target.family.mean_factor(residuals, regression.weights)
        return cls(design, fit.coefficients, solution, fit.kept, penalty, fit.converged, covariance, factor)

    @property
    def firth(self) -> bool:
        """Whether Firth's correction was needed, because maximum likelihood had no finite answer."""
        return bool(self.design.working and self.design.working.inverse is not None)

    def standardizing(self, table: Table, rows: np.ndarray) -> Change:
        """Returns `to_standardized` for the rows that it learnt from. Where it can, it spares a pass over them."""
        design, r = self.design, self.solution.r
        if not design.intercept or design.absorbed or design.working or not self.solution.kept.all():
            return to_standardized(design, table, rows)

        def moments_of(encoder: Encoder) -> tuple[float, float]:
            # In the factor, a column's first entry is its share of the intercept, and the rest is its spread.
            column = r[:, design.main_terms[design.place(encoder), 1]] / r[0, 0]
            return float(column[0]), float(np.linalg.norm(column[1:]))

        return standardizing(design, moments_of)

    def centred(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns predictions on the fitted scale, less the target's centre."""
        return self.design.predictor(table, rows, self.coefficients)

    def back_transform(self, centred: np.ndarray) -> np.ndarray:
        """Returns the mean of the target, in its own units, that goes with values on the fitted scale."""
        return self.design.target.back_transform(centred) * self.mean_factor

    def predict(self, table: Table, rows: np.ndarray) -> np.ndarray:
        return self.back_transform(self.centred(table, rows))

    def expression(self) -> Sum:
        """Returns the formula of the prediction on the fitted scale, in the centred values that were fitted."""
        total = self.design.expression(np.where(self.coefficients == 0, np.nan, self.coefficients))
        return {(): total.pop((), 0.0) + self.design.target.centre} | total if self.design.intercept else total

    def residuals(self, table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns actual less predicted: in the target's own units, and on the scale that the fit takes it on."""
        target, centred = self.design.target, self.centred(table, rows)
        on_link = target.centred(table, rows) - centred
        if target.family.identity_link:
            return on_link, on_link
        own_units = target.actual(table, rows) - self.back_transform(centred)
        return own_units, own_units if target.generalised else on_link
