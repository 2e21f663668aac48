"""The trend, the seasons and the holidays of a forecast, apart from each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from core.questions.forecast.ensemble import Member, Scale
from core.questions.forecast.inputs import Inputs
from core.questions.forecast.model import FEATURES, HOLIDAYS, NOISE, SWING, TREND
from core.questions.forecast.process import Normal
from core.questions.forecast.seasons import Season
from core.questions.forecast.special_days import SpecialDays
from core.rows.periods import Period

_CLEAR, _CLEAR_OF_MANY = 1.96, 2.9  # standard errors; the second is for the highest or lowest of a dozen
_TREND_POINTS = 100


@dataclass(frozen=True, eq=False)
class Estimates:
    """What is kept of the model on one scale."""

    scale: Scale
    ahead: np.ndarray  # the periods ahead, at average values of the features
    features: Normal  # the coefficients of their standardized columns
    trend: Normal  # now, and `trend_span` periods later
    seasons: dict[str, Normal]  # by name, the coefficients of each one's waves today

    @classmethod
    def of(cls, member: Member, inputs: Inputs, seasons: Sequence[Season]) -> Self:
        now, posterior = inputs.past, member.posterior
        return cls(
            member.scale,
            member.ahead[now].mean[: member.horizon] + member.smearing,
            member.coefficients(now),
            posterior.values(TREND, now + np.array([0, trend_span(inputs.period, member.horizon)])),
            {season.name: posterior.coefficients(season.name, now) for season in seasons},
        )


def trend_span(period: Period, ahead: int) -> int:
    """Returns the periods over which the trend is told: a year, unless the forecast is much shorter."""
    return round(365.25 / period.days) if period.unit and ahead * period.days >= 180 and period.days < 370 else ahead


@dataclass(frozen=True)
class Trend:
    """The level without seasons, at average values of the features: now, and `trend_span` periods later."""

    now: float
    later: float
    clear: bool


def trend(estimates: Sequence[Estimates]) -> Trend:
    changes = [each.trend.times(np.array([[-1, 1]])) for each in estimates]
    size = np.mean([change.mean[0] / (change.errors[0] or np.inf) for change in changes])
    now, later = np.mean([each.scale.own_units(each.trend.mean) for each in estimates], axis=0).tolist()
    return Trend(now, later, bool(abs(size) > _CLEAR))


@dataclass(frozen=True, eq=False)
class Pattern:
    season: Season
    levels: pd.Series  # by part of the cycle: the target there, at today's level
    clear: bool


def pattern(estimates: Sequence[Estimates], season: Season, index: np.ndarray, closed: np.ndarray) -> Pattern:
    """`closed` masks the periods of `index` that are always zero. They are left out."""
    cycle = index[-season.naive_lag :][~closed[-season.naive_lag :]]
    waves = pd.DataFrame(season.columns(cycle)).groupby(season.parts(cycle)).mean()
    levels, sizes = [], []
    for each in estimates:
        coefficients = each.seasons[season.name]
        levels.append(each.scale.own_units(each.trend.mean[0] + waves.to_numpy() @ coefficients.mean))
        gaps = coefficients.times((waves - waves.mean()).to_numpy())
        sizes.append(gaps.mean / np.where(gaps.errors > 0, gaps.errors, np.inf))
    clear = np.abs(np.mean(sizes, axis=0)).max(initial=0) > _CLEAR_OF_MANY
    return Pattern(season, pd.Series(np.mean(levels, axis=0), waves.index.astype(str)), bool(clear))


def parts_of(
    members: Sequence[Member], inputs: Inputs, special: SpecialDays, features: np.ndarray, sizes: np.ndarray
) -> pd.DataFrame:
    """Returns what each part adds in the target's own units, by the period's number. Ahead, they sum to the forecast.

    It has the periods ahead, the latest holidays, and enough of the past to draw the trend.
    """
    past, index = inputs.past, inputs.frame.index.to_numpy()
    places = np.linspace(0, past - 1, _TREND_POINTS).astype(int)
    holidays = special.latest(inputs.period, index).to_numpy() - index[0]
    places = np.unique(np.r_[places, holidays, past : len(index)])
    ahead, frames = places >= past, []
    for member in members:
        means = member.posterior.means(places, apart=(NOISE, FEATURES))
        means[TREND] += member.smearing + means.pop(SWING) * ahead
        if features.size:
            means[FEATURES] = np.zeros(len(places))
            means[FEATURES][ahead] = features @ member.coefficients(past).mean
        # On the log the parts multiply, so each is taken on top of those before it.
        so_far = member.scale.own_units(np.cumsum(list(means.values()), axis=0))
        frames.append(np.diff(so_far, axis=0, prepend=0) * np.where(ahead, sizes[places], 1))
    return pd.DataFrame(np.mean(frames, axis=0).T, index[places], list(means))


def holiday_effects(parts: pd.DataFrame, latest: pd.Series, closed: Sequence[int]) -> pd.DataFrame:
    """Returns by name each holiday's `effect`, and the `usual` value without it. The largest come first."""
    own = parts.loc[latest.to_numpy()].set_axis(latest.index)[~latest.isin(closed)]
    usual = own.drop(columns=[HOLIDAYS, FEATURES], errors="ignore").sum(axis=1)
    found = pd.DataFrame({"effect": own.get(HOLIDAYS, 0.0), "usual": usual})
    return found[found["effect"] != 0].sort_values("effect", key=abs, ascending=False)
