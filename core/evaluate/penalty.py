"""Choosing a penalty by cross-validation."""

from dataclasses import replace

import numpy as np

from core.data.table import Table
from core.design.design import Design
from core.evaluate.blocks import TableBlocks
from core.evaluate.folds import Folds
from core.evaluate.regression import SplitRegressions
from core.evaluate.reweighting import Reweighter
from core.rows.split import Fold, draw_folds
from core.spec.spec import Spec

_WITHOUT_FOLDS = 0.01
_PILOT = 1e-3
_FEW_TERMS = 50  # with fewer, a fold is too quick to gain from a thread
_MOST_FOLDS = 5  # these are drawn again inside every outer fold


def linearised(design: Design, table: Table, spec: Spec, rows: np.ndarray) -> Design:
    """Returns a design on which squared error stands in for a generalised model's deviance, near a mild fit."""
    if not design.target.generalised:
        return design
    mild = Reweighter(design, TableBlocks.of_rows(table, rows), spec.estimator).on((0,), _PILOT, precise=False)
    return replace(design, working=mild.design.working)


def choose_penalty(design: Design, table: Table, spec: Spec, rows: np.ndarray) -> float:
    """Returns the penalty with the lowest mean squared error on the fitted scale, over folds drawn within `rows`."""
    split = draw_folds(table, spec.but(folds=min(spec.folds, _MOST_FOLDS)), rows)
    design = linearised(design, table, spec, rows)
    regressions, penalties = SplitRegressions(design, TableBlocks(table, split)), np.array(spec.estimator.penalties)

    def squared_errors(fold: Fold) -> np.ndarray:
        trained = regressions.on(fold.learn)
        path, held = spec.estimator.path(trained, penalties, rough=True), regressions.held_out(trained, fold.held)
        weights = design.weights(table, rows := split.of([fold.held]))
        squares = ((held[:, :-1] @ path.coefficients - held[:, -1:]) ** 2).sum(axis=0)
        return squares / (len(rows) if weights is None else weights.sum())

    if not split.folds:
        return _WITHOUT_FOLDS
    errors = np.mean(
        Folds(table, design, split, split.folds).map(squared_errors, threads=len(design.terms) > _FEW_TERMS), axis=0
    )
    # Of errors equal but for rounding, the strongest penalty wins.
    return float(penalties[np.argmax(errors <= errors.min() * (1 + 1e-9))])
