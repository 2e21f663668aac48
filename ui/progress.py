"""Slow work behind a progress bar.

The work runs in the visitor's own script thread, and moves the bar between folds. Streamlit starts a new thread
for a click or a change of page at once, and ends the old one at its next call to Streamlit. So the page always
responds, and work that nobody waits for stops within one fold.
"""

import math
import time
from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from core.evaluate.folds import Tick
from ui import admission, cache, internals, state
from ui.internals import Place

T = TypeVar("T")
# A browser that is kept busy with the bar puts off drawing the parts that it has just loaded, such as the menu.
_PAUSE_SECONDS = 2


def ticker(bar: Place, label: str) -> Tick:
    """Returns a tick that moves a bar in this place, and ends the run if its visitor has moved on."""
    moved = -math.inf

    def tick(share: float) -> None:
        nonlocal moved
        state.stop_if_abandoned()
        if time.monotonic() - moved > _PAUSE_SECONDS:
            moved = time.monotonic()
            bar.progress(share, label)

    return tick


def watched(key: Hashable, label: str, work: Callable[[Tick], T], needs: int = 0) -> T:
    """Returns `work(tick)`, cached. The label is Markdown, and `needs` is the memory that the work may take."""
    if key not in cache.entries:
        admission.need(needs)
    if not internals.has_page():
        return cache.cached(key, lambda: work(lambda _: None))
    bar = st.empty()
    try:
        return cache.cached(key, lambda: work(ticker(bar, label)))
    finally:
        bar.empty()
