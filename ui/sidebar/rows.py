"""Which rows are used: filters, gaps and weights."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from core.data.table import Column, Table
from core.spec.conflicts import conflict
from core.spec.reading import Kind
from core.spec.spec import Filter, LevelFilter, RangeFilter, Spec
from core.words import count
from ui import controls, current, state, text
from ui.sidebar.folds import fold

_MOST_OFFERED = 1_000
_WORDING = {
    "keep": "a filter on {}",
    "range": "a filter on {}",
    "leave-out": "rows left out by hand",
    "weights": "weights from {}",
    "fill": "gaps filled",
    "blank-level": "gaps as a level",
}


def show(table: Table) -> None:
    spec = state.link().spec
    with fold("Rows", _WORDING):
        _filters(table, spec)
        if not conflict(spec, "fill"):
            about = "With the median or the most frequent level."
            controls.on_field(st.checkbox, "Fill gaps instead of dropping rows", "fill", help=about)
            controls.on_field(st.checkbox, "Count a gap in a category as a level", "blank_level")
        if not conflict(spec, "weights"):
            controls.on_field(
                st.selectbox,
                "Weights",
                "weights",
                options=controls.including(table.named(Kind.NUMBER), spec.weights),
                index=None,
                placeholder="None",
                help=text.tip("weights"),
            )
        if spec.left_out:
            restored = spec.but(left_out=frozenset())
            st.button(f"Put back {count(len(spec.left_out), 'row')}", on_click=state.change_spec, args=(restored,))


def _open_filter(column: Column) -> Filter:
    """One that has yet to remove a level or a value."""
    if column.kind in (Kind.NUMBER, Kind.DATE):
        return RangeFilter(column.name)
    return LevelFilter(column.name, ())


def _filters(table: Table, spec: Spec) -> None:
    def set_columns(table: Table, spec: Spec, names: list[str]) -> Spec:
        known = {rule.column: rule for rule in spec.filters}
        return spec.but(filters=tuple(known.get(name) or _open_filter(table[name]) for name in names))

    chosen = [rule.column for rule in spec.filters]
    controls.on_spec(st.multiselect, "Filter by", "filters", chosen, current.editing(set_columns), options=table.names)
    for rule in spec.filters:
        if isinstance(rule, LevelFilter):
            controls.on_spec(
                st.multiselect,
                text.literal(f"Keep {rule.column}"),
                f"keep {rule.column}",
                list(rule.levels),
                partial(_set_levels, rule.column),
                options=controls.including(list(table[rule.column].levels.labels[:_MOST_OFFERED]), *rule.levels),
                placeholder="All",
            )
        else:
            _range(table[rule.column], rule)


def _set_levels(column: str, spec: Spec, levels: list[str]) -> Spec:
    return spec.with_filter(LevelFilter(column, tuple(levels)))


def _set_bound(column: str, side: str, spec: Spec, bound: float | date | None) -> Spec:
    rule = next(rule for rule in spec.filters if rule.column == column)
    change: dict[str, Any] = {side: bound}
    return spec.with_filter(replace(rule, **change))


def _range(column: Column, rule: RangeFilter) -> None:
    for side, word in (("low", "from"), ("high", "up to")):
        bound = getattr(rule, side)
        widget: Any
        if column.kind is Kind.DATE if bound is None else isinstance(bound, date):
            widget = partial(st.date_input, value=None, min_value=date.min, max_value=date.max, format="YYYY-MM-DD")
        else:
            widget = partial(st.number_input, value=None, step=1.0, format="%g", placeholder="No limit")
        label, key = text.literal(f"{column.name} {word}"), f"{side} {column.name}"
        controls.on_spec(widget, label, key, bound, partial(_set_bound, column.name, side))
