"""Poisson regression, for counts and for amounts with zeros: the log of the mean is a line."""

import numpy as np
import scipy
from scipy import special

from core.families.generalised import Generalised
from core.families.log_linear import InPercent
from core.spec.spec import FamilyName, Spec
from core.words import quoted

_LOWEST_LOG, _LARGEST_LOG = -100.0, 150.0
_ROWS_A_BIN, _MOST_BINS = 100, 10


class Poisson(InPercent, Generalised):
    name, ratio_name, script_family = FamilyName.POISSON, "Rate ratio", "Poisson"

    def refusal(self, spec: Spec, values: np.ndarray) -> str:
        if values.min() < 0:
            return f"{quoted(spec.target)} has negative values, which no count can have; choose the linear family."
        return ""

    def link(self, values: np.ndarray) -> np.ndarray:
        return np.log(values)

    def inverse_link(self, fitted: np.ndarray) -> np.ndarray:
        return np.exp(np.clip(fitted, _LOWEST_LOG, _LARGEST_LOG))

    def variance(self, mean: np.ndarray) -> np.ndarray:
        return mean

    def start(self, actual: np.ndarray) -> np.ndarray:
        return (actual + (actual.mean() or 1)) / 2

    def firth_shift(self, mean: np.ndarray) -> np.ndarray:
        return np.full_like(mean, 0.5)

    def log_likelihood(self, actual: np.ndarray, mean: np.ndarray) -> np.ndarray:
        return special.xlogy(actual, mean) - mean - special.gammaln(actual + 1)

    def interval(
        self, seen: tuple[np.ndarray, np.ndarray], fitted: np.ndarray, error: np.ndarray, tail: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Real counts spread more than Poisson's law says, so the variance is learnt as a·mean + b·mean².

        The ends are those of a negative binomial with that variance, or of a gamma for amounts that are not whole.
        """
        (actual, predicted), mean = seen, self.inverse_link(fitted)
        scale = predicted + predicted.mean() / 10
        shapes = np.column_stack([predicted, predicted**2]) / scale[:, None] ** 1.5
        a, b = (
            scipy.optimize.nnls(shapes / (sizes := shapes.max(axis=0)), (actual - predicted) ** 2 / scale**1.5)[0]
            / sizes
        )
        variance = np.maximum(a * mean + (b + np.nan_to_num(error) ** 2) * mean**2, 1e-12 * mean**2)
        law = scipy.stats.gamma(mean**2 / variance, scale=variance / mean)
        if not (actual % 1).any():
            variance = np.maximum(variance, 1.0001 * mean)
            law = scipy.stats.nbinom(mean**2 / (variance - mean), mean / variance)
        # Where rows with such a prediction are often zero, no law of the two knows it, so the rows decide.
        bins = int(np.clip(len(actual) // _ROWS_A_BIN, 1, _MOST_BINS))
        cuts = np.quantile(predicted, np.arange(1, bins) / bins)
        members = np.searchsorted(cuts, predicted)
        zeros = np.bincount(members, actual == 0, bins) > tail * np.bincount(members, minlength=bins)
        return np.where(zeros[np.searchsorted(cuts, mean)], 0, law.ppf(tail)), law.isf(tail)

    def label(self, name: str) -> str:
        return f"log of the mean {name}"

    def coefficient_notes(self, name: str) -> list[str]:
        return [f"Coefficients are changes in the {self.label(name)}: 0.01 is about 1% more."]

    def spreadsheet_mean(self, linear: str, smearing: str) -> str:
        return f"EXP({linear})"
