"""The forecast of one series."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.computed.table import fault_of
from core.data.table import Table
from core.distributions import t_isf
from core.errors import SpecError
from core.evaluate.coefficients import Coefficient
from core.expression import Sum
from core.questions.forecast import unknowns
from core.questions.forecast.backtest import Backtest, backtest, plan
from core.questions.forecast.borrowing import Lender
from core.questions.forecast.components import Estimates, Pattern, holiday_effects, parts_of, pattern
from core.questions.forecast.ensemble import Band, Member, members
from core.questions.forecast.inputs import Inputs
from core.questions.forecast.model import Calendar
from core.questions.forecast.process import MOST_TUNED, Normal
from core.questions.forecast.question import ForecastQuestion
from core.questions.forecast.regressors import Regressors
from core.questions.forecast.seasons import Season, seasons_of
from core.questions.forecast.special_days import SpecialDays
from core.questions.forecast.zeros import always_zero
from core.rows.select import required_columns
from core.spec.spec import Spec
from core.words import quoted

FEWEST_PERIODS = 5  # with a value; each term of the features takes one more
_FEWEST_BORROWING = 3


class TooShortError(SpecError):
    """A series has too few periods."""


@dataclass(frozen=True, eq=False)
class Outlook:
    group: str
    given: Inputs
    inputs: Inputs  # with a guess for each value ahead that was not given
    actual: np.ndarray  # of the past periods, with gaps
    used: np.ndarray  # a mask of those that have all that the model needs
    sizes: np.ndarray  # of every period, beside an ordinary one: by its length and a borrowed season, or zero
    seasons: tuple[Season, ...]
    borrowed: Season | None
    unfitted: tuple[Season, ...]  # those that the past does not hold twice
    regressors: Regressors | None
    estimates: tuple[Estimates, ...]  # on each scale; the target's own comes first
    errors: np.ndarray  # of each past period's forecast from the one before, in standard deviations
    floor: float
    band: Band
    backtest: Backtest | None
    parts: pd.DataFrame | None  # see `parts_of`; only for a series that stands alone

    @property
    def index(self) -> np.ndarray:
        """The numbers of the periods, past and ahead."""
        return self.inputs.frame.index.to_numpy()

    @property
    def past(self) -> int:
        return self.inputs.past

    @property
    def patterns(self) -> list[Pattern]:
        return [pattern(self.estimates, season, self.index, self.sizes == 0) for season in self.seasons]

    @property
    def holidays(self) -> pd.DataFrame:
        """See `holiday_effects`. Only a series that stands alone has them."""
        assert self.parts is not None
        latest = SpecialDays.of(self.inputs.spec).latest(self.inputs.period, self.index)
        return holiday_effects(self.parts, latest, self.index[self.sizes == 0].tolist())

    @property
    def on_log(self) -> bool:
        """Whether its coefficients are those of the log."""
        return self.estimates[0].scale.log

    @property
    def coefficients(self) -> list[Coefficient]:
        if not self.regressors:
            return []
        first = self.estimates[0]
        return list(self.regressors.coefficients(first.features, first.scale.step, self.inputs.spec.confidence))

    def expression(self, estimates: Estimates, step: int) -> Sum:
        """Returns the forecast of an ordinary period ahead as a formula of the features, on one scale."""
        scale = estimates.scale
        total = self.regressors.expression(estimates.features.mean * scale.step) if self.regressors else {}
        return {(): total.pop((), 0.0) + float(scale.centre + scale.step * estimates.ahead[step])} | total

    @property
    def leading(self) -> list[Coefficient]:
        """The coefficients that can be read alone, the largest first. Those of curves and interactions cannot."""
        spec = self.inputs.spec
        tangled = {name for pair in spec.interactions for name in pair} | {
            f.column for f in spec.features if f.degree > 1 or f.log
        }
        plain = (c for c in self.coefficients if c.repeats is None and tangled.isdisjoint(c.term.features))
        return sorted(plain, key=lambda c: -abs(c.standardized.value))


@dataclass(frozen=True, eq=False)
class _Made:
    """The forecasts from some starts."""

    members: list[Member]
    bands: dict[int, Band]
    inputs: dict[int, Inputs]
    features: dict[int, np.ndarray]  # their columns in the periods ahead
    sizes: np.ndarray
    borrowed: bool
    floor: float


class Forecaster:
    """Forecasts one series, from today or from earlier dates. `signed` says that its target can be negative."""

    def __init__(self, inputs: Inputs, signed: bool, lender: Lender | None = None) -> None:
        spec, period, past, table = inputs.spec, inputs.period, inputs.past, inputs.table(per_length=True)
        self.inputs, self.signed, self.index = inputs, signed, inputs.frame.index.to_numpy()
        self.question, self.lender = ForecastQuestion.of(spec), lender
        self.actual, self.used = inputs.table()[spec.target].numbers[:past], _usable(table, spec)[:past]
        self.y = np.where(self.used, self.actual, np.nan)

        span = np.ptp(np.flatnonzero(self.used)) + 1 if self.used.any() else 0
        self.unfitted = tuple(season for season in seasons_of(period) if span < 2 * season.naive_lag)
        self.borrowed = lender.season if lender and lender.season in self.unfitted else None
        self._require_enough(0)
        rows = np.flatnonzero(self.used)
        self.regressors = Regressors.learn(table, spec.but(time=None), rows) if spec.features else None
        self.features = self._columns(table)
        self._require_enough(self.features.shape[1])
        held_twice = (season for season in seasons_of(period) if season not in self.unfitted)
        self.seasons = tuple(season for season in held_twice if season.shows_in(self.y, self.index[:past]))
        self.special = SpecialDays.of(spec)
        self.calendar = Calendar.of(period, self.index, self.seasons, self.special)

    def outlook(self, group: str, alone: bool) -> Outlook:
        past = self.inputs.past
        made = self.forecasts([past], self.question.ahead)
        inputs, errors = made.inputs[past], np.full(past, np.nan)
        if self.regressors:
            self.regressors.require_usable(inputs.table(per_length=True), np.arange(past, len(self.index)))
        errors[made.members[0].posterior.seen] = np.mean([each.posterior.errors for each in made.members], axis=0)
        found = Outlook(
            group,
            self.inputs,
            inputs,
            self.actual,
            self.used,
            made.sizes,
            self.seasons,
            self.borrowed if made.borrowed else None,
            tuple(season for season in self.unfitted if not (made.borrowed and season == self.borrowed)),
            self.regressors,
            tuple(Estimates.of(member, inputs, self.seasons) for member in made.members),
            errors,
            made.floor,
            made.bands[past],
            None,
            parts_of(made.members, inputs, self.special, made.features[past], made.sizes) if alone else None,
        )
        del made  # before the next fits need the memory
        return replace(found, backtest=self.backtest())

    @property
    def trials(self) -> tuple[list[int], int]:
        """The earlier starts, and how far ahead they forecast."""
        fewest = max([FEWEST_PERIODS, *(season.naive_lag + 1 for season in self.seasons)]) + self.features.shape[1]
        return plan(self.used, self.question.ahead, fewest)

    def backtest(self) -> Backtest | None:
        starts, horizon = self.trials
        if not starts:
            return None
        repeatable = [season for season in seasons_of(self.inputs.period) if season.naive_lag < starts[0]]
        return backtest(self.actual, int(self.index[0]), self.forecasts(starts, horizon).bands, repeatable)

    def forecasts(self, starts: Sequence[int], horizon: int) -> _Made:
        sizes, borrowed = self.sizes(starts[0])
        y = self.y / np.where(sizes > 0, sizes, np.nan)[: len(self.y)]
        logs = self.scales(y, starts[0] == len(y))
        if logs == [True]:
            y = np.where(y > 0, y, np.nan)
        found = members(y, self.calendar, starts, horizon, logs, self.features)

        inputs = dict.fromkeys(starts, self.inputs)
        ahead = {start: self.features[start : start + horizon] for start in starts}
        added: list[dict[int, np.ndarray]] = [{} for _ in found]
        if self.regressors and self.inputs.unknown:
            inputs = unknowns.guessed(self.inputs, self.calendar, starts, horizon)
            ahead = {s: self._columns(inputs[s].table(per_length=True))[s : s + horizon] for s in starts}
            unknown = unknowns.unknown_terms(self.inputs.as_of(starts[0]), self.regressors, horizon)
            past = np.where(self.used[:, None], self.features[: len(y)], np.nan)
            added = [unknowns.added_covariances(each, self.calendar, past, ahead, unknown) for each in found]

        reach = t_isf((1 - self.inputs.spec.confidence) / 2, self.used.sum() - self.features.shape[1] - 1)
        floor, bands = 0 if np.nanmin(y[: starts[0]]) >= 0 and not self.signed else -np.inf, {}
        for start in starts:
            each_scale = []
            for member, more in zip(found, added, strict=True):
                own = member.forecast(start, ahead[start])
                own = Normal(own.mean, own.covariance + more.get(start, 0))
                each_scale.append(member.band(own, sizes[start : start + horizon], reach))
            bands[start] = Band.average(each_scale, floor)
        return _Made(found, bands, inputs, ahead, sizes, borrowed, floor)

    def holidays_gain(self, start: int) -> float:
        """Returns what the holidays add to the log likelihood of the periods before `start`."""
        closed = always_zero(self.y[:start], self.inputs.period, self.index, SpecialDays())
        y = np.where(closed[:start], np.nan, (self.y / self.inputs.lengths[: len(self.y)])[:start])
        y[:-MOST_TUNED] = np.nan
        calendars = self.calendar, replace(self.calendar, holidays=[])
        with_them, without = (Member.of(y, each, [start], 1, log=bool(np.nanmin(y) > 0)).fit for each in calendars)
        return with_them - without

    def sizes(self, start: int) -> tuple[np.ndarray, bool]:
        """Returns each period's size as it was known before `start`, and whether it has a borrowed season."""
        early = self.y[:start]
        sizes = self.inputs.lengths * ~always_zero(early, self.inputs.period, self.index, self.special)
        if self.lender and self.borrowed and np.nanmin(early) >= 0:
            factors = self.lender.factors(self.index, int(self.index[start]))
            if (
                factors is not None
                and not early[factors[:start] == 0].any()
                and (early * factors[:start] > 0).sum() > 1
            ):
                return sizes * factors, True
        return sizes, False

    def _columns(self, table: Table) -> np.ndarray:
        return self.regressors.columns(table) if self.regressors else np.empty((len(table), 0))

    def scales(self, y: np.ndarray, from_today: bool) -> list[bool]:
        """Returns whether each scale to try is the log."""
        spec, positive = self.inputs.spec, np.nanmin(y) > 0
        if spec.log_target and not positive and from_today:
            raise SpecError(
                f"{quoted(spec.target)} is zero or less in some period, which has no log; turn the log off."
            )
        return [True] if spec.log_target else [False, True] if positive and not self.signed else [False]

    def _require_enough(self, terms: int) -> None:
        inputs, fewest = self.inputs, (_FEWEST_BORROWING if self.borrowed else FEWEST_PERIODS) + terms
        if self.used.sum() < fewest:
            way_out = (
                "use fewer features, or add rows" if inputs.spec.features else "add rows, or choose a shorter period"
            )
            raise TooShortError(
                f"This forecast needs at least {inputs.period.counted(fewest)} with a value, and has "
                f"{self.used.sum()}; {way_out}."
            )


def _usable(table: Table, spec: Spec) -> np.ndarray:
    """Returns a mask of the periods that have all that the model needs."""
    if fault := next(filter(None, (fault_of(table[name]) for name in (spec.target, *spec.feature_names))), ""):
        raise SpecError(fault)
    needed = required_columns(table, spec.but(time=None))
    return ~np.logical_or.reduce([table[name].missing for name in needed])
