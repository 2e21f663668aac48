"""Inputs that follow each other, as a postcode and its city do."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.predict.what_if import Field
from core.rows.sampling import sample
from core.spec.reading import Kind

_MOST_ROWS, _NESTED = 20_000, 0.8


def following(analysis: Analysis, inputs: tuple[Field, ...], values: Mapping[str, str], changed: str) -> dict[str, str]:
    """Returns a new level for each category that is nested with the changed one, and no longer goes with it."""
    table, rows = analysis.table, analysis.in_sample.rows[sample(len(analysis.in_sample.rows), _MOST_ROWS)]
    choices = {field.column: field.levels for field in inputs if field.kind is Kind.CATEGORY}
    if changed not in choices:
        return {}

    def labels(name: str) -> np.ndarray:
        return np.append(table[name].levels.labels, np.array([None]))[table[name].levels.codes[rows]]

    found, own = {}, labels(changed)
    for name in (name for name in choices if name != changed):
        met = pd.DataFrame({"own": own, "other": labels(name)}).value_counts()  # the commonest pair first
        beside = [other for level, other in met.index if level == values[changed] and other in choices[name]]
        if beside and values[name] not in beside and max(_lambda(met, "own"), _lambda(met, "other")) > _NESTED:
            found[name] = beside[0]
    return found


def _lambda(met: pd.Series, known: str) -> float:
    """Returns Goodman and Kruskal's λ: the share of wrong guesses of one column that knowing the other saves."""
    blind = met.groupby(level="other" if known == "own" else "own").sum().max()
    return float((met.groupby(level=known).max().sum() - blind) / max(1, met.sum() - blind))
