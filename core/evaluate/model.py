"""A fitted model: its coefficients, and its predictions for any rows. Effects, intervals and exports build on these."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from core.data.table import Table
from core.design.basis import Change, standardizing, to_standardized
from core.design.design import Design
from core.design.terms.base import Encoder
from core.estimators.base import Estimator, Prior
from core.evaluate.blocks import Block, Blocks, Parts
from core.evaluate.regression import Regression
from core.evaluate.totals import Totals
from core.expression import Sum
from core.fit.covariance import Covariance, square_root
from core.fit.solve import Solution, solve
from core.lazy import cached_property
from core.pacing import checkpoint


@dataclass(frozen=True, eq=False)
class FittedModel:
    design: Design
    coefficients: np.ndarray  # of the design's matrix
    solution: Solution  # least squares on the same rows, under any prior: leverage and redundancy
    kept: np.ndarray  # a mask of the terms that have a coefficient
    penalty: float | None
    converged: bool
    own_covariance: Covariance | None  # from an estimator that brings one
    r: np.ndarray  # the factor of [X y], without any prior
    prior: Prior | None
    smearing: float = 1.0  # see `Family.smearing`

    @classmethod
    def fit(cls, regression: Regression, estimator: Estimator, penalty: float | None) -> Self:
        checkpoint()
        fit, design = estimator.fit(regression, penalty), regression.design
        solution = fit.solution or regression.solution
        model = cls(design, fit.coefficients, solution, fit.kept, penalty, fit.converged, None, regression.r, fit.prior)
        if fit.covariance is None:
            return model
        dof = len(regression.rows) - model.rank
        return replace(model, own_covariance=model.covariance(square_root(fit.covariance), None, dof))

    @property
    def unlisted(self) -> int:
        """How many parameters it has beside its terms' coefficients."""
        return self.design.intercepts.parameters

    @property
    def rank(self) -> int:
        """How many parameters it estimated. Under a prior that is their effective number, rounded."""
        return round(self.solution.rank - np.trace(self._held_back)) + self.unlisted

    @cached_property
    def _held_back(self) -> np.ndarray:
        """The prior's part of the penalised Gram matrix, on the orthonormal columns."""
        root = self.prior.root @ self.solution.inverse if self.prior else np.zeros((0, self.solution.rank))
        return root.T @ root

    def with_prior(self, filling: np.ndarray) -> np.ndarray:
        """Returns the root of a sandwich's filling, plus the expected square of the bias from any prior (Wood 2006)."""
        return square_root(filling + self.prior.scale * self._held_back if self.prior else filling)

    def covariance(self, root: np.ndarray, blind: np.ndarray | None, dof: int) -> Covariance:
        """Returns the covariance of its coefficients, given the parts that `Covariance` explains."""
        blind = np.empty((self.solution.rank, 0)) if blind is None else blind
        if not self.design.intercepts.level_is_known:
            blind = np.column_stack([blind, np.eye(self.solution.rank, 1)])  # the intercept's own direction
        return Covariance(self.solution.inverse, root, blind, dof)

    @property
    def firth(self) -> bool:
        """Whether Firth's correction was needed, because maximum likelihood had no finite answer."""
        return bool(self.design.working and self.design.working.last)

    @property
    def _factor_has_moments(self) -> bool:
        """A column's first entry in the factor is then its share of the intercept, and the rest is its spread."""
        return self.design.intercept and not self.unlisted and not self.design.working

    def column_means(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns the weighted mean of each column of the design, over the rows that it learnt from."""
        if self._factor_has_moments:
            return self.r[0, :-1] / self.r[0, 0]
        weights = np.ones(len(rows)) if (given := self.design.weights(table, rows)) is None else given
        return self.design.sums(table, rows, weights / weights.sum())

    def without(self, terms: np.ndarray) -> Self:
        """Returns the least-squares fit without the masked terms. It needs no rows, only the factor."""
        solution = solve(self.r, np.where(terms, 0, self.design.tolerances))
        return replace(self, coefficients=solution.coefficients, solution=solution, kept=solution.kept)

    def standardizing(self, table: Table, rows: np.ndarray) -> Change:
        """Returns `to_standardized` for the rows that it learnt from. Where it can, it spares a pass over them."""
        design, r = self.design, self.r
        if not self._factor_has_moments or not self.solution.kept.all():
            return to_standardized(design, table, rows)

        def moments_of(encoder: Encoder) -> tuple[float, float]:
            column = r[:, design.main_terms[design.place(encoder), 1]] / r[0, 0]
            return float(column[0]), float(np.linalg.norm(column[1:]))

        return standardizing(design, moments_of)

    def centred(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns predictions on the fitted scale, less the target's centre."""
        return self.design.predictor(table, rows, self.coefficients)

    def back_transform(self, centred: np.ndarray) -> np.ndarray:
        """Returns the mean of the target, in its own units, that goes with values on the fitted scale."""
        target = self.design.target
        return target.family.mean(centred + target.centre, self.smearing)

    def predict(self, table: Table, rows: np.ndarray) -> np.ndarray:
        return self.back_transform(self.centred(table, rows))

    def measure(self, table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns, for a few rows: `centred`, its gradient in the coefficients, and their leverage at weight 1."""
        design, gradient = self.design, self.design.matrix(table, rows)
        centred = sum(design.offsets(table, rows, self.coefficients).values(), gradient @ self.coefficients)
        design.intercepts.take_out(table, rows, gradient.T)
        q = gradient @ self.solution.inverse
        return centred, gradient, np.einsum("ij,ij->i", q, q) + design.intercepts.leverage(table, rows)

    def expression(self) -> Sum:
        """Returns the formula of the prediction on the fitted scale, in the centred values that were fitted."""
        total = self.design.expression(np.where(self.coefficients == 0, np.nan, self.coefficients))
        if self.design.intercept:
            total = {(): total.pop((), 0.0) + self.design.target.centre} | total
        return total | self.design.offsets_expression(self.coefficients)

    def residuals(self, table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns actual less predicted: in the target's own units, and on the scale that the fit takes it on."""
        target, centred = self.design.target, self.centred(table, rows)
        on_link = target.centred(table, rows) - centred
        if target.family.identity_link:
            return on_link, on_link
        own_units = target.actual(table, rows) - self.back_transform(centred)
        return own_units, own_units if target.generalised else on_link


def fit_lines(
    blocks: Blocks, regressions: Mapping[Parts, Regression], estimator: Estimator, penalty: float | None
) -> dict[Parts, FittedModel]:
    """Returns the model of each regression. A transformed target takes one more pass, to learn the way back."""
    models = {parts: FittedModel.fit(each, estimator, penalty) for parts, each in regressions.items()}
    if all(each.design.target.family.identity_link for each in models.values()):
        return models
    sums = blocks.total(partial(_smearings, models), "Learning the way back")
    return {parts: replace(each, smearing=float(np.divide(*sums[parts]))) for parts, each in models.items()}


def _smearings(models: Mapping[Parts, FittedModel], block: Block) -> Totals:
    """Returns each model's `smearing` on its own rows here, times their weight, and then that weight."""
    found = Totals()
    for parts, model in models.items():
        if len(rows := block.split.of(parts)):
            weights, residuals = model.design.weights(block.table, rows), model.residuals(block.table, rows)[1]
            total = len(rows) if weights is None else weights.sum()
            found[parts] = total * np.array([model.design.target.family.smearing(residuals, weights), 1])
    return found
