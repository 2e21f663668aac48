"""What the reported model says of its own rows: residuals, leverage, and the covariance of its coefficients."""

from dataclasses import dataclass

import numpy as np

from core.data.table import Table
from core.design.basis import to_raw
from core.design.moments import moments
from core.evaluate.error_choice import StandardErrors, choose_errors
from core.evaluate.in_sample import InSample
from core.evaluate.model import Model
from core.evaluate.standard_errors import covariance_of
from core.extended import Extended
from core.fit import sandwich
from core.fit.covariance import Covariance
from core.fit.refine import exact_residuals, gradient, needs_refining, refined
from core.spec.spec import Spec, StandardErrorKind


@dataclass(frozen=True, eq=False)
class Inference:
    precise: Extended  # the model's coefficients, refined if they needed it
    in_sample: InSample
    covariance: Covariance | None
    errors: StandardErrors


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
    errors, covariance = choose_errors(model, table, spec, rows), None
    if not spec.estimator.least_squares:
        # An estimator's own covariance takes the rows to be independent.
        covariance = None if errors.kind.for_related_rows else model.own_covariance
    elif in_sample.dof and solution.rank:
        covariance = covariance_of(model, table, spec, errors, in_sample, filling, np.concatenate(unit_leverage).T)
    return Inference(precise, in_sample, covariance, errors)


def ill_conditioned(model: Model, rows: int) -> bool:
    change = to_raw(model.design).matrix
    raw = change @ model.coefficients
    raw[0] += model.design.target.centre
    return bool(model.solution.rank) and needs_refining(model.solution, change, raw, rows)
