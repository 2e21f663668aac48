"""Logistic regression: the log of the odds of "yes" is a line, so every prediction is a chance from 0 to 1."""

import numpy as np
from scipy import special

from core.families.generalised import Generalised
from core.families.linear_probability import InPoints
from core.spec.spec import FamilyName, Spec
from core.words import quoted

_LARGEST_LOG_ODDS = 30.0  # beyond it a chance rounds to 1, and its row would lose all its weight


class Logistic(InPoints, Generalised):
    name, ratio_name, script_family = FamilyName.LOGISTIC, "Odds ratio", "Binomial"
    predicts_chance, average_effects, error_name = True, True, "error in the chances (root Brier score)"

    def refusal(self, spec: Spec, values: np.ndarray) -> str:
        if not ((values == 0) | (values == 1)).all():
            return f"{quoted(spec.target)} has more than two values; choose the one that counts as yes, or a line."
        return ""

    def link(self, values: np.ndarray) -> np.ndarray:
        return special.logit(values)

    def inverse_link(self, fitted: np.ndarray) -> np.ndarray:
        return special.expit(np.clip(fitted, -_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS))

    def derivatives(self, fitted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slope = self.variance(chance := self.inverse_link(fitted))
        return slope, slope * (1 - 2 * chance)

    def variance(self, mean: np.ndarray) -> np.ndarray:
        return mean * (1 - mean)

    def start(self, actual: np.ndarray) -> np.ndarray:
        return (actual + 0.5) / 2

    def firth_shift(self, mean: np.ndarray) -> np.ndarray:
        return 0.5 - mean

    def log_likelihood(self, actual: np.ndarray, mean: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(np.where(actual > 0, mean, 1 - mean), np.finfo(float).eps))

    def interval(
        self, seen: tuple[np.ndarray, np.ndarray], fitted: np.ndarray, error: np.ndarray, tail: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """One row can only be yes or no, so the interval is that of its chance."""
        reach = -special.ndtri(tail) * error
        return self.inverse_link(fitted - reach), self.inverse_link(fitted + reach)

    def more_scores(self, actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None) -> dict[str, float]:
        from sklearn.metrics import roc_auc_score  # slow to import

        predicted, auc = np.round(predicted, 11), np.nan  # they come back from residuals, whose rounding breaks ties
        if np.ptp(actual):
            auc = float(roc_auc_score(actual, predicted, sample_weight=weights)) if np.ptp(predicted) > 1e-9 else 0.5
        return {
            "log_loss": -float(np.average(self.log_likelihood(actual, predicted), weights=weights)),
            "brier": float(np.average((actual - predicted) ** 2, weights=weights)),
            "auc": auc,
        }

    def readable(self, change: float) -> float:
        """The delta method's interval can pass what a difference of two chances can be."""
        return super().readable(float(np.clip(change, -1, 1)))

    def label(self, name: str) -> str:
        return f"log odds of ({name})" if " = " in name else f"log odds of {name}"

    def coefficient_notes(self, name: str) -> list[str]:
        return ["Coefficients are changes in the log odds. An odds ratio of 2 doubles the odds, not the chance."]

    def spreadsheet_mean(self, linear: str, smearing: str) -> str:
        return f"1/(1+EXP(-({linear})))"
