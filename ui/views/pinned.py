"""Pinning a model, and seeing it beside the current one."""

from functools import partial

import streamlit as st

from core import memory
from core.analysis import Analysis
from core.compare import tables
from core.compare.pin import analyse_pin, side_by_side
from core.spec.spec import Spec
from ui import admission, cache, draw, state, text
from ui.progress import watched


def _set(pin: Spec | None) -> None:
    state.change(state.link().but(pin=pin))


def show(analysis: Analysis) -> None:
    pin = state.link().pin
    text.heading("Two models side by side")
    changed = pin is not None and pin != analysis.spec
    with st.container(horizontal=True):
        if pin != analysis.spec:
            st.button("Pin this model" + (" instead" if changed else ""), on_click=_set, args=(analysis.spec,))
        if pin:
            st.button("Unpin", on_click=_set, args=(None,))
    if pin is None:
        text.aside("Pin this model, then change it in the sidebar to see what the change does.")
    elif not changed:
        text.say("This model is pinned. Change it in the sidebar, and the two appear here side by side.")
    else:
        with text.plain_errors():
            _both(analysis, pin)


def _both(analysis: Analysis, pin: Spec) -> None:
    admission.need(memory.of_analysis(analysis.table, pin))
    with st.spinner("Fitting the pinned model"):
        pinned = cache.result(analyse_pin, analysis.table, pin)
    key = cache.key_of(analysis, side_by_side, pin)
    both = watched(key, "Scoring the two", partial(side_by_side, analysis, pinned))
    text.say(both.sentence)
    text.aside(f"Pinned: {tables.outline(pinned)}. Current: {tables.outline(analysis)}.", *both.notes)
    if both.results:
        draw.table(tables.pinned_scores(both.results), tables.SCORE_TIPS)
    tips = {"Pinned": "coefficient", "Pinned, standardized": "standardized"}
    draw.table(tables.pinned_coefficients(analysis, pinned), tips)
    st.button("Go back to the pinned model", on_click=state.change_spec, args=(pin,))
