"""What every method finds. The values are on the fitted scale, which is the log for a log target or a count."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.evaluate.coefficients import Coefficient
from core.fit.covariance import Estimate


@dataclass(frozen=True)
class Drift:
    """The changed groups' trend beside the others', before the change."""

    slope: Estimate  # for each period
    reach: float  # the periods from the middle of the time before to that of the time after


@dataclass(frozen=True, eq=False)
class Estimates:
    effect: Estimate  # the mean over the changed rows
    on_log: bool
    confidence: float  # that its interval has
    by_period: dict[int, Estimate]  # by the periods since the change
    levels: dict[int, float]  # for each of those, the mean of the target in its own units
    level: float  # the same over the changed rows that count
    cases: float  # how many rows those are or, for one series, how many periods
    # By the period's number or, for a staggered change, the periods since it: `actual` and `without`, in own units.
    paths: pd.DataFrame
    without: np.ndarray  # what would have happened in each of the panel's rows, in own units; NaN where unknown
    coefficients: tuple[Coefficient, ...]
    earlier: tuple[int, Estimate] | None  # the effect of a made-up change so many periods before the real one
    drift: Drift | None = None
    without_each: np.ndarray | None = None  # the effect without each group
    uncompared: int = 0  # changed rows that nothing says what would have happened in

    def in_own_units(self, found: Estimate, level: float | None = None) -> Estimate:
        """On the log, the target with the change is known, and the effect is the part of it that the change made."""
        if not self.on_log:
            return found
        level = self.level if level is None else level
        value, low, high = (-level * np.expm1(-np.clip([found.value, found.low, found.high], -50, 50))).tolist()
        return Estimate(value, found.error * (level - value), low, high, found.p)

    @property
    def share(self) -> float:
        """The effect as a share of what would have happened, or NaN if that was not above zero."""
        effect = self.in_own_units(self.effect).value
        return effect / (self.level - effect) if self.level > effect else np.nan
