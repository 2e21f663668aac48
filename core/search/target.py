"""Guessing which column a table's owner wants to predict, from what a person would go by."""

import math
import re
from collections import Counter
from itertools import compress

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.data.yes_no import is_two_valued, likely_event, yes_level
from core.design.validate import can_be_target
from core.rows.sampling import sample
from core.search.roles import is_calendar_part, is_coordinate, is_design_factor, is_id, some_values
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Spec

# What a name can say, from the surest sign of an outcome to a sign that the column only describes its row.
_CALLED_SO = set("target outcome response resp label class dependent y ziel zielgröße objetivo cible".split())
_EVENTS = set(
    """churn churned attrition exited left default defaulted fraud survived died dead death converted conversion
    approved accepted admitted denied deny cancelled canceled purchased bought clicked subscribed renewed returned
    responded failed failure passed win won vote voted late delayed readmitted relapse diagnosis choice chosen
    decision participation present presence""".split()
)
_OUTCOMES = set(
    """price sales revenue salary wage wages pay earnings profit charges tip rent yield strength demand output
    consumption preis umsatz gehalt miete ertrag prix ventes salaire precio ventas salario
    preço vendas prezzo vendite""".split()
)
_LESSER_OUTCOMES = set(
    """score rating grade gpa quality performance satisfaction evaluation eval result correct value val cost costs
    spend spending expenditure expenditures amount count freq visits claims cases incidents accidents deaths fatalities
    mortality births crime citations turnout emissions growth gain change return volume units quantity
    sold passengers duration survival longevity lifespan conc concentration final""".split()
)
_DESCRIPTIONS = set(
    """age sex gender female male race ethnicity minority black hispanic married marital education educ experience
    tenure treatment treat trt dose group region state country type status population pop exposure weights subject
    individual person patient student firm school district site block batch period wave replicate rep occasion trial
    trials seed centre center degree alter geschlecht edad sexo""".split()
)
_QUALIFIERS = set("prior previous prev last lag list asking competitor comp per baseline pre initial start".split())
_LOG = re.compile(r"^(?:log|ln|l)(?=.{3})")
_ENDINGS = tuple(word for word in _OUTCOMES | _LESSER_OUTCOMES if len(word) > 4)
_ID_ENDINGS = ("id", "no", "num", "code")
_MOST_COMPARED = 100


def target_guesses(table: Table) -> list[str]:
    """Returns the columns that can be a target, the likeliest first."""
    columns = [column for column in reversed(table.columns) if can_be_target(column)]
    distinct = {column.name: _distinct(column) for column in columns}
    varying = [column for column in columns if distinct[column.name] > 1]
    real = [c for c in reversed(varying) if not (is_id(c) or is_calendar_part(c) or is_coordinate(c, table))]
    most = max((distinct[column.name] for column in real), default=1)
    stems, derived = Counter(_stem(column) for column in columns), _derived(real)
    # An outcome stands at one end of the table, apart from labels there and from columns worked out from others.
    ends = [c for c in real if c not in derived and not is_design_factor(c) and _by_name(c, False) >= 0] or real
    unlabelled = [column for column in table.columns if column.kind is not Kind.TEXT and not is_id(column)]

    def merit(column: Column) -> float:
        """The weights are rounded from a conditional logit on 221 public tables, whose targets were model-labelled."""
        values, first, last = distinct[column.name], column is ends[0], column is ends[-1]
        return (
            _by_name(column, values == 2)
            + first * (1.2 + 1.2 * (column is unlabelled[0]))
            + last * (0.6 + 0.9 * (column is unlabelled[-1]))
            + 1.4 * (values == 2 and column is unlabelled[0])
            + 0.8 * (values == 2 or values > min(10, column.count / 2))
            + 1.2 * math.log(values, 1 + most)
            - 1.0 * (column in derived)
            - 1.2 * column.name[-1:].isdigit()
            - 0.8 * (stems[_stem(column)] > 3)  # one of a series, such as q1, q2, q3
            - 1.9 * column.name.lower().endswith(_ID_ENDINGS)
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


def _by_name(column: Column, two_valued: bool) -> float:
    words = column.name_words - {"log", "ln"}
    words |= {plain for word in words if (plain := _LOG.sub("", word)) in _OUTCOMES | _LESSER_OUTCOMES}
    if words and (words <= _CALLED_SO or words & {"target", "outcome"}):
        return 4.0
    if two_valued and words & _EVENTS:
        return 3.8
    merit = 3.2 if words & _OUTCOMES else 1.7 if words & _LESSER_OUTCOMES else 0.0
    if not merit and any(word.endswith(_ENDINGS) for word in words):  # as in 'houseprice' or 'testscore'
        merit = 1.2
    if two_valued and words and words <= {"type", "status"}:
        return 0.0
    if not merit and words & _DESCRIPTIONS:
        return -2.6
    return 0.0 if words & _QUALIFIERS else merit / (2 if two_valued else 1)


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
