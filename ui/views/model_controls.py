"""The controls that the Model page adds to the sections of the answer."""

import streamlit as st

from core.analysis import Analysis
from core.search.first_model import first_model
from core.search.target import target_guesses
from core.spec.link import Origin
from core.spec.spec import Spec, StandardErrorKind
from core.words import listing
from ui import cache, controls, frame, state, text
from ui.sidebar.model import retarget

_GUESSES = 4


def first_choices(analysis: Analysis) -> None:
    """For an upload: what was guessed, and what was left out and why."""
    if state.link().source.origin is not Origin.UPLOAD:
        return
    table, spec = analysis.table, analysis.spec
    if spec == cache.result(first_model, table).spec:
        controls.on_spec(
            st.pills,
            "We guessed what you want to predict. Choose another here, or any column in the sidebar.",
            "guess",
            spec.target,
            lambda spec, name: retarget(table, spec, name or spec.target),
            options=cache.result(target_guesses, table)[:_GUESSES],
            format_func=text.literal,
        )
    reasons: dict[str, list[str]] = {}
    for name, reason in cache.result(first_model, table, Spec(spec.target)).left_out:
        if name not in spec.columns:
            reasons.setdefault(reason, []).append(name)
    if reasons:
        text.aside(f"Left out: {'; '.join(f'{listing(names)} ({why})' for why, names in reasons.items())}.")


def to_diagnostics(analysis: Analysis) -> None:
    frame.page_link("Diagnostics", ":primary[See the evidence]")


def classical_errors(analysis: Analysis) -> None:
    if analysis.spec.estimator.least_squares:
        controls.on_spec(
            st.toggle,
            "Classical standard errors, as in Excel and R",
            "classical",
            analysis.spec.errors is StandardErrorKind.CLASSICAL,
            lambda spec, on: spec.but(errors=StandardErrorKind.CLASSICAL if on else None),
            help=text.tip("standard error"),
        )
