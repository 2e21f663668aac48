"""All of a table's rows, a page at a time. Only that page goes to the browser."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import streamlit as st

from core.data.browse import in_order, matching
from core.data.table import Table
from core.words import count
from ui import cache, draw, state, text

_PAGE, _MOST_OPENED = 25, 300


def opener(label: str, rows: Sequence[int]) -> None:
    """Draws a link to the Data page that lists just these rows of the file, by their positions."""
    from ui import frame  # it imports the views

    shown = state.link().but(shown_rows=frozenset(rows[:_MOST_OPENED]))
    frame.page_link("Data", f":primary[{text.literal(label)}]", shown)


def _rows(table: Table, only: frozenset[int], query: str, by: str | None, descending: bool) -> np.ndarray:
    rows = np.intersect1d(table.visible_rows, list(only)) if only else table.visible_rows
    rows = rows[matching(table, query)[rows]] if query else rows
    return (in_order(table[by], rows, descending) if by else rows).astype(np.int32)


def _to_first_page() -> None:
    st.session_state["rows page"] = 1


def _heading_clicked() -> None:
    """The grid would sort only the page that it has. So a click picks the column, and a second turns the order."""
    picked = st.session_state["rows grid"].selection.columns
    st.session_state["rows descending"] = not picked and not st.session_state["rows descending"]
    st.session_state["rows by"] = picked[0] if picked else st.session_state["rows by"]
    _to_first_page()


def show(table: Table) -> None:
    only = state.link().shown_rows
    text.heading("The rows that were pointed to" if only else "The rows")
    if only:
        st.button("Show all rows", on_click=state.change, args=(state.link().but(shown_rows=frozenset()),))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input(
            "Search",
            key="rows query",
            placeholder="Words, a number or a date",
            max_chars=200,
            on_change=_to_first_page,
            width=250,
        )
        by = st.selectbox(
            "Sort by",
            table.names,
            index=None,
            key="rows by",
            placeholder="The file's order",
            on_change=_to_first_page,
            width=220,
        )
        descending = st.toggle("Largest first", key="rows descending", on_change=_to_first_page)
        rows = cache.result(_rows, table, only, query.strip(), by, descending)
        pages = max(1, ceil(len(rows) / _PAGE))
        st.session_state["rows page"] = min(st.session_state.get("rows page", 1), pages)
        page = st.number_input(f"Page (of {pages:,})", 1, key="rows page", width=150) if pages > 1 else 1
    shown = rows[(page - 1) * _PAGE :][:_PAGE]
    if not len(shown):
        text.say("No row matches.")
        return
    names = table.names[: draw.MOST_COLUMNS]
    frame = table.frame([*names, *([by] if by else [])]).iloc[shown].set_axis(shown + 1).rename_axis("Row\u2060")
    draw.rows(frame, key="rows grid", on_select=_heading_clicked, selection_mode="single-column", height="content")
    first, cut = (
        (page - 1) * _PAGE,
        f" The first {len(names)} of {len(table.names):,} columns." * (names != table.names),
    )
    text.aside(f"{first + 1:,} to {first + len(shown):,} of {count(len(rows), 'row')}.{cut}")
