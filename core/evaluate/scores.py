"""Scores of predictions, and the gain over a baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.distributions import t_isf
from core.evaluate.totals import Moments
from core.fit import sandwich
from core.fit.covariance import Estimate

_FEW_ROWS = 50


@dataclass(frozen=True)
class Scores:
    r2: float  # NaN where the rows' targets are all the same
    rmse: float
    mae: float
    more: Mapping[str, float] = field(default_factory=dict)  # see `Family.more_scores`

    @property
    def by_name(self) -> dict[str, float]:
        return {"r2": self.r2, "rmse": self.rmse, "mae": self.mae, **self.more}


@dataclass(frozen=True)
class ErrorSums:
    """All that the scores need of some rows. Sums are weighted."""

    target: Moments
    squares: float
    sizes: float

    @classmethod
    def of(cls, actual: np.ndarray, residuals: np.ndarray, weights: np.ndarray | None) -> "ErrorSums":
        weighted = residuals if weights is None else residuals * weights
        return cls(Moments.of(actual, weights), float(weighted @ residuals), float(np.abs(weighted).sum()))

    def __add__(self, other: "ErrorSums") -> "ErrorSums":
        return ErrorSums(self.target + other.target, self.squares + other.squares, self.sizes + other.sizes)

    @property
    def scores(self) -> Scores:
        r2 = 1 - self.squares / (self.target.squares or np.nan)
        return Scores(r2, (self.squares / self.target.weight) ** 0.5, self.sizes / self.target.weight)


def score(actual: np.ndarray, residuals: np.ndarray, weights: np.ndarray | None = None) -> Scores:
    return ErrorSums.of(actual, residuals, weights).scores


def mean_scores(folds: Sequence[Scores]) -> Scores:
    r2, rmse, mae, *more = np.mean([list(each.by_name.values()) for each in folds], axis=0).tolist()
    return Scores(r2, rmse, mae, dict(zip(folds[0].more, more, strict=True)))


def dense_codes(values: np.ndarray) -> np.ndarray:
    """Each value's rank among the distinct ones."""
    if values.dtype.kind == "i" and len(values) and 0 <= values.min() <= values.max() < 4 * len(values):  # no sort
        return (np.cumsum(np.bincount(values) > 0) - 1).take(values)
    return np.unique(values, return_inverse=True)[1]


def gain(
    units: np.ndarray | None, in_time: bool, residuals: np.ndarray, baseline: np.ndarray, weights: np.ndarray | None
) -> Estimate:
    """The share of the baseline's RMSE that is saved, with a 95% interval from the paired errors.

    The delta method on the log of the ratio; rows of one unit, or close in time, do not count as independent.
    """
    ours, theirs = (np.average(e**2, weights=weights) for e in (residuals, baseline))
    crossed, rows = np.average(residuals * baseline, weights=weights), len(residuals)
    if not theirs or not ours:
        return gain_from(ours, theirs, crossed, 0.0, rows, rows)
    shares = np.full(rows, 1 / rows) if weights is None else weights / weights.sum()
    influence = (shares * (residuals**2 / ours - baseline**2 / theirs) / 2)[:, None]
    units = np.arange(rows) if units is None else dense_codes(units)
    variance = (sandwich.newey_west if in_time else sandwich.clustered)(influence, units).item() if units.max() else 0
    return gain_from(ours, theirs, crossed, variance, rows, int(units.max()) + 1)


def gain_from(ours: float, theirs: float, crossed: float, variance: float, rows: int, units: int) -> Estimate:
    """Returns the gain, given both squared errors, the errors' product, and the variance of the log RMSE ratio."""
    if not theirs or not ours:
        return Estimate(1.0, 0.0, 1.0, 1.0) if theirs and units > 1 else Estimate(np.nan)
    if 1 < rows < _FEW_ROWS:
        # A few rows seldom include the large errors, and so understate it. They get at least that of bell-shaped ones.
        variance = max(variance, (1 - (crossed / ours) * (crossed / theirs)) / (rows - 1))
    ratio, error = float(np.sqrt(ours / theirs)), float(np.sqrt(max(variance, 0.0)))
    if units < 2:
        return Estimate(1 - ratio)
    factor = float(np.exp(min(t_isf(0.025, units - 1) * error, 50)))
    return Estimate(1 - ratio, ratio * error, 1 - ratio * factor, 1 - ratio / factor)
