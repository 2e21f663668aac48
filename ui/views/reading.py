"""How the file was read, and what it holds."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.data.hints import hints
from core.data.read import Dataset
from core.data.remarks import Remark
from core.data.table import Table
from core.explain.contents import column_lines, how_read
from core.roles.choosing import Role, role_of, with_role
from core.spec.reading import Reading
from core.spec.spec import Spec
from core.words import count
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


def preview(dataset: Dataset) -> None:
    rows = dataset.table.visible_rows
    text.heading("The table")
    draw.preview(dataset.table.frame().iloc[rows[: draw.PREVIEW_ROWS]])
    if len(rows) > draw.PREVIEW_ROWS:
        text.aside(f"The first {draw.PREVIEW_ROWS} of {count(len(rows), 'row')}.")


def columns(dataset: Dataset) -> None:
    text.heading("Columns")
    table, spec = dataset.table, state.link().spec
    lines = cache.result(column_lines, table).copy()
    if spec.target:
        whole = analyses.table_for(table, spec)
        lines.insert(2, "Used as", [str(role_of(whole, spec, name)) for name in table.names])
    config = {
        "Missing": st.column_config.NumberColumn(format="localized"),
        "Distribution": st.column_config.BarChartColumn(y_min=0, color="#3585d6", width="medium"),
    }
    st.dataframe(
        lines, hide_index=True, column_config=config, height="content" if len(lines) <= 20 else 560, placeholder=""
    )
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
