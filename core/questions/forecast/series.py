"""From a table's rows to one row for each period, in each group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import limits
from core.computed.table import leaks
from core.data.table import Table
from core.data.yes_no import yes_level
from core.design.target import Target
from core.errors import LimitError, SpecError
from core.questions.forecast.question import ForecastQuestion
from core.roles.columns import usual_combine
from core.rows.periods import Period, find_period, times_of
from core.rows.select import eligible_rows
from core.spec.spec import Combine, Spec
from core.words import quoted

MOST_PERIODS = 2_200  # of the past; earlier ones are not used
_FEW_EVENTS = 8  # with fewer rows than this in a usual period, one without any is no surprise


@dataclass(frozen=True, eq=False)
class Series:
    """One group's periods, from its first to the last that is to be forecast."""

    group: str  # empty without a group column
    frame: pd.DataFrame  # indexed by the period's number, with the columns that the model starts from
    past: int  # how many of them are not ahead
    looked_back: pd.DataFrame  # by period, the table's own lags and the like, which see the rows that a filter hides


@dataclass(frozen=True, eq=False)
class Periods:
    period: Period
    combine: Combine
    series: tuple[Series, ...]
    last: int  # the number of the last period with a target
    places: pd.DataFrame  # the `group` and the `period` of each row that is used, indexed by its position
    # What was done
    combined: bool  # some period has several rows
    unfinished: tuple[int, ...]  # periods at either end that the rows cover only in part, and that are left out
    zeroed: int  # periods without a row that count as zero
    blank: int  # rows without a time, a group, or a target that their period needed
    too_early: bool  # there were more periods than are used


def target_columns(spec: Spec) -> list[str]:
    """Returns the target or, if it looks back, the columns that it is computed from once there are periods."""
    names = {spec.target}
    for each in reversed(spec.computed):
        if each.name in names & spec.over_time:
            names = (names - {each.name}) | set(each.sources)
    return sorted(names)


def built_on_target(spec: Spec) -> list[str]:
    """Returns the features whose future values would need the target's."""
    own = {spec.target, *target_columns(spec)}
    return [name for name in spec.feature_names if leaks(spec, name) or own.intersection(spec.with_sources([name]))]


def input_columns(spec: Spec) -> list[str]:
    """Returns the columns of the file that need a value in each period ahead."""
    made = [each.name for each in spec.computed]
    return [name for name in spec.with_sources(spec.feature_names) if name not in (*made, spec.time)]


def periods(table: Table, spec: Spec) -> Periods:
    times, dated = times_of(table[spec.time or ""])
    groups = table[spec.group].levels.codes if spec.group else np.zeros(len(table), int)
    eligible = eligible_rows(table, spec)
    rows = np.flatnonzero(eligible & ~np.isnan(times) & (groups >= 0))
    targets = pd.DataFrame({name: _numbers(table, spec, name, rows) for name in target_columns(spec)}, rows)
    has_target = targets.notna().all(axis=1).to_numpy()
    if table.withheld is not None:  # a shared table has no target in the rows that were left out
        has_target = has_target | np.isin(rows, list(spec.left_out))
    period = find_period(times[rows[has_target]], dated, spec.period)
    places = pd.DataFrame({"group": groups[rows], "period": period.index(times[rows])}, rows)

    unfinished = _unfinished(period, times[rows[has_target]], dated)
    counted = has_target & ~places["period"].isin(unfinished).to_numpy()
    if not counted.any():
        raise SpecError(f"The rows do not cover one whole {period.noun}; choose a shorter period.")
    last = int(places["period"][counted].max())
    too_early = bool(places["period"][counted].min() <= last - MOST_PERIODS)
    counted = counted & (places["period"] > last - MOST_PERIODS).to_numpy()
    sizes = places[counted].value_counts()
    if (count := sizes.index.get_level_values("group").nunique()) > limits.MAX_SERIES:
        raise LimitError(
            f"{quoted(spec.group or '')} has {count:,} groups, and at most {limits.MAX_SERIES} can be forecast at "
            "once; filter the rows, or forecast them all together."
        )

    combine = ForecastQuestion.of(spec).combine or usual_combine(table[spec.target])
    used = counted & ~np.isin(rows, list(spec.left_out))
    totals = targets[used].groupby([places["group"], places["period"]]).agg(str(combine))
    inputs = _typical(table.frame(input_columns(spec)).reindex(rows), places)
    wanted = spec.over_time.intersection(spec.with_sources([spec.target, *spec.feature_names]))
    lags = _typical(table.frame(name for name in sorted(wanted) if table[name].count).reindex(rows), places)
    # Rows that each record an event say, by their absence, that there was none.
    events = combine is Combine.SUM and sizes.mean() < _FEW_EVENTS and sizes.value_counts().max() < 0.8 * len(sizes)
    found, zeroed = [], 0
    for code, seen in sizes.groupby("group"):
        start = seen.index.get_level_values("period").min()
        index = pd.MultiIndex.from_product(
            [[code], range(start, last + ForecastQuestion.of(spec).ahead + 1)], names=list(places)
        )
        frame = totals.reindex(index)
        if events:
            empty = ~index.isin(inputs.index) & (index.get_level_values("period") <= last)
            frame[empty], zeroed = 0.0, zeroed + int(empty.sum())
        frame = frame.join(inputs).droplevel(0)
        group = table[spec.group].levels.labels[code] if spec.group else ""
        found.append(Series(group, frame, last + 1 - start, lags.reindex(index).droplevel(0)))

    combined = bool(sizes.max() > 1)
    lacking = int(np.count_nonzero(~has_target & (places["period"] <= last))) * combined
    blank = int(eligible.sum()) - len(rows) + lacking
    return Periods(period, combine, tuple(found), last, places[used], combined, unfinished, zeroed, blank, too_early)


def _numbers(table: Table, spec: Spec, name: str, rows: np.ndarray) -> np.ndarray:
    """A yes counts as 1."""
    values = Target(name, (spec.yes if name == spec.target else None) or yes_level(table[name])).actual(table, rows)
    if np.isinf(values).any():
        row = rows[np.isinf(values).argmax()] + 1
        raise SpecError(f"{quoted(name)} is infinite in row {row:,}; mend the file, or filter that row out.")
    return values


def _typical(cells: pd.DataFrame, places: pd.DataFrame) -> pd.DataFrame:
    """Returns each period's mean of a number, and its commonest level of a category."""
    keys = [places["group"], places["period"]]
    found = pd.DataFrame(index=places.value_counts().index)
    for name, values in cells.items():
        if values.dtype.kind in "fM":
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
