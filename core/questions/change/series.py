"""The effect of a change that came for everyone at once: the forecast's model, with the change as a step."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.errors import SpecError, UnansweredError
from core.fit.covariance import Estimate, square_root
from core.questions.change.estimates import Estimates
from core.questions.change.panel import Panel
from core.questions.change.uncertain import Uncertain
from core.questions.forecast.ensemble import Scale
from core.questions.forecast.inputs import Inputs
from core.questions.forecast.model import FEATURES, NOISE, sources, steady_start
from core.questions.forecast.outlook import Forecaster, TooShortError
from core.questions.forecast.process import Posterior, Source, tuned
from core.questions.forecast.question import Aggregate, ForecastQuestion
from core.questions.forecast.series import periods
from core.roles.amounts import can_be_negative, is_flow
from core.roles.roles import roles_of
from core.roles.vocabulary import named
from core.rows.periods import times_of
from core.spec.spec import Spec
from core.words import quoted

_CHANGE, _VAGUE = "change", np.log(100)
_FEWEST_BEFORE, _MOST_LEADS = 3, 12


def of_series(panel: Panel) -> Estimates:
    if len(panel.index) == 2:
        source = panel.spec.with_sources([panel.spec.time or ""])[-1]
        raise UnansweredError(
            "A before and an after need some rows that did not get the change: say who got it. If everyone did, ask "
            f"for the effect of {quoted(source)} instead.",
            option="--treated",
        )
    forecaster, inputs = _forecaster(panel)
    period, index, past = inputs.period, forecaster.index, inputs.past
    sizes = forecaster.sizes(past)[0][:past]
    sizes = np.where(sizes > 0, sizes, np.nan)
    y = forecaster.y / sizes
    numbers = period.index(times_of(panel.table[panel.spec.time or ""])[0][panel.rows]) - index[0]
    inside = (numbers >= 0) & (numbers < past)
    step = (
        pd.Series(panel.changed[inside])
        .groupby(numbers[inside])
        .mean()
        .reindex(range(past))
        .ffill()
        .fillna(0)
        .to_numpy(float)
    )
    start = int(np.argmax(step > 0))
    after = np.flatnonzero((step > 0) & ~np.isnan(y))
    if np.count_nonzero(~np.isnan(y[:start])) < _FEWEST_BEFORE or not len(after):
        raise SpecError(
            f"With no group to compare with, it takes {period.counted(_FEWEST_BEFORE)} before the change and a whole "
            "one after it to tell the change from a trend; add rows."
        )
    fits = [_Fit(forecaster, y, step, log) for log in forecaster.scales(y, from_today=True)]
    fit = max(fits, key=lambda each: each.likelihood)
    confidence, scale, actual = panel.spec.confidence, fit.scale, forecaster.actual
    effects = fit.effects(after, confidence)
    # On the log a period counts by its size. On the target's own scale its effect grows with its length.
    shares = actual[after] / actual[after].sum() if scale.log else sizes[after] / len(after)
    effect = effects.of(shares)

    smooth = sum(fit.posterior.means(np.arange(past), apart=(NOISE, _CHANGE)).values())
    without = scale.own_units(np.asarray(smooth)) * sizes
    by_period = fit.surprises(start, confidence)
    by_period |= {
        int(place - start): effects[k].times(1 if scale.log else sizes[place]) for k, place in enumerate(after)
    }
    earlier = None
    if start >= 4 * _FEWEST_BEFORE:
        back = min(start // 3, len(after))
        made_up = _Fit(forecaster, np.where(step > 0, np.nan, y), 1.0 * (np.arange(past) >= start - back), scale.log)
        earlier = back, made_up.effects(np.arange(start - back, start), confidence).of(np.full(back, 1 / back))
    features = fit.posterior.coefficients(FEATURES, start)
    return Estimates(
        effect=effect,
        on_log=scale.log,
        confidence=confidence,
        by_period=by_period,
        levels=dict(zip(range(-start, past - start), actual.tolist(), strict=True)),
        level=float(actual[after].mean()),
        cases=len(after),
        paths=pd.DataFrame({"actual": actual, "without": without}, index[:past]).dropna(),
        without=np.full(len(panel.rows), np.nan),
        coefficients=tuple(
            forecaster.regressors.coefficients(features, scale.step, confidence) if forecaster.regressors else ()
        ),
        earlier=earlier,
    )


def adds_rows(panel: Panel) -> bool:
    """Returns whether a period's rows are added up, as orders are. Those of the same places in every period are
    averaged, unless their name says that they add up: they are as likely to be rates."""
    target = panel.table[panel.spec.target]
    if panel.design.target.two_valued or not is_flow(target):
        return False
    sizes = np.bincount(panel.times)
    of_units = sizes.min() == sizes.max() > 1 and roles_of(panel.table).units
    return not of_units or named(target, "total", "money", "quantity", "frequency", "sales")


def _forecaster(panel: Panel) -> tuple[Forecaster, Inputs]:
    """Returns the series as a forecast would see it, from the panel's rows alone."""
    table, spec = panel.table, panel.spec
    if spec.weights or spec.exposure or table.frequencies is not None:
        raise SpecError("With no group to compare with, there can be no weights or exposure; take those out.")
    withheld = np.ones(len(table), bool)
    withheld[panel.rows] = False
    table = replace(table, withheld=withheld)
    question = ForecastQuestion(1, None if adds_rows(panel) else Aggregate.MEAN)
    spec = spec.with_family(Spec.family).but(
        question=question, group=None, log_target=spec.log_target, left_out=frozenset()
    )
    found = periods(table, spec)
    if found.series[1:]:
        raise SpecError(f"The target is in several units, by {found.rows.groups.by}; filter the rows to one of them.")
    inputs = Inputs.of(found.series[0], spec, found, table)
    try:
        return Forecaster(inputs, can_be_negative(table[spec.target])), inputs
    except TooShortError as error:
        raise SpecError(
            "With no group to compare with, these are too few periods to tell a change from a trend."
        ) from error


class _Fit:
    """The model on one scale. The change is a step of any size, which may go on to grow or fade."""

    def __init__(self, forecaster: Forecaster, y: np.ndarray, step: np.ndarray, log: bool) -> None:
        self.scale = Scale.learn(np.where(step > 0, np.nan, y), log)
        if not self.scale.step:
            self.scale = Scale.learn(y, log)
        ramp = np.cumsum(step) / max(1, step[~np.isnan(y)].sum()) * step
        change = [
            Source(_CHANGE, _VAGUE, step[:, None], tuned=False),
            Source(_CHANGE, _VAGUE, ramp[:, None], tuned=False),
        ]
        model, fitted = [*sources(forecaster.calendar, forecaster.features, log), *change], self.scale.fitted(y)
        self.posterior = Posterior(tuned(model, fitted, steady_start(model, fitted, forecaster.calendar)), fitted)
        self._dof = max(1, len(self.posterior.seen) - forecaster.features.shape[1] - 3)
        known = self.posterior.seen[1:]
        densities = self.posterior.log_densities[1:] - np.log(self.scale.step or 1)
        self.likelihood = float(densities.sum() - (np.log(y[known]).sum() if log else 0))

    def effects(self, places: np.ndarray, confidence: float) -> Uncertain:
        found, step = self.posterior.values(_CHANGE, places), self.scale.step
        return Uncertain(found.mean * step, square_root(found.covariance).T * step, self._dof, confidence)

    def surprises(self, start: int, confidence: float) -> dict[int, Estimate]:
        """Returns how far each of the last periods before `start` was from its forecast of the period before."""
        posterior = self.posterior
        own = np.flatnonzero(posterior.seen < start)[_FEWEST_BEFORE:][-_MOST_LEADS:]
        spreads = np.exp(-posterior.log_densities - posterior.errors**2 / 2)[own] * self.scale.step
        found = Uncertain(posterior.errors[own] * spreads, np.diag(spreads), self._dof, confidence)
        return {int(place - start): found[k] for k, place in enumerate(posterior.seen[own])}
