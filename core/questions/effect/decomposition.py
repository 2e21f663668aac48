"""How much of the unadjusted difference each control explains (Gelbach 2016). It does not depend on their order."""

from collections import defaultdict

import numpy as np

from core.questions.effect.estimate import Answer

REMAINDER = "(the form of the model)"


def explained(answer: Answer) -> dict[str, float]:
    """Returns each control's and absorbed column's part of the unadjusted figure less the estimate, per unit.

    The target is the sum of what each term adds and of the residual, so the unadjusted figure is the sum of the
    unadjusted figures of those parts. That is exact for least squares. Under any other fit a remainder is left.
    """
    if not np.isfinite(gap := answer.unadjusted.value - answer.estimate.value):
        return {}
    effects, feature = answer.least_squares, answer.estimand.feature
    design, table, rows = effects.design, effects.analysis.table, effects.analysis.in_sample.rows
    coefficients, plain = effects.analysis.model.coefficients, answer.alone(effects.analysis.spec)

    # The unadjusted figure of any column is its sum with these weights.
    inverse, weights = plain.analysis.model.solution.inverse, plain.analysis.in_sample.weights
    direction = inverse @ (inverse.T @ answer.estimand.margin(plain)[:-1])
    row_weights = plain.design.per_row(rows, lambda some: plain.design.coded(table, some).times(direction))
    row_weights *= 1 if weights is None else weights
    unadjusted = design.sums(table, rows, row_weights)

    parts: dict[str, float] = defaultdict(float)
    for term, part in zip(
        design.terms, (unadjusted - answer.estimand.margin(effects)[:-1]) * coefficients, strict=True
    ):
        controls = [name for name in term.features if name != feature]
        for name in controls:
            parts[name] += float(part) / len(controls)
    parts |= {
        name: float(row_weights @ own) for name, own in design.intercepts.added(table, rows, coefficients).items()
    }
    if abs(remainder := gap - sum(parts.values())) > 1e-7 * (abs(gap) + abs(answer.estimate.value)):
        parts[REMAINDER] = remainder
    return dict(parts)
