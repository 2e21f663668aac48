"""The form that makes a new column from others."""

from datetime import date

import streamlit as st

from core import limits
from core.computed.sentences import definitions, divisions_by_zero
from core.computed.table import calculation, fault_of, leaks, repeated_feature
from core.data.table import Table
from core.errors import SpecError
from core.roles.columns import time_choices
from core.spec import fields
from core.spec.computed import Computed, Operand, Operation, Takes
from core.spec.reading import Kind
from core.spec.spec import Spec
from core.words import quoted
from ui import analyses, controls, current, draw, state, text

_OPERATIONS = {
    Operation.RATIO: "One divided by another",
    Operation.DIFFERENCE: "One minus another",
    Operation.SUM: "One plus another",
    Operation.PRODUCT: "One times another",
    Operation.ABOVE: "Whether it is above a value",
    Operation.IS: "Whether it has some levels",
    Operation.BANDS: "Which band it falls in",
    Operation.LAG: "Its value some periods before",
    Operation.CHANGE: "Its change over some periods",
    Operation.MEAN: "Its average over the periods before",
}
_NUMBER = "A number\u2060"  # the joiner keeps it apart from a column of that name
_FEATURE, _TARGET, _NEITHER = "a feature", "the target", "neither, for now"
_MOST_OFFERED, _PREVIEWED = 1_000, 5


def button() -> None:
    made = len(state.link().spec.computed)
    if st.button("\\+ New column" + (f" ({made} so far)" if made else ""), key="new column", type="tertiary"):
        current.dialog("New column", _dialog)


def _dialog() -> None:
    table, spec = current.table(), state.link().spec
    _existing(table, spec)
    operation = st.selectbox("What should it hold?", _OPERATIONS, format_func=_OPERATIONS.__getitem__)
    any_kind = operation in (Operation.IS, Operation.LAG)
    names = table.named(Kind.CATEGORY, Kind.NUMBER) if any_kind else table.named(Kind.NUMBER, Kind.DATE)
    with text.plain_errors():
        with st.container(horizontal=True):
            column = st.selectbox("Column", names, index=None)
            rest, levels = _arguments(table, operation, column, names) if column else ([], [])
        if operation.takes is Takes.PERIODS and spec.question.by_regression:
            spec = _timeline(table, spec)
        if column and (rest or levels):
            draft = Computed("?", operation, (column, *rest), tuple(levels))
            name = st.text_input("Name", placeholder=(usual := calculation(draft).usual_name), max_chars=100).strip()
            _offer(table, spec, Computed(name or usual, operation, draft.operands, draft.levels))


def _existing(table: Table, spec: Spec) -> None:
    for each, definition in zip(spec.computed, definitions(spec), strict=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.say(definition, fault_of(table[each.name]))
            if st.button("Remove", key=f"remove {each.name}", help="With all that is computed from it."):
                _take(spec.without_column(each.name))


def _arguments(table: Table, operation: Operation, column: str, names: list[str]) -> tuple[list[Operand], list[str]]:
    """Returns the operands after the first, and the levels. Both are empty until they are filled in."""
    if operation.takes is Takes.LEVELS:
        return [], st.multiselect("Levels", list(table[column].levels.labels[:_MOST_OFFERED]))
    if operation.takes is Takes.PERIODS:
        return [float(st.number_input("Periods", 1, limits.MAX_PERIODS))], []
    if operation.takes is Takes.CUTS:
        cuts = st.multiselect("Cuts", [], accept_new_options=True, placeholder="Type one, and press Enter")
        try:
            return [*sorted(set(map(fields.finite, cuts)))], []
        except ValueError as error:
            raise SpecError("Each cut must be one number, such as 18 or 2.5.") from error
    value: Operand | None = _NUMBER
    if operation.takes is Takes.OPERANDS:
        value = st.selectbox("The other", [_NUMBER, *names], index=None)
    if value == _NUMBER and table[column].kind is Kind.DATE:
        value = st.date_input("Date", None, date.min, date.max, format="YYYY-MM-DD")
    elif value == _NUMBER:
        value = st.number_input("Value", value=None, format="%g")
    return [] if value is None else [value], []


def _timeline(table: Table, spec: Spec) -> Spec:
    times = controls.including([*time_choices(table), *table.named(Kind.NUMBER)], spec.time)
    usual = times.index(spec.time) if spec.time else 0 if time_choices(table) else None
    with st.container(horizontal=True):
        time = st.selectbox("Time column", times, usual)
        group = st.selectbox("Within each", table.names, table.names.index(spec.group) if spec.group else None)
    return spec.but(time=time, group=group)


def _offer(table: Table, spec: Spec, new: Computed) -> None:
    """Shows some of the column's values, and the button that adds it."""
    if new.name in table:
        raise SpecError("There is a column of that name already; choose another.")
    whole = analyses.table_for(table, spec := spec.computing(new))
    # A forecast puts a period's rows together before it looks back, so several in one are no fault there.
    if (fault := fault_of(whole[new.name])) and (spec.question.by_regression or new.name not in spec.over_time):
        raise SpecError(fault)
    if not fault:
        draw.preview(whole.frame([*new.sources, new.name]).dropna().head(_PREVIEWED))
    text.aside(definitions(spec)[-1], *divisions_by_zero(whole, [new.name]))
    possible = {_FEATURE: not leaks(spec, new.name), _TARGET: whole[new.name].kind is not Kind.CATEGORY, _NEITHER: True}
    uses = [use for use, can_be in possible.items() if can_be]
    if (replaced := repeated_feature(whole, spec, new)) and _FEATURE in uses:
        text.aside(
            f"It follows from features that the model has, so as a feature it takes the place of {quoted(replaced)}."
        )
    use = st.radio("Use it as", uses, horizontal=True)
    if st.button("Add the column", type="primary"):
        if use == _TARGET:
            spec = spec.question.answerer.targeting(whole, spec, new.name)
            spec = spec.with_features(name for name in spec.feature_names if not leaks(spec, name))
        elif use == _FEATURE:
            spec = spec.with_features(name for name in spec.feature_names if name != replaced)
        _take(spec.adding(new.name) if use == _FEATURE else spec)


def _take(spec: Spec) -> None:
    state.change_spec(spec)
    st.rerun()
