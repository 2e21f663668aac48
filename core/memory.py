"""The bytes that each kind of work may take. The server admits work by them, and `benchmarks/needs.py` checks them."""

import numpy as np

from core import limits
from core.data.table import Table, is_category
from core.design.terms.smooth import COARSE
from core.spec.spec import Spec

_SAMPLED_CELLS = 4_000_000  # the effects and the checks look at no more of the design matrix than this


def of_table(table: Table) -> int:
    """Returns what the pages may need for a table, whatever its model."""
    return of_size(len(table), len(table.columns))


def of_size(rows: int, columns: int) -> int:
    return rows * (300 + 30 * columns)


def of_analysis(table: Table, spec: Spec) -> int:
    """Returns what it takes to fit a model and to draw its pages."""
    rows, terms = len(table), terms_at_most(table, spec)
    need = of_table(table) + 18 * min(rows * terms, _SAMPLED_CELLS) + 400 * terms**2
    if spec.holds_matrix:
        need += 16 * min(rows * terms, limits.sizes().matrix_cells)
    return need + spec.estimator.memory(rows, terms)


def of_search(table: Table, spec: Spec) -> int:
    """Returns what Improve takes. It works on a sample, so its own need does not grow with the table."""
    return of_analysis(table, spec) + 150 * limits.MB


def of_export(table: Table, spec: Spec) -> int:
    """Returns what it takes to make a report or a workbook, whose cells are Python objects until it is saved."""
    return of_analysis(table, spec) + 300 * min(len(table) * (len(spec.columns) + 6), limits.MAX_WORKBOOK_CELLS)


def terms_at_most(table: Table, spec: Spec) -> int:
    """Returns a bound on the number of terms, without learning any."""
    sizes, multiplied = {}, {}
    for feature in (each for each in spec.features if each.column in table):
        column = table[feature.column]
        own = len(column.levels.labels) - 1 if is_category(column, feature) else feature.degree
        if feature.pool and is_category(column, feature):
            sizes_of_levels = table.counts(np.arange(len(table)), column.levels.codes + 1)[1:]
            own = min(own, int(np.count_nonzero(sizes_of_levels >= feature.pool)) + 1)
        gaps = (spec.fill or spec.blank_level) and column.count < len(table)
        sizes[feature.column] = own + 11 * feature.month + 6 * feature.weekday + gaps
        coarse = spec.estimator.by_block and not is_category(column, feature)
        multiplied[feature.column] = min(own, COARSE) if coarse else own + gaps
    products = sum(multiplied.get(a, 0) * multiplied.get(b, 0) for a, b in spec.interactions)
    return min(1 + sum(sizes.values()) + products, limits.MAX_TERMS)
