"""The covariance of a fit's coefficients, for each kind of standard error."""

import numpy as np

from core.data.table import Table
from core.errors import SpecError
from core.evaluate.error_choice import StandardErrors
from core.evaluate.in_sample import InSample
from core.evaluate.model import Model
from core.evaluate.regression import orthonormal
from core.evaluate.scores import dense_codes
from core.evaluate.spells import thin_spells, unjudged_levels
from core.fit import clusters, sandwich
from core.fit.covariance import Covariance, square_root
from core.spec.spec import Spec, StandardErrorKind
from core.words import quoted

_NORMAL = 10**12  # the degrees of freedom that make t the bell curve, which a generalised model's tests use


def covariance_of(
    model: Model,
    table: Table,
    spec: Spec,
    errors: StandardErrors,
    in_sample: InSample,
    filling: np.ndarray,
    blind: np.ndarray,
) -> Covariance | None:
    """`filling` and `blind` are those of independent rows, which the pass for the residuals has gathered."""
    inverse, absorbed = model.solution.inverse, model.design.absorbed
    dof = _NORMAL if model.design.working else in_sample.dof
    if errors.kind is StandardErrorKind.CLASSICAL:
        noise = 1.0 if model.design.working else in_sample.residual_sd
        return Covariance(inverse, noise * np.eye(inverse.shape[1]), blind[:, :0], dof)
    rows, residuals = in_sample.rows, in_sample.weighted
    if absorbed:
        counted = absorbed.informative(table, rows)
        rows, residuals = rows[counted], residuals[counted]
    if errors.cluster:
        return _clustered(model, table, errors, rows, residuals, in_sample)
    if errors.kind is StandardErrorKind.HAC:
        return _newey_west(model, table, spec, rows, residuals, in_sample.dof)
    if errors.kind is StandardErrorKind.HC1:
        filling = filling * len(rows) / in_sample.dof
    return Covariance(inverse, square_root(filling), blind, dof)


def _clustered(
    model: Model, table: Table, errors: StandardErrors, rows: np.ndarray, residuals: np.ndarray, in_sample: InSample
) -> Covariance:
    design, solution, column = model.design, model.solution, errors.cluster or ""
    codes, jackknife = dense_codes(table[column].levels.codes[rows]), errors.kind is StandardErrorKind.JACKKNIFE
    if not codes.max():
        raise SpecError(f"{quoted(column)} has one group in the rows used; choose another group column, or none.")
    nested, stretch = 0, 1.0
    if design.absorbed:
        parameters = design.absorbed.parameters - (len(in_sample.rows) - len(rows))
        # As in fixest, intercepts that lie within the clusters cost nothing: the clusters have paid for them.
        nested = min(parameters, design.absorbed.nested_in(codes, table, rows))
        if jackknife:
            # The other intercepts, such as years, also move when a cluster is left out. In a balanced panel, that
            # stretches the cluster's columns and residuals by exactly this much.
            stretch = np.sqrt((len(rows) - 1 - nested) / max(len(rows) - 1 - parameters, 1))

    def rotate(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return stretch * solution.rotated(design.system(table, rows[places])), stretch * residuals[places]

    batches = (batch for _, batch in clusters.in_batches(rotate, codes, design.block_rows, jackknife))
    filling, blind = clusters.filling_and_blind(batches, solution.rank, jackknife)
    if not jackknife:
        filling *= (len(rows) - 1) / (in_sample.dof + nested)
    return Covariance(solution.inverse, square_root(filling), blind, int(codes.max()))


def _newey_west(
    model: Model, table: Table, spec: Spec, rows: np.ndarray, residuals: np.ndarray, dof: int
) -> Covariance | None:
    design = model.design
    times = dense_codes(table[spec.time].numbers[rows]) if spec.time else np.arange(len(rows))
    if not times.max():
        return None
    q = orthonormal(design, model.solution, table, rows, "Newey-West errors")

    def by_group(codes: np.ndarray, jackknife: bool) -> clusters.Clusters:
        found = list(clusters.in_batches(lambda some: (q[some], residuals[some]), codes, design.block_rows, jackknife))
        scores = np.empty((codes.max() + 1, q.shape[1]))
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
    return Covariance(model.solution.inverse, square_root(filling), blind, min(dof, len(steps.scores) - 1))
