"""The coefficients, the equation and the classical summary."""

import streamlit as st

from core.analysis import Analysis
from core.charts.model import MOST_BARS, coefficient_plot
from core.explain import tables
from core.explain.equation import equation
from core.explain.notes import coefficient_basis, coefficient_notes
from core.spec.spec import StandardErrorKind
from ui import cache, controls, draw, text

_TIPS = {
    "Raw": "coefficient",
    "Raw interval": "interval",
    "Standard error": "standard error",
    "p-value": "p-value",
    "Standardized": "standardized",
    "Standardized interval": "interval",
    "Beta": "beta",
}


def plots_and_table(analysis: Analysis) -> None:
    text.heading("Coefficients", help=text.tip("coefficient", "standardized"))
    terms = sum(1 for c in analysis.coefficients if c.term.parts and c.repeats is None)
    if terms:
        for cell, standardized in zip(st.columns(2, gap="large"), (False, True), strict=True):
            with cell:
                draw.chart(coefficient_plot, analysis, standardized)
    draw.table(cache.result(tables.coefficient_rows, analysis), _TIPS)
    some = [f"The plots show the {MOST_BARS} largest terms."] if terms > MOST_BARS else []
    text.aside(coefficient_basis(analysis), *coefficient_notes(analysis), *some)
    if analysis.spec.estimator.least_squares:
        controls.on_spec(
            st.toggle,
            "Classical standard errors, as in Excel and R",
            "classical",
            analysis.spec.errors is StandardErrorKind.CLASSICAL,
            lambda spec, on: spec.but(errors=StandardErrorKind.CLASSICAL if on else None),
            help=text.tip("standard error"),
        )
    st.code(cache.result(equation, analysis), language=None, wrap_lines=True)


def classical_summary(analysis: Analysis) -> None:
    with st.expander("Classical summary"):
        text.aside(
            f"These describe the fit of {analysis.design.target.label} on its own rows, not how well it predicts.",
            help=text.tip("adjusted r2", "aic"),
        )
        draw.table(tables.summary_rows(analysis))
        if analysis.summary.joint:
            text.aside("Joint tests use the same standard errors as the coefficients.", help=text.tip("joint test"))
            draw.table(tables.joint_test_rows(analysis), {"p-value": "p-value"})
