"""Turning a Spec into the question of a forecast."""

from contextlib import suppress

import numpy as np
import pandas as pd

from core import limits
from core.computed.table import with_computed
from core.data.table import Table
from core.errors import SlopewiseError
from core.questions.forecast.forecast import modelled
from core.questions.forecast.inputs import Inputs
from core.questions.forecast.outlook import FEWEST_PERIODS, Forecaster
from core.questions.forecast.question import Aggregate, ForecastQuestion, changing
from core.questions.forecast.rows import rows_of
from core.questions.forecast.series import periods
from core.roles.amounts import is_running_total
from core.roles.columns import is_amount, time_choices
from core.rows.periods import Period, find_period, times_of
from core.rows.select import eligible_rows
from core.spec.reading import Kind
from core.spec.spec import FamilyName, PeriodName, Spec

_CALENDAR = {"month", "quarter", "weekday", "day", "week", "year"}  # the seasons stand for these
_MOST_PLANNED, _MOST_UNASKED = 8, 100
_LONGEST_WITH_HOLIDAYS, _CLEAR_GAIN = 8, 4.0  # in days; in log likelihood
_UNITS = set("store shop branch dept department site station product item region firm plant unit group".split())
_DAYS = dict(zip(PeriodName, (1 / 24, 1, 7, 30, 91, 365), strict=True))
_USUAL_AHEAD = {"hour": 24, "day": 28, "working day": 20, "week": 13, "month": 12, "quarter": 4, "year": 3}


def group_choices(table: Table) -> list[str]:
    """Returns the columns that may tell several series apart."""
    columns = (
        c
        for c in table.columns
        if c.kind is Kind.CATEGORY or (c.kind is Kind.NUMBER and not is_amount(c)) or c.name_words & _UNITS
    )
    return [
        c.name
        for c in columns
        if 1 < c.values.nunique() <= min(limits.MAX_SERIES, c.count / FEWEST_PERIODS)
        and c.name not in time_choices(table)
    ]


def own_period(table: Table, spec: Spec) -> Period:
    """Returns the period that the times suggest, or a plain step if they suggest none."""
    with suppress(SlopewiseError):
        rows = rows_of(table, spec)
        return find_period(rows.times, rows.dated)
    return Period(None, 1)


def with_first_choices(table: Table, spec: Spec) -> Spec:
    """Groups that open late or miss periods each get a forecast, since their sum would seem to rise or fall."""
    if not (spec.group or spec.independent) and spec.time in table.names and spec.target in table:
        known = eligible_rows(table, spec) & ~table[spec.target].missing & ~table[spec.time or ""].missing
        times = table[spec.time or ""].values[known]
        for name in _few(table, group_choices(table)) if times.value_counts().nunique() > 1 else ():
            groups = table[name].values[known]
            one_each = not pd.DataFrame({"time": times, "group": groups}).duplicated().any()
            if one_each and name not in spec.columns and len(times) > 0.6 * times.nunique() * groups.nunique():
                spec = spec.but(group=name)
                break
    return with_balance_found(table, spec)


def with_balance_found(table: Table, spec: Spec) -> Spec:
    """Other columns show that the target is a running total. They may not be shared, so the link says it."""
    question = ForecastQuestion.of(spec)
    if question.combine or spec.target not in table or (spec.group and spec.group not in table):
        return spec
    return changing(spec, combine=Aggregate.LAST) if is_running_total(table, table[spec.target], spec.group) else spec


def with_helpful_holidays(table: Table, spec: Spec, country: str) -> Spec:
    """Returns the Spec with the country's holidays, if they make the past clearly likelier.

    All groups are taken together. The periods that the trials are judged on play no part.
    """
    with suppress(SlopewiseError):
        proposed = spec.but(holidays=country)
        plain = proposed.with_features(()).but(group=None)
        found = periods(table := with_computed(table, plain), plain)
        if not found.period.days < _LONGEST_WITH_HOLIDAYS:
            return spec
        longest = max(found.series, key=lambda series: series.past)
        forecaster = Forecaster(Inputs.of(longest, plain, found, table), signed=False)
        starts, _ = forecaster.trials
        if forecaster.holidays_gain(starts[0] if starts else longest.past) > _CLEAR_GAIN:
            return proposed
    return spec


def period_choices(table: Table, spec: Spec) -> list[str]:
    """Returns the periods that the rows could be put together into: those longer than their own."""
    own = own_period(table, spec)
    return [name for name, days in _DAYS.items() if days > 1.1 * own.days]


def with_period(table: Table, spec: Spec, name: PeriodName | None) -> Spec:
    """Returns the Spec with another period, and the horizon that suits it: 28 days do not become 28 months."""
    return _with_usual_horizon(table, changing(spec.but(period=name), future=()))


def with_time(table: Table, spec: Spec, name: str | None) -> Spec:
    """Returns the Spec along another column, with that column's own period and horizon."""
    return with_period(table, spec.but(time=name), None) if name else spec.but(time=None)


def planned_features(table: Table, spec: Spec) -> list[str]:
    """Returns the columns that the table gives for the periods ahead, and those computed from them or looking back."""
    if not spec.time or spec.time not in table:
        return []
    times = table[spec.time].numbers
    ahead = times > np.fmax.reduce(times[~table[spec.target].missing], initial=-np.inf)
    made = [each.name for each in spec.computed]

    def planned(name: str) -> bool:
        column = table[name]
        usable = is_amount(column) or (column.kind is Kind.CATEGORY and not column.name_words & _CALENDAR)
        return name in made or bool(usable and ahead.any() and not column.missing[ahead].all())

    # What tells apart the rows of one date is no feature of their total.
    apart = group_choices(table) if not spec.group and table[spec.time].values.duplicated().any() else []
    names = (name for name in table.names if name not in (spec.target, *apart) and planned(name))
    kept = modelled(spec.with_features(names)).feature_names
    # So many columns are no plan: those rows only happen to lack the target.
    return kept if len(kept) <= _MOST_PLANNED else [name for name in kept if name in made]


def asking_forecast(table: Table, spec: Spec) -> Spec:
    """Returns the Spec as a forecast. Features that would only be held at their last value are left out."""
    choices = [name for name in time_choices(table) if name != spec.target]
    spec = spec.but(time=spec.time or next(iter(choices), None), question=ForecastQuestion(1), searched=False)
    # What a first model took a row to be has no bearing on a forecast, and its user never asked for it.
    group = spec.group if spec.over_time or spec.group in _few(table, group_choices(table)) else None
    spec = spec.with_family(FamilyName.LINEAR).absorbing(())
    spec = spec.but(
        group=group, errors=None, cluster=None, counts=None, together=False, shuffle=True, independent=False
    )
    table = with_computed(table, spec)
    spec = spec.straightened().with_features(planned_features(table, spec)).but(fill=False, blank_level=False)
    return _with_usual_horizon(table, with_first_choices(table, spec))


def _few(table: Table, names: list[str]) -> list[str]:
    """A forecast for each of very many groups takes long, so it waits to be asked for."""
    return [name for name in names if table[name].values.nunique() <= _MOST_UNASKED]


def _with_usual_horizon(table: Table, spec: Spec) -> Spec:
    with suppress(SlopewiseError):  # the page then says what is wrong
        found = periods(table, spec)
        usual = min(_USUAL_AHEAD.get(found.period.noun, 6), max(each.past for each in found.series) // 2)
        waiting = table[spec.target].missing & ~table[spec.time or ""].missing
        times = times_of(table[spec.time or ""])[0][waiting]
        later = np.unique(found.period.index(times)) - found.last
        given = int(later[later <= 2 * np.count_nonzero(later > 0)].max(initial=0))  # but for a mistyped date
        return changing(spec, ahead=int(np.clip(given if given > 1 else usual, 1, limits.MAX_PERIODS)))
    return spec
