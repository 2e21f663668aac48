"""The controls that change how a file is read. They work whether or not it can be read at present."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from core.data.formats.decode import ENCODINGS
from core.data.formats.separator import SEPARATORS
from core.data.read import TEXT, WORKBOOK, Dataset
from core.data.table import Table
from core.errors import SlopewiseError
from core.spec.link import Link, Origin
from core.spec.reading import Kind, Reading
from ui import controls, state, workspace

DECIMALS = {".": "Point: 1,250 is a thousand and more", ",": "Comma: 1,250 is one and a quarter"}
ORDERS = {True: "Day first", False: "Month first"}
USUAL_CODES = ["-99", "-999", "999", "9999", "0"]
_KINDS = {kind: kind.capitalize() for kind in (Kind.NUMBER, Kind.CATEGORY, Kind.DATE, Kind.TEXT)}
_AUTOMATIC = "Automatic"


def possible() -> bool:
    """A shared table was stored after it was read."""
    return state.link().source.origin is not Origin.SHARED


def change(reading: Reading) -> None:
    try:
        state.change(workspace.reread(state.link(), reading))
    except SlopewiseError as error:
        state.tell(str(error))


def show(dataset: Dataset) -> None:
    if not possible():
        return
    with st.expander("Change how the file is read", key="overrides"):
        _layout(dataset)
        _values(dataset.detected)
        _column(dataset.table)
        _undo()


def after_failure() -> None:
    if state.link().reading != Reading():
        _layout(None)
        _undo()


def _layout(dataset: Dataset | None) -> None:
    reading, found = state.link().reading, dataset.detected if dataset else Reading()
    kind = dataset.format if dataset else WORKBOOK if reading.sheet else TEXT
    if kind not in (TEXT, WORKBOOK):
        return
    first, second, third = st.columns(3)
    with first:
        _setting(
            st.number_input,
            "Header row",
            "header_row",
            reading.header_row,
            min_value=0,
            max_value=max(10_000, reading.header_row or 0),
            step=1,
            placeholder=_AUTOMATIC + ("" if found.header_row is None else f": {found.header_row}"),
            help="The line that holds the columns' names, counted from 1. With 0, the file has no header.",
        )
    if kind == WORKBOOK:
        with second:
            _choice("Sheet", "sheet", {name: name for name in (dataset.sheets if dataset else ())}, found)
        return
    with second:
        marks = {mark: name.capitalize() for mark, name in SEPARATORS.items()} | {":": "Colons", "~": "Tildes"}
        _choice("Separator", "separator", marks, found)
    with third:
        _choice("Encoding", "encoding", ENCODINGS, found)


def _values(found: Reading) -> None:
    first, second, third = st.columns(3)
    with first:
        _choice("Decimal mark", "decimal", DECIMALS, found, help="For columns whose own cells leave it open.")
    with second:
        _choice("Dates such as 01/02/2024", "day_first", ORDERS, found)
    with third:
        _missing("Missing codes in every column", "")
    if state.link().reading.keep_total:
        _setting(st.checkbox, "Keep a last row that sums up the others", "keep_total", True)


def _column(table: Table) -> None:
    first, second, third = st.columns(3)
    name = first.selectbox("Column", table.names, key="column to change")
    kinds = dict(state.link().reading.kinds)

    def with_kind(link: Link, kind: Kind | None) -> Link:
        others = tuple(pair for pair in link.reading.kinds if pair[0] != name)
        return workspace.reread(link, replace(link.reading, kinds=others + (((name, kind),) if kind else ())))

    with second:
        _select("Its kind", "kind", _KINDS, kinds.get(name), table[name].kind.capitalize(), with_kind)
    with third:
        _missing("Its missing codes", name)


def _missing(label: str, column: str) -> None:
    def with_codes(link: Link, codes: list[str]) -> Link:
        others = [pair for pair in link.reading.missing if pair[0] != column]
        return workspace.reread(link, replace(link.reading, missing=(*others, *((column, code) for code in codes))))

    codes = list(dict.fromkeys(code for name, code in state.link().reading.missing if name == column))
    options = controls.including(USUAL_CODES, *codes)
    controls.on_link(
        st.multiselect,
        label,
        label,
        codes,
        with_codes,
        options=options,
        accept_new_options=True,
        placeholder="Type one",
    )


def _undo() -> None:
    reading = state.link().reading
    if reading != Reading():
        undone = Reading(sheet=reading.sheet)
        st.button("Undo these changes", on_click=change, args=[Reading() if undone == reading else undone])


def _with(field: str) -> Callable[[Link, Any], Link]:
    def edit(link: Link, value: Any) -> Link:
        changes: dict[str, Any] = {field: value}
        return workspace.reread(link, replace(link.reading, **changes))

    return edit


def _setting(widget: Callable[..., Any], label: str, field: str, value: Any, **options: Any) -> None:
    controls.on_link(widget, label, f"reading {field}", value, _with(field), **options)


def _choice(label: str, field: str, names: Mapping[Any, str], found: Reading, **options: Any) -> None:
    chosen = getattr(state.link().reading, field)
    _select(label, field, names, chosen, names.get(getattr(found, field)), _with(field), **options)


def _select(
    label: str,
    key: str,
    names: Mapping[Any, str],
    chosen: Any,
    found: str | None,
    edit: Callable[[Link, Any], Link],
    **options: Any,
) -> None:
    """The first choice is no override, and names what was found."""
    automatic = (
        f"{_AUTOMATIC} ({found.partition(':')[0].partition(' (')[0]})" if found and chosen is None else _AUTOMATIC
    )
    values = {automatic: None} | {name: value for value, name in names.items()}
    shown = automatic if chosen is None else names.get(chosen, str(chosen))
    values[shown] = chosen
    controls.on_link(
        st.selectbox,
        label,
        f"reading {key}",
        shown,
        lambda link, name: edit(link, values[name]),
        options=values,
        **options,
    )
