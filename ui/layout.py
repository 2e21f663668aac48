"""Laying out a picture for each of many columns."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import streamlit as st

from ui.internals import Place

T = TypeVar("T")


def grid(items: Sequence[T], at_once: int, border: bool = False, across: int = 3) -> Iterator[tuple[Place, T]]:
    """A cell for each item. Of more than `at_once`, the user picks which are shown."""
    total, across = len(items), 2 if len(items) in (1, 2, 4) else across
    if total > at_once:
        start = st.selectbox(
            "Shown",
            range(0, total, at_once),
            format_func=lambda first: f"{first + 1} to {min(first + at_once, total)} of {total}",
            label_visibility="collapsed",
            width=200,
        )
        items = items[start : start + at_once]
    for first in range(0, len(items), across):
        for cell, item in zip(st.columns(across), items[first : first + across], strict=False):
            yield cell.container(border=True, height="stretch") if border else cell, item
