"""Fitting a generalised linear model by iteratively reweighted least squares, with any estimator that allows it."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.design.design import Design
from core.design.working import Working
from core.estimators.base import Estimator
from core.evaluate.blocks import Blocks, Parts, TableBlocks
from core.evaluate.model import FittedModel
from core.evaluate.regression import Regression, SplitRegressions, gradient
from core.rows.sampling import sample

_MOST_ROUNDS, _MOST_FIRTH_ROUNDS = 40, 300
# Newton's method squares its error in each round, so a step this small leaves one of about its square. The reported
# fit goes further, since its standard errors come from the weights before the last step.
_PRECISE, _FOR_SCORES, _ON_MANY_ROWS = 1e-7, 2e-4, 3e-2
_PILOT_ROWS = 20_000
_SETTLED = 1e-2  # after a step this small, an estimator keeps the penalties that it has chosen
_FIRST_FIRTH_STEP = 2 / 3  # a full step would swing to and fro for a level of one row
_FIRTH_PRECISE, _FIRTH_FOR_SCORES = 1e-14, 1e-2  # the squared length of the next step, in standard errors


class Reweighter:
    """Fits one design to any parts of a split: by maximum likelihood or, where that is infinite, by Firth's correction.

    The first fit is precise. The others start from it, and are only precise enough to be scored.
    """

    def __init__(self, design: Design, blocks: Blocks, estimator: Estimator) -> None:
        self._design, self._blocks, self._estimator = design, blocks, estimator
        self._many = blocks.size > 5 * _PILOT_ROWS
        self._first: FittedModel | None = None
        # The last round of the first fit. It has each part's sums, so another fit's first step takes no pass.
        self._near: SplitRegressions | None = None

    def on(self, parts: Parts, penalty: float | None, precise: bool = True) -> FittedModel:
        design, like = self._blocks.refit(self._design, parts), self._first
        tolerance = _PRECISE if precise and not like else _ON_MANY_ROWS if self._many else _FOR_SCORES
        model = self._fitted(design, parts, penalty, tolerance)
        self._first = like or model
        return model

    def _fitted(self, design: Design, parts: Parts, penalty: float | None, tolerance: float) -> FittedModel:
        like, plain = self._first, self._estimator.least_squares
        if like and like.firth:
            return self._firth(design, parts, tolerance, like.coefficients)
        if plain and self._has_a_settled_level(design, parts):
            return self._firth(design, parts, tolerance, None)
        if not like and self._many:
            table, rows = self._blocks.in_hand(parts)
            pilot = TableBlocks.of_rows(table, rows[sample(len(rows), _PILOT_ROWS)])
            like = Reweighter(self._design, pilot, self._estimator).on((0,), penalty, precise=False)
        for start in [like.coefficients, None] if like and like.converged else [None]:
            if (model := self._iterate(design, parts, penalty, start, tolerance)).converged:
                return model
        return self._firth(design, parts, tolerance, None) if plain else model

    def _working(self, design: Design, *at: Any) -> Design:
        assert design.target.generalised
        return replace(design, working=Working(design.target.generalised, *at))

    def _regression(self, design: Design, parts: Parts, start: np.ndarray | None) -> Regression:
        if self._many and not self._first:
            self._near = SplitRegressions(self._working(self._design, start), self._blocks)
            return self._near.on(parts)
        return Regression.of_parts(self._working(design, start), self._blocks, parts)

    def _iterate(
        self, design: Design, parts: Parts, penalty: float | None, start: np.ndarray | None, tolerance: float
    ) -> FittedModel:
        estimator = self._estimator
        for done in range(_MOST_ROUNDS):
            if self._near and self._first and start is self._first.coefficients and not estimator.by_block:
                regression = self._near.on(parts)
            else:
                regression = self._regression(design, parts, start)
            model = FittedModel.fit(regression, estimator, penalty)
            if start is not None:
                step = model.coefficients - start
                size, gain = _size(step, start), np.sum((model.solution.r @ step[model.solution.kept]) ** 2)
                if size < tolerance or (gain < 1e-14 and size < 1e-4):
                    return model
                if size < _SETTLED or done > 6:
                    estimator = estimator.settled(model.prior)
                # Where a feature separates the answers, coefficients keep growing while the fit no longer improves.
                if not np.isfinite(gain) or (
                    done > 5 and gain < 1e-5 and size > 5e-3 and self._estimator.least_squares
                ):
                    break
            start = model.coefficients
        return replace(model, converged=False)

    def _has_a_settled_level(self, design: Design, parts: Parts) -> bool:
        """A level whose rows all have the lowest answer, or all the highest, needs an infinite coefficient."""
        if not isinstance(self._blocks, TableBlocks) or not design.intercept:
            return False
        table, rows = self._blocks.in_hand(parts)
        actual, chance = design.target.actual(table, rows), design.target.family.predicts_chance
        for category in design.categoricals:
            codes = category.positions(table, rows)
            sizes, totals = np.bincount(codes), np.bincount(codes, actual)
            if ((sizes > 0) & ((totals == 0) | ((totals == sizes) & chance))).any():
                return True
        return False

    def _firth(self, design: Design, parts: Parts, tolerance: float, start: np.ndarray | None) -> FittedModel:
        """Climbs the penalised likelihood by Fisher scoring, with the step lengths of Barzilai and Borwein (1988)."""

        def round_at(*at: Any) -> FittedModel:
            regression = Regression.of_parts(self._working(design, *at), self._blocks, parts)
            return FittedModel.fit(regression, self._estimator, None)

        coefficients, rate, converged = round_at().coefficients if start is None else start, _FIRST_FIRTH_STEP, False
        last: tuple[np.ndarray, np.ndarray] | None = None  # the move, and the score before it
        for _ in range(_MOST_FIRTH_ROUNDS):
            solution = round_at(coefficients).solution
            if coefficients[~solution.kept].any():  # these rows lack a level that the start had
                coefficients = solution.coefficients
                continue
            score = gradient(self._working(design, coefficients, solution), coefficients, self._blocks, parts)
            gain = score @ (step := solution.bread @ score)
            if converged := bool(gain < (_FIRTH_PRECISE if tolerance == _PRECISE else _FIRTH_FOR_SCORES)):
                break
            if last and (bend := last[0] @ (change := last[1] - score)) > 0:
                rate = float(np.clip(bend / (change @ solution.bread @ change), 0.1, 10))
            last = (rate * step / max(1, _size(rate * step, coefficients)), score)
            coefficients = coefficients + last[0]
        return replace(round_at(coefficients, solution), converged=converged)


def _size(step: np.ndarray, coefficients: np.ndarray) -> float:
    return float(np.abs(step).max() / (1 + np.abs(coefficients).max()))
