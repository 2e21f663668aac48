"""The controls that the Model page adds to the sections of the answer."""

from collections.abc import Mapping

import streamlit as st

from core import resolve
from core.analysis import Analysis, Result
from core.checks.run import findings, overruling
from core.data.table import Table
from core.explain.classification import outcomes
from core.spec.conflicts import conflict
from core.spec.link import Origin
from core.spec.spec import Spec, StandardErrorKind
from core.words import listing
from ui import cache, controls, frame, state, text


def left_out(analysis: Analysis) -> None:
    """For an upload: the columns that the first model leaves out, and why."""
    if state.link().source.origin is not Origin.UPLOAD:
        return
    table, spec = analysis.table.base or analysis.table, analysis.spec
    found = cache.result(resolve.left_out, table, Spec(spec.target, yes=spec.yes)) if spec.target in table else ()
    if outside := {name: why for name, why in found if name not in spec.file_columns}:
        text.aside(f"Left out: {with_reasons(outside)}.")


def with_reasons(columns: Mapping[str, str]) -> str:
    by_reason: dict[str, list[str]] = {}
    for name, why in columns.items():
        by_reason.setdefault(why, []).append(name)
    return "; ".join(
        f"{listing(names)} ({why.replace('it ', 'each ', 1) if names[1:] and why.startswith('it ') else why})"
        for why, names in by_reason.items()
    )


def overruling_fix(result: Result) -> None:
    if found := overruling(cache.result(findings, result)):
        _, fix = found
        st.button(text.literal(fix.label), "overruling", type="primary", on_click=state.change_spec, args=(fix.spec,))


def within(table: Table, spec: Spec, offered: bool) -> None:
    """The chooser of absorbed columns. Where it is not `offered`, it shows only to take some out."""
    if spec.absorb or (offered and not conflict(spec, "absorb")):
        controls.on_spec(
            st.multiselect,
            "comparing only within each",
            "absorb",
            list(spec.absorb),
            Spec.absorbing,
            options=[name for name in table.names if name not in (spec.target, *spec.question.features)],
            placeholder="All rows together",
            help=text.tip("absorb"),
            width=270,
        )


def to_diagnostics(result: Result) -> None:
    frame.page_link("Diagnostics", ":primary[See the evidence]")


def classical_errors(analysis: Analysis) -> None:
    if analysis.spec.estimator.has_sandwich and not analysis.model.firth:
        controls.on_spec(
            st.toggle,
            "Classical standard errors, as in Excel and R",
            "classical",
            analysis.spec.errors is StandardErrorKind.CLASSICAL,
            lambda spec, on: spec.but(errors=StandardErrorKind.CLASSICAL if on else None),
            help=text.tip("standard error"),
        )


def threshold(analysis: Analysis) -> None:
    if analysis.design.target.family.predicts_chance and cache.result(outcomes, analysis):
        controls.on_spec(
            st.slider,
            "Flag a row if its chance is at least",
            "threshold",
            min(max(round(100 * analysis.spec.threshold), 1), 99),
            lambda spec, percent: spec.but(threshold=percent / 100),
            min_value=1,
            max_value=99,
            format="%d%%",
            width=420,
        )
