"""What a model says of the rows that it was fitted to: residuals, leverage and influence."""

from dataclasses import dataclass

import numpy as np

from core.fit import sandwich
from core.lazy import cached_property

ROUNDING = 1e-11  # residuals within this share of the target's spread are only rounding


@dataclass(frozen=True, eq=False)
class InSample:
    """One entry per row of the reported fit, on the fitted scale (logged, if the target is).

    Of a generalised linear model, the residuals and weights are the working ones, so `weighted` are Pearson's.
    """

    rows: np.ndarray  # positions in the table, rising
    fitted: np.ndarray
    residuals: np.ndarray
    weights: np.ndarray | None
    leverage: np.ndarray
    decisive: np.ndarray  # the places of the rows that decide some combination of the terms alone
    rank: int  # see `FittedModel.rank`
    spread: float  # the target's standard deviation

    @property
    def dof(self) -> int:
        return max(0, len(self.rows) - self.rank)

    @property
    def weighted(self) -> np.ndarray:
        """Residuals times the root of their weights: those that should have one spread."""
        return self.residuals if self.weights is None else self.residuals * np.sqrt(self.weights)

    @cached_property
    def residual_sd(self) -> float:
        return float(np.linalg.norm(self.weighted) / np.sqrt(self.dof)) if self.dof else np.nan

    @cached_property
    def exact(self) -> bool:
        """The residuals are only rounding, and have no shape to judge."""
        return bool(np.sqrt(np.average(self.residuals**2, weights=self.weights)) <= ROUNDING * self.spread)

    @property
    def unit_leverage(self) -> np.ndarray:
        return sandwich.has_unit_leverage(self.leverage)

    @property
    def standardized(self) -> np.ndarray:
        """R's `rstandard`: NaN for a row of leverage 1, and zero if the fit is exact."""
        room = np.sqrt(np.where(self.unit_leverage, np.nan, 1 - self.leverage))
        return 0 * room if self.exact else self.weighted / (self.residual_sd * room)

    @property
    def cooks(self) -> np.ndarray:
        return self.cooks_given(self.standardized)

    def cooks_given(self, standardized: np.ndarray) -> np.ndarray:
        return standardized**2 * self.leverage / (max(1, self.rank) * np.maximum(1 - self.leverage, 1e-12))
