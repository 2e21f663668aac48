"""What the reported model says of its own rows: residuals, leverage, and the covariance of its coefficients."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from core.data.table import Table
from core.design.basis import to_raw
from core.design.design import Design
from core.design.moments import moments
from core.evaluate.blocks import Block, Blocks, Parts, TableBlocks
from core.evaluate.error_choice import StandardErrors, choose_errors
from core.evaluate.in_sample import InSample
from core.evaluate.model import FittedModel
from core.evaluate.regression import gradient
from core.evaluate.standard_errors import Sandwich, covariance_of
from core.evaluate.totals import Totals
from core.extended import Extended
from core.fit.covariance import Covariance
from core.fit.factor import MOST_INFLATION, is_worth_a_gram
from core.fit.refine import exact_gradient, exact_residuals, needs_refining, refined
from core.fit.rotated import Rotated
from core.fit.sandwich import has_unit_leverage, left_out_residuals
from core.spec.spec import Spec, StandardErrorKind

_FEW_DIGITS = 1e4  # with less inflation, a Gram matrix leaves twelve digits


@dataclass(frozen=True, eq=False)
class Inference:
    precise: Extended  # the model's coefficients, refined if they needed it
    in_sample: InSample
    covariance: Covariance | None
    errors: StandardErrors


def infer(model: FittedModel, table: Table, spec: Spec, rows: np.ndarray, last_digits: bool = True) -> Inference:
    """Without `last_digits` the coefficients are not refined, which suits a model that is only set beside another."""
    blocks, refining = TableBlocks.of_rows(table, rows), last_digits and spec.estimator.least_squares
    precise = refine(model, blocks, (0,), len(rows)) if refining else None
    in_sample, sandwich = residual_pass(model, precise, spec.error_kind, table, rows)
    errors, covariance = choose_errors(model, table, spec, rows), None
    if not spec.estimator.has_sandwich:
        # An estimator's own covariance takes the rows to be independent.
        covariance = None if errors.kind.for_related_rows else model.own_covariance
    elif in_sample.dof and model.solution.rank:
        covariance = covariance_of(model, table, spec, errors, in_sample, sandwich)
    coefficients = polished(model, blocks, (0,)) if refining and not precise else model.coefficients
    return Inference(precise or Extended.of(coefficients), in_sample, covariance, errors)


def polished(model: FittedModel, blocks: Blocks, parts: Parts) -> np.ndarray:
    """Returns least-squares coefficients with the digits back that a Gram matrix may have cost them."""
    solution = model.solution
    if not (_FEW_DIGITS < solution.inflation < MOST_INFLATION and is_worth_a_gram(blocks.size, len(solution.kept))):
        return model.coefficients
    return model.coefficients + solution.bread @ gradient(model.design, model.coefficients, blocks, parts)


def refine(model: FittedModel, blocks: Blocks, parts: Parts, rows: int) -> Extended | None:
    """Returns a line's least-squares coefficients in extended precision, if rounding may have cost them digits."""
    if model.unlisted or model.design.working or not model.solution.rank:
        return None
    change = to_raw(model.design).matrix
    raw = change @ model.coefficients
    raw[0] += model.design.target.centre
    if not needs_refining(model.solution, change, raw, rows):
        return None
    return refined(model.solution, lambda at: blocks.total(partial(_gradient, model.design, parts, at), "Refining")[0])


def _gradient(design: Design, parts: Parts, coefficients: Extended, block: Block) -> Totals:
    return {0: exact_gradient(design.exact_blocks(block.table, block.split.of(parts)), coefficients)}


def residual_pass(
    model: FittedModel, precise: Extended | None, kind: StandardErrorKind, table: Table, rows: np.ndarray
) -> tuple[InSample, Sandwich]:
    """Returns the residuals and leverages of some of the model's own rows, and what they add to the sandwich."""
    design, solution = model.design, model.solution
    residuals = exact_residuals(design.exact_blocks(table, rows), precise) if precise else np.empty(len(rows))
    roots, leverage, decisive = np.ones(len(rows)), np.empty(len(rows)), np.empty(len(rows), bool)

    def measure(block: slice) -> Sandwich:
        system = design.system(table, rows[block])
        if system.roots is not None:
            roots[block] = system.roots
        if not precise:
            residuals[block] = system.times(np.append(-model.coefficients, 1)) / roots[block]
        q = Rotated.of(system.x, solution)
        decisive[block] = has_unit_leverage(own := q.leverage())
        leverage[block] = np.minimum(own + design.intercepts.leverage(table, rows[block]) * roots[block] ** 2, 1)
        weighted, filling = residuals[block] * roots[block], nothing.filling
        cases = 1 if table.frequencies is None else table.frequencies[rows[block]]  # each has its part of the leverage
        if kind is StandardErrorKind.HC3:
            weighted = left_out_residuals(weighted, leverage[block] / cases)
        if kind in (StandardErrorKind.HC3, StandardErrorKind.HC1):
            filling = q.gram(weighted / np.sqrt(cases))
        return Sandwich(filling, q.take(np.flatnonzero(decisive[block])).array())

    nothing = Sandwich(np.zeros((solution.rank, solution.rank)), np.empty((0, solution.rank)))
    sandwich = sum(design.map_blocks(measure, len(rows)), nothing)

    actual, weights = design.target.transformed(table, rows), design.weights(table, rows)
    in_sample = InSample(
        rows=rows,
        fitted=model.centred(table, rows) if design.working else actual - residuals,
        residuals=residuals,
        weights=roots**2 if design.working else weights,
        leverage=leverage,
        decisive=np.flatnonzero(decisive),
        rank=model.rank,
        spread=moments(actual, weights)[1],
    )
    return in_sample, sandwich
