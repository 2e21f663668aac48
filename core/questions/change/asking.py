"""Proposing the time, the groups and the change from a table's roles."""

import numpy as np
import pandas as pd

from core.computed.table import with_computed
from core.data.table import Column, Table, as_date, label
from core.data.yes_no import is_an_answer, is_two_valued, likely_event
from core.questions.change.panel import yes_of
from core.questions.change.question import ChangeQuestion, changing
from core.roles.columns import is_amount, tells_time, time_choices
from core.roles.roles import roles_of
from core.roles.vocabulary import level_named, named, named_only
from core.spec.computed import Computed, Operation
from core.spec.reading import Kind
from core.spec.spec import Spec

_MOST_CANDIDATES = 30


def times(table: Table) -> list[str]:
    """Returns the columns to offer as the time. If none is likely, any of two numbers may mean before and after."""
    return likely_times(table) or [n for n in table.named(Kind.NUMBER) if is_two_valued(table[n])][:_MOST_CANDIDATES]


def likely_times(table: Table) -> list[str]:
    """Returns the columns that seem to be the time, the likeliest first."""
    of_units = (unit.time for unit in roles_of(table).units if unit.time)
    steps = (name for name in table.named(Kind.NUMBER) if tells_time(table[name]))
    names = dict.fromkeys([*time_choices(table), *of_units, *steps])
    found = [n for n in names if table[n].kind in (Kind.NUMBER, Kind.DATE) and table[n].values.nunique() > 1]
    pairs = (column for column in table.columns if is_two_valued(column))
    return found or [c.name for c in pairs if _later_level(c) or (c.kind is Kind.NUMBER and named(c, "after", "time"))]


def _later_level(column: Column) -> str | None:
    """Of the two levels of a column of words, returns the one that says 'after'."""
    return _level_for(column, "after") if column.kind is Kind.CATEGORY else None


def _level_for(column: Column, kind: str) -> str | None:
    """Returns the level that is a word of this kind, or else the yes of a column that is named by such words."""
    if own := level_named(column, kind):
        return own
    return likely_event(column) if named_only(column, kind) and is_an_answer(column) else None


def along(table: Table, spec: Spec, time: str) -> Spec:
    """Returns the Spec with this time. Words for before and after become a column of 0 and 1."""
    spec = spec.but(time=time)
    if time in table and (level := _later_level(table[time])):
        after = Computed(f"{time} is {level}", Operation.IS, (time,), (level,))
        return spec.computing(after).but(time=after.name)
    return spec


def group_choices(table: Table, spec: Spec) -> list[str]:
    """Returns the columns that may say who a row is about, the likeliest first."""
    units = [unit.column for unit in roles_of(table).units]
    labels = (c.name for c in table.columns if c.kind is Kind.CATEGORY or (c.kind is Kind.NUMBER and not is_amount(c)))
    # A yes/no that says who got it has both values at the first time, unlike one that says when.
    sides = (c.name for c in table.columns if c.kind is Kind.NUMBER and spec.time and _has_sides(c, table[spec.time]))
    clocks = likely_times(table)
    taken = {
        spec.target,
        *spec.with_sources([spec.time or ""]),
        spec.weights,
        spec.counts,
        *spec.feature_names,
        *clocks,
    }
    return [name for name in dict.fromkeys([*units, *labels, *sides]) if name not in taken][:_MOST_CANDIDATES]


def _has_sides(column: Column, time: Column) -> bool:
    return is_two_valued(column) and column.values[time.numbers == np.nanmin(time.numbers)].nunique() == 2


def _switches_on(column: Column, time: Column, group: Column | None) -> bool:
    """Returns whether it turns from no to yes in some groups, and hardly ever back."""
    on = column.levels.codes == column.levels.labels.get_loc(yes_of(column, time))
    frame = pd.DataFrame({"group": group.levels.codes if group else 0, "time": time.numbers, "on": on})
    frame = frame[~column.missing]
    first_on, last_off = (
        frame[frame["on"] == way].groupby("group")["time"].agg(end) for way, end in ((True, "min"), (False, "max"))
    )
    waits = (first_on - last_off).dropna()
    return bool(len(waits) and (waits > 0).mean() > 0.8)


def marking_columns(table: Table, spec: Spec) -> dict[str, str | None]:
    """Returns the columns that may mark a change, each with the column of the groups that it switches in."""
    found: dict[str, str | None] = {}
    time, groups = table[spec.time or ""], [spec.group] if spec.group else group_choices(table, spec)
    taken = {spec.target, *spec.with_sources([time.name])}
    two_valued = (c for c in table.columns if c.name not in taken and is_two_valued(c))
    for column in sorted(two_valued, key=lambda column: not named(column, "after", "treatment"))[:_MOST_CANDIDATES]:
        for group in [None, *groups[:5]]:
            if group != column.name and _switches_on(column, time, table[group] if group else None):
                found[column.name] = group
                break
    # A column that is the same for all at each time may only say "after", so those that differ by group come first.
    return dict(sorted(found.items(), key=lambda pair: pair[1] is None))


def with_group(table: Table, spec: Spec) -> Spec:
    """Returns the Spec with the groups that its change calls for, where it names none."""
    question = ChangeQuestion.of(spec)
    if spec.group or spec.independent or spec.time not in table.names or not set(question.columns) <= set(table.names):
        return spec
    time, choices = table[spec.time or ""], [name for name in group_choices(table, spec) if name != question.column]
    if question.column and is_two_valued(column := table[question.column]) and not _switches_on(column, time, None):
        return spec.but(group=next((name for name in choices if _switches_on(column, time, table[name])), None))
    if question.treated:
        units = (unit for unit in roles_of(table).units if unit.sure and question.treated in unit.constant)
        return spec.but(group=next((unit.column for unit in units if unit.column in choices), None))
    return spec


def time_labels(column: Column) -> list[str]:
    """Returns the times at which a change could have come, as a link has them."""
    moments = np.unique(column.numbers[~column.missing])[1:]
    if column.kind is Kind.DATE:
        return [str(as_date(day).date()) for day in np.unique(np.floor(moments))]
    return list(map(label, moments.tolist()))


def at_a_time(table: Table, spec: Spec) -> Spec:
    """Returns the Spec with a change whose time its user has yet to give, unless there is only one to choose."""
    labels = time_labels(table[spec.time or ""])
    return changing(spec, column="", at=labels[0] if len(labels) == 1 else "")


def marked_by(table: Table, spec: Spec, column: str) -> Spec:
    """Returns the Spec with this column as the change or, if it never turns from no to yes, as who got it."""
    marked = changing(spec.without_feature(column), column=column, at="", treated="", levels=())
    marked = with_group(table, marked.but(group=None if spec.group == column else spec.group))
    if spec.time and not marked.group and _has_sides(table[column], table[spec.time]):
        return given_to(table, at_a_time(table, spec), column)
    return marked


def given_to(table: Table, spec: Spec, column: str | None) -> Spec:
    """Returns the Spec with a change for some levels of this column, or else for everyone."""
    if not column:
        return changing(spec.but(group=None), treated="", levels=())
    levels = (_treated_level(table[column]) or likely_event(table[column]),) if is_two_valued(table[column]) else ()
    return with_group(table, changing(spec.without_feature(column).but(group=None), treated=column, levels=levels))


def asking_change(table: Table, spec: Spec) -> Spec:
    """Returns the Spec as the question of a change, with no features. The one that is given asks for a prediction."""
    time = next((name for name in [spec.time, *likely_times(table)] if name and name != spec.target), None)
    spec = spec.with_features(()).with_family(Spec.family).absorbing(()).with_estimator(Spec.estimator)
    spec = spec.but(time=time, group=None, errors=None, cluster=None, together=False, independent=False)
    spec = changing(spec.but(fill=False, blank_level=False, shuffle=True, searched=False))
    if not time:
        return spec
    table = with_computed(table, spec := along(table, spec, time))
    marking = marking_columns(table, spec)
    if marking:
        return marked_by(table, spec, next(iter(marking)))
    spec, clock = at_a_time(table, spec), table[spec.time or ""]
    treated = (name for name in group_choices(table, spec) if _treated_level(table[name]))
    return given_to(table, spec, next((name for name in treated if _has_sides(table[name], clock)), None))


def _treated_level(column: Column) -> str | None:
    """Returns the one of two levels that its own name, or the column's, says got a treatment."""
    return _level_for(column, "treatment") if is_two_valued(column) else None
