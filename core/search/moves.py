"""The changes to a model that Improve tries, each with the words for it.

When the question is an effect, they only add terms among the controls.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from core.data.table import Column, Table, is_category
from core.design.terms import CURVES, SEASONS
from core.design.terms.spline import Spline
from core.estimators import ESTIMATORS
from core.lazy import cached_property
from core.rows.sampling import sample
from core.search.screen import MILDEST_PENALTY
from core.spec.conflicts import admitted
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Feature, Spec
from core.words import short

_MOST_SHAPED, _MOST_PAIRED = 60, 10  # curves, and interactions, are tried for this many of the strongest features
_OVERLAP = 0.9  # a rank correlation
_MOST_AS_LEVELS = 60
_POOLS = (10, 30)
_RIDGE = ESTIMATORS["ridge"]
_PENALTIES = (1e-4, 1e-3, 1e-2, 1e-1)
_SURFACE = 3  # the terms of each curve, where two are bent and joined in one move


@dataclass(frozen=True)
class Move:
    label: str  # as an order, such as "let carat curve"
    spec: Spec


@dataclass(frozen=True, eq=False)
class _Values:
    """What a column's usable rows allow. No target's value is looked at, beyond its range."""

    column: Column
    rows: np.ndarray

    @cached_property
    def counts(self) -> np.ndarray:
        values = self.column.values.take(self.rows[:: len(self.rows) // 50_000 + 1])
        return (counts := values.value_counts().to_numpy())[counts > 0]

    @cached_property
    def lowest(self) -> float:
        return np.fmin.reduce(self.column.numbers[self.rows])

    @cached_property
    def has_log(self) -> bool:
        """Over a narrow range, such as that of years, a log is all but a straight line."""
        return self.column.kind is Kind.NUMBER and 0 < 2 * self.lowest < np.fmax.reduce(self.column.numbers[self.rows])

    @cached_property
    def ranks(self) -> np.ndarray:
        """Standardized, on a sample; empty for a category."""
        ranks = pd.Series(self.column.numbers[self.rows[sample(len(self.rows), 1_000)]]).rank()
        return ((ranks - ranks.mean()) / ranks.std()).fillna(0).to_numpy() if ranks.std() > 0 else np.empty(0)

    @cached_property
    def days(self) -> float:
        days = self.column.numbers[self.rows]
        return np.fmax.reduce(days) - np.fmin.reduce(days) if self.column.kind is Kind.DATE else 0


class Moves:
    def __init__(self, table: Table, spec: Spec, usable: np.ndarray) -> None:
        self._values = {name: _Values(table[name], usable) for name in (spec.target, *spec.feature_names)}

    def rescaled(self, spec: Spec) -> Move | None:
        """Returns the move to the target's other scale, if it has one."""
        if not self._can_rescale(spec):
            return None
        if spec.log_target:
            return Move(f"model {spec.target} itself, not its log", spec.but(log_target=False))
        return _logged(spec) if self._values[spec.target].has_log else None

    def above_zero(self, spec: Spec) -> list[Move]:
        """Returns the moves after which no prediction can be negative, for a target that never is."""
        target = self._values[spec.target]
        if not self._can_rescale(spec) or target.lowest < 0:
            return []
        poisson = Move(f"model {spec.target} as a count or an amount (Poisson)", spec.with_family(FamilyName.POISSON))
        moves = [_logged(spec), poisson] if target.lowest > 0 else [poisson]
        return [
            replace(move, label=f"{move.label} to keep predictions above zero") for move in moves if admitted(move.spec)
        ]

    def _can_rescale(self, spec: Spec) -> bool:
        is_number = spec.family is FamilyName.LINEAR and not spec.yes and len(self._values[spec.target].counts) > 2
        return is_number and spec.question.judged_by_score

    def every(self, spec: Spec, strongest: Sequence[str]) -> Iterator[Move]:
        """Yields all the moves that keep the target's scale."""
        strongest = [name for name in strongest if name not in spec.question.features]
        yield from self.shapes(spec, strongest[:_MOST_SHAPED])
        yield from self._interactions(spec, strongest)
        yield from self.removals(spec)
        if spec.question.judged_by_score and (spec.estimator.least_squares or spec.estimator == _RIDGE):
            yield from (_ridge(spec, penalty) for penalty in _PENALTIES if penalty != spec.penalty)

    def steadying(self, spec: Spec) -> Move | None:
        """Returns the move to the mildest ridge, for a least-squares model with interactions."""
        if spec.estimator.least_squares and spec.interactions and spec.question.judged_by_score:
            return _ridge(spec, MILDEST_PENALTY)
        return None

    def shapes(self, spec: Spec, names: Sequence[str]) -> Iterator[Move]:
        """Yields the moves that change the own terms of one of these features."""
        for feature in map(spec.feature, names):
            for label, changed in self._changes(feature):
                # A control may only gain terms, so that it is never allowed for less well than before.
                grows = changed.category > feature.category or changed.degree >= feature.degree
                if changed != feature and (
                    spec.question.judged_by_score
                    or (grows and changed.pool <= feature.pool and changed.log == feature.log)
                ):
                    yield Move(label, spec.but(features=tuple(changed if f is feature else f for f in spec.features)))

    def _changes(self, feature: Feature) -> Iterator[tuple[str, Feature]]:
        name, values = feature.column, self._values[feature.column]
        if is_category(values.column, feature):
            for fewest in _POOLS:
                if fewest > feature.pool and 1 < (values.counts < fewest).sum() < len(values.counts):
                    yield f"pool the levels of {name} that have under {fewest} rows", replace(feature, pool=fewest)
            return
        if (distinct := len(values.counts)) < 3:
            return
        if values.has_log and not feature.log:
            yield f"take the log of {name}", replace(feature, log=True)
        for basis, kind in CURVES.items():
            for size in (size for size in kind.search_sizes if size < min(distinct, 3) or 2 * size < distinct):
                curved = replace(feature, degree=size, basis=basis)
                yield f"let {name} curve ({kind.describe(size)})" if size > 1 else f"straighten {name}", curved
                if values.has_log and not feature.log and 1 < size <= _SURFACE:
                    yield f"let the log of {name} curve ({kind.describe(size)})", replace(curved, log=True)
        for period, season in SEASONS.items():
            if values.days >= season.fewest_days:
                switch: dict = {period: True}
                yield f"add the {period} of {name}", replace(feature, **switch)
        if distinct <= _MOST_AS_LEVELS and values.column.kind is Kind.NUMBER and values.counts[1] >= _POOLS[0]:
            pool = _POOLS[0] if values.counts[-1] < _POOLS[0] else 0
            yield f"give each value of {name} its own level", Feature(name, category=True, pool=pool)

    def _interactions(self, spec: Spec, strongest: Sequence[str]) -> Iterator[Move]:
        for pair in combinations(sorted(strongest[:_MOST_PAIRED], key=spec.feature_names.index), 2):
            if self._overlap(*pair):
                continue
            label = "let {} and {} act together".format(*pair)
            if (joined := spec.with_interaction(*pair)) != spec:
                yield Move(label, joined)
            surface = joined
            for feature in map(spec.feature, pair):
                values = self._values[feature.column]
                bends = not is_category(values.column, feature) and len(values.counts) > 2 * _SURFACE
                if bends and feature.basis != Spline.basis:
                    surface = surface.with_curve(feature.column, _SURFACE, Spline.basis)
            if surface != joined:
                yield Move(f"{label}, along a curve", surface)

    def _overlap(self, first: str, second: str) -> bool:
        """Two numbers that nearly repeat each other fill only a thin strip. Off it, their products would run wild."""
        ranks = [self._values[name].ranks for name in (first, second)]
        return all(map(len, ranks)) and bool(abs(np.mean(ranks[0] * ranks[1])) > _OVERLAP)

    @staticmethod
    def removals(spec: Spec) -> Iterator[Move]:
        if not spec.question.judged_by_score:
            return
        # With identical rows kept together the features decide the split, so dropping one would move the test rows.
        for name in spec.feature_names if spec.features[1:] and not spec.together else ():
            yield Move(f"drop {name}", spec.without_feature(name))
        for pair in spec.interactions:
            others = tuple(other for other in spec.interactions if other != pair)
            yield Move("drop the interaction of {} and {}".format(*pair), spec.but(interactions=others))


def _logged(spec: Spec) -> Move:
    return Move(f"model the log of {spec.target}", spec.but(log_target=True))


def _ridge(spec: Spec, penalty: float) -> Move:
    label = f"hold the coefficients back a little (ridge, {short(penalty)})"
    return Move(label, spec.with_estimator(_RIDGE).but(penalty=penalty))
