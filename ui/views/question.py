"""The line of choosers that opens the Model page: what the user wants to know."""

import streamlit as st

from core import limits
from core.data.table import Table
from core.data.yes_no import is_two_valued, yes_level
from core.forecast.asking import (
    asking_forecast,
    defaults,
    group_choices,
    period_choices,
    time_choices,
    with_period,
    with_time,
)
from core.roles.columns import is_amount
from core.search.first_model import first_model
from core.spec.link import Origin
from core.spec.reading import Kind
from core.spec.spec import Combine, FamilyName, PeriodName, Spec
from ui import cache, controls, current, state, text, workspace
from ui.sidebar.model import retarget, target_picker

PREDICT, EFFECT, FORECAST = "predict", "know the effect of", "forecast"
_WIDTH, _NARROW, _MOST_LEVELS = 178, 120, 200


def show(table: Table) -> None:
    spec = state.link().spec
    if not spec.target:
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        asked = FORECAST if spec.ahead else EFFECT if spec.effect else PREDICT
        options = [PREDICT, EFFECT, *[FORECAST] * bool(spec.ahead or spec.time or cache.result(time_choices, table))]
        controls.on_spec(
            st.selectbox, "I want to", "question", asked, current.editing(_ask), options=options, width=_WIDTH
        )
        if spec.effect:
            _effect(table, spec)
        target_picker(table, "on" if spec.effect else "this column", "asked", width=_WIDTH)
        _yes(table, spec)
        if spec.ahead:
            _horizon(table, spec)
        elif spec.absorb or (spec.effect and spec.family is FamilyName.LINEAR):
            _within(table, spec)
    _guesses(table, spec)


def _ask(table: Table, spec: Spec, question: str) -> Spec:
    if question == FORECAST:
        return asking_forecast(table, spec)
    if spec.ahead:
        spec = spec.but(ahead=0, combine=None, future=(), group=spec.group if spec.over_time else None)
        spec = spec if spec.features else first_model(table, spec).spec
    if question == PREDICT:
        return spec.but(effect=None)
    # People mostly ask about a yes or no: a treatment, a programme, one of two groups. Else they ask about an amount.
    names = spec.feature_names or [name for name in table.names if name != spec.target]
    ranked = sorted(names, key=lambda name: (not is_two_valued(table[name]), not is_amount(table[name])))
    return spec.asking_effect_of(ranked[0]) if ranked else spec


def _horizon(table: Table, spec: Spec) -> None:
    noun, combine = cache.result(defaults, table, spec)
    controls.on_field(st.number_input, "for", "ahead", min_value=1, max_value=limits.MAX_PERIODS, width=_NARROW)
    controls.on_spec(
        st.selectbox,
        "periods of",
        "period",
        spec.period or "",
        current.editing(lambda table, spec, name: with_period(table, spec, PeriodName(name) if name else None)),
        options=["", *controls.including(cache.result(period_choices, table, spec), spec.period)],
        format_func=lambda name: f"{name or noun}s" + "\u2060" * (not name),
        label_visibility="hidden",
        width=_NARROW + 20,
    )
    controls.on_spec(
        st.selectbox,
        "as a",
        "combine",
        spec.combine or combine,
        lambda spec, how: spec.but(combine=how),
        options=list(Combine),
        format_func={Combine.SUM: "total", Combine.MEAN: "mean"}.get,
        width=_NARROW - 20,
    )
    if len(times := controls.including(cache.result(time_choices, table), spec.time)) != 1 or not spec.time:
        along = current.editing(with_time)
        controls.on_spec(st.selectbox, "along", "time", spec.time, along, options=times, index=None, width=_WIDTH)
    if groups := controls.including(cache.result(group_choices, table), spec.group):
        controls.on_field(
            st.selectbox, "for each", "group", options=groups, index=None, placeholder="All together", width=_WIDTH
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
    if (source := state.link().source).origin is not Origin.UPLOAD:
        return
    first = cache.result(first_model, table, Spec(), workspace.file_name(source))
    if spec == first.spec:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption("We guessed what you want to predict." + " Or is it" * bool(first.runners_up), width="content")
            for name in first.runners_up:
                st.button(
                    text.literal(name),
                    f"guess {name}",
                    on_click=controls.edit_spec,
                    args=(current.editing(retarget), name),
                )
