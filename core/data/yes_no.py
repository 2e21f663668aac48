"""The one definition of a yes/no column, and of which level counts as yes."""

import re

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.spec.reading import Kind

_AFFIRMATIVE = {"yes", "y", "true", "t", "ja", "oui", "si", "sí", "sim", "да", "pass", "success"}
_DENIAL = re.compile(r"(?i)(?:no|n|not|non|none|false|nein|nicht|não|nee|nej|nie|ne|нет|hayır|いいえ|否)(?![^\W_])")


def is_two_valued(column: Column) -> bool:
    """Whether it has two levels or two numbers, whatever they are."""
    if column.kind is Kind.NUMBER:
        values = column.numbers[~column.missing]
        return values.min() < values.max() and bool(((values == values.min()) | (values == values.max())).all())
    return column.kind is Kind.CATEGORY and len(column.levels.labels) == 2


def yes_level(column: Column) -> str | None:
    """Returns the level that counts as 1: a word for yes, or else the later of the two. `None` for other columns."""
    if column.kind is not Kind.CATEGORY or len(labels := list(column.levels.labels)) != 2:
        return None
    return next((label for label in labels if label.lower() in _AFFIRMATIVE), labels[-1])


def likely_event(column: Column) -> str:
    """Returns the level of a two-valued column that its owner probably wants the chance of.

    That is the higher number or a word for yes. Otherwise it is the one that does not say no, or else the rarer.
    """
    labels = list(column.levels.labels)
    if column.kind is Kind.NUMBER:
        return labels[-1]
    denials = [label for label in labels if _DENIAL.match(label)]
    rarer = labels[int(np.bincount(column.levels.codes + 1)[1:].argmin())]
    other = next(label for label in labels if label not in denials) if len(denials) == 1 else rarer
    return next((label for label in labels if label.lower() in _AFFIRMATIVE), other)


def as_zero_one(column: Column, yes: str, rows: np.ndarray) -> np.ndarray:
    """Returns 1 for the level `yes`, 0 for any other, and NaN for a gap."""
    return np.append(column.levels.labels == yes, np.nan).take(column.levels.codes.take(rows))


def one_against_rest(table: Table, name: str, yes: str) -> Table:
    """Returns the table with one column turned into 1 for a level and 0 for all the others."""
    ones = Column(name, pd.Series(as_zero_one(table[name], yes, np.arange(len(table)))))
    return table.with_columns([ones], (name, yes))
