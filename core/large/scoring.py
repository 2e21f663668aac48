"""The test and cross-validated scores of a large table, from sums over its blocks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.evaluate.model import Model
from core.evaluate.scores import Scores, gain_from, mean_scores
from core.fit.covariance import Estimate
from core.large.errors import by_group
from core.large.rows import Block
from core.large.totals import Totals
from core.large.training import Trained
from core.rows.split import TEST


@dataclass(frozen=True)
class Scored:
    model: Scores
    baseline: Scores


def score_sums(judged: Mapping[int, tuple[Model, float]], group: str | None, block: Block) -> Totals:
    """For each part of the split: the weighted squares and sizes of the model's errors, and of the baseline's."""
    table, found = block.table, Totals()
    for part, (model, mean) in judged.items():
        if not len(rows := block.split.of([part])):
            continue
        errors = np.array([model.residuals(table, rows)[0], model.design.target.actual(table, rows) - mean])
        weighted = errors if (weights := model.design.weights(table, rows)) is None else errors * weights
        squares = weighted * errors
        found["errors", part] = np.array([squares.sum(axis=1), np.abs(weighted).sum(axis=1)])
        if part == TEST:
            found["paired"] = by_group(table[group], rows, squares.T) if group else squares @ squares.T
    return found


def _scored(trained: Trained, found: Totals, part: int) -> Scored:
    target = trained.targets[part]
    return Scored(
        *(
            Scores(1 - squares / (target.squares or np.nan), (squares / target.weight) ** 0.5, sizes / target.weight)
            for squares, sizes in found["errors", part].T.tolist()
        )
    )


def tested(trained: Trained, found: Totals) -> tuple[Scored, Estimate] | None:
    """Returns the test scores, and the gain of `core.evaluate.scores.gain`."""
    if TEST not in trained.judged:
        return None
    (ours, theirs), paired, units = found["errors", TEST][0], found["paired"], trained.sizes[TEST]
    if not isinstance(paired, np.ndarray):
        sums = paired.sums.to_numpy()
        paired, units = sums.T @ sums, len(sums)
    contrast = np.array([1 / (ours or 1), -1 / (theirs or 1)]) / 2
    variance = max(0.0, contrast @ paired @ contrast) * units / max(1, units - 1)
    return _scored(trained, found, TEST), gain_from(ours, theirs, variance, units)


def cross_validated(trained: Trained, found: Totals) -> Scored | None:
    folds = [_scored(trained, found, part) for part in trained.judged if part != TEST]
    if not folds:
        return None
    return Scored(mean_scores(tuple(f.model for f in folds)), mean_scores(tuple(f.baseline for f in folds)))
