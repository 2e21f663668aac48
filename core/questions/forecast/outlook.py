"""The forecast of one series."""

from dataclasses import dataclass

import numpy as np

from core.computed.table import fault_of
from core.data.table import Table
from core.distributions import t_isf
from core.errors import SpecError
from core.evaluate.coefficients import Coefficient
from core.evaluate.folds import Tick
from core.expression import Sum
from core.questions.forecast.backtest import Backtest, backtest, plan
from core.questions.forecast.ensemble import Band, Ensemble, Member
from core.questions.forecast.inputs import Inputs
from core.questions.forecast.question import ForecastQuestion
from core.questions.forecast.regressors import Regressors
from core.questions.forecast.seasons import Season, seasons_of
from core.questions.forecast.state_space import loadings
from core.rows.select import required_columns
from core.spec.spec import Spec
from core.words import quoted

FEWEST_PERIODS = 5  # with a value; each term of the features takes one more


class TooShortError(SpecError):
    """A series has too few periods."""


@dataclass(frozen=True, eq=False)
class Outlook:
    group: str
    inputs: Inputs
    actual: np.ndarray  # of the past periods, with gaps
    used: np.ndarray  # a mask of those that the model learnt from
    seasons: tuple[Season, ...]
    unfitted: tuple[Season, ...]  # those that the past does not hold twice
    regressors: Regressors | None
    columns: np.ndarray  # of the seasons and the features, in every period
    ensemble: Ensemble
    band: Band
    backtest: Backtest | None

    @property
    def index(self) -> np.ndarray:
        """The numbers of the periods, past and ahead."""
        return self.inputs.frame.index.to_numpy()

    @property
    def past(self) -> int:
        return self.inputs.past

    @property
    def coefficients(self) -> list[Coefficient]:
        member, confidence = self.ensemble.members[0], self.inputs.spec.confidence
        return list(self.regressors.coefficients(member, self.past, confidence)) if self.regressors else []

    def expression(self, member: Member, step: int) -> Sum:
        """Returns one member's forecast of a period ahead as a formula of the features, on the member's scale."""
        model, scale, state = member.model, member.scale, member.states[self.past]
        states = np.linalg.matrix_power(model.transition, step) @ state.mean
        own = len(states) - model.features
        fitted = (
            loadings(self.columns[[self.past + step]])[0, :own] @ states[:own]
            + scale.log * scale.step * model.noise / 2
        )
        total = self.regressors.expression(states[own:] * scale.step) if self.regressors else {}
        return {(): total.pop((), 0.0) + float(scale.centre + scale.step * fitted)} | total

    @property
    def leading(self) -> list[Coefficient]:
        """The coefficients that can be read alone, the largest first. Those of curves and interactions cannot."""
        spec = self.inputs.spec
        tangled = {name for pair in spec.interactions for name in pair} | {
            f.column for f in spec.features if f.degree > 1 or f.log
        }
        plain = (c for c in self.coefficients if c.repeats is None and tangled.isdisjoint(c.term.features))
        return sorted(plain, key=lambda c: -abs(c.standardized.value))


def outlook(group: str, inputs: Inputs, tick: Tick) -> Outlook:
    spec, period, past, table = inputs.spec, inputs.period, inputs.past, inputs.table()
    actual, used = table[spec.target].numbers[:past], _usable(table, spec)[:past]
    _require_enough(inputs, used, 0)
    regressors = Regressors.learn(table, spec.but(time=None), np.flatnonzero(used)) if spec.features else None
    if regressors:
        regressors.require_usable(np.arange(past, len(table)))
    _require_enough(inputs, used, terms := len(regressors.kept) if regressors else 0)

    y, span = np.where(used, actual, np.nan), np.ptp(np.flatnonzero(used)) + 1
    seasons = tuple(season for season in seasons_of(period) if span >= 2 * season.naive_lag)
    waves = [np.empty((len(table), 0)), *(season.columns(inputs.frame.index.to_numpy()) for season in seasons)]
    reach = t_isf((1 - spec.confidence) / 2, used.sum() - terms - 1)
    logs = _scales(spec, y)

    def columns(table: Table) -> np.ndarray:
        return np.hstack([*waves, *([regressors.columns(table)] if regressors else [])])

    def fitted(starts: list[int], done: float) -> Ensemble:
        harmonics, months = tuple(season.harmonics for season in seasons), period.days / 30.44 if period.unit else 1
        return Ensemble.fit(y, whole, harmonics, logs, months, starts, lambda share: tick(done + share / 2))

    whole, tried = columns(table), None
    ensemble = fitted([past], 0)
    starts, horizon = plan(
        used, ForecastQuestion.of(spec).ahead, max([FEWEST_PERIODS, *(s.naive_lag + 1 for s in seasons)]) + terms
    )
    if starts:
        earlier, bands = fitted(starts, 0.5), {}
        for start in starts:
            known = columns(inputs.table(start)) if inputs.unknown else whole
            bands[start] = earlier.forecast(start, known[start : start + horizon], reach)
        tried = backtest(actual, int(inputs.frame.index[0]), bands, seasons)

    unfitted = tuple(season for season in seasons_of(period) if season not in seasons)
    band = ensemble.forecast(past, whole[past:], reach)
    return Outlook(group, inputs, actual, used, seasons, unfitted, regressors, whole, ensemble, band, tried)


def _usable(table: Table, spec: Spec) -> np.ndarray:
    """Returns a mask of the periods that have all that the model needs."""
    if fault := next(filter(None, (fault_of(table[name]) for name in (spec.target, *spec.feature_names))), ""):
        raise SpecError(fault)
    needed = required_columns(table, spec.but(time=None))
    return ~np.logical_or.reduce([table[name].missing for name in needed])


def _require_enough(inputs: Inputs, used: np.ndarray, terms: int) -> None:
    if used.sum() < FEWEST_PERIODS + terms:
        way_out = "use fewer features, or add rows" if inputs.spec.features else "add rows, or choose a shorter period"
        raise TooShortError(
            f"This forecast needs at least {inputs.period.counted(FEWEST_PERIODS + terms)} with a value, and has "
            f"{used.sum()}; {way_out}."
        )


def _scales(spec: Spec, y: np.ndarray) -> list[bool]:
    """Returns whether each scale to try is the log."""
    positive = np.nanmin(y) > 0
    if spec.log_target and not positive:
        raise SpecError(f"{quoted(spec.target)} is zero or less in some period, which has no log; turn the log off.")
    return [True] if spec.log_target else [False, True] if positive else [False]
