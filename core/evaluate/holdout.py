"""Scoring a model on the test rows."""

from dataclasses import dataclass

import numpy as np

from core.evaluate.baselines import MeanModel, last_value_residuals
from core.evaluate.model import FittedModel
from core.evaluate.scores import Scores, gain
from core.evaluate.trainer import Trainer
from core.fit.covariance import Estimate
from core.rows.split import TEST, units


@dataclass(frozen=True, eq=False)
class Holdout:
    model: FittedModel  # trained on the training rows alone
    rows: np.ndarray
    actual: np.ndarray
    residuals: np.ndarray
    scores: Scores
    baseline: Scores
    gain: Estimate
    last_value: Scores | None  # a second baseline, with a time column
    unknown_levels: int  # rows with a level that training did not have
    with_left_out: Scores | None  # the scores if the test rows left out by hand are counted


def hold_out(trainer: Trainer, left_out: np.ndarray) -> Holdout | None:
    """Returns `None` if there are no test rows, or too few others. `left_out` are test rows that the user removed."""
    table, spec, split, score = trainer.table, trainer.spec, trainer.split, trainer.folds.score
    train, rows = split.train, split.test
    if not len(rows) or not trainer.can_learn_from(len(train)):
        return None
    model = trainer.on(split.training_parts)
    design, residuals = model.design, model.residuals(table, rows)[0]
    baseline = MeanModel.fit(design, table, train).residuals(table, rows)[0]

    last_value = with_left_out = None
    if spec.time:
        repeated = last_value_residuals(design.target, table, spec, split.rows, spec.time)[np.isin(split.rows, rows)]
        last_value = score(rows, np.where(np.isnan(repeated), baseline, repeated))
    if len(left_out):
        with np.errstate(all="ignore"):  # these rows were never validated: one may be infinite, or have no log
            with_left_out = score(more := np.union1d(rows, left_out), model.residuals(table, more)[0])
    together = table[spec.time].numbers[split.rows] if spec.time else units(table, spec, split.rows)
    tested = None if together is None else together[split.parts == TEST]
    return Holdout(
        model=model,
        rows=rows,
        actual=design.target.actual(table, rows),
        residuals=residuals,
        scores=score(rows, residuals),
        baseline=score(rows, baseline),
        gain=gain(tested, bool(spec.time), residuals, baseline, design.weights(table, rows)),
        last_value=last_value,
        unknown_levels=int(design.has_unknown_level(table, rows).sum()),
        with_left_out=with_left_out,
    )
