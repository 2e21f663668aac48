"""The visitor's table and result, for code that runs after the page has: callbacks, fragments and downloads.

Streamlit keeps such code for as long as the tab is open, with all that it refers to. So it must refer to no table or
analysis, and fetch them here, from the cache. An idle tab then holds only its link and its upload.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import streamlit as st

from core.analysis import Result
from core.data.read import Dataset
from core.data.table import Table
from core.spec.spec import Spec
from ui import admission, analyses, state, text, workspace

P = ParamSpec("P")


def dataset() -> Dataset:
    return workspace.opener(state.link())()


def table() -> Table:
    return analyses.table_for(dataset().table, state.link().spec)


def result() -> Result:
    return analyses.result(dataset().table, state.link().spec)


def editing(edit: Callable[..., Spec]) -> Callable[..., Spec]:
    """Turns `edit(table, spec, value)` into an edit for a control."""
    return lambda spec, value: edit(table(), spec, value)


def fragment(show: Callable[Concatenate[Any, P], None]) -> Callable[Concatenate[Any, P], None]:
    """Makes `show(result, ...)` a part of the page that can be rerun alone. It then fetches the result afresh."""

    @wraps(show)
    def on_page(first: Any, /, *args: P.args, **options: P.kwargs) -> None:
        in_hand = [first]
        del first

        @st.fragment
        @wraps(show)
        def part() -> None:
            with admission.turn(), text.plain_errors():
                show(in_hand.pop() if in_hand else result(), *args, **options)

        part()

    return on_page


def dialog(title: str, show: Callable[[], None]) -> None:
    @st.dialog(title, width="medium")
    def opened() -> None:
        with admission.turn(), text.plain_errors():
            show()

    opened()
