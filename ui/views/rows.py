"""The sentence under the question that says what one row is. Each bold word is a chooser."""

from collections.abc import Callable

import streamlit as st

from core.data.table import Table
from core.explain.rows import offered_trials, offered_weights, time_of, without_unit
from core.roles.choosing import unit_of, with_counts, with_trials, with_unit
from core.roles.roles import roles_of
from core.spec.reading import Kind
from core.spec.spec import Spec
from ui import cache, controls, current, state, text


def sentence(table: Table, spec: Spec) -> None:
    unit, time = unit_of(table, spec), time_of(table, spec)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="what a row is"):
        if spec.out_of:
            _words(f"Each row is {spec.target} out of")
            _chooser(spec.out_of, table, spec)
            _words("trials." if not unit else f"trials, within one {unit}.")
        elif spec.counts:
            _words("Each row stands for")
            _chooser(spec.counts, table, spec)
            _words("cases." if not unit else f"cases, within one {unit}.")
        elif unit:
            _words("Each row is one" if time else "Each row is one of several for its")
            _chooser(unit if time else f"{unit}.", table, spec)
            if time:
                _words("at one")
                with st.popover(f"**{text.literal(time)}.**", type="tertiary", key="time word"):
                    _time(table, spec)
        else:
            _words("Each row is")
            _chooser(f"{without_unit(spec)}.", table, spec, with_time=True)
        if unit and not spec.time and spec.question.judged_by_score:
            _scored(unit, spec)
        _offers(table, spec)


def _words(words: str) -> None:
    st.markdown(text.literal(words), width="content")


def _chooser(word: str, table: Table, spec: Spec, with_time: bool = False) -> None:
    likely = [each.column for each in roles_of(table).units]
    names = [
        name for name in dict.fromkeys([*likely, *table.names]) if name not in (spec.target, *spec.question.features)
    ]
    numbers = [name for name in names if table[name].kind is Kind.NUMBER]
    with st.popover(f"**{text.literal(word)}**", type="tertiary", key="row word"):
        _column("Rows belong together if they share a", "group", unit_of(table, spec), with_unit, names, "No column")
        _column("Each row stands for as many cases as", "counts", spec.counts, with_counts, numbers, "One")
        _column(f"{spec.target} is a number or share out of", "out of", spec.out_of, with_trials, numbers, "Nothing")
        if with_time or not time_of(table, spec):
            _time(table, spec)


def _column(
    label: str,
    key: str,
    chosen: str | None,
    edit: Callable[[Table, Spec, str | None], Spec],
    names: list[str],
    none: str,
) -> None:
    options = controls.including(names, chosen)
    controls.on_spec(
        st.selectbox,
        text.literal(label),
        key,
        chosen,
        current.editing(edit),
        options=options,
        index=None,
        placeholder=none,
    )


def _time(table: Table, spec: Spec) -> None:
    controls.on_field(
        st.selectbox,
        "Test on the latest rows, by",
        "time",
        options=controls.including(table.named(Kind.DATE) + table.named(Kind.NUMBER), spec.time),
        index=None,
        placeholder="No column",
        help="For rows that follow one another in time: the model learns from the earlier ones.",
    )


def _scored(unit: str, spec: Spec) -> None:
    _words("The score is for a")
    with st.popover(f"**{'new' if spec.group else 'known'}**", type="tertiary", key="scored word"):
        controls.on_spec(
            st.radio,
            text.literal(f"Will you predict for a {unit} that is in the table?"),
            "known",
            not spec.group,
            current.editing(lambda table, spec, known: with_unit(table, spec, unit, known)),
            options=[True, False],
            format_func={True: "Yes: the same ones will come again", False: "No: for new ones"}.get,
        )
    _words(f"{unit}.")


def _offers(table: Table, spec: Spec) -> None:
    if trials := cache.result(offered_trials, table, spec):
        label = text.literal(f"Is {spec.target} out of {trials}?")
        st.button(label, key="offered trials", on_click=state.change_spec, args=(with_trials(table, spec, trials),))
    if weights := offered_weights(table, spec):
        with st.popover("Use the survey's weights?"):
            for name in weights:
                weighted = spec.without_feature(name).but(weights=name)
                st.button(text.literal(name), key=f"offered {name}", on_click=state.change_spec, args=(weighted,))
