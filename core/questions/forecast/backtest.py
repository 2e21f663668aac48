"""Forecasts made from earlier dates, beside the naive ones that could have been made on those dates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.evaluate.scores import Scores, score
from core.lazy import cached_property
from core.questions.forecast.ensemble import Band
from core.questions.forecast.seasons import Season

MODEL, LAST_VALUE = "This forecast", "The last value"
_MOST_STARTS = 8


@dataclass(frozen=True, eq=False)
class Backtest:
    """`trials` has a row for each forecast of a period that has a value.

    Its columns are the `start` and the `place` of the period, its `actual` value, the band's `low` and `high`, and
    each of the `methods`.
    """

    trials: pd.DataFrame
    methods: tuple[str, ...]  # the model first
    horizon: int

    @property
    def starts(self) -> int:
        return self.trials["start"].nunique()

    @cached_property
    def scores(self) -> dict[str, Scores]:
        actual = self.trials["actual"].to_numpy()
        return {name: score(actual, actual - self.trials[name].to_numpy()) for name in self.methods}

    @property
    def best_naive(self) -> str:
        return min(self.methods[1:], key=lambda name: self.scores[name].rmse)

    @property
    def gain(self) -> float:
        """The share of the best naive forecast's error that is saved; negative if that one wins."""
        ours, theirs = (self.scores[name].rmse for name in (MODEL, self.best_naive))
        exact = 1e-6 * self.trials["actual"].abs().max()
        return 0.0 if max(ours, theirs) <= exact else 1 - ours / max(theirs, 1e-6 * ours)

    @property
    def coverage(self) -> float:
        return float(self.trials["actual"].between(self.trials["low"], self.trials["high"]).mean())


def plan(known: np.ndarray, ahead: int, fewest: int) -> tuple[list[int], int]:
    """Returns the periods to start from and the horizon, which is shorter than `ahead` if the past is too short.

    `known` masks the periods with a value, and each start has at least `fewest` of them before it.
    """
    if known.sum() <= fewest:
        return [], 0
    earliest = max(int(np.flatnonzero(known)[fewest - 1]) + 1, len(known) // 2)
    horizon = min(ahead, len(known) - earliest)
    latest = len(known) - horizon
    step = max(1, horizon // 3)
    step += step % 7 == 0  # or daily forecasts would all start on one weekday
    return list(range(latest, earliest - 1, -step))[:_MOST_STARTS][::-1], horizon


def backtest(y: np.ndarray, first: int, bands: dict[int, Band], seasons: Sequence[Season]) -> Backtest | None:
    """`bands` has the model's forecast from each start, and `first` is the number of the first period."""
    columns = defaultdict(list)
    for start, band in bands.items():
        steps = np.arange(len(band.estimate) - 1)
        own = {"start": np.full(len(steps), first + start), "place": first + start + steps, "actual": y[start + steps]}
        own |= {"low": band.low[:-1], "high": band.high[:-1], MODEL: band.estimate[:-1]}
        for name, values in (own | naive_forecasts(y[:start], seasons, len(steps))).items():
            columns[name].append(values)
    trials = pd.DataFrame({name: np.concatenate(parts) for name, parts in columns.items()}).dropna(subset="actual")
    return Backtest(trials, (MODEL, *_lags(seasons)), len(steps)) if len(trials) else None


def _lags(seasons: Sequence[Season]) -> dict[str, int]:
    return {LAST_VALUE: 1} | {f"The same {s.period.noun} a {s.name} before": s.naive_lag for s in seasons}


def naive_forecasts(past: np.ndarray, seasons: Sequence[Season], ahead: int) -> dict[str, np.ndarray]:
    """Returns what each simple rule gives for the periods that follow this past."""
    return {name: _naive(past, lag, np.arange(ahead)) for name, lag in _lags(seasons).items()}


def _naive(past: np.ndarray, lag: int, steps: np.ndarray) -> np.ndarray:
    """Repeats the last `lag` periods. A gap takes the value of a cycle earlier, or else the last one known."""
    known = np.flatnonzero(~np.isnan(past))[::-1]
    places, firsts = np.unique((known - len(past)) % lag, return_index=True)
    latest = np.full(lag, past[known[0]])
    latest[places] = past[known[firsts]]
    return latest[steps % lag]


def pooled(backtests: Sequence[Backtest]) -> Backtest | None:
    """Returns those of several groups as one. A group that is too young for a rule has its longest one in its place."""
    if not backtests:
        return None
    methods = max((each.methods for each in backtests), key=len)
    trials = (
        each.trials.assign(**{name: each.trials[each.methods[-1]] for name in methods if name not in each.methods})
        for each in backtests
    )
    return Backtest(pd.concat(trials), methods, max(each.horizon for each in backtests))
