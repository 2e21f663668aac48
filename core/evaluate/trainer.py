"""Training one Spec on any parts of a split."""

import numpy as np

from core.data.table import Table
from core.design.learn import learn
from core.evaluate.cross_validation import CrossValidation, cross_validate
from core.evaluate.folds import Folds, enough
from core.evaluate.model import Model
from core.evaluate.penalty import choose_penalty
from core.evaluate.regression import SplitRegressions
from core.lazy import cached_property
from core.rows.split import TEST, Split
from core.spec.spec import Spec


class Trainer:
    def __init__(self, table: Table, spec: Spec, split: Split, usable: np.ndarray) -> None:
        """`usable` are all the rows that the Spec can use, though `split` may hold only some of them.

        The terms and the reference levels come from those. Under a penalty or a constraint the reference is part of
        the model, so picking it from other rows would score another model than the one reported.
        """
        self.table, self.spec, self.split, self.design = table, spec, split, learn(table, spec, usable)
        self._regressions = SplitRegressions(self.design, table, split)
        self._penalties: dict[tuple[int, ...], float] = {}

    def can_learn_from(self, rows: int) -> bool:
        """A penalty gives an answer even with more terms than rows."""
        return rows >= (2 if self.spec.estimator.penalised else max(2, len(self.design.terms)))

    def on(self, parts: tuple[int, ...]) -> Model:
        spec, penalty = self.spec, None
        if spec.estimator.penalised:
            penalty = spec.penalty or self._penalty(tuple(part for part in parts if part != TEST) or parts)
        return Model.fit(self._regressions.on(parts), spec.estimator, penalty)

    def _penalty(self, parts: tuple[int, ...]) -> float:
        if parts not in self._penalties:
            self._penalties[parts] = choose_penalty(self.design, self.table, self.spec, self.split.of(parts))
        return self._penalties[parts]

    @cached_property
    def folds(self) -> Folds:
        """The folds that can judge this model."""
        split = self.split
        usable = [fold for fold in split.folds if self.can_learn_from(split.sizes[list(fold.learn)].sum())]
        return Folds(self.table, self.design, split, enough(split, usable))

    def cross_validate(self) -> CrossValidation | None:
        """Returns `None` if the rows are too few for folds."""
        return cross_validate(self.folds, self.on) if self.folds.folds else None
