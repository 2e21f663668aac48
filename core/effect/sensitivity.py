"""How strong a factor outside the table would have to be to erase the effect (Cinelli and Hazlett 2020).

A factor's strength is the share that it explains both of what the model leaves of the feature, and of the target.
"""

from dataclasses import dataclass

import numpy as np

from core.effect.estimate import Answer


@dataclass(frozen=True)
class Sensitivity:
    robustness_value: float
    controls: dict[str, float]  # the strength that would bias the estimate as much as each control could; largest first


def _strength(bias: float) -> float:
    """Solves s² / (1 − s) = `bias`, which is a squared bias in units of the standard error times √dof."""
    return float((np.sqrt(bias**2 + 4 * bias) - bias) / 2)


def sensitivity(answer: Answer) -> Sensitivity | None:
    """The method is one for least squares, so it uses the classical standard error of that fit."""
    effects = answer.least_squares
    solution, in_sample, margin = (
        effects.analysis.model.solution,
        effects.analysis.in_sample,
        answer.estimand.margin(effects),
    )
    reach, squares = margin[:-1] @ solution.inverse, solution.residual_norm**2
    if not np.isfinite(margin[-1]) or not in_sample.dof or in_sample.exact or not reach.any():
        return None
    fitted, controls = solution.r @ solution.coefficients[solution.kept], {}
    for name in answer.controls:
        terms = effects.design.terms_of(name) & ~effects.design.terms_of(answer.estimand.feature) & solution.kept
        own = np.linalg.qr(solution.inverse[terms].T)[0]  # what only this control adds to the model
        of_feature, adds = np.sum((reach @ own) ** 2) / (reach @ reach), np.sum((fitted @ own) ** 2)
        controls[name] = _strength(adds / (adds + squares) * of_feature / max(1 - of_feature, 1e-12))
    ranked = dict(sorted(controls.items(), key=lambda pair: -pair[1]))
    return Sensitivity(_strength(margin[-1] ** 2 / (reach @ reach) / squares), ranked)
