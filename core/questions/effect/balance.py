"""How two groups differ on each control, as the first table of a trial's report shows it."""

from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.data.table import label
from core.design.moments import moments
from core.questions.effect.estimate import Answer
from core.spec.reading import Kind

_MOST_LEVELS = 6


@dataclass(frozen=True)
class Gap:
    name: str
    means: tuple[float, float]
    is_share: bool
    standardized: float  # the difference, over the root of the groups' mean variance


@dataclass(frozen=True)
class Balance:
    groups: tuple[str, str]  # the one whose effect is estimated, and the one that it is compared with
    sizes: tuple[int, int]
    gaps: tuple[Gap, ...]


def compares_two_groups(analysis: Analysis) -> bool:
    (name,) = analysis.spec.question.features
    return bool(analysis.spec.features[1:]) and analysis.table[name].values.take(analysis.in_sample.rows).nunique() == 2


def balance(answer: Answer) -> Balance | None:
    """Returns `None` unless the feature has two values. A category gives the shares of its commonest levels."""
    analysis = answer.analysis
    table, rows, feature = analysis.table, analysis.in_sample.rows, analysis.table[answer.estimand.feature]
    if not compares_two_groups(analysis):
        return None
    if levels := answer.estimand.levels:
        first = feature.levels.codes[rows] == feature.levels.labels.get_indexer([levels[0]])[0]
    else:
        values = feature.numbers[rows]
        first, levels = values == values.max(), (label(float(values.max())), label(float(values.min())))
    if first.all() or not first.any():
        return None
    weights = analysis.design.weights(table, rows)

    def gap(name: str, values: np.ndarray, is_share: bool) -> Gap:
        (a, a_sd), (b, b_sd) = (
            moments(values[own], None if weights is None else weights[own]) for own in (first, ~first)
        )
        spread = np.sqrt((a_sd**2 + b_sd**2) / 2)
        return Gap(name, (a, b), is_share, float((a - b) / spread) if spread else 0.0 if a == b else np.nan)

    gaps = []
    for name in answer.controls:
        if category := analysis.design.categories.get(name):
            positions, shown = category.positions(table, rows), category.commonest(_MOST_LEVELS)
            shown = shown[shown != category.reference] if len(shown) == 2 else shown
            gaps += [gap(f"{name} = {category.levels[k]}", 1.0 * (positions == k), True) for k in shown]
        elif table[name].kind is Kind.NUMBER:
            values = table[name].numbers[rows]
            gaps.append(gap(name, values, bool(((values == 0) | (values == 1)).all())))
    return Balance(levels, (table.cases(rows[first]), table.cases(rows[~first])), tuple(gaps)) if gaps else None
