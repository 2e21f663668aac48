"""The Improve button, its progress, and the steps that it found."""

import streamlit as st

from core import memory
from core.analysis import Analysis
from core.explain.search import outcome, smallest_phrase, step_phrase
from core.search.improve import Search, improve
from ui import admission, analyses, controls, frame, progress, state, text


def offer(analysis: Analysis) -> None:
    """For another page: the search runs on the Model page, where its result is shown."""
    if st.button("Improve", type="primary", help=text.tip("improve")):
        _ask(_identity(analysis))
        frame.switch_page("Model")


def show(analysis: Analysis) -> None:
    if st.session_state.pop("improve", None) == _identity(analysis):
        with text.plain_errors():
            _run(analysis)
    digest, search = st.session_state.get("search", (None, None))
    if digest == analysis.table.digest and analysis.spec in search.specs:
        _result(search, analysis)
        if search.finished:
            return
    if analysis.cv:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Improve", type="primary", on_click=_ask, args=(_identity(analysis),), help=text.tip("improve"))
            among = "among the controls " if analysis.spec.question.features else ""
            text.aside(f"Search for curves and interactions {among}that predict better. Back undoes it.")


def _identity(analysis: Analysis) -> object:
    return analysis.table.digest, analysis.spec


def _ask(identity: object) -> None:
    st.session_state.improve = identity


def _take_best() -> None:
    state.change_spec(st.session_state.search[1].best)


def _run(analysis: Analysis) -> None:
    """Any click ends the run. The steps so far are kept in the session, so Stop has only to adopt them."""
    st.session_state.search = analysis.table.digest, Search(analysis.spec, 0)
    admission.need(memory.of_search(analysis.table, analysis.spec))
    place = st.empty()
    try:
        with place.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                tick = progress.ticker(st.empty(), "Searching")
                st.button("Stop", on_click=_take_best)
            for search in improve(analysis, tick):
                st.session_state.search = analysis.table.digest, search
                if not search.finished:
                    text.say(step_phrase(search.steps[-1]))
    finally:
        place.empty()
    _take_best()
    st.rerun()


def _result(search: Search, analysis: Analysis) -> None:
    with st.container(border=True):
        text.say(outcome(search, analyses.of(analysis.table, search.start), analysis))
        if len(specs := search.specs) == 1:
            return
        phrases = ["The model before the search", *(f"{k}. {step_phrase(s)}" for k, s in enumerate(search.steps, 1))]
        phrases += [smallest_phrase(search, search.smallest)] if search.smallest else []
        controls.on_spec(
            st.radio,
            "Each step builds on those above it. Choose where to stop:",
            "search step",
            specs.index(analysis.spec),
            lambda spec, place: specs[place],
            options=range(len(specs)),
            format_func=lambda place: text.literal(phrases[place]),
        )
