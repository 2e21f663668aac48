"""The trend and the seasons of a forecast, apart from each other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.questions.forecast.outlook import Outlook
from core.questions.forecast.seasons import Season
from core.questions.forecast.state_space import LEVEL, OWN_STATES

_CLEAR, _CLEAR_OF_MANY = 1.96, 2.9  # standard errors; the second is for the highest or lowest of a dozen


@dataclass(frozen=True)
class Trend:
    """The level without seasons, at average values of the features: now, and some periods later."""

    now: float
    later: float
    periods: int
    clear: bool


def trend(outlook: Outlook, periods: int) -> Trend:
    levels, sizes = [], []
    for member in outlook.ensemble.members:
        state, transition = member.states[outlook.past], member.model.transition
        now, later = (np.linalg.matrix_power(transition, steps)[LEVEL] for steps in (0, periods))
        values, errors = state.combined(np.array([now, later, later - now]))
        levels.append(member.scale.own_units(values[:2]))
        sizes.append(values[2] / (errors[2] or np.inf))
    first, second = np.mean(levels, axis=0).tolist()
    return Trend(first, second, periods, bool(abs(np.mean(sizes)) > _CLEAR))


@dataclass(frozen=True, eq=False)
class Pattern:
    season: Season
    levels: pd.Series  # by part of the cycle: the target there, at today's level
    clear: bool


def patterns(outlook: Outlook) -> list[Pattern]:
    found, first = [], OWN_STATES
    for season in outlook.seasons:
        cycle = outlook.index[outlook.past] + np.arange(season.naive_lag)
        waves = pd.DataFrame(season.columns(cycle)).groupby(season.parts(cycle)).mean()
        weights = np.zeros((len(waves), OWN_STATES + outlook.columns.shape[1]))
        weights[:, first : (first := first + waves.shape[1])] = waves
        levels, sizes = [], []
        for member in outlook.ensemble.members:
            state = member.states[outlook.past]
            levels.append(member.scale.own_units(state.mean[LEVEL] + weights @ state.mean))
            values, errors = state.combined(weights - weights.mean(axis=0))
            sizes.append(values / np.where(errors > 0, errors, np.inf))
        clear = np.abs(np.mean(sizes, axis=0)).max() > _CLEAR_OF_MANY
        found.append(Pattern(season, pd.Series(np.mean(levels, axis=0), waves.index.astype(str)), bool(clear)))
    return found
