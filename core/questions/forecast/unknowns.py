"""Features whose future is unknown: their own forecasts, and what their errors add to the target's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from core.questions.forecast.ensemble import Band, Member, members
from core.questions.forecast.inputs import Inputs
from core.questions.forecast.model import Calendar
from core.questions.forecast.regressors import Regressors

_FEWEST = 3


def is_forecast(inputs: Inputs, name: str) -> bool:
    """A number is forecast. A category takes its commonest level."""
    as_levels = name in inputs.spec.feature_names and inputs.spec.feature(name).category
    return inputs.frame[name].dtype.kind == "f" and not as_levels


def guessed(inputs: Inputs, calendar: Calendar, starts: Sequence[int], horizon: int) -> dict[int, Inputs]:
    """Returns the inputs as they stood at each start, with the unknown ones guessed from their own past alone."""
    guesses: dict[int, dict[str, object]] = {start: {} for start in starts}
    for name in inputs.unknown:
        values = inputs.frame[name]
        if is_forecast(inputs, name) and values.iloc[: starts[0]].count() >= _FEWEST:
            sizes = inputs.lengths if name in inputs.flows else np.ones(len(values))
            for start, ahead in _forecasts(values.to_numpy() / sizes, calendar, starts, horizon).items():
                guesses[start][name] = (
                    sizes * pd.Series(ahead, range(start, start + horizon)).reindex(range(len(sizes))).to_numpy()
                )
        else:
            for start in starts:
                if len(known := values.iloc[:start].dropna()):
                    guesses[start][name] = known.iloc[-1] if values.dtype.kind == "M" else known.mode().iloc[0]
    return {start: inputs.as_of(start).filled(guesses[start]) for start in starts}


def _forecasts(y: np.ndarray, calendar: Calendar, starts: Sequence[int], horizon: int) -> dict[int, np.ndarray]:
    least = np.nanmin(y[: starts[-1]])
    found = members(y, replace(calendar, holidays=[]), starts, horizon, [False, True] if least > 0 else [False])
    floor, ones = 0 if least >= 0 else -np.inf, np.ones(horizon)
    return {
        start: Band.average([each.band(each.forecast(start), ones, 0) for each in found], floor).estimate[:-1]
        for start in starts
    }


def unknown_terms(inputs: Inputs, regressors: Regressors, horizon: int) -> np.ndarray:
    """Returns a mask with a row for each period ahead and a column for each term: where it rests on a guess."""
    table, ahead = inputs.table(held=False), slice(inputs.past, inputs.past + horizon)
    terms = [regressors.design.terms[place] for place in regressors.kept]
    masks = [np.any([table[name].missing[ahead] for name in term.features], axis=0) for term in terms]
    return np.reshape(masks, (len(terms), horizon)).T


def added_covariances(
    member: Member, calendar: Calendar, past: np.ndarray, ahead: dict[int, np.ndarray], unknown: np.ndarray
) -> dict[int, np.ndarray]:
    """Returns what the guesses add to the covariance of each start's forecast.

    The effect of the terms that are unknown together is forecast as one series, so terms that move together, curves
    and categories need no rules of their own. `past` has the terms' columns, with gaps, and `ahead` their guesses.
    """
    starts, horizon = list(ahead), member.horizon
    added = {start: np.zeros((horizon, horizon)) for start in starts}
    for pattern in np.unique(unknown.T[unknown.any(axis=0)], axis=0):
        weights = member.coefficients(starts[0]).mean * (pattern == unknown.T).all(axis=1)
        effect = Member.of(past @ weights, replace(calendar, holidays=[]), starts, horizon)
        for start in starts:
            expected = effect.forecast(start)
            bias = ahead[start] @ weights - effect.scale.own_units(expected.mean)
            added[start] += (effect.scale.step**2 * expected.covariance + np.outer(bias, bias)) * np.outer(
                pattern, pattern
            )
    return added
