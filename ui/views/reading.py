"""How the file was read, and what it holds."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from core.data.hints import hints
from core.data.read import Dataset
from core.data.remarks import Remark
from core.data.table import Table
from core.explain.contents import MOST_ROWS, column_lines, gap_patterns, how_read
from core.roles.choosing import Role, role_of, with_role
from core.spec.reading import Reading
from core.spec.spec import Spec
from core.words import listing
from ui import analyses, cache, controls, current, draw, state, text
from ui.sidebar.model import retarget
from ui.views import overrides

Change = Callable[[Reading], None]

_MOST_HINTS = 4


def headline(dataset: Dataset) -> None:
    text.lead(how_read(dataset, state.link().reading))


def remarks(dataset: Dataset, as_read: Table) -> None:
    """What could go another way comes first, then what was done."""
    found = cache.result(hints, as_read, state.link().reading)[:_MOST_HINTS]
    listed([*dataset.doubts, *found], dataset.notes, overrides.change if overrides.possible() else None)


def listed(to_check: Sequence[Remark], notes: Sequence[Remark], change: Change | None) -> None:
    """Lists remarks. The button of one that offers another reading hands that to `change`."""
    # One container whatever it holds, or the controls below would move and fold shut.
    with st.container(gap="xsmall"):
        if to_check:
            with st.container(border=True, gap="xsmall"):
                st.markdown("**To check**")
                _lines(to_check, "check", change)
        _lines(notes, "note", change)


def _lines(remarks: Sequence[Remark], key: str, change: Change | None) -> None:
    for place, remark in enumerate(remarks):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(text.literal(remark.text), width="content")
            if (offer := remark.offer) and change:
                st.button(text.literal(offer.label), f"{key} {place}", on_click=change, args=[offer.reading])


def gaps(table: Table) -> None:
    patterns, rows = cache.result(gap_patterns, table), len(table.visible_rows)
    if len({name for names, _ in patterns for name in names}) < 2:
        return
    text.heading("Where gaps go together")
    lines = [(listing(names, 5) + " only" * (len(names) == 1), size, 100 * size / rows) for names, size in patterns]
    bars = st.column_config.ProgressColumn(format="%.1f%%", max_value=lines[0][2], color="#3585d6")
    config = {"Rows": st.column_config.NumberColumn(format="localized"), "Share of all rows": bars}
    draw.in_full(pd.DataFrame(lines, columns=["The rows that lack", *config]), column_config=config)


def columns(dataset: Dataset) -> None:
    text.heading("Columns")
    table, spec = dataset.table, state.link().spec
    lines = cache.result(column_lines, table).copy()
    if spec.target:
        whole = analyses.table_for(table, spec)
        lines.insert(2, "Used as", [str(role_of(whole, spec, name)) for name in table.names])
    config = {
        "Column": st.column_config.TextColumn(pinned=True),
        "Distribution": st.column_config.BarChartColumn(y_min=0, color="#3585d6", width=110),
    }
    has_figures = lines["Median"] != ""
    for own in (lines[has_figures].iloc[:, :-1], lines[~has_figures].drop(columns=lines.columns[-5:-1])):
        if len(own):
            draw.in_full(own, 20, column_config=config)
    if len(table) > MOST_ROWS:
        text.aside(f"The medians and the histograms come from a sample of {MOST_ROWS:,} rows.")
    if spec.target and spec.question.by_regression:
        _change_role(analyses.table_for(table, spec), spec)


def _change_role(table: Table, spec: Spec) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Use the column", table.names, index=None, key="role of", width=240)
        if not name:
            return

        def edit(table: Table, spec: Spec, role: Role) -> Spec:
            return retarget(table, spec, name) if role is Role.TARGET else with_role(table, spec, name, role)

        role = role_of(table, spec, name)
        options = [each for each in Role if each is role or each.suits(table[name])]
        controls.on_spec(st.selectbox, "as", "role", role, current.editing(edit), options=options, width=280)
