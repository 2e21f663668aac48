"""Learning a design from a Spec and the rows in use."""

from itertools import product

import numpy as np

from core import limits
from core.data.table import Table
from core.design.absorbed import Absorbed
from core.design.design import Design, Part, Term
from core.design.intercepts import Intercepts
from core.design.target import Target
from core.design.terms import ENCODERS
from core.design.terms.base import Encoder
from core.errors import LimitError
from core.spec.spec import Spec


def learn(table: Table, spec: Spec, rows: np.ndarray) -> Design:
    """Returns the design of a model of `rows`, which must have passed `validate_rows`."""
    encoders = [
        kind.learn(table, feature, spec, rows)
        for feature in spec.features
        for kind in ENCODERS
        if kind.applies(table[feature.column], feature, spec, rows)
    ]
    return assemble(Target.learn(table, spec, rows), encoders, spec).refit(table, rows)


def assemble(target: Target, encoders: list[Encoder], spec: Spec) -> Design:
    intercepts = Absorbed(spec.absorb) if spec.absorb else Intercepts()
    terms = _terms(spec, encoders)
    return Design(target, tuple(encoders), terms, spec.weights, intercepts, spec.exposure, spec.question.features)


def _terms(spec: Spec, encoders: list[Encoder]) -> tuple[Term, ...]:
    # As in R, without an intercept the first category keeps its reference too.
    spanning = None if spec.intercept else next((each for each in encoders if each.can_span_intercept), None)
    terms: list[tuple[Part, ...]] = [()] if spec.intercept else []
    for place, encoder in enumerate(encoders):
        terms += [((place, k),) for k in encoder.indices(encoder is spanning)]
    columns = [encoder.column for encoder in encoders]
    for a, b in (map(columns.index, pair) for pair in spec.interactions):
        terms += [((a, j), (b, k)) for k, j in product(encoders[b].interacting(), encoders[a].interacting())]
    if len(terms) > limits.MAX_TERMS:
        raise LimitError(
            f"This model has {len(terms):,} terms, past the limit of {limits.MAX_TERMS}; use fewer features, "
            "levels or interactions."
        )
    return tuple(
        Term(
            " × ".join(encoders[place].name(k) for place, k in term) or "Intercept",
            term,
            tuple(columns[place] for place, _ in term),
        )
        for term in terms
    )
