"""From a table's rows to one row for each period, in each group."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import limits
from core.computed.table import leaks
from core.data.table import Table
from core.errors import LimitError, SpecError
from core.questions.forecast.coverage import Coverage, Covered, dates_end
from core.questions.forecast.question import Absent, Aggregate, ForecastQuestion
from core.questions.forecast.rows import Rows, rows_of, target_columns
from core.questions.forecast.special_days import SpecialDays
from core.questions.forecast.zeros import are_events, are_often_absent
from core.roles.amounts import is_flow
from core.roles.columns import is_amount
from core.roles.vocabulary import named
from core.rows.periods import Period, find_period
from core.spec.reading import Kind
from core.spec.spec import Combine, Spec
from core.words import quoted

MOST_PERIODS = 2_200  # of the past; earlier ones are not used


@dataclass(frozen=True, eq=False)
class Series:
    """One group's periods, from its first to the last that is to be forecast."""

    group: str  # empty without groups
    frame: pd.DataFrame  # indexed by the period's number, with the columns that the model starts from
    past: int  # how many of them are not ahead
    looked_back: pd.DataFrame  # by period, the table's own lags and the like, which see the rows that a filter hides
    covered: Covered


@dataclass(frozen=True, eq=False)
class Periods:
    period: Period
    combine: Aggregate
    series: tuple[Series, ...]
    last: int  # the number of the last period with a target
    rows: Rows
    places: pd.DataFrame  # the `group` and the `period` of each row that is used, indexed by its position
    flows: tuple[str, ...]  # the columns whose rows are added up
    # What was done
    combined: bool  # some period has several rows
    grain: Period  # in which periods without a row are counted: the rows' own, if they are regular
    unfinished: tuple[int, ...]  # periods at either end that the rows cover only in part, and that are left out
    blank: int  # rows without a time, a group, or a target that their period needed
    too_early: bool  # there were more periods than are used


def built_on_target(spec: Spec) -> list[str]:
    """Returns the features whose future values would need the target's."""
    own = {spec.target, *target_columns(spec)}
    return [name for name in spec.feature_names if leaks(spec, name) or own.intersection(spec.with_sources([name]))]


def input_columns(spec: Spec) -> list[str]:
    """Returns the columns of the file that need a value in each period ahead."""
    made = [each.name for each in spec.computed]
    return [name for name in spec.with_sources(spec.feature_names) if name not in (*made, spec.time)]


def usual_aggregate(table: Table, spec: Spec) -> Aggregate:
    """Returns what the target's name and unit call for. Several balances on one date have no last one."""
    if is_flow(target := table[spec.target]):
        return Aggregate.SUM
    if named(target, "balance") and spec.time:
        times = table.frame(filter(None, [spec.time, spec.group])).dropna()
        return Aggregate.MEAN if times.duplicated().any() else Aggregate.LAST
    return Aggregate.MEAN


def periods(table: Table, spec: Spec) -> Periods:
    question, rows = ForecastQuestion.of(spec), rows_of(table, spec)
    times = rows.times[rows.has_target]
    own, period = find_period(times, rows.dated), find_period(times, rows.dated, spec.period)
    places = pd.DataFrame(
        {"group": rows.groups.codes[rows.positions], "period": period.index(rows.times)}, rows.positions
    )

    unfinished = _unfinished(period, times, rows.dated)
    counted = rows.has_target & ~places["period"].isin(unfinished).to_numpy()
    if not counted.any():
        raise SpecError(f"The rows do not cover one whole {period.noun}; choose a shorter period.")
    last = int(places["period"][counted].max())
    too_early = bool(places["period"][counted].min() <= last - MOST_PERIODS)
    counted = counted & (places["period"] > last - MOST_PERIODS).to_numpy()
    sizes = places[counted].value_counts().sort_index()
    _require_few_enough(rows.groups.by, sizes, last)

    combine = question.combine or usual_aggregate(table, spec)
    used = counted & ~np.isin(rows.positions, list(spec.left_out))
    totals = _aggregated(rows.targets[used], rows.times[used], places[used], combine)
    adds_up = combine is Aggregate.SUM
    flows = [name for name in input_columns(spec) if _is_flow_input(table, spec, name, adds_up)]
    inputs = _typical(table.frame(input_columns(spec)).reindex(rows.positions), places, rows.times, flows)
    wanted = spec.over_time.intersection(spec.with_sources([spec.target, *spec.feature_names]))
    lags = _typical(table.frame(name for name in sorted(wanted) if table[name].count).reindex(rows.positions), places)

    # A period with a blank target has a row, so it is a gap whatever the others are.
    in_past = (places["period"] <= last).to_numpy() & (counted | ~rows.has_target)
    own_places = places.assign(period=own.index(rows.times))
    own_sizes = own_places[in_past].value_counts().sort_index()
    events = are_events(own_sizes)
    grain = own if own.days < period.days and not events else period
    no_zeros = not (rows.targets == 0).any(axis=None)
    absent = question.absent or (Absent.ZERO if events or (no_zeros and are_often_absent(own_sizes)) else None)
    present = places.assign(period=grain.index(rows.times))[in_past].drop_duplicates().groupby("group")["period"]
    by_month = _aggregated(rows.targets[used], rows.times[used], own_places[used], combine).iloc[:, 0]
    coverage = Coverage(period, grain, SpecialDays.of(spec), absent, events, dates_end(own, by_month))

    found = []
    for code, start in sizes.index.to_frame(index=False).groupby("group")["period"].min().items():
        index, past = np.arange(start, last + question.ahead + 1), last + 1 - start
        frame = _of_group(totals, code, index).join(_of_group(inputs, code, index))
        covered = Covered(np.ones(len(index)), np.zeros(len(index), bool))
        if adds_up:
            covered = coverage.of(index, past, present.get_group(code).to_numpy())
            frame.loc[covered.empty, [*totals, *flows]] = 0.0
        elif combine is Aggregate.LAST:  # a balance stays as it was
            frame.loc[:last, list(totals)] = frame.loc[:last, list(totals)].ffill()
        if spec.target in spec.over_time:
            covered = replace(covered, lengths=np.ones(len(index)))
        found.append(Series(rows.groups.labels[code], frame, past, _of_group(lags, code, index), covered))

    combined = bool(sizes.max() > 1)
    blank = rows.placeless + (int(np.count_nonzero(~rows.has_target & (places["period"] <= last))) if combined else 0)
    flows = [*totals, *flows] if adds_up else flows
    return Periods(
        period,
        combine,
        tuple(found),
        last,
        rows,
        places[used],
        tuple(flows),
        combined,
        grain,
        unfinished,
        blank,
        too_early,
    )


def _require_few_enough(by: str, sizes: pd.Series, last: int) -> None:
    starts = sizes.index.to_frame(index=False).groupby("group")["period"].min()
    if len(starts) > limits.MAX_SERIES or (last + 1 - starts).sum() > limits.MAX_SERIES_PERIODS:
        raise LimitError(
            f"{quoted(by)} has {len(starts):,} groups. At most {limits.MAX_SERIES:,} can be forecast at once, with "
            f"{limits.MAX_SERIES_PERIODS:,} periods between them; filter the rows, or choose a longer period."
        )


def _of_group(frame: pd.DataFrame, code: int, index: np.ndarray) -> pd.DataFrame:
    if frame.columns.empty or code not in frame.index:
        return frame.droplevel(0).iloc[:0].reindex(index)
    return frame.loc[code].reindex(index)


def _aggregated(targets: pd.DataFrame, times: np.ndarray, places: pd.DataFrame, how: Aggregate) -> pd.DataFrame:
    if how is Aggregate.LAST:
        order = np.arange(len(times))[:: -1 if len(times) and times[0] > times[-1] else 1]  # the newest may come first
        order = order[np.argsort(times[order], kind="stable")]
        targets, places = targets.iloc[order], places.iloc[order]
    return targets.groupby([places["group"], places["period"]]).agg(str(how))


def _is_flow_input(table: Table, spec: Spec, name: str, target_adds_up: bool) -> bool:
    """A feature is added up only beside a target that is, so that its effect is that on one row."""
    if stated := dict(ForecastQuestion.of(spec).combine_inputs).get(name):
        return stated is Combine.SUM and table[name].kind is Kind.NUMBER
    as_levels = name in spec.feature_names and spec.feature(name).category
    return target_adds_up and is_amount(table[name]) and is_flow(table[name]) and not as_levels


def _typical(
    cells: pd.DataFrame, places: pd.DataFrame, times: np.ndarray | None = None, flows: Collection[str] = ()
) -> pd.DataFrame:
    """Returns each period's sum of a flow, its mean of another number, and its commonest level of a category."""
    keys = [places["group"], places["period"]]
    found = pd.DataFrame(index=places.value_counts().index.sort_values())
    for name, values in cells.items():
        if name in flows:
            at_once = values.groupby([*keys, times])
            # A figure that all the rows of a date repeat, such as the nation's advertising, counts once.
            repeated = at_once.min().equals(at_once.max())
            by_time = at_once.min() if repeated else at_once.sum(min_count=1)
            found[name] = by_time.groupby(list(places)).sum(min_count=1)
        elif values.dtype.kind in "fM":
            found[name] = values.groupby(keys).mean()
        else:
            counts = places.assign(level=values).value_counts(sort=False).sort_values(kind="stable")
            found[name] = counts[counts > 0].reset_index("level")["level"].groupby(list(places)).last()
    return found


def _unfinished(period: Period, times: np.ndarray, dated: bool) -> tuple[int, ...]:
    """Returns the first and the last period, if the rows start or stop part of the way through them."""
    distinct, index = np.unique(times), period.index(times)
    first, last, counts = index.min(), index.max(), pd.Series(index).value_counts().sort_index().to_numpy()
    if not dated or len(distinct) < 1.5 * len(counts):
        # The times do not say how far into its period a row is, but the last may have far too few rows.
        few = len(counts) > 4 and counts[-1] < 0.6 * counts[-7:-1].min() and counts[-7:-1].min() >= 4
        return (int(last),) if few else ()
    own = find_period(distinct, dated)
    if own.days < period.days:
        before, after = own.time(own.index(distinct[[0, -1]]) + np.array([-1, 1]))
    else:
        wait = np.quantile(np.diff(distinct), 0.98)
        before, after = distinct[0] - wait, distinct[-1] + wait
    beyond = period.index(np.array([before, after]))
    return tuple(int(end) for end, other in zip((first, last), beyond, strict=True) if end == other)
