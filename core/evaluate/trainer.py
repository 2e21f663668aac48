"""Training one Spec on any parts of a split."""

from dataclasses import replace

import numpy as np

from core.data.table import Table
from core.design.learn import learn
from core.evaluate.blocks import TableBlocks
from core.evaluate.cross_validation import CrossValidation, cross_validate, cross_validate_baseline
from core.evaluate.folds import Folds, enough
from core.evaluate.model import FittedModel, fit_lines
from core.evaluate.penalty import choose_penalty
from core.evaluate.regression import SplitRegressions
from core.evaluate.reweighting import Reweighter
from core.lazy import cached_property
from core.rows.split import TEST, Fold, Split, one_by_one
from core.spec.spec import Spec

_WORTH_THREADS = 1_000_000  # cells of the rows, and steps of the factor
_MOST_UNKNOWN = 0.1  # the share of a fold's held-out rows whose level it has not seen
_MOST_LEVERAGE = 2  # their mean leverage: the variance from not knowing the coefficients, over that of the noise


class Trainer:
    def __init__(self, table: Table, spec: Spec, split: Split, usable: np.ndarray) -> None:
        """`usable` are all the rows that the Spec can use, though `split` may hold only some of them.

        The terms and the reference levels come from those. Under a penalty or a constraint the reference is part of
        the model, so picking it from other rows would score another model than the one reported.
        """
        self.table, self.spec, self.split, self.design = table, spec, split, learn(table, spec, usable)
        self._usable, self._regressions = usable, SplitRegressions(self.design, TableBlocks(table, split))
        self._reweighter = Reweighter(self.design, self._regressions.blocks, spec.estimator)
        self._penalties: dict[tuple[int, ...], float] = {}

    def can_learn_from(self, rows: int) -> bool:
        """A penalty gives an answer even with more terms than rows."""
        return rows >= (2 if self.spec.estimator.shrinks else max(2, len(self.design.terms)))

    def on(self, parts: tuple[int, ...]) -> FittedModel:
        spec, penalty = self.spec, None
        if spec.estimator.penalised:
            penalty = spec.penalty or self._penalty(tuple(part for part in parts if part != TEST) or parts)
        if self.design.target.generalised:
            return self._reweighter.on(parts, penalty)
        return fit_lines(self._regressions.blocks, self._regressions.on_each([parts]), spec.estimator, penalty)[parts]

    def _penalty(self, parts: tuple[int, ...]) -> float:
        if parts not in self._penalties:
            self._penalties[parts] = choose_penalty(self.design, self.table, self.spec, self.split.of(parts))
        return self._penalties[parts]

    @cached_property
    def folds(self) -> Folds:
        """The folds that can judge this model. Every estimator gets the same, unless only a penalty can fit."""
        split, rows = self.split, self._rows_learnt_from
        design = self._straight.design if self.spec.estimator.by_block else self.design
        usable = [fold for fold in split.folds if rows(fold) >= max(2, len(design.terms))]
        if not enough(split, usable):
            usable = [fold for fold in split.folds if self.can_learn_from(rows(fold))]
        elif split.forward:
            usable = list(filter(self._has_seen_enough, usable))
        return Folds(self.table, self.design, split, enough(split, usable))

    def _rows_learnt_from(self, fold: Fold) -> int:
        return int(self.split.sizes[list(fold.learn)].sum())

    def _has_seen_enough(self, fold: Fold) -> bool:
        """An early fold in time may lack some months, or be unable to tell a trend from a season. It judges nothing.

        Curves are left out of this test: one that swings out beyond its rows must be seen to fail.
        """
        trained, rows = self._straight.on(fold.learn), self.split.of([fold.held])
        if trained.design.has_unknown_level(self.table, rows).mean() > _MOST_UNKNOWN:
            return False
        held = self._straight.held_out(trained, fold.held)
        return bool(np.sum((held[:, :-1] @ trained.solution.inverse) ** 2) <= _MOST_LEVERAGE * len(rows))

    @cached_property
    def _straight(self) -> SplitRegressions:
        if (spec := self.spec.straightened()) == self.spec:
            return self._regressions
        return SplitRegressions(learn(self.table, spec, self.split.rows), self._regressions.blocks)

    @cached_property
    def _one_by_one(self) -> "Trainer":
        return Trainer(self.table, self.spec, one_by_one(self.table, self.spec, self.split), self._usable)

    @property
    def _scoring_folds(self) -> Folds:
        """Those of the reported score. Choices and comparisons use `folds` in any case, which cost far less."""
        return replace(self._one_by_one.folds, pooled=True) if self.spec.leave_one_out else self.folds

    def cross_validate(self) -> CrossValidation | None:
        """Returns `None` if the rows are too few for folds."""
        folds = self._scoring_folds
        if not folds.folds:
            return None
        if folds.pooled:
            return cross_validate(folds, self._one_by_one.on)
        # The folds share only what the reported fit has left, so they can run side by side.
        rows, terms = len(self.split.rows), len(self.design.terms)
        return cross_validate(folds, self.on, threads=rows * terms + terms**3 > _WORTH_THREADS)

    def cross_validate_baseline(self) -> CrossValidation | None:
        return cross_validate_baseline(folds) if (folds := self._scoring_folds).folds else None
