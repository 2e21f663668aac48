"""The line of choosers that opens the Model page: what the user wants to know."""

import streamlit as st

from core.data.table import Table
from core.data.yes_no import is_two_valued, yes_level
from core.questions.registry import QUESTIONS
from core.resolve import Wishes, resolve, revised
from core.spec.link import Link, Origin
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Spec
from ui import analyses, cache, controls, current, state, switching, text, workspace
from ui.questions import WIDTH, controls_of
from ui.sidebar.model import retarget, target_picker

_MOST_LEVELS = 200


def show(table: Table) -> None:
    spec = state.link().spec
    if not spec.target:
        target_picker(table, "I want to predict", width=WIDTH)
        return
    asked = controls_of(spec.question)
    offered = [each.label for each in map(controls_of, QUESTIONS) if each is asked or each.offered(table, spec)]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        controls.on_link(st.selectbox, "I want to", "question", asked.label, _ask, options=offered, width=WIDTH)
        asked.before_target(table, spec)
        target_picker(table, asked.target_label, width=WIDTH)
        _yes(table, spec)
        asked.after_target(table, spec)
    _guesses(table, spec)
    asked.below_question(table, spec)


def _ask(link: Link, label: str) -> Link:
    """A question may first need the table in another shape, as a forecast of months across the columns does."""
    wanted, table = next(each for each in map(controls_of, QUESTIONS) if each.label == label), current.table()
    link = link.but(spec=revised(table, link.spec, controls_of(link.spec.question).leave(table, link.spec)))
    if link.source.origin is not Origin.SHARED and (step := wanted.shaping(table.base or table)):
        link = switching.reshape(link, (*link.steps, step))
        dataset = workspace.opener(link)()
        state.tell(f"{dataset.steps[-1]} The Data page lists that step.")
        spec = link.spec.but(time=None)
        if not set(spec.file_columns) <= set(dataset.table.names):
            spec = resolve(dataset.table, Wishes()).spec
        link, table = link.but(spec=spec.but(time=None)), analyses.table_for(dataset.table, spec)
    return link.but(spec=revised(table, link.spec, wanted.ask(table, link.spec)))


def _yes(table: Table, spec: Spec) -> None:
    if spec.out_of:
        return
    column = table[spec.target]
    if (
        column.kind is not Kind.CATEGORY
        and not spec.yes
        and not (spec.family is FamilyName.LOGISTIC and cache.result(_is_two_valued, table, spec.target))
    ):
        return
    labels = list(column.levels.labels[:_MOST_LEVELS])
    chosen = spec.yes or yes_level(column) or (labels[-1] if column.kind is Kind.NUMBER else None)
    options = controls.including(labels, chosen)
    controls.on_spec(
        st.selectbox,
        "being",
        "yes",
        chosen,
        lambda spec, level: spec.but(yes=level),
        options=options,
        index=None,
        width=WIDTH,
    )


def _is_two_valued(table: Table, name: str) -> bool:
    return is_two_valued(table[name])


def _guesses(table: Table, spec: Spec) -> None:
    """For as long as an upload has its first model."""
    if (source := state.link().source).origin is not Origin.UPLOAD:
        return
    first = cache.result(resolve, table.base or table, Wishes(file_name=workspace.file_name(source)))
    if spec == first.spec:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption(f"We guessed which column to explain.{' Or is it' if first.runners_up else ''}", width="content")
            for name in first.runners_up:
                st.button(
                    text.literal(name),
                    f"guess {name}",
                    on_click=controls.edit_spec,
                    args=(current.editing(retarget), name),
                )
