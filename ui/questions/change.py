"""The controls of the question "did the change work?", and its own forms of the pages."""

import streamlit as st

from core.computed.table import with_computed
from core.data.table import Table
from core.data.yes_no import is_two_valued
from core.questions.change import asking
from core.questions.change import sections as own
from core.questions.change.answer import Change
from core.questions.change.question import ChangeQuestion, changing
from core.resolve import Wishes, resolve
from core.sections import checks
from core.spec.reading import Kind
from core.spec.spec import Spec
from ui import cache, controls, current, text
from ui.questions import WIDTH, Controls
from ui.views import findings, model_controls, sections, special_days

_AT_A_TIME = "\u2060one on a date"  # no column has this name
_MOST_OFFERED = 500


def _diagnostics_page(change: Change) -> None:
    findings.plain_page(change)
    sections.one(change, own.over_time, "Period by period")


def _table_page(change: Change) -> None:
    text.lead("This page is for a prediction. For a change, here is its effect in each period.")
    sections.one(change, own.by_period)


def _two_valued(table: Table) -> list[str]:
    return [column.name for column in table.columns if is_two_valued(column)]


def _marking(table: Table, spec: Spec, name: str) -> Spec:
    if name == _AT_A_TIME and not spec.time:
        return changing(spec, column="")
    return asking.at_a_time(table, spec) if name == _AT_A_TIME else asking.marked_by(table, spec, name)


def _along(table: Table, spec: Spec, name: str) -> Spec:
    if not spec.time:  # nothing could be proposed without it
        column, spec = ChangeQuestion.of(spec).column, spec.but(time=name)
        return (
            asking.marked_by(table, spec, column)
            if column not in ("", name)
            else asking.asking_change(table, changing(spec, column=""))
        )
    spec = asking.along(table, spec.without_feature(name).but(period=None), name)
    return spec if ChangeQuestion.of(spec).column else asking.at_a_time(with_computed(table, spec), spec)


def _when(table: Table, spec: Spec) -> None:
    time, at = table[spec.time or ""], ChangeQuestion.of(spec).at
    labels = cache.result(_time_labels, table, time.name)
    if labels == [at]:  # there is only a before and an after
        return
    options = controls.including(labels, at)
    controls.on_spec(
        st.selectbox,
        "It came at",
        "change at",
        at or None,
        lambda spec, at: changing(spec, at=at or ""),
        options=options,
        index=None,
        placeholder="Choose when",
        width=WIDTH,
    )


def _time_labels(table: Table, name: str) -> list[str]:
    return asking.time_labels(table[name])[-_MOST_OFFERED * 10 :]


def _who(table: Table, spec: Spec, groups: list[str]) -> None:
    question = ChangeQuestion.of(spec)
    controls.on_spec(
        st.selectbox,
        "for",
        "treated",
        question.treated or None,
        current.editing(asking.given_to),
        options=controls.including(groups, question.treated),
        index=None,
        placeholder="Everyone",
        width=WIDTH,
    )
    if question.treated:
        controls.on_spec(
            st.multiselect,
            "being",
            "treated levels",
            list(question.levels),
            lambda spec, levels: changing(spec, levels=tuple(levels)),
            options=controls.including(list(table[question.treated].levels.labels[:_MOST_OFFERED]), *question.levels),
            select_all=False,
            width=260,
        )


class ChangeControls(Controls):
    label = "know whether"
    target_label = "moved"
    features_label = "Features to allow for"
    below_sections = {checks.one_line: [model_controls.to_diagnostics]}
    pages = {"Diagnostics": _diagnostics_page, "Predict": _table_page, "Compare": _table_page}

    def offered(self, table: Table, spec: Spec) -> bool:
        return bool(spec.time or cache.result(asking.times, table))

    def ask(self, table: Table, spec: Spec) -> Spec:
        return asking.asking_change(table, spec)

    def leave(self, table: Table, spec: Spec) -> Spec:
        spec = super().leave(table, spec).but(time=None, group=None, period=None, holidays="")
        return resolve(table, Wishes(spec.question.answerer.targeting(table, spec, spec.target))).spec

    def before_target(self, table: Table, spec: Spec) -> None:
        column = ChangeQuestion.of(spec).column
        names = [name for name in cache.result(_two_valued, table) if name not in (spec.target, spec.time)]
        options = [*controls.including(names, column), _AT_A_TIME]
        edit = current.editing(_marking)
        controls.on_spec(
            st.selectbox, "this change", "change", column or _AT_A_TIME, edit, options=options, width=WIDTH
        )

    def after_target(self, table: Table, spec: Spec) -> None:
        taken = {spec.target, *spec.with_sources([spec.time or ""])} - {spec.time}
        times = controls.including([name for name in cache.result(asking.times, table) if name not in taken], spec.time)
        if len(times) != 1 or not spec.time:
            controls.on_spec(
                st.selectbox, "over", "time", spec.time, current.editing(_along), options=times, width=WIDTH
            )

    def below_question(self, table: Table, spec: Spec) -> None:
        question = ChangeQuestion.of(spec)
        if spec.time not in table.names or not set(question.columns) <= set(table.names):
            return
        groups = [name for name in cache.result(asking.group_choices, table, spec) if name != question.column]
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            if not question.column:
                _when(table, spec)
                _who(table, spec, groups)
            if groups and (question.column or question.treated):
                controls.on_field(
                    st.selectbox,
                    "Compare the rows of each",
                    "group",
                    options=controls.including([name for name in groups if name != question.treated], spec.group),
                    index=None,
                    placeholder=question.treated or "No groups",
                    width=WIDTH,
                )
        if table[spec.time or ""].kind is Kind.DATE and not (spec.group or question.treated):
            special_days.holidays_sentence(spec)


CONTROLS = ChangeControls()
