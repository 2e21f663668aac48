"""The Improve button, and what it found."""

from contextlib import suppress

import streamlit as st

from core import memory
from core.analysis import Analysis
from core.errors import SlopewiseError
from core.explain.search import choices, line_kept, verdict
from core.search.improve import improve, plain_line
from ui import analyses, cache, frame, progress, state, text


def offer(analysis: Analysis) -> None:
    """For another page: it runs on the Model page, where its result is shown."""
    if st.button("Improve", type="primary", help=text.tip("improve")):
        _ask(cache.key_of(analysis, improve))
        frame.switch_page("Model")


def show(analysis: Analysis) -> None:
    """What is said of an improved model follows from the link alone, so it survives a reload."""
    key, spec = cache.key_of(analysis, improve), analysis.spec
    if spec.searched and spec.estimator.by_block:
        _found(analysis)
    elif st.session_state.pop("improve", None) == key:
        with text.plain_errors():
            needs = memory.of_search(analysis.table, spec)
            found = progress.watched(key, "Improving", lambda tick: improve(analysis, tick), needs)
            if found.spec != spec:
                state.change_spec(found.spec)
                st.rerun()
            st.info(text.literal(line_kept(found)))
    elif analysis.cv:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Improve", type="primary", on_click=_ask, args=(key,), help=text.tip("improve"))
            among = "among the controls " if spec.question.features else ""
            text.aside(f"Look for curves and interactions {among}that predict better.")


def _ask(key: object) -> None:
    st.session_state.improve = key


def _found(analysis: Analysis) -> None:
    line, said = plain_line(analysis.table, analysis.spec), [choices(analysis)]
    with suppress(SlopewiseError):  # the rows may be too few for a line without a penalty
        said.append(verdict(analyses.of(analysis.table, line), analysis))
    with st.container(border=True):
        text.say(*said)
        st.button("Back to the plain line", on_click=state.change_spec, args=(line,))
