"""The one definition of a yes/no column, and of which level counts as yes."""

import re

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.spec.reading import Kind
from core.words import name_words

_AFFIRMATIVE = {"yes", "y", "true", "t", "ja", "oui", "si", "sí", "sim", "да", "pass", "success"}
_DENIAL = re.compile(r"(?i)(?:no|n|not|non|none|false|nein|nicht|não|nee|nej|nie|ne|нет|hayır|いいえ|否)(?![^\W_])")


# Words for what a study counts, and for what it is compared with.
_EVENTS = set(
    """case cases event treated treatment exposed intervention positive pos present detected sick ill diseased disease
    infected malignant abnormal relapse relapsed recurrence dead died death deceased killed churn churned attrited
    attrition cancelled canceled default defaulted delinquent fraud fraudulent spam defect defective faulty converted
    purchased bought clicked responded responder won win approved accepted admitted hired passed survived
    fall krank tot positiv cas malade décédé positif caso enfermo muerto positivo doente""".split()
)
_NON_EVENTS = set(
    """control controls ctrl placebo sham untreated unexposed negative neg absent healthy benign normal alive living
    censored stayed retained legitimate genuine ham ok rejected denied declined kontrolle gesund negativ témoin sain
    négatif sano negativo controle vivo""".split()
)
_FEWEST_FOR_CODES = 20  # rows; with fewer, a measurement may happen to take only two values


def is_two_valued(column: Column) -> bool:
    """Whether it has two levels, or two numbers that stand for two answers."""
    if column.kind is Kind.NUMBER:
        return are_two_answers(column.numbers[~column.missing])
    return column.kind is Kind.CATEGORY and len(column.levels.labels) == 2


def are_two_answers(values: np.ndarray) -> bool:
    """Whether numbers are 0 and 1, or take just two other values in more rows than a measurement would."""
    low, high = values.min(), values.max()
    if low == high or ((low, high) != (0, 1) and len(values) < _FEWEST_FOR_CODES):
        return False
    return bool(((values == low) | (values == high)).all())


def yes_level(column: Column) -> str | None:
    """Returns the level that counts as 1 where a Spec names none: a word for yes, or else the later of the two.

    Links rely on this, so it must not change. It is `None` for any other column than one of two levels.
    """
    if column.kind is not Kind.CATEGORY or len(labels := list(column.levels.labels)) != 2:
        return None
    return next((label for label in labels if label.lower() in _AFFIRMATIVE), labels[-1])


def likely_event(column: Column) -> str:
    """Returns the level of a two-valued column that its owner probably wants the chance of.

    That is the higher number, or the level whose words mean that something happened. Failing that, it is the rarer.
    """
    labels = list(column.levels.labels)
    if column.kind is Kind.NUMBER:
        return labels[-1]
    counts = np.bincount(column.levels.codes + 1)[1:]
    return max(zip(labels, counts, strict=True), key=lambda pair: (_meaning(pair[0]), -pair[1]))[0]


def is_an_answer(column: Column) -> bool:
    """Whether it has two values that say whether something happened."""
    return is_two_valued(column) and any(each == "1" or _meaning(each) for each in column.levels.labels)


def _meaning(level: str) -> int:
    """Returns how far a level's words say that something happened. It is negative where they deny it."""
    words = set(name_words(level))
    if level.lower() in _AFFIRMATIVE:
        return 2
    if _DENIAL.match(level):
        return -2
    return bool(words & _EVENTS) - bool(words & _NON_EVENTS)


def as_zero_one(column: Column, yes: str, rows: np.ndarray) -> np.ndarray:
    """Returns 1 for the level `yes`, 0 for any other, and NaN for a gap."""
    return np.append(column.levels.labels == yes, np.nan).take(column.levels.codes.take(rows))


def one_against_rest(table: Table, name: str, yes: str) -> Table:
    """Returns the table with one column turned into 1 for a level and 0 for all the others."""
    ones = Column(name, pd.Series(as_zero_one(table[name], yes, np.arange(len(table)))))
    return table.with_columns([ones], (name, yes))
