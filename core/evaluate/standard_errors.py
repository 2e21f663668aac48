"""The covariance of a fit's coefficients, for each kind of standard error."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from core import limits
from core.data.table import Table
from core.errors import SpecError
from core.evaluate.error_choice import StandardErrors
from core.evaluate.in_sample import InSample
from core.evaluate.model import FittedModel
from core.evaluate.regression import orthonormal
from core.evaluate.scores import dense_codes
from core.evaluate.spells import thin_spells, unjudged_levels
from core.fit import clusters, sandwich
from core.fit.covariance import Covariance
from core.fit.matrix import Matrix
from core.fit.rotated import Rotated
from core.rows.split import units
from core.spec.spec import Spec, StandardErrorKind
from core.words import quoted

_NORMAL = 10**12  # the degrees of freedom that make t the bell curve, which a generalised model's tests use


@dataclass(frozen=True, eq=False)
class Sandwich:
    """What some independent rows add to a robust covariance."""

    filling: np.ndarray
    blind: np.ndarray  # a row for each direction that rests on one row alone

    def __add__(self, other: "Sandwich") -> "Sandwich":
        return Sandwich(self.filling + other.filling, np.concatenate([self.blind, other.blind]))


def covariance_of(
    model: FittedModel, table: Table, spec: Spec, errors: StandardErrors, in_sample: InSample, rows_alone: Sandwich
) -> Covariance | None:
    """Returns the covariance of a fit whose rows are in memory."""
    counted = model.design.intercepts.informative(table, in_sample.rows)
    rows, residuals = in_sample.rows[counted], in_sample.weighted[counted]
    if errors.cluster:
        return _clustered(model, table, errors, rows, residuals, in_sample)
    if errors.kind is StandardErrorKind.HAC:
        return _newey_west(model, table, spec, rows, residuals, in_sample.dof)
    if errors.kind is not StandardErrorKind.CLASSICAL and units(table, spec, rows) is not None and spec.out_of:
        return _of_rows_of_trials(model, table, errors.kind, in_sample)
    dof = table.cases(in_sample.rows) - in_sample.rank
    noise = table.bundle**-0.5 if model.design.working else in_sample.residual_sd * (in_sample.dof / dof) ** 0.5
    return of_independent_rows(model, errors.kind, rows_alone, noise, table.cases(rows), dof)


def _of_rows_of_trials(model: FittedModel, table: Table, kind: StandardErrorKind, in_sample: InSample) -> Covariance:
    """Returns the robust covariance with each row of the file as one observation, as for R's binomial `glm`."""
    weights = np.ones(len(in_sample.rows)) if in_sample.weights is None else in_sample.weights
    firsts = np.flatnonzero(np.diff(table.in_file(in_sample.rows), prepend=-1))
    roots = np.sqrt(np.add.reduceat(weights, firsts))
    q = model.design.matrix(table, in_sample.rows[firsts]) @ model.solution.inverse * roots[:, None]
    residuals, leverage = np.add.reduceat(weights * in_sample.residuals, firsts) / roots, (q**2).sum(axis=1)
    if kind is StandardErrorKind.HC3:
        residuals = sandwich.left_out_residuals(residuals, leverage)
    found = Sandwich(Matrix.of(q.T).gram(residuals), q[sandwich.has_unit_leverage(leverage)])
    return of_independent_rows(model, kind, found, 1.0, len(firsts), max(1, len(firsts) - in_sample.rank))


def of_independent_rows(
    model: FittedModel, kind: StandardErrorKind, sandwich: Sandwich, noise: float, rows: int, dof: int
) -> Covariance:
    """`noise` is the standard deviation of a row of weight 1, which only the classical errors need."""
    for_tests = _NORMAL if model.design.working else dof
    if kind is StandardErrorKind.CLASSICAL:
        return model.covariance(noise * np.eye(model.solution.rank), None, for_tests)
    correction = rows / dof if kind is StandardErrorKind.HC1 else 1
    return model.covariance(model.with_prior(sandwich.filling * correction), sandwich.blind.T, for_tests)


def of_clusters(
    model: FittedModel, errors: StandardErrors, batches: Iterable[clusters.Clusters], count: int, rows: int, dof: int
) -> Covariance:
    """`batches` are what the `count` clusters add."""
    if count < 2:
        raise SpecError(
            f"{quoted(errors.cluster or '')} has one group in the rows used; choose another group column, or none."
        )
    jackknife = errors.kind is StandardErrorKind.JACKKNIFE
    filling, blind = clusters.filling_and_blind(batches, model.solution.rank, jackknife)
    correction = 1 if jackknife else (rows - 1) / dof
    return model.covariance(model.with_prior(filling * correction), blind, count - 1)


def _clustered(
    model: FittedModel,
    table: Table,
    errors: StandardErrors,
    rows: np.ndarray,
    residuals: np.ndarray,
    in_sample: InSample,
) -> Covariance:
    design, solution, column = model.design, model.solution, errors.cluster or ""
    codes, jackknife = dense_codes(table[column].levels.codes[rows]), errors.kind is StandardErrorKind.JACKKNIFE
    unlisted = model.unlisted - (len(in_sample.rows) - len(rows))
    # As in fixest, intercepts that lie within the clusters cost nothing: the clusters have paid for them.
    nested = min(unlisted, design.intercepts.nested_in(codes, table, rows))
    # The other intercepts, such as years, also move when a cluster is left out. In a balanced panel, that stretches
    # the cluster's columns and residuals by exactly this much.
    stretch = np.sqrt((len(rows) - 1 - nested) / max(len(rows) - 1 - unlisted, 1)) if jackknife else 1.0

    def rotate(places: np.ndarray) -> tuple[Rotated, np.ndarray]:
        x = design.system(table, rows[places]).x
        if stretch != 1:
            x = replace(x, roots=stretch * (np.ones(len(x)) if x.roots is None else x.roots))
        return Rotated.of(x, solution), stretch * residuals[places]

    batches = (batch for _, batch in clusters.in_batches(rotate, codes, design.block_rows, jackknife))
    bundled = table.cases(rows) - len(rows)
    return of_clusters(
        model, errors, batches, int(codes.max()) + 1, len(rows) + bundled, in_sample.dof + nested + bundled
    )


def _newey_west(
    model: FittedModel, table: Table, spec: Spec, rows: np.ndarray, residuals: np.ndarray, dof: int
) -> Covariance | None:
    design = model.design
    times = dense_codes(table[spec.time].numbers[rows]) if spec.time else np.arange(len(rows))
    if not times.max():
        return None
    q = orthonormal(design, model.solution, table, rows, "Newey-West errors")

    def by_group(codes: np.ndarray, jackknife: bool) -> clusters.Clusters:
        limits.require_matrix(codes.max() + 1, q.width, "Newey-West errors")
        found = list(
            clusters.in_batches(lambda some: (q.take(some), residuals[some]), codes, design.block_rows, jackknife)
        )
        scores = np.empty((codes.max() + 1, q.width))
        for some, batch in found:
            scores[some] = batch.scores
        return clusters.Clusters(scores, np.concatenate([batch.blind for _, batch in found]))

    spells = thin_spells(design, table, spec, rows, times)
    if spells is None:
        steps, levels = by_group(times, jackknife=False), []
    else:
        steps = by_group(spells, jackknife=True)
        levels = [by_group(codes, jackknife=False) for codes in unjudged_levels(design, table, rows, spells)]
    blind = np.concatenate([each.blind for each in (steps, *levels)]).T
    filling = sandwich.newey_west(steps.scores, np.arange(len(steps.scores)))
    return model.covariance(model.with_prior(filling), blind, min(dof, len(steps.scores) - 1))
