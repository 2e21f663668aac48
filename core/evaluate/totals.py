"""What a pass learns from some rows. Each kind adds up with `+`, whatever way the rows were cut into blocks."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.design.moments import moments
from core.fit.factor import extend

Totals = dict[Hashable, Any]  # numbers, arrays, lists, or the kinds below


def added(many: Iterable[Totals]) -> Totals:
    """Adds them key by key, in order."""
    whole: Totals = {}
    for totals in many:
        whole |= {key: whole[key] + value if key in whole else value for key, value in totals.items()}
    return whole


@dataclass(frozen=True, eq=False)
class Factor:
    """See `core/fit/factor.py`."""

    r: np.ndarray

    def __add__(self, other: "Factor") -> "Factor":
        return Factor(extend(self.r, other.r))


@dataclass(frozen=True)
class Moments:
    weight: float = 0.0
    mean: float = 0.0
    squares: float = 0.0  # about the mean

    @classmethod
    def of(cls, values: np.ndarray, weights: np.ndarray | None) -> "Moments":
        weight, (mean, deviation) = len(values) if weights is None else float(weights.sum()), moments(values, weights)
        return cls(weight, mean, weight * deviation**2)

    def __add__(self, other: "Moments") -> "Moments":
        """By the pairwise rule of Chan, Golub and LeVeque (1979)."""
        weight, gap = self.weight + other.weight, other.mean - self.mean
        share = other.weight / (weight or 1)
        return Moments(weight, self.mean + gap * share, self.squares + other.squares + gap**2 * self.weight * share)

    @property
    def deviation(self) -> float:
        return (self.squares / self.weight) ** 0.5
