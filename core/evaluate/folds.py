"""Which folds of a split can judge a model, and the one loop over them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from core.data.table import Table
from core.design.design import Design
from core.evaluate.scores import Scores, score
from core.rows.split import Fold, Split
from core.threads import map_threads

T = TypeVar("T")

# Called before each fold with the share of the work that is done. It may raise, to abandon the work.
Tick = Callable[[float], object]


def unwatched(share: float) -> None:
    """The Tick of work that nobody follows."""


@dataclass(frozen=True, eq=False)
class Folds:
    """The folds that models are scored on. Any two models that are scored on the same `Folds` can be compared."""

    table: Table
    design: Design  # for its target and weights, which the scores use
    split: Split
    folds: tuple[Fold, ...]  # none if the rows are too few
    # They are too small to score one by one, so their misses are scored together, as PRESS is.
    pooled: bool = field(default=False, kw_only=True)

    def map(self, work: Callable[[Fold], T], tick: Tick = unwatched, threads: bool = False) -> list[T]:
        """Returns the result of `work` on each fold. Use `threads` only where no fold's work depends on another's."""
        results: list[T] = []
        tick(0)
        for result in map_threads(work, self.folds, threads):
            results.append(result)
            if len(results) < len(self.folds):
                tick(len(results) / len(self.folds))
        return results

    def score(self, rows: np.ndarray, residuals: np.ndarray) -> Scores:
        target, weights = self.design.target, self.design.weights(self.table, rows)
        more = target.family.more_scores(actual := target.actual(self.table, rows), actual - residuals, weights)
        return replace(score(actual, residuals, weights), more=more)


def enough(split: Split, usable: list[Fold]) -> tuple[Fold, ...]:
    """Returns the usable folds, or none if they are too few. Only a split by time may go without some of its folds."""
    return tuple(usable) if len(usable) >= max(2, 0 if split.forward else len(split.folds)) else ()
