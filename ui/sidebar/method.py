"""How the model is tested and fitted."""

import streamlit as st

from core import limits
from core.data.table import Table
from core.estimators import ESTIMATORS
from core.spec.conflicts import conflict
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Spec, StandardErrorKind
from core.words import sentence_case
from ui import controls, state, text
from ui.sidebar.folds import fold

_OF_SPLIT = {
    "test": "a test share of {}",
    "seed": "seed {}",
    "folds": "{} folds",
    "leave-one-out": "each row left out in turn",
    "together": "identical rows together",
    "shuffle": "no shuffling",
}
_OF_FIT = {
    "family": "a {} model",
    "exposure": "a rate per {}",
    "estimator": "the {} estimator",
    "penalty": "a penalty of {}",
    "intercept": "no intercept",
    "train-only": "the training rows only",
    "se": "{} standard errors",
    "cluster": "clusters by {}",
    "confidence": "a confidence of {}",
}


def show(table: Table) -> None:
    spec = state.link().spec
    if not spec.question.by_regression:
        with fold("Fit and intervals", _OF_FIT):
            _confidence()
        return
    with fold("Test set", _OF_SPLIT):
        _split(spec)
    with fold("Fit and intervals", _OF_FIT):
        _family(table, spec)
        _estimator(spec)
        if not conflict(spec, "intercept"):
            controls.on_field(st.checkbox, "Intercept", "intercept", help=text.tip("intercept"))
        controls.on_field(
            st.checkbox,
            "Coefficients from the training rows only",
            "from_training",
            help="Off, they come from all usable rows, as in R and Excel. On, they match a scikit-learn tutorial.",
        )
        _errors(table, spec)
        _confidence()


def _confidence() -> None:
    controls.on_field(
        st.number_input,
        "Confidence level",
        "confidence",
        min_value=0.5,
        max_value=0.999,
        step=0.01,
        format="%g",
        help=text.tip("interval"),
    )


def _split(spec: Spec) -> None:
    controls.on_field(
        st.number_input,
        "Test share",
        "test_size",
        min_value=0.0,
        max_value=0.9,
        step=0.05,
        format="%g",
        help=text.tip("test rows"),
    )
    controls.on_field(st.number_input, "Seed", "seed", min_value=0, max_value=2**32 - 1, help=text.tip("seed"))
    controls.on_field(
        st.number_input, "Folds", "folds", min_value=2, max_value=limits.MAX_FOLDS, help=text.tip("cross-validation")
    )
    if not conflict(spec, "leave-one-out"):
        controls.on_field(st.checkbox, "Leave out each row in turn", "leave_one_out", help=text.tip("cross-validation"))
    if not conflict(spec, "together"):
        controls.on_field(st.checkbox, "Keep identical rows together", "together")
    controls.on_field(st.checkbox, "Shuffle the rows first", "shuffle")


def _family(table: Table, spec: Spec) -> None:
    controls.on_spec(
        st.selectbox,
        "Kind of model",
        "family",
        spec.family,
        Spec.with_family,
        options=list(FamilyName),
        format_func=lambda family: family.label,
        help=text.tip("family"),
    )
    if not conflict(spec, "exposure"):
        controls.on_spec(
            st.selectbox,
            "As a rate per",
            "exposure",
            spec.exposure,
            lambda spec, name: spec.without_feature(name).but(exposure=name),
            options=controls.including([n for n in table.named(Kind.NUMBER) if n != spec.target], spec.exposure),
            index=None,
            placeholder="Nothing",
            help=text.tip("exposure"),
        )


def _estimator(spec: Spec) -> None:
    controls.on_spec(
        st.selectbox,
        "Estimator",
        "estimator",
        spec.estimator,
        Spec.with_estimator,
        options=[each for each in ESTIMATORS.values() if not conflict(spec.with_estimator(each), "estimator")],
        format_func=spec.family.method,
        help=text.tip("estimator"),
    )
    if not conflict(spec, "penalty"):
        controls.on_field(
            st.number_input,
            "Penalty",
            "penalty",
            value=None,
            step=0.01,
            format="%g",
            placeholder="By cross-validation",
            help=text.tip("penalty"),
        )


def _errors(table: Table, spec: Spec) -> None:
    """The usual kind depends on the fit, so only the note below the coefficients can name it."""
    if not (kinds := [kind for kind in StandardErrorKind if not conflict(spec.but(errors=kind), "se")]):
        return
    controls.on_field(
        st.selectbox,
        "Standard errors",
        "errors",
        options=kinds,
        format_func=lambda kind: sentence_case(kind.label),
        index=None,
        placeholder="Those that suit the model",
        help=text.tip("standard error"),
    )
    if not conflict(spec, "cluster"):
        controls.on_field(
            st.selectbox, "Clustered by", "cluster", options=table.names, index=None, placeholder="The group column"
        )
