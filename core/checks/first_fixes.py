"""The fixes for honesty that a first model takes by itself, so that Diagnostics never knows better than it."""

import numpy as np

from core.analysis import Analysis, analyse
from core.checks.finding import Finding, Status
from core.checks.independence import in_order
from core.checks.leakage import repeated_rows
from core.data.table import Column, Table
from core.errors import SlopewiseError
from core.evaluate.evaluation import Evaluation, usable_rows
from core.roles.columns import is_coordinate, tells_time
from core.rows.periods import times_of
from core.rows.split import draw_folds
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Spec

_MOST_CELLS, _FEWEST_ROWS, _MOST_ROWS = 100_000, 1_000, 3_000
_FEWEST_DATES = 50  # with fewer, too few would be left to judge by


def with_first_fixes(table: Table, spec: Spec, features_open: bool) -> Spec:
    """Returns the Spec with its rows in order of time, or with copies kept together, where the checks demand that.

    They look at a plain line on the table's first rows, which is quick whatever its size.
    """
    if features_open and len(spec.features) == 1 and _is_a_calendar(time := table[spec.feature_names[0]]):
        return spec.but(time=time.name)
    try:
        line = _line_on_first_rows(table, spec)
    except SlopewiseError:  # the fit will say why
        return spec
    if line.in_sample.dof < 3 or line.in_sample.exact:
        return spec
    for fixed in _fixed(*in_order(line)):
        steps = np.diff(table[fixed.time].numbers[line.split.rows]) if fixed.time else np.ones(1)
        # A shuffled file is no series, and a spelt-out model changes only if each row has a time of its own.
        if max((steps >= 0).mean(), (steps <= 0).mean()) > 0.9 and (features_open or (fixed.time and steps.all())):
            # Rows in order of place are no series: the next row to predict has known neighbours, as in a random split.
            by_place = not fixed.time and any(is_coordinate(column, table) for column in table.columns)
            return spec.but(time=fixed.time, shuffle=spec.shuffle if by_place else fixed.shuffle, errors=fixed.errors)
    return spec.but(together=True) if features_open and _fixed(repeated_rows(line)) else spec


def _is_a_calendar(column: Column) -> bool:
    """Whether it has dates or years in order, with one row for each."""
    if column.kind not in (Kind.DATE, Kind.NUMBER) or column.count < _FEWEST_DATES:
        return False
    if not (tells_time(column) and times_of(column)[1]):
        return False
    steps = np.diff(column.numbers)
    return bool((steps > 0).all() or (steps < 0).all())


def _line_on_first_rows(table: Table, spec: Spec) -> Analysis:
    line = spec.but(family=FamilyName.LINEAR, exposure=None, estimator=Spec.estimator, penalty=None)
    selection = usable_rows(table, line)
    rows = selection.rows[: np.clip(_MOST_CELLS // len(spec.features), _FEWEST_ROWS, _MOST_ROWS)]
    return analyse(table, line, Evaluation(table, line, selection, draw_folds(table, line, rows), rows[:0]))


def _fixed(*findings: Finding | None) -> list[Spec]:
    return [each.fixes[0].spec for each in findings if each and each.status is Status.PROBLEM]
