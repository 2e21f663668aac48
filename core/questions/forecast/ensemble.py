"""The state-space model on the target's own scale and on its log, and the average of their forecasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.evaluate.folds import Tick
from core.questions.forecast.state_space import State, StateSpace

_GROWTH_KEPT = 0.995  # a month later. Growth by a percentage fades, and growth by an amount does not
_FAR_WORSE = 25  # in log likelihood: a scale that fits so much worse than the other is left out


@dataclass(frozen=True, eq=False)
class Band:
    """A forecast in the target's own units. Each array has a value for each period, and then one for their sum."""

    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def at(self, place: int) -> tuple[float, float, float]:
        return float(self.estimate[place]), float(self.low[place]), float(self.high[place])


@dataclass(frozen=True)
class Scale:
    """The way from the target to what the model is fitted to, whose typical step is 1."""

    log: bool
    centre: float
    step: float

    @classmethod
    def learn(cls, y: np.ndarray, log: bool) -> Self:
        known = np.log(y[~np.isnan(y)]) if log else y[~np.isnan(y)]
        step = float(np.sqrt(np.mean(np.diff(known) ** 2)))
        return cls(log, float(known[:3].mean()), step or 1e-9 * (abs(known[0]) or 1))

    def fitted(self, y: np.ndarray) -> np.ndarray:
        return ((np.log(y) if self.log else y) - self.centre) / self.step

    def own_units(self, fitted: np.ndarray) -> np.ndarray:
        values = fitted * self.step + self.centre
        return np.exp(np.minimum(values, 300)) if self.log else values


@dataclass(frozen=True, eq=False)
class Member:
    """The model on one scale, once it has been through a series."""

    scale: Scale
    model: StateSpace
    states: dict[int, State]  # just before each period that a forecast may start from
    errors: np.ndarray  # of each period's forecast from the one before, in standard deviations
    fit: float  # the log likelihood, in the target's own units

    @classmethod
    def of(
        cls, model: StateSpace, log: bool, y: np.ndarray, columns: np.ndarray, starts: Sequence[int], tick: Tick
    ) -> Self:
        """The variances are estimated from the periods before the first of `starts`."""
        seen, scale = slice(starts[0]), Scale.learn(y[: starts[0]], log)
        tick(log / 2)
        model = model.tuned(scale.fitted(y[seen]), columns[seen])
        found = model.filtered(scale.fitted(y), columns[: len(y)])
        states = {
            at: State(found.predicted_state[:, at].copy(), found.predicted_state_cov[:, :, at].copy()) for at in starts
        }
        errors = np.where(np.isnan(y), np.nan, found.standardized_forecasts_error[0])
        known = np.flatnonzero(~np.isnan(y[seen]))[1:]
        fit = np.sum(found.llf_obs[known] - np.log(scale.step) - (np.log(y[known]) if log else 0))
        return cls(scale, model, states, errors, float(fit))

    def forecast(self, start: int, columns: np.ndarray, reach: float) -> Band:
        """`columns` are those of the periods ahead. The band is `reach` standard deviations to each side."""
        ahead = self.model.filtered(np.full(len(columns), np.nan), columns, self.states[start])
        mean, variance, step = ahead.forecasts[0], ahead.forecasts_error_cov[0, 0], self.scale.step
        low, high = self.scale.own_units(mean + np.outer([-reach, reach], np.sqrt(variance)))
        if not self.scale.log:
            estimate = self.scale.own_units(mean)
            spread = reach * step * np.sqrt(self.model.variance_of_sum(ahead, columns, np.ones(len(mean))))
            ends = estimate.sum() + np.array([-spread, spread])
        else:
            # The estimate allows for the noise alone, as smearing does. The sum is taken to be lognormal too.
            estimate, means = (self.scale.own_units(mean + step * each / 2) for each in (self.model.noise, variance))
            spread = step * np.sqrt(self.model.variance_of_sum(ahead, columns, means / means.sum()))
            ends = means.sum() * np.exp(np.array([-reach, reach]) * min(spread, 20) - spread**2 / 2)
        return Band(np.append(estimate, estimate.sum()), np.append(low, ends[0]), np.append(high, ends[1]))


@dataclass(frozen=True, eq=False)
class Ensemble:
    members: tuple[Member, ...]  # that on the target's own scale comes first
    floor: float  # zero, for a series that has never been below it

    @classmethod
    def fit(
        cls,
        y: np.ndarray,
        columns: np.ndarray,
        harmonics: tuple[np.ndarray, ...],
        logs: Sequence[bool],
        months: float,
        starts: Sequence[int],
        tick: Tick,
    ) -> Self:
        """`logs` are the scales to try, and `months` is the length of a period."""
        features = columns.shape[1] - sum(map(len, harmonics))
        members = [
            Member.of(
                StateSpace.usual(harmonics, features, _GROWTH_KEPT**months if log else 1, months),
                log,
                y,
                columns,
                starts,
                tick,
            )
            for log in logs
        ]
        best = max(member.fit for member in members)
        floor = 0 if np.nanmin(y[: starts[0]]) >= 0 else -np.inf
        return cls(tuple(member for member in members if member.fit >= best - _FAR_WORSE), floor)

    def forecast(self, start: int, columns: np.ndarray, reach: float) -> Band:
        bands = [member.forecast(start, columns, reach) for member in self.members]
        estimate, low, high = np.maximum(np.mean([[b.estimate, b.low, b.high] for b in bands], axis=0), self.floor)
        estimate[-1] = estimate[:-1].sum()
        return Band(estimate, np.minimum(low, estimate), np.maximum(high, estimate))

    @property
    def errors(self) -> np.ndarray:
        return np.mean([member.errors for member in self.members], axis=0)
