"""The whole pipeline. An analysis is a pure function of a table and a Spec."""

from dataclasses import dataclass, replace

from core.data.table import Table
from core.design.design import Design
from core.design.validate import validate_columns, validate_rows
from core.errors import SpecError
from core.evaluate.coefficients import Coefficient, coefficient_table
from core.evaluate.cross_validation import CrossValidation, cross_validate_baseline
from core.evaluate.folds import Folds
from core.evaluate.holdout import Holdout, hold_out
from core.evaluate.inference import InSample, infer
from core.evaluate.model import Model
from core.evaluate.scores import Scores
from core.evaluate.summary import Summary, summarise
from core.evaluate.time_pattern import TimePattern, time_pattern
from core.evaluate.trainer import Trainer
from core.fit.covariance import Covariance
from core.lazy import cached_property
from core.rows.select import Selection, select
from core.rows.split import TEST, Split, draw_parts
from core.spec.spec import Spec, StandardErrorKind
from core.words import count


@dataclass(frozen=True, eq=False)
class Analysis:
    table: Table
    spec: Spec
    selection: Selection
    split: Split
    model: Model  # the reported one: from all usable rows, or the training rows on request
    in_sample: InSample
    covariance: Covariance | None  # `None` where the estimator has none, or no rows are to spare
    coefficients: tuple[Coefficient, ...]
    summary: Summary
    test: Holdout | None
    folds: Folds
    cv: CrossValidation | None
    cv_baseline: Scores | None  # guessing the mean, on the same folds

    @property
    def design(self) -> Design:
        return self.model.design

    @cached_property
    def time_pattern(self) -> TimePattern:
        return time_pattern(self.model, self.table, self.spec, self.in_sample)

    @property
    def nonstationary(self) -> bool:
        """The residuals drift over time too slowly for any interval to hold, so no effect may be claimed."""
        return self.time_pattern.drifts

    @property
    def on_training(self) -> "Analysis":
        """The same analysis with the model, and the residuals, of the training rows alone.

        Whatever makes a choice looks at this, so that the test rows only judge. It has no coefficient table.
        """
        return self._on_training or self

    @cached_property
    def _on_training(self) -> "Analysis | None":
        if self.test is None or self.spec.from_training:
            return None
        model, spec = self.test.model, self.spec.but(errors=StandardErrorKind.CLASSICAL)  # the cheapest, and unused
        in_sample = infer(model, self.table, spec, self.split.train).in_sample
        return replace(self, model=model, in_sample=in_sample, covariance=None, coefficients=(), test=None)


def analyse(table: Table, spec: Spec) -> Analysis:
    selection = usable_rows(table, spec)
    parts = draw_parts(table, spec, selection)
    split = Split(selection.rows, parts[selection.rows], forward=bool(spec.time))
    trainer = Trainer(table, spec, split, split.rows)

    reported = split.training_parts if spec.from_training else (TEST, *split.training_parts)
    rows = split.of(reported)
    _require_rows(len(rows), trainer)
    model = trainer.on(reported)
    inference = infer(model, table, spec, rows)
    return Analysis(
        table=table,
        spec=spec,
        selection=selection,
        split=split,
        model=model,
        in_sample=inference.in_sample,
        covariance=inference.covariance,
        coefficients=coefficient_table(model, inference, table, spec.confidence),
        summary=summarise(model, inference, spec.estimator.least_squares),
        test=hold_out(trainer, selection.left_out[parts[selection.left_out] == TEST]),
        folds=trainer.folds,
        cv=trainer.cross_validate(),
        cv_baseline=cross_validate_baseline(trainer.folds).scores if trainer.folds.folds else None,
    )


def usable_rows(table: Table, spec: Spec) -> Selection:
    """The rows that a Spec can use, or the reason why it cannot be fitted."""
    validate_columns(table, spec)
    selection = select(table, spec)
    validate_rows(table, spec, selection.rows)
    return selection


def _require_rows(rows: int, trainer: Trainer) -> None:
    if not trainer.can_learn_from(rows):
        terms = len(trainer.design.terms)
        raise SpecError(
            f"{count(rows, 'row')} cannot determine {count(terms, 'term')}; use fewer features or lower "
            "degrees, or add rows."
        )
