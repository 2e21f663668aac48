"""The controls that change how a file is read. They work whether or not it can be read at present."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from core.data.formats.decode import ENCODINGS
from core.data.formats.separator import SEPARATORS
from core.data.read import TEXT, WORKBOOK, Dataset
from core.data.table import Table
from core.spec.link import Origin
from core.spec.reading import Kind, Reading
from ui import controls, state, switching

Edit = Callable[[Any], Reading]

_DECIMALS = {".": "Point: 1,250 is a thousand and more", ",": "Comma: 1,250 is one and a quarter"}
_ORDERS = {True: "Day first", False: "Month first"}
_USUAL_CODES = ["-99", "-999", "999", "9999", "0"]
_KINDS = {kind: kind.capitalize() for kind in (Kind.NUMBER, Kind.CATEGORY, Kind.DATE, Kind.TEXT)}
_AUTOMATIC = "Automatic"


@dataclass(frozen=True)
class Form:
    """The overrides of one file: the link's table, or the new rows on Predict."""

    name: str  # which starts the keys of its widgets
    reading: Reading
    change: Callable[[Reading], None]

    def control(self, widget: Callable[..., Any], label: str, key: str, value: Any, edit: Edit, **options: Any) -> None:
        """Draws a widget that shows `value`. `edit` turns a new value into new overrides."""
        key = f"{self.name} {key}"
        st.session_state[key] = value
        widget(label, key=key, on_change=lambda: self.change(edit(st.session_state[key])), **options)

    def setting(self, field: str) -> Edit:
        return lambda value: replace(self.reading, **{field: value})


def possible() -> bool:
    """A shared table was stored after it was read."""
    return state.link().source.origin is not Origin.SHARED


def change(reading: Reading) -> None:
    controls.edit_link(switching.reread, reading)


def _of_link() -> Form:
    return Form("reading", state.link().reading, change)


def show(dataset: Dataset) -> None:
    if not possible():
        return
    with st.expander("Change how the file is read", key="overrides"):
        layout(form := _of_link(), dataset)
        values(form, dataset.detected)
        _column(form, dataset.table)
        undo(form)


def after_failure() -> None:
    if state.link().reading != Reading():
        layout(_of_link(), None)
        undo(_of_link())


def layout(form: Form, dataset: Dataset | None) -> None:
    """Draws the controls that say where the table is. There is no `dataset` if the file cannot be read at present."""
    reading, found = form.reading, dataset.detected if dataset else Reading()
    kind = dataset.format if dataset else WORKBOOK if reading.sheet else TEXT
    sheets = {name: name for name in (dataset.sheets if dataset else ())}
    if kind not in (TEXT, WORKBOOK):
        if sheets:
            _choice(form, "List of records", "sheet", sheets, found)
        return
    first, second, third = st.columns(3)
    with first:
        form.control(
            st.number_input,
            "Header row",
            "header_row",
            reading.header_row,
            form.setting("header_row"),
            min_value=0,
            max_value=max(10_000, reading.header_row or 0),
            step=1,
            placeholder=_AUTOMATIC + ("" if found.header_row is None else f": {found.header_row}"),
            help="The line that holds the columns' names, counted from 1. With 0, the file has no header.",
        )
    if kind == WORKBOOK:
        with second:
            _choice(form, "Sheet", "sheet", sheets, found)
        return
    with second:
        marks = {mark: name.capitalize() for mark, name in SEPARATORS.items()} | {":": "Colons", "~": "Tildes"}
        _choice(form, "Separator", "separator", marks, found)
    with third:
        _choice(form, "Encoding", "encoding", ENCODINGS, found)


def values(form: Form, found: Reading) -> None:
    first, second, third = st.columns(3)
    with first:
        _choice(form, "Decimal mark", "decimal", _DECIMALS, found, help="For columns whose own cells leave it open.")
    with second:
        _choice(form, "Dates such as 01/02/2024", "day_first", _ORDERS, found)
    with third:
        _missing(form, "Missing codes in every column", "")
    if form.reading.keep_total:
        form.control(st.checkbox, "Keep the rows that sum up others", "keep_total", True, form.setting("keep_total"))


def _column(form: Form, table: Table) -> None:
    first, second, third = st.columns(3)
    name = first.selectbox("Column", table.names, key="column to change")
    kinds = form.reading.kinds

    def with_kind(kind: Kind | None) -> Reading:
        others = tuple(pair for pair in kinds if pair[0] != name)
        return replace(form.reading, kinds=(*others, (name, kind)) if kind else others)

    with second:
        _select(form, "Its kind", "kind", _KINDS, dict(kinds).get(name), table[name].kind.capitalize(), with_kind)
    with third:
        _missing(form, "Its missing codes", name)


def _missing(form: Form, label: str, column: str) -> None:
    def with_codes(codes: list[str]) -> Reading:
        others = [pair for pair in form.reading.missing if pair[0] != column]
        return replace(form.reading, missing=(*others, *((column, code) for code in codes)))

    codes = list(dict.fromkeys(code for name, code in form.reading.missing if name == column))
    options = controls.including(_USUAL_CODES, *codes)
    form.control(
        st.multiselect,
        label,
        label,
        codes,
        with_codes,
        options=options,
        accept_new_options=True,
        placeholder="Type one",
    )


def undo(form: Form) -> None:
    if form.reading != Reading():
        undone = Reading(sheet=form.reading.sheet)
        st.button("Undo these changes", on_click=form.change, args=[Reading() if undone == form.reading else undone])


def _choice(form: Form, label: str, field: str, names: Mapping[Any, str], found: Reading, **options: Any) -> None:
    chosen = getattr(form.reading, field)
    _select(form, label, field, names, chosen, names.get(getattr(found, field)), form.setting(field), **options)


def _select(
    form: Form,
    label: str,
    key: str,
    names: Mapping[Any, str],
    chosen: Any,
    found: str | None,
    edit: Edit,
    **options: Any,
) -> None:
    """The first choice is no override, and names what was found."""
    automatic = (
        f"{_AUTOMATIC} ({found.partition(':')[0].partition(' (')[0]})" if found and chosen is None else _AUTOMATIC
    )
    meanings = {automatic: None} | {name: value for value, name in names.items()}
    shown = automatic if chosen is None else names.get(chosen, str(chosen))
    meanings[shown] = chosen
    form.control(st.selectbox, label, key, shown, lambda name: edit(meanings[name]), options=meanings, **options)
