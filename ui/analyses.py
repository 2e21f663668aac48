"""Analyses and forecasts, shared between visitors through the cache."""

from contextlib import nullcontext

import streamlit as st

from core import limits, memory
from core.analysis import Analysis, analyse
from core.computed.table import recipe, with_computed
from core.data.table import Table
from core.evaluate.evaluation import evaluate
from core.forecast.forecast import forecast
from core.sections.blocks import Result
from core.spec.spec import Spec
from ui import admission, cache, internals, progress

_FORECAST_BYTES = 50 * limits.MB


def table_for(table: Table, spec: Spec) -> Table:
    """Returns the table with the Spec's computed columns."""
    table = table.base or table
    return cache.result(with_computed, table, recipe(spec)) if spec.computed else table


def of(table: Table, spec: Spec) -> Analysis:
    """Fits are cached apart from intervals, so another confidence level or kind of error refits nothing."""
    key = cache.key_of(table := table_for(table, spec), analyse, spec)
    return cache.cached(key, lambda: analyse(table, spec, cache.result(evaluate, table, spec.for_fitting)))


def result(table: Table, spec: Spec) -> Result:
    """Returns what answers the Spec's question."""
    if spec.ahead:
        table = table_for(table, spec)
        return progress.watched(
            cache.key_of(table, forecast, spec),
            "Forecasting",
            lambda tick: forecast(table, spec, tick),
            _FORECAST_BYTES,
        )
    admission.need(memory.of_analysis(table_for(table, spec), spec))
    with st.spinner("Fitting") if internals.has_page() else nullcontext():
        return of(table, spec)
