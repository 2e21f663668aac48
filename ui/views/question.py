"""The line of choosers that opens the Model page: what the user wants to know."""

from functools import partial

import streamlit as st

from core.data.table import Table
from core.data.yes_no import is_two_valued, yes_level
from core.search.first_model import first_model
from core.search.target import target_guesses
from core.spec.link import Origin
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Spec
from ui import cache, controls, state, text
from ui.sidebar.model import retarget, target_picker

PREDICT, EFFECT = "predict", "know the effect of"
_WIDTH, _GUESSES, _MOST_LEVELS = 190, 4, 200


def show(table: Table) -> None:
    spec = state.link().spec
    if not spec.target:
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        asked = EFFECT if spec.effect else PREDICT
        controls.on_spec(
            st.selectbox, "I want to", "question", asked, partial(_ask, table), options=[PREDICT, EFFECT], width=_WIDTH
        )
        if spec.effect:
            _effect(table, spec)
        target_picker(table, "on" if spec.effect else "this column", "asked", width=_WIDTH)
        _yes(table, spec)
        if spec.absorb or (spec.effect and spec.family is FamilyName.LINEAR):
            _within(table, spec)
    _guesses(table, spec)


def _ask(table: Table, spec: Spec, question: str) -> Spec:
    if question == PREDICT:
        return spec.but(effect=None)
    # People mostly ask about a yes or no: a treatment, a programme, one of two groups.
    names = spec.feature_names or [name for name in table.names if name != spec.target]
    return (
        spec.asking_effect_of(next((name for name in names if is_two_valued(table[name])), names[0])) if names else spec
    )


def _effect(table: Table, spec: Spec) -> None:
    usable = [name for name in table.named(Kind.NUMBER, Kind.CATEGORY, Kind.DATE) if name != spec.target]
    options = controls.including(usable, spec.effect)
    controls.on_spec(
        st.selectbox, "this column", "effect", spec.effect, Spec.asking_effect_of, options=options, width=_WIDTH
    )


def _within(table: Table, spec: Spec) -> None:
    controls.on_spec(
        st.multiselect,
        "comparing only within each",
        "absorb",
        list(spec.absorb),
        Spec.absorbing,
        options=[name for name in table.names if name not in (spec.target, spec.effect)],
        placeholder="All rows together",
        help=text.tip("absorb"),
        width=270,
    )


def _yes(table: Table, spec: Spec) -> None:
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
        width=_WIDTH,
    )


def _is_two_valued(table: Table, name: str) -> bool:
    return is_two_valued(table[name])


def _guesses(table: Table, spec: Spec) -> None:
    """For as long as an upload has its first model."""
    if state.link().source.origin is Origin.UPLOAD and spec == cache.result(first_model, table).spec:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption("We guessed what you want to predict. Or is it", width="content")
            for name in cache.result(target_guesses, table)[1:_GUESSES]:
                st.button(
                    text.literal(name),
                    f"guess {name}",
                    on_click=lambda name=name: state.change_spec(retarget(table, spec, name)),
                )
