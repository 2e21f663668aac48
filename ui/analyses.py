"""Analyses and forecasts, shared between visitors through the cache."""

from contextlib import nullcontext

import streamlit as st

from core.analysis import Analysis, Result, analyse
from core.computed.table import recipe, with_computed
from core.data.table import Table
from core.evaluate.evaluation import evaluate
from core.spec.spec import Spec
from ui import admission, cache, internals, progress


def table_for(table: Table, spec: Spec) -> Table:
    """Returns the table with the Spec's computed columns, and written out if its rows stand for many."""
    table = table.base or table
    return cache.result(with_computed, table, wanted) if (wanted := recipe(spec)) else table


def of(table: Table, spec: Spec) -> Analysis:
    """Fits are cached apart from intervals, so another confidence level or kind of error refits nothing."""
    key = cache.key_of(table := table_for(table, spec), analyse, spec)
    return cache.cached(key, lambda: analyse(table, spec, cache.result(evaluate, table, spec.for_fitting)))


def result(table: Table, spec: Spec) -> Result:
    """Returns what answers the Spec's question."""
    table, answerer = table_for(table, spec), spec.question.answerer
    needs = answerer.memory(table, spec)
    if not spec.question.by_regression:
        key = cache.key_of(table, answerer.answer, spec)
        return progress.watched(key, answerer.working, lambda tick: answerer.answer(table, spec, tick), needs)
    admission.need(needs)
    with st.spinner(answerer.working) if internals.has_page() else nullcontext():
        return of(table, spec)
