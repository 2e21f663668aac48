"""Judging a model on rows that it did not learn from: the test set, and the folds."""

from dataclasses import dataclass

import numpy as np

from core.data.table import Table
from core.evaluate.model import Model
from core.evaluate.scores import Scores, baseline_misses, gain, last_value_misses, mean_scores, score
from core.evaluate.trainer import Trainer
from core.fit.covariance import Estimate
from core.rows.split import Split
from core.spec.spec import Spec


@dataclass(frozen=True, eq=False)
class Holdout:
    model: Model  # trained on the training rows alone
    rows: np.ndarray
    actual: np.ndarray
    misses: np.ndarray
    scores: Scores
    baseline: Scores
    gain: Estimate
    last_value: Scores | None  # a second baseline, with a time column
    unknown_levels: int  # rows with a level that training did not have
    with_left_out: Scores | None  # the scores if the test rows left out by hand are counted


@dataclass(frozen=True, eq=False)
class CrossValidation:
    rows: np.ndarray  # the rows predicted, rising
    misses: np.ndarray  # each from a model that did not see the row, in the target's own units
    residuals: np.ndarray  # the same on the fitted scale
    folds: tuple[Scores, ...]
    baseline_folds: tuple[Scores, ...]
    converged: bool

    @property
    def scores(self) -> Scores:
        return mean_scores(self.folds)

    @property
    def baseline(self) -> Scores:
        return mean_scores(self.baseline_folds)


def hold_out(trainer: Trainer, left_out: np.ndarray) -> Holdout | None:
    """`None` if there are no test rows, or too few others. `left_out` are test rows that the user removed."""
    table, spec, split = trainer.table, trainer.spec, trainer.split
    train, rows = split.train, split.test
    if not len(rows) or not trainer.can_learn_from(len(train)):
        return None
    model = trainer.on(split.training_parts)
    design = model.design
    actual, weights, misses = (design.target.own(table, rows), design.weights(table, rows), model.misses(table, rows))
    baseline = baseline_misses(design, table, train, rows)

    last_value = None
    if spec.time:
        repeated = last_value_misses(design, table, spec, split.rows, spec.time)[np.isin(split.rows, rows)]
        last_value = score(actual, np.where(np.isnan(repeated), baseline, repeated), weights)
    unknown = np.zeros(len(rows), bool)
    for category in design.categories:
        unknown |= category.unknown(table, rows)
    return Holdout(
        model=model,
        rows=rows,
        actual=actual,
        misses=misses,
        scores=score(actual, misses, weights),
        baseline=score(actual, baseline, weights),
        gain=gain(table, spec, rows, misses, baseline, weights),
        last_value=last_value,
        unknown_levels=int(unknown.sum()),
        with_left_out=_score_on(model, table, np.union1d(rows, left_out)) if len(left_out) else None,
    )


def _score_on(model: Model, table: Table, rows: np.ndarray) -> Scores:
    # Rows left out by hand were never validated: one may be infinite, or have no log.
    with np.errstate(all="ignore"):
        design = model.design
        return score(design.target.own(table, rows), model.misses(table, rows), design.weights(table, rows))


def cross_validate(table: Table, spec: Spec, split: Split) -> CrossValidation | None:
    """On the split's folds, whose rows must all be usable under `spec`. `None` if they are too few."""
    return cross_validation(Trainer(table, spec, split))


def cross_validation(trainer: Trainer) -> CrossValidation | None:
    table, split, design = trainer.table, trainer.split, trainer.design
    folds = [fold for fold in split.folds if trainer.can_learn_from(split.sizes[list(fold.learn)].sum())]
    # Looking forward, the first folds may have too little to learn from; other folds stand or fall together.
    if len(folds) < (2 if split.forward else max(2, len(split.folds))):
        return None
    models = {fold.held: trainer.on(fold.learn) for fold in folds}
    misses, residuals = np.empty(len(table)), np.empty(len(table))
    for part, rows in trainer.pieces():
        if model := models.get(part):
            target, centred = model.design.target, model.centred(table, rows)
            residuals[rows] = fitted_scale = target.centred(table, rows) - centred
            misses[rows] = target.own(table, rows) - model.restore(centred) if target.log else fitted_scale

    scores, baselines = [], []
    for fold in folds:
        held = split.of([fold.held])
        actual, weights = design.target.own(table, held), design.weights(table, held)
        scores.append(score(actual, misses[held], weights))
        baselines.append(score(actual, baseline_misses(design, table, split.of(fold.learn), held), weights))
    rows, converged = split.of(models), all(model.converged for model in models.values())
    misses = misses[rows]
    residuals = residuals[rows] if design.target.log else misses
    return CrossValidation(rows, misses, residuals, tuple(scores), tuple(baselines), converged)
