"""A table with the computed columns of a Spec."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import cast

import numpy as np
import pandas as pd

from core.computed.arithmetic import OPERATORS, Arithmetic
from core.computed.base import Calculation
from core.computed.conditions import Above, Bands, Is
from core.computed.over_time import Change, Lag, Mean
from core.computed.timeline import Timeline
from core.computed.written_out import written_out
from core.data.table import Column, Derivation, Table
from core.errors import SlopewiseError
from core.spec.computed import Computed, Operation
from core.spec.reading import Kind
from core.spec.spec import Spec
from core.words import quoted

_MOST_COMPARED = 5_000
_CALCULATIONS: dict[Operation, type[Calculation]] = {
    **dict.fromkeys(OPERATORS, Arithmetic),
    Operation.ABOVE: Above,
    Operation.IS: Is,
    Operation.BANDS: Bands,
    Operation.LAG: Lag,
    Operation.CHANGE: Change,
    Operation.MEAN: Mean,
}


def calculation(computed: Computed) -> Calculation:
    return _CALCULATIONS[computed.operation](computed)


def recipe(spec: Spec) -> Spec | None:
    """Returns the part of a Spec that `with_computed` depends on."""
    made = Spec(computed=spec.computed)
    if spec.over_time:
        made = made.but(time=spec.time, group=spec.group, period=spec.period, filters=spec.filters)
    if spec.counts:
        made = made.but(counts=spec.counts, filters=spec.filters)
    if spec.out_of:
        made = made.but(out_of=spec.out_of, target=spec.target, filters=spec.filters)
    return made if spec.computed or spec.counts or spec.out_of else None


def with_computed(table: Table, spec: Spec) -> Table:
    """Returns the table with this Spec's computed columns and no others. That costs nothing if it has them already.

    A column that cannot be computed is empty, and holds the reason. It stops only an analysis that uses it.
    Rows that stand for many are written out.
    """
    if table.recipe == (wanted := recipe(spec)):
        return table
    base = table.base or table
    if not wanted:
        return base
    # The time, the group or a filter may itself be computed, so what looks back comes last.
    within_rows = computing(base, (each for each in spec.computed if each.name not in spec.over_time))
    timeline = cache(lambda: Timeline.of(within_rows, spec))
    whole = within_rows
    for each in (each for each in spec.computed if each.name in spec.over_time):
        if (stored := base.looked_back.get(lookback_key(spec, each.name))) is None:
            whole = computing(whole, [each], timeline)
        else:
            whole = whole.with_columns([Column(each.name, stored, derivation=Derivation())], each)
    whole = replace(base.with_columns(whole.columns, wanted), base=base, recipe=wanted)
    try:
        return written_out(whole, spec) if spec.counts or spec.out_of else whole
    except SlopewiseError as error:
        return replace(whole, fault=str(error))


def lookback_key(spec: Spec, name: str) -> str:
    """Returns a name for all that a column which looks back depends on. Shared tables store its values under this."""
    steps = [each.written() for each in spec.computed if each.name in spec.with_sources([name])]
    return json.dumps([steps, spec.time, spec.group, spec.period])


def _no_timeline() -> Timeline:
    raise AssertionError("a column that looks back needs a timeline")


def computing(table: Table, columns: Iterable[Computed], timeline: Callable[[], Timeline] = _no_timeline) -> Table:
    """Returns the table with each of these columns that it does not have yet."""
    for each in columns:
        if each.name not in table:
            table = table.with_columns([_column(table, each, timeline)], each)
    return table


def _column(table: Table, computed: Computed, timeline: Callable[[], Timeline]) -> Column:
    how = calculation(computed)
    try:
        if not (fault := next(filter(None, (fault_of(table[name]) for name in computed.sources)), "")):
            return Column(computed.name, how.values(table, timeline), derivation=Derivation("", how.undefined(table)))
    except SlopewiseError as error:
        reason = str(error).rstrip(".")
        fault = f"{quoted(computed.name)} cannot be computed: {reason[:1].lower()}{reason[1:]}."
    return Column(computed.name, pd.Series(np.full(len(table), np.nan)), derivation=Derivation(fault))


def fault_of(column: Column) -> str:
    return column.derivation.fault if column.derivation else ""


def leaks(spec: Spec, name: str) -> bool:
    """Returns whether a column is worked out from the target's own value in the same row.

    A computed target, such as price per square metre, is given away by the column that it is a form of, too.
    """
    made = {each.name: calculation(each) for each in spec.computed}
    forms, form = set(), cast(str | None, spec.target)
    while form:
        forms.add(form)
        form = made[form].subject if form in made and made[form].reads_own_row else None
    own_row = {name}
    for each in reversed(spec.computed):
        if each.name in own_row and made[each.name].reads_own_row:
            own_row.update(each.sources)
    return bool(forms & own_row)


def repeated_feature(table: Table, spec: Spec, new: Computed) -> str | None:
    """Returns a feature that the new column must replace to get a coefficient, as an age does a year of birth."""
    sources = list(new.sources)
    if not set(sources) <= set(spec.feature_names) or any(
        table[name].kind is not Kind.NUMBER for name in (*sources, new.name)
    ):
        return None
    rows = table.frame([*sources, new.name]).dropna().iloc[:_MOST_COMPARED].to_numpy(float)
    if len(rows) <= len(sources) + 1 or not np.isfinite(rows).all():
        return None
    rows = rows - rows.mean(axis=0)
    left = rows[:, -1] - rows[:, :-1] @ np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0]
    return sources[-1] if np.linalg.norm(left) < 1e-9 * np.linalg.norm(rows[:, -1]) else None
