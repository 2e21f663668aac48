"""Analyses, shared between visitors through the cache."""

from core.analysis import Analysis, analyse
from core.data.table import Table
from core.evaluate.fitting import fit
from core.spec.spec import Spec
from ui import cache


def of(table: Table, spec: Spec) -> Analysis:
    """Fits are cached apart from intervals, so another confidence level or kind of error refits nothing."""
    key = cache.key_of(table, analyse, spec)
    return cache.cached(key, lambda: analyse(table, spec, cache.result(fit, table, spec.for_fitting)))
