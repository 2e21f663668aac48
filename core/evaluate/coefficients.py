"""The coefficient table: raw and standardized, each with its own interval."""

from dataclasses import dataclass

import numpy as np

from core.design.basis import Change, to_raw
from core.design.design import Term
from core.evaluate.model import FittedModel
from core.extended import Extended
from core.fit.covariance import Covariance, Estimate, estimates


@dataclass(frozen=True)
class Coefficient:
    term: Term
    raw: Estimate
    standardized: Estimate  # the target's change per standard deviation of the inputs
    beta: float  # the same in standard deviations of the target
    repeats: tuple[str, ...] | None  # for a dropped term, the terms that it is a combination of


def coefficient_table(
    model: FittedModel,
    precise: Extended,
    covariance: Covariance | None,
    standardizing: Change,
    spread: float,
    confidence: float,
) -> tuple[Coefficient, ...]:
    """`precise` are the model's coefficients, and `spread` is the target's standard deviation on the fitted scale."""
    design = model.design
    raw, standardized = (_in_basis(model, precise, covariance, c, confidence) for c in (to_raw(design), standardizing))
    return tuple(
        Coefficient(
            term,
            raw[place],
            standardized[place],
            standardized[place].value / spread if term.parts and spread and not design.working else np.nan,
            None if model.kept[place] else _repeats(model, place),
        )
        for place, term in enumerate(design.terms)
    )


def _in_basis(
    model: FittedModel, precise: Extended, covariance: Covariance | None, change: Change, confidence: float
) -> list[Estimate]:
    matrix, dropped = change.matrix, ~model.kept
    values = change.apply(precise, model.design.target.centre)
    if matrix[np.ix_(dropped, model.kept)].any():
        # A kept power or product spills into a dropped term: pass that on to the terms which it repeats.
        null = matrix @ model.solution.null
        onward = null @ np.linalg.inv(null[dropped])
        values, matrix = values - onward @ values[dropped], matrix - onward @ matrix[dropped]
    found = estimates(np.where(dropped, np.nan, values), matrix, covariance, confidence)
    # A block that a prior holds at zero has no spread left to give it an interval.
    return [Estimate(0.0) if model.prior and not each.value else each for each in found]


def _repeats(model: FittedModel, place: int) -> tuple[str, ...]:
    """None of them, if the term is constant."""
    solution = model.solution
    combination = solution.null[solution.kept, int((~solution.kept[:place]).sum())]
    sizes = np.abs(combination) * np.linalg.norm(solution.r, axis=0)
    terms = [term for term, kept in zip(model.design.terms, solution.kept, strict=True) if kept]
    floor = 1e-6 * sizes.max(initial=0)
    return tuple(term.name for term, size in zip(terms, sizes, strict=True) if term.parts and size > floor)
