"""What a factor outside the table could do to the effect (Cinelli and Hazlett 2020), as R's sensemakr gives it."""

import math
from dataclasses import dataclass

import numpy as np

from core.questions.effect.estimate import Answer


@dataclass(frozen=True)
class Sensitivity:
    # The share that a hidden factor must explain, of what is left of both the feature and the target, to erase it.
    robustness_value: float
    # For each control, the strongest first: the estimate that would be left after a hidden factor as strong as it.
    # It is NaN where no bound exists, since such a factor could explain all that is left of the feature.
    bounds: dict[str, float]

    @property
    def if_hidden_as_strong(self) -> float:
        return next(iter(self.bounds.values()), math.nan)


def sensitivity(answer: Answer) -> Sensitivity | None:
    """The method is one for least squares, so it uses the classical standard error of that fit."""
    effects = answer.least_squares
    solution, in_sample = effects.analysis.model.solution, effects.analysis.in_sample
    margin = answer.estimand.margin(effects)
    reach, squares = margin[:-1] @ solution.inverse, solution.residual_norm**2
    if not np.isfinite(margin[-1]) or not in_sample.dof or in_sample.exact or not reach.any():
        return None
    scale = math.sqrt(reach @ reach * squares)  # the standard error times the root of its degrees of freedom
    fitted, biases = solution.r @ solution.coefficients[solution.kept], {}
    for name in answer.controls:
        terms = effects.design.terms_of(name) & ~effects.design.terms_of(answer.estimand.feature) & solution.kept
        own = np.linalg.qr(solution.inverse[terms].T)[0]  # what only this control adds to the model
        of_feature, adds = np.sum((reach @ own) ** 2) / (reach @ reach), np.sum((fitted @ own) ** 2)
        biases[name] = scale * _bias_factor(of_feature, adds / (adds + squares))
    estimate, f2 = answer.estimate.value, (margin[-1] / scale) ** 2
    bounds = {
        name: estimate - math.copysign(biases[name], estimate) if math.isfinite(biases[name]) else math.nan
        for name in sorted(biases, key=lambda name: -biases[name])
    }
    return Sensitivity(float(np.sqrt(f2**2 + 4 * f2) - f2) / 2, bounds)


def _bias_factor(of_feature: float, of_target: float) -> float:
    """Returns the paper's bound (section 4.4) on the bias, given a control's partial R² with feature and target.

    The control's own figures would understate it: they are measured without the hidden factor in the model.
    """
    if of_feature >= 0.5:
        return math.inf
    hidden_of_feature = of_feature / (1 - of_feature)
    widening = (1 + hidden_of_feature) / (1 - hidden_of_feature)
    hidden_of_target = min(1.0, widening * of_target / (1 - of_target))
    return math.sqrt(hidden_of_target * hidden_of_feature / (1 - hidden_of_feature))
