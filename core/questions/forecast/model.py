"""The sources of a forecast's model.

    y = level + swing + seasons + holidays + features + noise

The level is a random walk with two slopes: a steady one, and one that comes and goes. The swing is an AR(1) process.
Seasons are regressions on sines and cosines whose coefficients may drift. Those of holidays and features are fixed.
Standard deviations are in units of the series' typical step.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.questions.forecast.process import Kernel, Source
from core.questions.forecast.seasons import Season
from core.questions.forecast.special_days import SpecialDays
from core.rows.periods import Period

TREND, SWING, HOLIDAYS, FEATURES, NOISE = "trend", "swing", "holidays", "features", "noise"
_SLOPE_KEPT, _SWING_KEPT = 0.9, 0.7  # from one period to the next
_GROWTH_KEPT = 0.995  # a month later. Growth by a percentage fades, and growth by an amount does not
_VAGUE = np.log(100)


@dataclass(frozen=True, eq=False)
class Calendar:
    """What the model knows of every period from its date alone."""

    months: float  # the length of a period
    seasons: dict[str, np.ndarray]  # each one's columns, by its name
    holidays: list[np.ndarray]

    @classmethod
    def of(cls, period: Period, index: np.ndarray, seasons: tuple[Season, ...], special: SpecialDays) -> Self:
        months = period.days / 30.44 if period.unit else 1
        return cls(months, {season.name: season.columns(index) for season in seasons}, special.columns(period, index))


def sources(calendar: Calendar, features: np.ndarray, log: bool) -> list[Source]:
    """The usual standard deviations are those for months. Those of what builds up are smaller for shorter periods."""
    shorter = np.log(min(calendar.months, 1))
    found = [
        Source(NOISE, -0.7, kernel=np.equal),
        Source(TREND, _VAGUE, tuned=False),
        Source(TREND, -1.2 + shorter / 2, kernel=np.minimum),
        Source(TREND, -3.5 + shorter, kernel=_summed_autoregression(_SLOPE_KEPT)),
        Source(TREND, -3.0 + shorter, kernel=_steady_slope(_GROWTH_KEPT**calendar.months if log else 1)),
        Source(SWING, -1.5, kernel=_autoregression(_SWING_KEPT)),
    ]
    for name, columns in calendar.seasons.items():
        found += [Source(name, -1.0, columns), Source(name, -4.0 + shorter / 2, columns, np.minimum)]
    found += [Source(HOLIDAYS, -1.0, columns) for columns in calendar.holidays]
    return [*found, Source(FEATURES, _VAGUE, features, tuned=False)]


def steady_start(model: list[Source], y: np.ndarray, calendar: Calendar) -> np.ndarray | None:
    """Returns the tuned sources' log standard deviations that an ordinary regression on trend and seasons suggests.

    Over short periods, a search from the usual ones can take a yearly season for a wandering slope, and stay there.
    """
    known = np.flatnonzero(~np.isnan(y))
    matrix = np.column_stack([np.ones(len(known)), known, *(each[known] for each in calendar.seasons.values())])
    if calendar.months > 0.9 or not calendar.seasons or len(known) < 2 * matrix.shape[1]:
        return None
    coefficients = np.linalg.lstsq(matrix, y[known], rcond=1e-6)[0]
    noise = np.std(y[known] - matrix @ coefficients)
    sds = np.exp([source.log_sd for source in model if source.tuned]) * noise / 3
    sds[[0, 3]] = noise, abs(coefficients[1])
    waves = np.split(coefficients[2:], np.cumsum([each.shape[1] for each in calendar.seasons.values()])[:-1])
    sds[5 : 5 + 2 * len(waves) : 2] = [np.sqrt(np.mean(each**2)) for each in waves]
    return np.log(sds + 1e-4)


def _steps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.arange(max(a.max(), b.max()) + 1)


def _autoregression(kept: float) -> Kernel:
    # The floor keeps out numbers so small that the processor slows down on them.
    return lambda a, b: (kept ** np.minimum(_steps(a, b), 150) / (1 - kept**2))[np.abs(a - b)]


def _summed_autoregression(kept: float) -> Kernel:
    def kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        steps = _steps(a, b)
        half_variance = (steps * (1 + kept) / 2 - kept * (1 - kept**steps) / (1 - kept)) / (1 - kept) / (1 - kept**2)
        return half_variance[a] + half_variance[b] - half_variance[np.abs(a - b)]

    return kernel


def _steady_slope(kept: float) -> Kernel:
    def kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        risen = np.append(0, np.cumsum(kept ** _steps(a, b)))
        return risen[a] * risen[b]

    return kernel
