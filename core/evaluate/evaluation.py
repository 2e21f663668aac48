"""The fits that a Spec asks for: the reported one at once, and those behind the scores when they are first wanted."""

import numpy as np

from core.computed.table import with_computed
from core.data.table import Table
from core.design.validate import validate_columns, validate_rows
from core.errors import SpecError
from core.evaluate.cross_validation import CrossValidation
from core.evaluate.holdout import Holdout, hold_out
from core.evaluate.scores import Scores
from core.evaluate.trainer import Trainer
from core.lazy import cached_property
from core.rows.select import Selection, select
from core.rows.split import TEST, Split, draw_parts
from core.spec.spec import Spec
from core.words import count


def usable_rows(table: Table, spec: Spec) -> Selection:
    """Returns the rows that a Spec can use, or raises the reason why it cannot be fitted."""
    validate_columns(table, spec)
    selection = select(table, spec)
    validate_rows(table, spec, selection.rows)
    return selection


class Evaluation:
    def __init__(self, table: Table, spec: Spec, selection: Selection, split: Split, left_out: np.ndarray) -> None:
        """`left_out` are the test rows that the user removed."""
        self.selection, self.split, self._left_out = selection, split, left_out
        self.trainer = trainer = Trainer(table, spec, split, split.rows)
        reported = split.training_parts if spec.from_training else (TEST, *split.training_parts)
        self.rows = split.of(reported)
        if not trainer.can_learn_from(len(self.rows)):
            raise SpecError(
                f"{count(len(self.rows), 'row')} cannot determine {count(len(trainer.design.terms), 'term')}; use "
                "fewer features or lower degrees, or add rows."
            )
        self.model = trainer.on(reported)

    @cached_property
    def test(self) -> Holdout | None:
        return hold_out(self.trainer, self._left_out)

    @cached_property
    def cv(self) -> CrossValidation | None:
        return self.trainer.cross_validate()

    @cached_property
    def cv_baseline(self) -> Scores | None:
        return found.scores if (found := self.trainer.cross_validate_baseline()) else None


def evaluate(table: Table, spec: Spec, scored: bool = True) -> Evaluation:
    """With `scored`, the scores are worked out now, so that a cache can weigh the whole."""
    table = with_computed(table, spec)
    selection = usable_rows(table, spec)
    parts = draw_parts(table, spec, selection)
    split = Split(selection.rows, parts[selection.rows], forward=bool(spec.time))
    left_out = selection.left_out[selection.eligible[selection.left_out]]  # a shared table may lack them
    evaluation = Evaluation(table, spec, selection, split, left_out[parts[left_out] == TEST])
    if scored:
        _ = evaluation.test, evaluation.cv, evaluation.cv_baseline
    return evaluation
