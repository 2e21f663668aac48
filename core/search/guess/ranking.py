"""The columns in the order of their merit as a target: the weighted sum of their clues."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.data.yes_no import is_an_answer
from core.design.validate import can_be_target
from core.roles.columns import is_calendar_part, is_coordinate, is_id, some_values
from core.roles.roles import roles_of
from core.roles.vocabulary import named_only
from core.search.guess.candidates import Candidates
from core.search.guess.names import is_called_the_target, name_clues
from core.search.guess.places import place_clues
from core.search.guess.relations import relation_clues
from core.search.guess.values import value_clues
from core.spec.reading import Kind

WEIGHTS = Path(__file__).with_name("weights.json")  # a conditional logit's, fitted by benchmarks/fit_targets.py
_RUNNERS_UP = 3
_FEWEST_FILLED = 0.2  # the share of the rows that a target must have a value in
_SET = ["sorted", "rises and restarts", "values equally common"]


def target_guesses(table: Table, file_name: str = "") -> list[str]:
    """Returns the columns that can be a target, the likeliest first. Of equals, the later column comes first."""
    found, weights = clues(table, file_name), pd.Series(json.loads(WEIGHTS.read_text()))
    merits = (found @ weights).to_dict() if len(found) else {}

    def standing(column: Column) -> tuple[bool, bool, bool, float, bool]:
        name, measured = column.name, column.name not in roles_of(table).set_columns
        usable = name in merits
        return usable, is_called_the_target(name, table), measured, merits.get(name, 0), usable or _varies(column)

    return [column.name for column in sorted(filter(can_be_target, table.columns), key=standing)][::-1]


def runners_up(table: Table, guesses: list[str]) -> tuple[str, ...]:
    """Returns the guesses to offer beside the first. An ID or a year is not worth offering."""
    offered = (name for name in guesses[1 : 1 + _RUNNERS_UP] if _is_candidate(table[name], table))
    return tuple(name for name in offered if not (found := roles_of(table).experiment) or name not in found.columns)


def clues(table: Table, file_name: str = "") -> pd.DataFrame:
    """Returns a row for each column that measures something, and a column for each clue."""
    if not (columns := [column for column in table.columns if _is_candidate(column, table)]):
        return pd.DataFrame()
    candidates = Candidates(table, columns, file_name)
    found = pd.DataFrame(name_clues(candidates) | value_clues(candidates) | relation_clues(candidates))
    # A time at which readings were taken is a feature, where a time that something took is an outcome.
    found["time that was set"] = found["time word"] * found[_SET].any(axis=1)
    return found.assign(**place_clues(candidates, found)).astype(float).set_axis([column.name for column in columns])


def _is_candidate(column: Column, table: Table) -> bool:
    if not can_be_target(column) or not _varies(column) or column.count < _FEWEST_FILLED * len(table):
        return False
    roles = roles_of(table)
    if ((unit := roles.unit(column.name)) and unit.sure) or column.name in roles.survey_weights:
        return False
    if _is_nearly_constant(column) or _counts_answers(column, table):
        return False
    return not (is_id(column) or is_calendar_part(column) or is_coordinate(column, table))


def _is_nearly_constant(column: Column) -> bool:
    """Whether all but one or two of many rows give the same answer."""
    cells = column.values.iloc[:1_000].dropna()
    if column.count < 12 or cells.nunique() > 2:
        return False
    return bool(column.count - column.values.value_counts().max() <= 2)


def _counts_answers(column: Column, table: Table) -> bool:
    """Whether it counts the cases in a table of frequencies that has a yes or a no to explain."""
    if column.name != roles_of(table).counts or not named_only(column, "frequency", "tag"):
        return False
    return any(is_an_answer(other) for other in table.columns)


def _varies(column: Column) -> bool:
    return column.kind is not Kind.NUMBER or len(np.unique(some_values(column))) > 1
