"""The effect under other choices that an analyst could reasonably have made, on the same rows."""

from collections.abc import Iterator

import numpy as np

from core.design.terms.spline import Spline
from core.estimators.huber import Huber
from core.explain.effects import Contrast
from core.questions.effect.estimate import Answer
from core.questions.effect.sensitivity import sensitivity
from core.spec.spec import FamilyName, Spec

_MOST_LEFT_OUT = 10
_CURVE_TERMS = 3
_MOST_HUBER_CELLS = 2_000_000


def alternatives(answer: Answer) -> tuple[Contrast, ...]:
    """Of many controls, only the strongest are left out in turn."""
    strongest = list(found.bounds) if (found := answer.once(sensitivity)) else answer.controls
    tried = [Contrast(f"Without {name}", answer.without(name)) for name in strongest[:_MOST_LEFT_OUT]]
    tried += [Contrast(label, answer.under(spec)) for label, spec in _other_models(answer)]
    return tuple(each for each in tried if np.isfinite(each.change.value))


def _other_models(answer: Answer) -> Iterator[tuple[str, Spec]]:
    analysis = answer.analysis
    spec = curved = analysis.spec
    yield from ((f"Without the groups of {name}", spec.releasing(name)) for name in spec.absorb)
    for name, number in analysis.design.numbers.items():
        varied = len(np.unique(number.positions(analysis.table, answer.effects.rows))) > 2 * _CURVE_TERMS
        if name in answer.controls and number.size == 1 and varied:
            curved = curved.with_curve(name, _CURVE_TERMS, Spline.basis)
    if curved != spec:
        yield "With curved controls", curved
    affordable = len(analysis.in_sample.rows) * len(analysis.design.terms) <= _MOST_HUBER_CELLS
    linear = spec.family is FamilyName.LINEAR and not analysis.design.target.two_valued
    if affordable and linear and spec.estimator.least_squares:
        yield "With outliers damped (Huber)", spec.with_estimator(Huber())
