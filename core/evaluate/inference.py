"""What the reported model says of its own rows: residuals, leverage, and the covariance of its coefficients."""

from dataclasses import dataclass

import numpy as np

from core.data.table import Table
from core.design.basis import to_raw
from core.design.moments import moments
from core.errors import SpecError
from core.evaluate.model import Model
from core.evaluate.regression import orthonormal
from core.evaluate.scores import dense_codes
from core.evaluate.spells import thin_spells, unjudged_levels
from core.extended import Extended
from core.fit import sandwich
from core.fit.covariance import Covariance, square_root
from core.fit.refine import exact_residuals, gradient, needs_refining, refined
from core.lazy import cached_property
from core.spec.spec import Spec, StandardErrorKind
from core.words import quoted

_FEW_GROUPS = 40  # with fewer, clustered errors are too narrow
_NORMAL = 10**12  # the degrees of freedom that make t the bell curve, which a generalised model's tests use


@dataclass(frozen=True, eq=False)
class InSample:
    """One entry per row of the reported fit, on the fitted scale (logged, if the target is).

    Of a generalised linear model, the residuals and weights are the working ones, so `weighted` are Pearson's.
    """

    rows: np.ndarray  # positions in the table, rising
    fitted: np.ndarray
    residuals: np.ndarray
    weights: np.ndarray | None
    leverage: np.ndarray
    rank: int  # the coefficients that were estimated, absorbed intercepts among them
    spread: float  # the target's standard deviation

    @property
    def dof(self) -> int:
        return max(0, len(self.rows) - self.rank)

    @property
    def weighted(self) -> np.ndarray:
        """Residuals times the root of their weights: those that should have one spread."""
        return self.residuals if self.weights is None else self.residuals * np.sqrt(self.weights)

    @cached_property
    def residual_sd(self) -> float:
        return float(np.linalg.norm(self.weighted) / np.sqrt(self.dof)) if self.dof else np.nan

    @cached_property
    def exact(self) -> bool:
        """The residuals are only rounding, and have no shape to judge."""
        return bool(np.sqrt(np.average(self.residuals**2, weights=self.weights)) <= 1e-11 * self.spread)

    @property
    def unit_leverage(self) -> np.ndarray:
        return sandwich.has_unit_leverage(self.leverage)

    @property
    def standardized(self) -> np.ndarray:
        """R's `rstandard`: NaN for a row of leverage 1, and zero if the fit is exact."""
        room = np.sqrt(np.where(self.unit_leverage, np.nan, 1 - self.leverage))
        return 0 * room if self.exact else self.weighted / (self.residual_sd * room)

    @property
    def cooks(self) -> np.ndarray:
        return self.cooks_given(self.standardized)

    def cooks_given(self, standardized: np.ndarray) -> np.ndarray:
        return standardized**2 * self.leverage / (max(1, self.rank) * np.maximum(1 - self.leverage, 1e-12))


@dataclass(frozen=True, eq=False)
class Inference:
    precise: Extended  # the model's coefficients, refined if they needed it
    in_sample: InSample
    covariance: Covariance | None
    error_kind: StandardErrorKind


def infer(model: Model, table: Table, spec: Spec, rows: np.ndarray) -> Inference:
    design, solution = model.design, model.solution
    precise, residuals = Extended.of(model.coefficients), np.empty(len(rows))
    plain = spec.estimator.least_squares and not (design.absorbed or design.working)
    if refining := plain and ill_conditioned(model, len(rows)):
        precise = refined(solution, lambda at: gradient(design.exact_blocks(table, rows), at))
        residuals = exact_residuals(design.exact_blocks(table, rows), precise)

    weights = design.weights(table, rows)
    roots = np.ones(len(rows))
    leverage, filling = np.empty(len(rows)), np.zeros((solution.rank, solution.rank))
    unit_leverage = [np.empty((0, solution.rank))]
    for block in design.blocks(len(rows)):
        system, own_weights = design.weighted_system(table, rows[block])
        if own_weights is not None:
            roots[block] = np.sqrt(own_weights)
        if not refining:
            residuals[block] = system @ np.append(-model.coefficients, 1) / roots[block]
        q = solution.rotated(system)
        own = np.einsum("ij,ij->i", q, q)
        unit_leverage.append(q[sandwich.has_unit_leverage(own)])
        if design.absorbed:
            own += design.absorbed.leverage(table, rows[block]) * roots[block] ** 2
        leverage[block] = own = np.minimum(own, 1)
        weighted = residuals[block] * roots[block]
        if spec.error_kind is StandardErrorKind.HC3:
            weighted = sandwich.left_out_residuals(weighted, own)
        if spec.error_kind in (StandardErrorKind.HC3, StandardErrorKind.HC1):
            filling += sandwich.independent(q, weighted)

    actual = design.target.transformed(table, rows)
    rank = solution.rank + (design.absorbed.parameters if design.absorbed else 0)
    fitted, spread = model.centred(table, rows) if design.working else actual - residuals, moments(actual, weights)[1]
    in_sample = InSample(rows, fitted, residuals, roots**2 if design.working else weights, leverage, rank, spread)
    kind, covariance = _error_kind(spec, model), None
    if not spec.estimator.least_squares:
        # An estimator's own covariance takes the rows to be independent.
        covariance = None if kind.for_related_rows else model.own_covariance
    elif in_sample.dof and solution.rank:
        covariance = _covariance(
            model, table, spec.but(errors=kind), in_sample, filling, np.concatenate(unit_leverage).T
        )
    return Inference(precise, in_sample, covariance, kind)


def _error_kind(spec: Spec, model: Model) -> StandardErrorKind:
    """Returns the kind asked for or, where that was left to the app, one that holds for this fit."""
    if spec.errors:
        return spec.errors
    if (
        model.firth and not spec.error_kind.for_related_rows
    ):  # separated rows have no residuals to build a sandwich from
        return StandardErrorKind.CLASSICAL
    if (absorbed := model.design.absorbed) and np.count_nonzero(absorbed.totals[0]) < _FEW_GROUPS:
        return StandardErrorKind.JACKKNIFE
    return spec.error_kind


def ill_conditioned(model: Model, rows: int) -> bool:
    change = to_raw(model.design).matrix
    raw = change @ model.coefficients
    raw[0] += model.design.target.centre
    return bool(model.solution.rank) and needs_refining(model.solution, change, raw, rows)


def _covariance(
    model: Model, table: Table, spec: Spec, in_sample: InSample, filling: np.ndarray, blind: np.ndarray
) -> Covariance | None:
    kind, inverse, rows, dof = spec.error_kind, model.solution.inverse, in_sample.rows, in_sample.dof
    for_tests = _NORMAL if model.design.working else dof
    if kind is StandardErrorKind.CLASSICAL:
        noise = 1.0 if model.design.working else in_sample.residual_sd
        return Covariance(inverse, noise * np.eye(inverse.shape[1]), blind[:, :0], for_tests)
    if kind is StandardErrorKind.HC1:
        filling = filling * len(rows) / dof
    elif kind is StandardErrorKind.HAC:
        times = dense_codes(table[spec.time].numbers[rows]) if spec.time else np.arange(len(rows))
        if not times.max():
            return None
        q = orthonormal(model.design, model.solution, table, rows, "Newey-West errors")
        if (spells := thin_spells(model.design, table, spec, rows, times)) is None:
            blind = sandwich.blind_directions(q, times)
            q *= in_sample.weighted[:, None]
        else:
            groupings = [spells, *unjudged_levels(model.design, table, rows, spells)]
            blind = np.hstack([sandwich.blind_directions(q, groups) for groups in groupings])
            q = sandwich.left_out_changes(q, in_sample.weighted, spells)
            times = np.arange(len(q))
        filling, for_tests = sandwich.newey_west(q, times), min(dof, int(times.max()))
    elif column := spec.cluster_column:
        groups = dense_codes(table[column].levels.codes[rows])
        if not groups.max():
            raise SpecError(f"{quoted(column)} has one group in the rows used; choose another group column, or none.")
        q = orthonormal(model.design, model.solution, table, rows, "clustered errors")
        blind = sandwich.blind_directions(q, groups)
        absorbed = model.design.absorbed
        # As in fixest, intercepts that lie within the clusters cost nothing: the clusters have paid for them.
        nested = absorbed.nested_in(groups, table, rows) if absorbed else 0
        if kind is StandardErrorKind.JACKKNIFE:
            # The other intercepts, such as years, also move when a cluster is left out. In a balanced panel, that
            # stretches the cluster's columns and residuals by exactly this much.
            free = len(rows) - 1 - nested
            stretch = np.sqrt(free / max(len(rows) - 1 - absorbed.parameters, 1)) if absorbed else 1.0
            q *= stretch
            filling = sandwich.jackknife(q, stretch * in_sample.weighted, groups)
        else:
            q *= in_sample.weighted[:, None]
            filling = sandwich.clustered(q, groups) * (len(rows) - 1) / (dof + nested)
        for_tests = int(groups.max())
    return Covariance(inverse, square_root(filling), blind, for_tests)
