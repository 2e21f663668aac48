"""Clues in how the columns go together. Features are collected because each bears on the target, so it is their hub."""

import numpy as np
import pandas as pd

from core.search.guess.candidates import Candidates, Clues, as_numbers
from core.spec.reading import Kind

_MOST_COLUMNS, _MOST_LEVELS, _MOST_GROUPINGS = 200, 12, 6
_BY_CHANCE = 2  # standard errors; a weaker correlation counts as none
_SAME_ORDER = 0.995  # a rank correlation


def relation_clues(candidates: Candidates) -> Clues:
    """In a table too wide to compare its columns quickly, none of these holds."""
    own = len(candidates.columns)
    narrow = len(candidates.table.columns) <= _MOST_COLUMNS
    correlations = _rank_correlations(candidates) if narrow else np.eye(own)
    strength = np.abs(correlations) * (1 - np.eye(len(correlations)))
    strength[strength < _BY_CHANCE / np.sqrt(len(candidates.rows))] = 0
    closest = np.bincount(strength.argmax(axis=1), strength.any(axis=1), len(strength))
    return {
        "closest to other columns": closest[:own] / len(strength),
        "rank by mean correlation": pd.Series(strength[:own].mean(axis=1)).rank(pct=True),
        "repeats an earlier column": np.tril(strength[:own, :own] > _SAME_ORDER).any(axis=1),
        "constant within groups": _constant_within_groups(candidates) if narrow else np.zeros(own),
    }


def _rank_correlations(candidates: Candidates) -> np.ndarray:
    """The candidates come first, and then the table's other numbers, dates and levels. A gap takes the middle rank."""
    rows, others = candidates.rows, candidates.others
    levels = [
        pd.get_dummies(column.levels.codes[rows], drop_first=True)
        for column in others
        if column.kind is Kind.CATEGORY and len(column.levels.labels) <= min(_MOST_LEVELS, len(rows) / 5)
    ]
    numbers = as_numbers([column for column in others if column.kind in (Kind.NUMBER, Kind.DATE)], rows)
    ranks = pd.concat([candidates.values, numbers, *levels], axis=1, ignore_index=True).iloc[:, :_MOST_COLUMNS].rank()
    scores = ((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0).to_numpy()
    return scores.T @ scores / len(rows)


def _constant_within_groups(candidates: Candidates) -> np.ndarray:
    """Such a column describes the patient or the shop, while the rows record something else about them."""
    labelling = candidates.ids | candidates.design_factors
    groupings = [c for c in candidates.table.columns if c.kind is Kind.CATEGORY or c in labelling]
    labels = as_numbers(groupings, candidates.rows)
    found = np.zeros(len(candidates.columns), bool)
    for place in np.flatnonzero(labels.nunique().between(6, len(labels) / 2))[:_MOST_GROUPINGS]:
        within = candidates.values.groupby(labels[place])
        itself = np.array([column is groupings[place] for column in candidates.columns])
        found |= ((within.max() > within.min()).mean() < 0.05).to_numpy() & ~itself
    return found
