"""The model on the target's own scale and on its log, and the average of their forecasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.questions.forecast.model import FEATURES, Calendar, sources, steady_start
from core.questions.forecast.process import Normal, Posterior, tuned

_FAR_WORSE = 25  # in log likelihood: a scale that fits so much worse than the other is left out


@dataclass(frozen=True, eq=False)
class Band:
    """A forecast in the target's own units. Each array has a value for each period, and then one for their sum."""

    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def at(self, place: int) -> tuple[float, float, float]:
        return float(self.estimate[place]), float(self.low[place]), float(self.high[place])

    @classmethod
    def average(cls, bands: Sequence["Band"], floor: float) -> Self:
        estimate, low, high = np.maximum(np.mean([[b.estimate, b.low, b.high] for b in bands], axis=0), floor)
        estimate[-1] = estimate[:-1].sum()
        return cls(estimate, np.minimum(low, estimate), np.maximum(high, estimate))


@dataclass(frozen=True)
class Scale:
    """The way from the target to what the model is fitted to, whose typical step is 1."""

    log: bool
    centre: float
    step: float  # zero for a series that never moved

    @classmethod
    def learn(cls, y: np.ndarray, log: bool) -> Self:
        known = np.log(y[~np.isnan(y)]) if log else y[~np.isnan(y)]
        step = float(np.sqrt(np.mean(np.diff(known) ** 2))) if known[1:].size else 0.0
        return cls(log, float(known[:3].mean() if step else known[0]), step)

    def fitted(self, y: np.ndarray) -> np.ndarray:
        return ((np.log(y) if self.log else y) - self.centre) / (self.step or 1)

    def own_units(self, fitted: np.ndarray) -> np.ndarray:
        values = fitted * self.step + self.centre
        return np.exp(np.minimum(values, 300)) if self.log else values


@dataclass(frozen=True, eq=False)
class Member:
    """The model on one scale, once it has been through a series. It holds a large matrix, and is not kept."""

    scale: Scale
    posterior: Posterior
    fit: float  # the log likelihood before the first start, in the target's own units
    ahead: dict[int, Normal]  # by start: the next periods without the features, then the features' coefficients
    horizon: int

    @classmethod
    def of(
        cls,
        y: np.ndarray,
        calendar: Calendar,
        starts: Sequence[int],
        horizon: int,
        log: bool = False,
        features: np.ndarray | None = None,
    ) -> Self:
        """`y` may have gaps. The variances are estimated from the periods before the first of `starts`."""
        scale = Scale.learn(y[: starts[0]], log)
        model = sources(calendar, np.empty((len(y), 0)) if features is None else features, log)
        fitted = scale.fitted(y[: starts[-1]])
        early = fitted[: starts[0]]
        posterior = Posterior(tuned(model, early, steady_start(model, early, calendar)), fitted)
        known = posterior.seen[posterior.seen < starts[0]][1:]
        densities = posterior.log_densities[1 : len(known) + 1] - np.log(scale.step or 1)
        fit = densities.sum() - (np.log(y[known]).sum() if log else 0)
        return cls(scale, posterior, float(fit), posterior.forecasts(starts, horizon, FEATURES), horizon)

    @property
    def smearing(self) -> float:
        """What takes a forecast of the log to that of the mean. It allows for the noise alone."""
        return self.scale.step * self.posterior.sources[0].variance / 2 if self.scale.log else 0.0

    def coefficients(self, start: int) -> Normal:
        return self.ahead[start].part(slice(self.horizon, None))

    def forecast(self, start: int, features: np.ndarray | None = None) -> Normal:
        """Returns that of the next periods on the fitted scale. `features` has their columns."""
        if features is None or not features.size:
            return self.ahead[start]
        return self.ahead[start].times(np.hstack([np.eye(self.horizon), features]))

    def band(self, ahead: Normal, sizes: np.ndarray, reach: float) -> Band:
        """Returns the forecast times `sizes`, with `reach` standard deviations to each side."""
        scale = self.scale
        low, high = sizes * scale.own_units(ahead.mean + np.outer([-reach, reach], ahead.errors))
        estimate = sizes * scale.own_units(ahead.mean + self.smearing)
        if scale.log:  # the sum is taken to be lognormal too
            means = sizes * scale.own_units(ahead.mean + scale.step * ahead.errors**2 / 2)
            spread = scale.step * ahead.times(means[None] / (means.sum() or 1)).errors[0]
            ends = means.sum() * np.exp(np.array([-reach, reach]) * min(spread, 20) - spread**2 / 2)
        else:
            ends = estimate.sum() + np.array([-reach, reach]) * scale.step * ahead.times(sizes[None]).errors[0]
        return Band(np.append(estimate, estimate.sum()), np.append(low, ends[0]), np.append(high, ends[1]))


def members(
    y: np.ndarray,
    calendar: Calendar,
    starts: Sequence[int],
    horizon: int,
    logs: Sequence[bool],
    features: np.ndarray | None = None,
) -> list[Member]:
    """Returns the model on each of these scales, but for one that fits far worse."""
    found = [Member.of(y, calendar, starts, horizon, log, features) for log in logs]
    best = max(member.fit for member in found)
    return [member for member in found if member.fit >= best - _FAR_WORSE]
