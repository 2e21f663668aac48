"""The whole forecast. Like an analysis, it is a pure function of a table and a Spec."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.computed.table import fault_of, with_computed
from core.data.table import Table
from core.data.yes_no import yes_level
from core.design.validate import validate_columns
from core.errors import SpecError
from core.evaluate.folds import Tick, unwatched
from core.lazy import cached_property
from core.questions.forecast.backtest import Backtest, pooled
from core.questions.forecast.borrowing import Lender
from core.questions.forecast.ensemble import Band
from core.questions.forecast.inputs import Inputs
from core.questions.forecast.outlook import Forecaster, Outlook, TooShortError
from core.questions.forecast.question import Aggregate, ForecastQuestion
from core.questions.forecast.rows import target_columns
from core.questions.forecast.series import Periods, Series, built_on_target, periods
from core.roles.amounts import can_be_negative
from core.rows.periods import Period
from core.spec.spec import Spec

_FEWEST_SHARED = 8  # periods, for the correlation of two groups' errors
_LONGEST_SILENCE = 0.2  # a group whose rows stop this share of its span before the others' has ended


@dataclass(frozen=True, eq=False)
class Forecast:
    table: Table
    spec: Spec
    periods: Periods
    outlooks: tuple[Outlook, ...]
    too_short: tuple[str, ...]  # groups that get no forecast
    ended: tuple[str, ...]

    @property
    def period(self) -> Period:
        return self.periods.period

    @property
    def target(self) -> str:
        yes = self.spec.yes or yes_level(self.table[self.spec.target])
        return self.spec.target if yes is None else f"{self.spec.target} = {yes}"

    @property
    def horizon(self) -> int:
        """The number of periods that are forecast."""
        return ForecastQuestion.of(self.spec).ahead

    @property
    def ahead(self) -> np.ndarray:
        """The numbers of the periods that are forecast."""
        return self.periods.last + 1 + np.arange(self.horizon)

    @property
    def adds_up(self) -> bool:
        return self.periods.combine is Aggregate.SUM

    @property
    def by(self) -> str:
        """What tells its series apart, in words; empty if there is only one."""
        return self.periods.rows.groups.by

    @property
    def has_total(self) -> bool:
        """Series in different currencies or units have none."""
        return not self.periods.rows.groups.unit

    def of(self, group: str) -> Outlook:
        return next(each for each in self.outlooks if each.group == group)

    @property
    def largest_first(self) -> list[Outlook]:
        return sorted(self.outlooks, key=lambda each: -abs(each.band.estimate[-1]))

    @property
    def largest(self) -> Outlook:
        """The group with the largest forecast, among those that could be tried from earlier dates if any could."""
        return max(self.largest_first, key=lambda each: each.backtest is not None)

    def over_horizon(self, band: Band) -> tuple[float, float, float]:
        """Returns the total over the periods ahead, their average, or a balance at their end, with its interval."""
        if self.periods.combine is Aggregate.LAST:
            return band.at(-2)
        estimate, low, high = np.array(band.at(-1)) / (1 if self.adds_up else self.horizon)
        return float(estimate), float(low), float(high)

    @cached_property
    def band(self) -> Band:
        """That of all groups together. Their errors are taken to go together as their one-step errors did."""
        together = self.errors.corr(min_periods=_FEWEST_SHARED).fillna(1).clip(lower=0).to_numpy()
        estimates = np.array([o.band.estimate for o in self.outlooks])
        share = len(self.outlooks) if self.periods.combine is Aggregate.MEAN else 1
        sides = (np.array([getattr(o.band, end) for o in self.outlooks]) - estimates for end in ("low", "high"))
        below, above = (np.sqrt((side * (together @ side)).sum(axis=0)) for side in sides)
        total = estimates.sum(axis=0)
        return Band(total / share, (total - below) / share, (total + above) / share)

    @cached_property
    def errors(self) -> pd.DataFrame:
        """Each group's one-step errors, by the period's number."""
        return self._side_by_side([each.errors for each in self.outlooks])

    def _side_by_side(self, pasts: list[np.ndarray]) -> pd.DataFrame:
        values = np.full((max(map(len, pasts)), len(pasts)), np.nan)
        for place, own in enumerate(pasts):
            values[-len(own) :, place] = own
        return pd.DataFrame(values, np.arange(-len(values), 0) + self.periods.last + 1)

    @cached_property
    def history(self) -> pd.Series:
        """The past of all groups together, by the period's number. A gap in one that has started is a gap in all."""
        frame = self._side_by_side([each.actual for each in self.outlooks])
        whole = (frame.notna() | frame.ffill().isna()).all(axis=1) & frame.notna().any(axis=1)
        return frame.agg("mean" if self.periods.combine is Aggregate.MEAN else "sum", axis=1).where(whole)

    @cached_property
    def backtest(self) -> Backtest | None:
        return pooled([each.backtest for each in self.outlooks if each.backtest])


def modelled(spec: Spec) -> Spec:
    """Returns the Spec without the features that the forecast has its own way to follow, or cannot know ahead."""
    own = {spec.time, spec.group, *built_on_target(spec)}
    return spec.with_features(name for name in spec.feature_names if name not in own)


def forecast(table: Table, spec: Spec, tick: Tick = unwatched) -> Forecast:
    table, model = with_computed(table, spec), modelled(spec)
    _validate(table, model)
    found = periods(table, model)
    ended = [series.group for series in found.series if found.series[1:] and _has_ended(series, model)]
    going = [series for series in found.series if series.group not in ended]
    lender, signed = Lender(found, going, spec.target), can_be_negative(table[spec.target])

    def outlook(series: Series) -> Outlook | TooShortError:
        try:
            return Forecaster(Inputs.of(series, model, found, table), signed, lender).outlook(
                series.group, not going[1:]
            )
        except TooShortError as error:
            return error

    outlooks, too_short = [], list[str]()
    for done, (series, made) in enumerate(zip(going, map(outlook, going), strict=True), 1):
        if isinstance(made, Outlook):
            outlooks.append(made)
        elif len(too_short) + 1 == len(going):
            raise made
        else:
            too_short.append(series.group)
        tick(done / len(going))
    return Forecast(table, spec, found, tuple(outlooks), tuple(too_short), tuple(ended))


def _has_ended(series: Series, spec: Spec) -> bool:
    known = np.flatnonzero(series.frame[target_columns(spec)].notna().all(axis=1))
    silent = series.past - 1 - known.max(initial=-1)
    return bool(not spec.left_out and silent > max(2, min(12, _LONGEST_SILENCE * series.past)))


def _validate(table: Table, spec: Spec) -> None:
    if not spec.time:
        raise SpecError("A forecast needs a time column; choose one.", option="--time")
    if len({spec.time, spec.group, spec.target}) < 3:
        raise SpecError("The target, the time and the group must be different columns; choose others.")
    if spec.over_time.intersection(rule.column for rule in spec.filters):
        raise SpecError("A forecast cannot have a filter on a column that looks back; take that setting out.")
    # What looks back is computed again from the periods, so only what it starts from has to be sound here.
    starts = [name for name in spec.with_sources([spec.target, *spec.feature_names]) if name not in spec.over_time]
    for name in target_columns(spec):
        plain = spec.with_features(n for n in spec.feature_names if n in starts).but(
            target=name, yes=spec.yes if name == spec.target else None
        )
        validate_columns(table, plain)
    for name in starts:
        if fault := fault_of(table[name]):
            raise SpecError(fault)
