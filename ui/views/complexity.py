"""How much curve a feature needs, and what a penalty does to the coefficients."""

from functools import partial

import streamlit as st

from core.analysis import Analysis
from core.charts.base import Chart
from core.charts.compare import MOST_PATHS, degree_plot, path_plot
from core.compare.degrees import degree_curve
from core.compare.paths import coefficient_path
from core.compare.shared_folds import shared_folds
from core.estimators import ESTIMATORS
from core.estimators.base import Estimator
from ui import cache, draw, state, text
from ui.progress import watched


def degrees(analysis: Analysis) -> None:
    shared, features = cache.result(shared_folds, analysis), list(analysis.design.numbers)
    if not shared.folds or not features:
        return
    text.heading("How much curve does a feature need?", help=text.tip("degree"))
    feature = st.selectbox("Feature to bend", features, width=280, key="bent")
    key = cache.key_of(analysis, degree_curve, feature)
    curve = watched(key, "Fitting each degree", partial(degree_curve, shared, feature))
    text.say(curve.sentence)
    draw.show(cache.cached((key, "plot"), lambda: draw.prepared(degree_plot(curve))))
    text.aside(
        "Training error keeps falling as the curve bends more; only the cross-validated error counts.", curve.stopped
    )
    if (bent := analysis.spec.with_curve(feature, curve.enough)) != analysis.spec:
        st.button(f"Use degree {curve.enough}", on_click=state.change_spec, args=(bent,))


def _path_picture(analysis: Analysis, estimator: Estimator) -> Chart:
    return path_plot(cache.result(coefficient_path, analysis, estimator))


def paths(analysis: Analysis) -> None:
    if not cache.result(shared_folds, analysis).folds:
        return
    text.heading("What a penalty does to the coefficients", help=text.tip("penalty", "standardized"))
    penalised = [estimator for estimator in ESTIMATORS.values() if estimator.penalised]
    for cell, estimator in zip(st.columns(len(penalised), gap="large"), penalised, strict=True):
        with cell:
            with st.spinner("Tracing the path"):
                path = cache.result(coefficient_path, analysis, estimator)
            text.say(path.sentence)
            draw.chart(_path_picture, analysis, estimator)
    some = [f"The {MOST_PATHS} largest terms are drawn."] if len(path.terms) > MOST_PATHS else []
    text.aside("Each line is a term, fitted on the rows compared above. Only the lasso drops terms altogether.", *some)
