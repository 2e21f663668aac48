"""Fitting a generalised linear model by iteratively reweighted least squares, with any estimator that allows it."""

from dataclasses import replace

import numpy as np

from core.data.table import Table
from core.design.design import Design
from core.design.working import Working
from core.estimators.base import Estimator
from core.evaluate.model import FittedModel
from core.evaluate.regression import Regression
from core.rows.sampling import sample

_MOST_ROUNDS, _MOST_FIRTH_ROUNDS = 40, 300
# Newton's method squares its error in each round, so a step this small leaves one of about its square. The reported
# fit goes further, since its standard errors come from the weights before the last step.
_PRECISE, _FOR_SCORES, _ON_MANY_ROWS = 1e-7, 2e-4, 5e-3
_PILOT_ROWS = 20_000
_FIRTH_STEP = 2 / 3  # a full step would swing to and fro for a level of one row


def fit_generalised(
    design: Design,
    table: Table,
    rows: np.ndarray,
    estimator: Estimator,
    penalty: float | None,
    like: FittedModel | None = None,
) -> FittedModel:
    """Returns the fit by maximum likelihood or, where that has no finite answer, by Firth's correction.

    `like` is the same model on other rows. The fit then starts from it, and is only precise enough to be scored.
    """
    design, many = design.refit(table, rows), len(rows) > 5 * _PILOT_ROWS
    tolerance = _PRECISE if like is None else _ON_MANY_ROWS if many else _FOR_SCORES
    if like is None and many:
        like = _iterate(design, table, rows[sample(len(rows), _PILOT_ROWS)], estimator, penalty, None, _FOR_SCORES)
    elif like and like.firth:
        return _firth(design, table, rows, estimator)
    for start in [like.coefficients, None] if like and like.converged else [None]:
        if (model := _iterate(design, table, rows, estimator, penalty, start, tolerance)).converged:
            return model
    return _firth(design, table, rows, estimator) if estimator.least_squares else model


def _round(
    design: Design, table: Table, rows: np.ndarray, estimator: Estimator, penalty: float | None, working: Working
) -> FittedModel:
    return FittedModel.fit(Regression.of(replace(design, working=working), table, rows), estimator, penalty)


def _iterate(
    design: Design,
    table: Table,
    rows: np.ndarray,
    estimator: Estimator,
    penalty: float | None,
    start: np.ndarray | None,
    tolerance: float,
) -> FittedModel:
    family = design.target.generalised
    assert family
    for done in range(_MOST_ROUNDS):
        model = _round(design, table, rows, estimator, penalty, Working(family, start))
        if start is not None:
            step = model.coefficients - start
            size, gain = _size(step, start), np.sum((model.solution.r @ step[model.solution.kept]) ** 2)
            if size < tolerance or (gain < 1e-14 and size < 1e-4):
                return model
            # Where a feature separates the answers, coefficients keep growing while the fit no longer improves.
            if not np.isfinite(gain) or (done > 5 and gain < 1e-5 and size > 5e-3 and estimator.least_squares):
                break
        start = model.coefficients
    return replace(model, converged=False)


def _firth(design: Design, table: Table, rows: np.ndarray, estimator: Estimator) -> FittedModel:
    family = design.target.generalised
    assert family
    model = _round(design, table, rows, estimator, None, Working(family))
    coefficients, last, rate = model.coefficients, np.zeros(len(design.terms)), _FIRTH_STEP
    for _ in range(_MOST_FIRTH_ROUNDS):
        model = _round(design, table, rows, estimator, None, Working(family, coefficients, model.solution.inverse))
        step = model.coefficients - coefficients
        if _size(step, coefficients) < _PRECISE / 10:
            return model
        rate = rate / 2 if step @ last < -0.9 * (last @ last) else min(_FIRTH_STEP, 1.1 * rate)
        coefficients, last = coefficients + rate * step / max(1, _size(step, coefficients)), step
    return replace(model, converged=False)


def _size(step: np.ndarray, coefficients: np.ndarray) -> float:
    return float(np.abs(step).max() / (1 + np.abs(coefficients).max()))
