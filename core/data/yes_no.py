"""The one definition of a yes/no column, and of which level counts as yes."""

import numpy as np

from core.data.table import Column
from core.spec.reading import Kind

_AFFIRMATIVE = {"yes", "y", "true", "t", "ja", "oui", "si", "sí", "sim", "да", "pass", "success"}


def yes_level(column: Column) -> str | None:
    """Returns the level that counts as 1: a word for yes, or else the later of the two. `None` for other columns."""
    if column.kind is not Kind.CATEGORY or len(labels := list(column.levels.labels)) != 2:
        return None
    return next((label for label in labels if label.lower() in _AFFIRMATIVE), labels[-1])


def as_zero_one(column: Column, yes: str, rows: np.ndarray) -> np.ndarray:
    """Returns 1 for the level `yes`, 0 for the other, and NaN for a gap."""
    return np.append(column.levels.labels == yes, np.nan).take(column.levels.codes.take(rows))
