"""A category's adjusted means and all their differences, as R's emmeans gives them with `counterfactuals`."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import scipy

from core.explain.effects import Contrast
from core.fit.covariance import Estimate
from core.questions.effect.estimate import MOST_LEVELS, Answer

_MOST_INTEGRALS = 45


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    difference: Estimate  # a less b; its interval and p-value have Tukey's adjustment


@dataclass(frozen=True)
class Means:
    means: tuple[Contrast, ...]  # the average prediction if every row had the level, in the target's own units
    pairs: tuple[Pair, ...]

    def between(self, a: str, b: str) -> Estimate:
        pair = next(pair for pair in self.pairs if {pair.a, pair.b} == {a, b})
        return pair.difference.times(1 if pair.a == a else -1)


def adjusted_means(answer: Answer) -> Means | None:
    """Returns `None` for a number."""
    effects, analysis, feature = answer.effects, answer.analysis, answer.estimand.feature
    if not (category := analysis.design.categories.get(feature)) or len(present := category.commonest(MOST_LEVELS)) < 2:
        return None
    labels, rows = [category.levels[k] for k in present], effects.margins.prediction({effects.place(feature): present})
    means = []
    for label, mean in zip(labels, effects.estimate(rows), strict=True):
        value, low, high = effects.margins.in_own_units(np.array([mean.value, mean.low, mean.high])).tolist()
        means.append(Contrast(label, Estimate(value, np.nan, low, high)))

    pairs = list(combinations(np.argsort(present).tolist(), 2))
    differences = effects.estimate(np.array([rows[a] - rows[b] for a, b in pairs]))
    if analysis.covariance and len(labels) > 2:
        law = scipy.stats.studentized_range(len(labels), analysis.covariance.dof)
        reach = float(law.ppf(analysis.spec.confidence)) / np.sqrt(2)
        ranges = np.array(
            [np.sqrt(2) * abs(each.value) / each.error if each.error > 0 else np.nan for each in differences]
        )
        differences = [
            replace(
                each,
                low=each.value - reach * each.error,
                high=each.value + reach * each.error,
                p=p if each.error > 0 else each.p,
            )
            for each, p in zip(differences, _upper_tails(law, ranges).tolist(), strict=True)
        ]
    return Means(
        tuple(means), tuple(Pair(labels[a], labels[b], d) for (a, b), d in zip(pairs, differences, strict=True))
    )


def _upper_tails(law: Any, ranges: np.ndarray) -> np.ndarray:
    """Each is a slow integral, so those of more than ten levels are read off a curve, to about four decimals."""
    known = np.nan_to_num(ranges)
    if len(ranges) <= _MOST_INTEGRALS or not known.any():
        return law.sf(known)
    grid = np.linspace(0, np.log1p(known.max()), _MOST_INTEGRALS)
    return scipy.interpolate.CubicSpline(grid, law.sf(np.expm1(grid)))(np.log1p(known)).clip(0, 1)
