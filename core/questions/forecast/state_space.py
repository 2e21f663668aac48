"""A regression whose level may drift and whose trend may fade, as a state-space model for statsmodels' Kalman filter.

    y = level + swing + seasons + features + noise

The level is a random walk with two slopes: a steady one, and one that comes and goes. The swing is an AR(1) process.
Seasons are regressions on sines and cosines whose coefficients may drift, and the features' coefficients are fixed.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import scipy

from core.pacing import checkpoint

if TYPE_CHECKING:
    from statsmodels.tsa.statespace.kalman_filter import FilterResults, KalmanFilter

LEVEL, SLOPE, STEADY_SLOPE, SWING, OWN_STATES = range(5)
SLOPE_KEPT, SWING_KEPT = 0.9, 0.7  # from one period to the next
_VAGUE = 1e4  # the prior variance of the level and of each feature's coefficient
# The usual log standard deviations, in units of a typical step of the series: of the noise, the level's steps, the
# slope's steps, the steady slope and the swing's steps; then of each season's size and of its drift.
_USUAL, _USUAL_OF_SEASON = (-0.7, -1.2, -3.5, -3.0, -1.5), (-1.0, -4.0)
# The same are for months. For shorter periods each shrinks by this power of the period's length.
_SHRINKS, _SHRINKS_OF_SEASON = (0, 0.5, 1, 1, 0), (0, 0.5)
_PRIOR_SD, _BOUNDS = 2.0, (-12, 4)
_MOST_TUNED = 750  # the variances are estimated from this many of the latest periods


@dataclass(frozen=True, eq=False)
class State:
    """What is known of the states just before some period."""

    mean: np.ndarray
    covariance: np.ndarray

    def combined(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns the value and the standard error of each row of `weights` times the states."""
        return weights @ self.mean, np.sqrt(np.maximum(((weights @ self.covariance) * weights).sum(axis=-1), 0))


@dataclass(frozen=True, eq=False)
class StateSpace:
    """The columns that its methods take are those of the seasons, then those of the features."""

    harmonics: tuple[np.ndarray, ...]  # for each season, how many times each column repeats in a cycle
    features: int
    trend_kept: float  # the share of the steady slope that is left after a period
    months: float  # the length of a period
    log_sds: np.ndarray

    @classmethod
    def usual(cls, harmonics: tuple[np.ndarray, ...], features: int, trend_kept: float, months: float) -> Self:
        usual, powers = _USUAL + _USUAL_OF_SEASON * len(harmonics), _SHRINKS + _SHRINKS_OF_SEASON * len(harmonics)
        return cls(harmonics, features, trend_kept, months, usual + np.multiply(powers, np.log(min(months, 1))))

    @property
    def noise(self) -> float:
        return float(np.exp(2 * self.log_sds[0]))

    @property
    def transition(self) -> np.ndarray:
        matrix = np.eye(OWN_STATES + sum(map(len, self.harmonics)) + self.features)
        matrix[:OWN_STATES, :OWN_STATES] = np.diag([1, SLOPE_KEPT, self.trend_kept, SWING_KEPT])
        matrix[LEVEL, [SLOPE, STEADY_SLOPE]] = 1
        return matrix

    def variances(self) -> tuple[np.ndarray, np.ndarray]:
        """Returns each state's variance at the start, and that of its steps.

        Faster waves are expected to be smaller.
        """
        _, level, slope, steady, swing, *seasons = np.exp(2 * self.log_sds)
        own = [_VAGUE, slope / (1 - SLOPE_KEPT**2), steady, swing / (1 - SWING_KEPT**2)]
        sizes, drifts = ([v / k for v, k in zip(seasons[first::2], self.harmonics, strict=True)] for first in (0, 1))
        return (
            np.concatenate([own, *sizes, np.full(self.features, _VAGUE)]),
            np.concatenate([[level, slope, 0, swing], *drifts, np.zeros(self.features)]),
        )

    def tuned(self, y: np.ndarray, columns: np.ndarray) -> Self:
        """Returns the model with the variances of greatest posterior density.

        Its present ones are the prior's centre.
        """
        usual, columns, y = self.log_sds, columns[-_MOST_TUNED:], y[-_MOST_TUNED:]
        kalman = self._bound(y, columns)

        def loss(log_sds: np.ndarray) -> float:
            checkpoint()
            replace(self, log_sds=log_sds)._set(kalman)
            return float(-kalman.loglike() + (((log_sds - usual) / _PRIOR_SD) ** 2).sum() / 2)

        options = {"ftol": 0.02 / len(y), "gtol": 0.05, "eps": 1e-5, "maxiter": 40}
        start = min(usual, np.clip(self._steady(y, columns), *_BOUNDS), key=loss) if self.months < 0.9 else usual
        found = scipy.optimize.minimize(loss, start, method="L-BFGS-B", bounds=[_BOUNDS] * len(usual), options=options)
        return replace(self, log_sds=found.x)

    def _steady(self, y: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Returns the log standard deviations that an ordinary regression on trend and seasons suggests.

        Over short periods, a search from the usual ones can take a yearly season for a wandering slope, and stay there.
        """
        known = np.flatnonzero(~np.isnan(y))
        matrix = np.column_stack([np.ones(len(known)), known, columns[known]])
        if len(known) < 2 * matrix.shape[1] or not self.harmonics:
            return self.log_sds
        coefficients = np.linalg.lstsq(matrix, y[known], rcond=1e-6)[0]
        noise, sds = np.std(y[known] - matrix @ coefficients), np.exp(self.log_sds)
        sds *= noise / 3
        sds[[0, 3]] = noise, abs(coefficients[1])
        waves = np.split(coefficients[2:], np.cumsum([len(k) for k in self.harmonics], dtype=int))
        sds[len(_USUAL) :: 2] = [np.sqrt(np.mean(k * own**2)) for k, own in zip(self.harmonics, waves, strict=False)]
        return np.log(sds + 1e-9)

    def filtered(self, y: np.ndarray, columns: np.ndarray, start: State | None = None) -> "FilterResults":
        """`y` may have gaps. With nothing but gaps, the result is a forecast from `start`."""
        kalman = self._bound(y, columns)
        self._set(kalman, start)
        kalman.set_conserve_memory(memory_no_filtered=True, memory_no_gain=True, memory_no_smoothing=True)
        return kalman.filter()

    def variance_of_sum(self, ahead: "FilterResults", columns: np.ndarray, weights: np.ndarray) -> float:
        """Returns the variance of a weighted sum of the periods forecast, whose errors go together."""
        transition, variance = self.transition, 0.0
        carried = np.zeros(len(transition))  # the covariance of the states with the sum so far
        for step, row in enumerate(loadings(columns) * weights[:, None]):
            own = ahead.predicted_state_cov[:, :, step] @ row
            variance += row @ (own + 2 * carried)
            carried = transition @ (carried + own)
        return float(variance + self.noise * weights @ weights)

    def _bound(self, y: np.ndarray, columns: np.ndarray) -> "KalmanFilter":
        from statsmodels.tsa.statespace.kalman_filter import KalmanFilter  # slow to import

        # With a tolerance, the filter would stop updating variances that have settled, though the columns change.
        kalman = KalmanFilter(1, states := len(self.transition), states, tolerance=0)
        kalman.bind(np.array(y, float)[:, None])
        kalman["design"] = np.asfortranarray(loadings(columns).T[None])
        kalman["transition"], kalman["selection"] = self.transition, np.eye(states)
        return kalman

    def _set(self, kalman: "KalmanFilter", start: State | None = None) -> None:
        prior, steps = self.variances()
        start = start or State(np.zeros(len(prior)), np.diag(prior))
        kalman["state_cov"], kalman["obs_cov"] = np.diag(steps), [[self.noise]]
        kalman.initialize_known(start.mean, start.covariance)


def loadings(columns: np.ndarray) -> np.ndarray:
    """Returns what multiplies each state in each period."""
    return np.column_stack([np.tile(np.isin(range(OWN_STATES), [LEVEL, SWING]), (len(columns), 1)), columns]).astype(
        float
    )
