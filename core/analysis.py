"""The whole pipeline. An analysis is a pure function of a table and a Spec."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from core.computed.table import with_computed
from core.data.table import Table
from core.design.design import Design
from core.design.validate import validate_columns, validate_rows
from core.evaluate.coefficients import Coefficient, coefficient_table
from core.evaluate.cross_validation import CrossValidation
from core.evaluate.error_choice import StandardErrors
from core.evaluate.evaluation import Evaluation, evaluate
from core.evaluate.folds import Folds
from core.evaluate.holdout import Holdout
from core.evaluate.in_sample import InSample
from core.evaluate.inference import Inference, infer
from core.evaluate.later import Later, on_later_rows
from core.evaluate.model import FittedModel
from core.evaluate.parts import ModelPart, model_parts
from core.evaluate.scores import Scores
from core.evaluate.summary import Summary, summarise
from core.evaluate.time_pattern import TimePattern, time_pattern
from core.fit.covariance import Covariance
from core.lazy import cached_property
from core.rows.select import Selection
from core.rows.split import Split
from core.spec.spec import Spec, StandardErrorKind


class Result(Protocol):
    """What a question is answered from. For most it is an `Analysis`."""

    @property
    def table(self) -> Table: ...

    @property
    def spec(self) -> Spec: ...


def analyse(table: Table, spec: Spec, evaluation: Evaluation | None = None) -> "Analysis":
    """Pass the `evaluation` of `spec.for_fitting` if it is in hand: nothing is then refitted."""
    table = evaluation.trainer.table if evaluation else with_computed(table, spec)
    validate_columns(table, spec)
    evaluation = evaluation or evaluate(table, spec.for_fitting)
    return Analysis(table, spec, evaluation, evaluation.model, infer(evaluation.model, table, spec, evaluation.rows))


@dataclass(frozen=True, eq=False)
class Analysis:
    table: Table
    spec: Spec
    evaluation: Evaluation
    model: FittedModel  # the reported one: from all usable rows, or the training rows on request
    inference: Inference

    # The rows

    @property
    def selection(self) -> Selection:
        return self.evaluation.selection

    @property
    def split(self) -> Split:
        return self.evaluation.split

    @property
    def folds(self) -> Folds:
        return self.evaluation.trainer.folds

    # The reported model

    @property
    def design(self) -> Design:
        return self.model.design

    @property
    def in_sample(self) -> InSample:
        return self.inference.in_sample

    @property
    def covariance(self) -> Covariance | None:
        """`None` where the estimator has none, or no rows are to spare."""
        return self.inference.covariance

    @property
    def errors(self) -> StandardErrors:
        """The kind of standard error in use, and its column of clusters."""
        return self.inference.errors

    @cached_property
    def coefficients(self) -> tuple[Coefficient, ...]:
        change, spread = self.model.standardizing(self.table, self.in_sample.rows), self.in_sample.spread
        return coefficient_table(
            self.model, self.inference.precise, self.covariance, change, spread, self.spec.confidence
        )

    @cached_property
    def parts(self) -> dict[tuple[str, ...], ModelPart]:
        return model_parts(self.model, self.covariance)

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.model, self.inference, self.table, self.spec.estimator.least_squares)

    @cached_property
    def time_pattern(self) -> TimePattern:
        return time_pattern(self.model, self.table, self.spec, self.in_sample)

    @property
    def nonstationary(self) -> bool:
        """The residuals drift over time too slowly for any interval to hold, so no effect may be claimed."""
        return self.time_pattern.drifts

    # The scores

    @property
    def test(self) -> Holdout | None:
        return self.evaluation.test if self.model is self.evaluation.model else None

    @property
    def cv(self) -> CrossValidation | None:
        return self.evaluation.cv

    @property
    def cv_baseline(self) -> Scores | None:
        """The scores of guessing the mean, on the same folds."""
        return self.evaluation.cv_baseline

    @cached_property
    def later(self) -> Later | None:
        """How a model that a search chose does on the latest rows, if its own test rows were drawn at random."""
        return on_later_rows(self.evaluation.trainer) if self.spec.searched and self.test else None

    # Related analyses

    @property
    def on_training(self) -> "Analysis":
        """The same analysis with the model, and the residuals, of the training rows alone.

        Whatever makes a choice looks at this, so that the test rows only judge.
        """
        return self._on_training or self

    @cached_property
    def _on_training(self) -> "Analysis | None":
        if self.test is None or self.spec.from_training:
            return None
        model, spec = self.test.model, self.spec.but(errors=StandardErrorKind.CLASSICAL)  # the cheapest, and unused
        inference = replace(infer(model, self.table, spec, self.split.train), covariance=None)
        return replace(self, model=model, inference=inference)

    def refitted(self, spec: Spec, without: np.ndarray | None = None) -> "Analysis":
        """Returns the analysis of another Spec on the same rows, or on all but some. It is not scored unless asked."""
        split = self.split if without is None else self.split.without(without)
        validate_rows(table := with_computed(self.table, spec), spec, split.rows)
        validate_columns(table, spec)
        evaluation = Evaluation(table, spec, self.selection, split, np.empty(0, int))
        inference = infer(evaluation.model, table, spec, evaluation.rows, last_digits=False)
        return Analysis(table, spec, evaluation, evaluation.model, inference)
