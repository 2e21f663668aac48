"""Guessing which column a table's owner wants to predict, from what a person would go by."""

import math
from collections import Counter
from itertools import compress

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.data.yes_no import is_two_valued, likely_event, yes_level
from core.design.validate import can_be_target
from core.rows.sampling import sample
from core.search.outcome_names import outcome_merit
from core.search.roles import is_calendar_part, is_coordinate, is_design_factor, is_id, some_values
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Spec

_ID_ENDINGS = ("id", "no", "num", "code")
_LOG_PREFIXES = ("l", "ln", "log", "log_", "log ")
_MOST_COMPARED, _FEW_COLUMNS = 100, 6


def target_guesses(table: Table) -> list[str]:
    """Returns the columns that can be a target, the likeliest first."""
    columns = [column for column in reversed(table.columns) if can_be_target(column)]
    distinct = {column.name: _distinct(column) for column in columns}
    varying = [column for column in columns if distinct[column.name] > 1]
    real = [c for c in reversed(varying) if not (is_id(c) or is_calendar_part(c) or is_coordinate(c, table))]
    names = {name.lower() for name in table.names}
    most = max((distinct[column.name] for column in real), default=1)
    stems, derived = Counter(_stem(column) for column in columns), _derived(real)
    # An outcome stands at one end of the table, apart from labels there and from columns worked out from others.
    ends = [c for c in real if c not in derived and not is_design_factor(c) and outcome_merit(c, False) >= 0] or real
    unlabelled = [column for column in table.columns if column.kind is not Kind.TEXT and not is_id(column)]

    def merit(column: Column) -> float:
        """The weights follow conditional logits on public tables; docs/benchmarks.md says how often they are right."""
        values, first, last = distinct[column.name], column is ends[0], column is ends[-1]
        name = column.name.lower()
        return (
            outcome_merit(column, values == 2)
            + first * (0.6 + 1.0 * (len(table.columns) > _FEW_COLUMNS) + 0.9 * (column is unlabelled[0]))
            + last * (0.8 + 0.6 * (column is unlabelled[-1]))
            + 1.0 * (values == 2 and column is unlabelled[0])
            + 0.6 * (values == 2 or values > min(10, column.count / 2))
            + 1.6 * math.log(values, 1 + most)
            + 1.0 * (values > 2 and _counts_events(column))
            + 1.4 * any(prefix + name in names for prefix in _LOG_PREFIXES)  # someone has modelled it before
            - 1.6 * any(other in name for other in names if 3 < len(other) < len(name))  # as 'min price' beside 'price'
            - 1.0 * (column in derived)
            - 1.2 * column.name[-1:].isdigit()
            - 0.8 * (stems[_stem(column)] > 3)  # one of a series, such as q1, q2, q3
            - 1.9 * name.endswith(_ID_ENDINGS)
            - 0.8 * (values > 5 and _comes_in_runs(column))
            - 3.0 * (column.count < len(table) / 2)
        )

    ranked = [column.name for column in sorted(real, key=merit)][::-1]  # of equals, the later first
    return list(dict.fromkeys([*ranked, *(column.name for column in (*varying, *columns))]))


def _derived(columns: list[Column]) -> list[Column]:
    """Returns the columns that put the rows in the same order as an earlier one, as its log or its square would."""
    if not 2 < len(columns) <= _MOST_COMPARED or len(rows := sample(len(columns[0].values), 500)) < 20:
        return []
    ranks = pd.DataFrame({place: column.numbers[rows] for place, column in enumerate(columns)}).rank()
    return list(compress(columns, np.tril(ranks.corr().abs() > 0.995, -1).any(axis=1)))


def _counts_events(column: Column) -> bool:
    """It holds whole numbers from zero up, and zero is common."""
    values = some_values(column)
    return bool(values.min() == 0 and not (values % 1).any() and (values == 0).mean() > 0.1)


def _comes_in_runs(column: Column) -> bool:
    """Most rows repeat the value above them, as they do where the column describes a group."""
    return bool((np.diff(column.numbers[:5_000]) == 0).mean() > 0.6)


def _distinct(column: Column) -> int:
    return len(np.unique(some_values(column))) if column.kind is Kind.NUMBER else len(column.levels.labels)


def _stem(column: Column) -> str:
    return column.name.rstrip("0123456789")


def targeting(table: Table, spec: Spec, name: str) -> Spec:
    """Returns the Spec with this target and the family that suits it. A link that names no family keeps its line."""
    spec = spec.with_target(name)
    if not name or not (is_two_valued(column := table[name]) or column.kind is Kind.CATEGORY):
        return spec
    event = likely_event(column) if is_two_valued(column) and column.kind is Kind.CATEGORY else None
    return spec.with_family(FamilyName.LOGISTIC).but(yes=None if event == yes_level(column) else event)
