"""Cross-validation of any model: a regression, a tree or a baseline."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from core.data.table import Table
from core.evaluate.baselines import MeanModel
from core.evaluate.folds import Folds, Tick, unwatched
from core.evaluate.scores import Scores, mean_scores
from core.rows.split import Fold
from core.threads import map_threads


class Scorable(Protocol):
    @property
    def converged(self) -> bool: ...

    def residuals(self, table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns actual less predicted: in the target's own units, and on the scale that the model fits."""


Learner = Callable[[tuple[int, ...]], Scorable]  # trains a model on these parts of the split


@dataclass(frozen=True, eq=False)
class CrossValidation:
    rows: np.ndarray  # the rows predicted, rising
    residuals: np.ndarray  # each from a model that did not see the row, in the target's own units
    link_residuals: np.ndarray  # the same on the fitted scale
    folds: tuple[Scores, ...]  # each fold's or, if they are `pooled`, those of all the rows
    converged: bool
    training_rmse: float  # the mean over the folds' own training rows; NaN unless it was asked for
    count: int  # of the folds
    pooled: bool

    @property
    def scores(self) -> Scores:
        return mean_scores(self.folds)


def cross_validate(
    folds: Folds, learner: Learner, tick: Tick = unwatched, training: bool = False, threads: bool = False
) -> CrossValidation:
    """Returns the held-out residual of each row, and each fold's scores. There must be some folds."""
    table, split = folds.table, folds.split
    models = dict(folds.map(lambda fold: (fold.held, learner(fold.learn)), tick, threads))
    residuals, on_link = np.empty(len(table)), np.empty(len(table))
    size = folds.design.block_rows
    pieces = [piece for piece in split.pieces(size) if piece[0] in models]
    found = map_threads(lambda piece: models[piece[0]].residuals(table, piece[1]), pieces, len(split.rows) > 2 * size)
    for (_, rows), both in zip(pieces, found, strict=True):
        residuals[rows], on_link[rows] = both

    def held_out_scores(fold: Fold) -> Scores:
        return folds.score(held := split.of([fold.held]), residuals[held])

    def training_rmse(fold: Fold) -> float:
        return folds.score(seen := split.of(fold.learn), models[fold.held].residuals(table, seen)[0]).rmse

    rows = split.of(models)
    own_units = residuals[rows]
    return CrossValidation(
        rows=rows,
        residuals=own_units,
        link_residuals=own_units if np.array_equal(own_units, on_link[rows]) else on_link[rows],
        folds=(folds.score(rows, own_units),) if folds.pooled else tuple(folds.map(held_out_scores)),
        converged=all(model.converged for model in models.values()),
        training_rmse=float(np.mean(folds.map(training_rmse))) if training else np.nan,
        count=len(folds.folds),
        pooled=folds.pooled,
    )


def cross_validate_baseline(folds: Folds) -> CrossValidation:
    found = cross_validate(folds, lambda parts: MeanModel.fit(folds.design, folds.table, folds.split.of(parts)))
    if not found.pooled or "auc" not in found.scores.more:
        return found
    # The mean without a yes is lower than that without a no, which would pass for a perfectly wrong ranking.
    return replace(found, folds=(replace(found.scores, more={**found.scores.more, "auc": 0.5}),))
