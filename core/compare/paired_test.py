"""Telling a difference between two models from the noise of the folds."""

import numpy as np

from core.compare.shared_folds import ModelScores, SharedFolds
from core.distributions import t_isf
from core.fit.covariance import Estimate

_WORTH_HAVING = 0.01
_SIZEABLE = 0.05
_WILD = 2
_ROUNDING = 1e-9


def corrected_mean(values: np.ndarray, overlap: float) -> Estimate:
    """The mean of one value per fold, with a 95% interval.

    Folds learn from mostly the same rows, so the variance of their mean is not s²/k but about s²(1/k + overlap),
    where `overlap` is the rows held out over the rows learnt from (Nadeau and Bengio 2003).
    """
    mean, error = float(values.mean()), float(values.std(ddof=1) * np.sqrt(1 / len(values) + overlap))
    reach = t_isf(0.025, len(values) - 1) * error
    return Estimate(mean, error, mean - reach, mean + reach)


class PairedTest:
    """Compares two models' errors fold by fold. There must be some folds."""

    def __init__(self, shared: SharedFolds) -> None:
        learnt, held = shared.sizes().mean(axis=0)
        self.overlap = float(held / learnt)
        # Least squares with p terms on n rows pays about p/2(n − p) of its RMSE for estimating them. What a
        # sample adds to that is no fault of the model on the whole table, so a rival gets no credit for it.
        handicap = shared.terms / (2 * max(learnt - shared.terms, 1)) * (1 - shared.rows / shared.available)
        self.margin = _WORTH_HAVING + handicap
        self.floor = _ROUNDING * float(np.ptp(shared.design.target.actual(shared.table, shared.split.rows)))

    def difference(self, result: ModelScores, other: ModelScores) -> Estimate:
        """In RMSE, fold by fold; negative where `result` is the better."""
        differences = result.rmses - other.rmses
        return corrected_mean(np.where(np.abs(differences) > self.floor, differences, 0), self.overlap)

    def beats(self, result: ModelScores, other: ModelScores) -> bool:
        """By a margin worth having, and by more than the 95% interval."""
        return self._ahead(result, other, self.difference(result, other).high < 0)

    def leads(self, result: ModelScores, other: ModelScores) -> bool:
        """Beats it, or is ahead by a sizeable share and over one standard error: enough to choose by, not to claim."""
        difference = self.difference(result, other)
        sizeable = -difference.value > max(difference.error, _SIZEABLE * other.scores.rmse)
        return self._ahead(result, other, sizeable or difference.high < 0)

    def _ahead(self, result: ModelScores, other: ModelScores, steadily: bool) -> bool:
        if -self.difference(result, other).value <= self.margin * other.scores.rmse:
            return False
        # A model that goes wild in one fold makes the paired interval too wide to tell anything. It has still
        # lost if its error is far beyond its rival's.
        far = max(_WILD * result.scores.rmse, corrected_mean(result.rmses, self.overlap).high)
        return steadily or other.scores.rmse > far
