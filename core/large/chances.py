"""The scores of predicted chances, from blocks of rows."""

from dataclasses import dataclass

import numpy as np

from core.families.base import Family

_BINS, _REACH = 8_192, 16.0  # of the log odds


@dataclass(frozen=True, eq=False)
class Chances:
    """The AUC needs all rows in order. Here rows whose log odds are within 0.004 of each other count as tied."""

    family: Family
    sums: np.ndarray  # of the weighted log loss and squared error
    weights: np.ndarray  # of the noes and of the yeses, in each bin

    @classmethod
    def of(cls, family: Family, actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None) -> "Chances":
        weights = np.ones(len(actual)) if weights is None else weights
        scores = family.more_scores(actual, predicted, weights)
        log_odds = np.clip(family.link(np.clip(predicted, 0, 1)), -_REACH, _REACH)
        bins = ((log_odds + _REACH) / (2 * _REACH) * (_BINS - 1) + actual * _BINS).astype(int)
        sums = weights.sum() * np.array([scores["log_loss"], scores["brier"]])
        return cls(family, sums, np.bincount(bins, weights, 2 * _BINS))

    def __add__(self, other: "Chances") -> "Chances":
        return Chances(self.family, self.sums + other.sums, self.weights + other.weights)

    @property
    def scores(self) -> dict[str, float]:
        log_loss, brier = (self.sums / self.weights.sum()).tolist()
        actual, bins = np.divmod(filled := np.flatnonzero(self.weights), _BINS)
        auc = self.family.more_scores(actual, bins / _BINS, self.weights[filled])["auc"]
        return {"log_loss": log_loss, "brier": brier, "auc": auc}
