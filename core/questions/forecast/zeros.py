"""Periods that are zero: those without a row, and those that always were."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.questions.forecast.special_days import SpecialDays
from core.rows.periods import Period

_STEADY = 0.7  # the share of the periods with as many rows as the one before, where rows are no single events
_MANY, _FEWEST_RUNS = 0.15, 4  # absences: their share of the periods, and the stretches that they come in
_BY_CHANCE = 0.1  # the expected number of seasons that are wrongly taken for closed


def are_events(sizes: pd.Series) -> bool:
    """`sizes` has the number of rows by group and period, in that order."""
    steps = sizes.groupby("group").diff().dropna()
    return bool(len(steps) and (steps == 0).mean() < _STEADY)


def are_often_absent(sizes: pd.Series) -> bool:
    """Returns whether many periods lack a row, between a group's first and its last."""
    places = sizes.index.to_frame(index=False)
    absent = places.groupby("group")["period"].diff() - 1
    return bool((absent > 0).sum() >= _FEWEST_RUNS and absent.sum() >= _MANY * (absent.sum() + len(sizes)))


def always_zero(values: np.ndarray, period: Period, index: np.ndarray, special: SpecialDays) -> np.ndarray:
    """Returns a mask of `index`: the periods at an hour, weekday, time of year or holiday that was zero every time.

    `values` are those of its first periods, with gaps.
    """
    closed, values = np.zeros(len(index), bool), np.append(values, np.full(len(index) - len(values), np.nan))
    if not period.unit or not (values == 0).any():
        return closed
    for seasons, cycles in _seasons(period, index, special):
        seen = pd.DataFrame({"season": seasons, "cycle": cycles, "zero": values == 0})[~np.isnan(values) & ~closed]
        by_season = seen.groupby("season").agg(zero=("zero", "all"), size=("zero", "size"), cycles=("cycle", "nunique"))
        empty = by_season[by_season["zero"] & (by_season["cycles"] >= 2)]
        others = seen.loc[~seen["season"].isin(empty.index), "zero"]
        chance = (others.sum() + 0.5) / (len(others) + 1)
        if len(others) >= 5:
            closed |= np.isin(seasons, empty.index[chance ** empty["size"] * len(by_season) < _BY_CHANCE])
    return closed


def _seasons(period: Period, index: np.ndarray, special: SpecialDays) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yields ways to sort the periods, the coarsest first: each one's season, and the cycle that it is in."""
    when = period.calendar(index)
    days = np.floor(period.start(index))
    if period.days < 7:
        yield when.day_of_week.to_numpy(), days
    if period.unit == "h":
        yield when.hour.to_numpy(), days
        yield (24 * when.day_of_week + when.hour).to_numpy(), days
    yield when.month.to_numpy(), (years := when.year.to_numpy())
    if period.days < 7:
        yield (32 * when.month + when.day).to_numpy(), years
        yield special.names_of(period, index), years
    elif period.days < 28:
        yield when.isocalendar()["week"].to_numpy(int), years
