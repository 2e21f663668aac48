"""The one number that the effect question asks for."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from core.analysis import Analysis
from core.errors import SlopewiseError
from core.estimators import OLS
from core.evaluate.inference import infer
from core.explain.averages import Held
from core.explain.effects import Contrast, Effects
from core.explain.steps import Step, step_for
from core.fit.covariance import Estimate, estimates
from core.lazy import cached_property
from core.questions.effect.question import EffectQuestion
from core.spec.spec import FamilyName, Spec

T = TypeVar("T")
MOST_LEVELS = 25  # of more, the commonest are compared


@dataclass(frozen=True)
class Estimand:
    """What is estimated, in terms that hold for any model with this feature: one level less another, or a rise."""

    feature: str
    step: Step  # that sentences speak of; for levels it has size 1
    levels: tuple[str, str] | None = None
    derivative: bool = False  # the average slope, and not the change over the step; they differ only along a curve

    def margin(self, effects: Effects, held: Held | None = None) -> np.ndarray:
        """Returns it, per unit, as a row of `core.explain.margins`.

        The value is NaN if the rows cannot determine it.
        """
        design, held = effects.design, held or {}
        if self.levels is None and self.derivative:
            row = effects.margins.slope(design.numbers[self.feature], held)
        elif self.levels is None:
            row = effects.margins.rise(design.numbers[self.feature], self.step, held) / self.step.size
        elif set(self.levels) <= set((category := design.categories[self.feature]).levels):
            both = np.array([category.levels.index(level) for level in self.levels])
            row = np.subtract(*effects.margins.prediction({**held, design.place(category): both}))
        else:
            return np.full(len(design.terms) + 1, np.nan)
        null = effects.analysis.model.solution.null
        if (np.abs(row[:-1] @ null) > 1e-6 * np.abs(row[:-1]).max() * np.abs(null).max(axis=0, initial=0)).any():
            row[-1] = np.nan
        return row

    def of(self, effects: Effects) -> Estimate:
        return effects.estimate(self.margin(effects)[None])[0]


class Answer:
    """The effect that an analysis asks for. Its estimates are per unit, on the scale of the family's effects."""

    def __init__(self, analysis: Analysis, derivative: bool = False) -> None:
        self.analysis, self.effects = analysis, Effects(analysis)
        self._results: dict[Callable, Any] = {}
        self._alone: dict[Spec, Effects] = {}
        self.estimand = replace(
            _estimand(self.effects, EffectQuestion.of(analysis.spec).feature), derivative=derivative
        )
        self.margin = self.estimand.margin(self.effects)
        self.estimate = self.effects.estimate(self.margin[None])[0]

    def once(self, work: Callable[["Answer"], T]) -> T:
        """Returns `work(self)`, which is worked out only once."""
        if work not in self._results:
            self._results[work] = work(self)
        return self._results[work]

    @property
    def controls(self) -> list[str]:
        return [name for name in self.analysis.spec.feature_names if name != self.estimand.feature]

    @property
    def randomised(self) -> bool:
        return EffectQuestion.of(self.analysis.spec).randomised

    @property
    def twins(self) -> tuple[str, ...]:
        """The controls that the feature cannot be told apart from."""
        return self.effects.twins(self.estimand.feature)

    @property
    def stands(self) -> bool:
        """Whether there is an estimate that can be given in words."""
        return math.isfinite(self.estimate.value) and not self.analysis.nonstationary and not self.twins

    @property
    def many_levels(self) -> bool:
        """The estimand is then only the widest of several gaps: that between the highest level and the lowest."""
        category = self.analysis.design.categories.get(self.estimand.feature)
        return bool(category and np.count_nonzero(category.shares) > 2)

    def stepped(self, estimate: Estimate) -> Estimate:
        return estimate.times(self.estimand.step.size)

    def under(self, spec: Spec) -> Estimate:
        """Returns the same estimand under another model of the same rows; NaN if that cannot be fitted."""
        with suppress(SlopewiseError):
            return self.estimand.of(Effects(self.analysis.refitted(self.with_same_errors(spec))))
        return Estimate(np.nan)

    def without(self, control: str) -> Estimate:
        """Returns the estimate with a control left out. A line is then solved from the factor that it has already."""
        analysis, design = self.analysis, self.analysis.design
        if design.working or not (analysis.spec.estimator.least_squares and design.intercept and self.stands):
            return self.under(analysis.spec.without_feature(control))
        model, spec = analysis.model.without(design.terms_of(control)), self.with_same_errors(analysis.spec)
        covariance = infer(model, analysis.table, spec, analysis.in_sample.rows, last_digits=False).covariance
        row = self.margin[None, :-1]
        return estimates(row @ model.coefficients, row, covariance, spec.confidence)[0]

    def with_same_errors(self, spec: Spec) -> Spec:
        """An absorbed column goes on clustering the errors after it is taken out of the model."""
        return spec.but(errors=self.analysis.errors.kind, cluster=self.analysis.errors.cluster)

    @cached_property
    def unadjusted(self) -> Estimate:
        with suppress(SlopewiseError):
            return self.estimand.of(self.alone(self.analysis.spec))
        return Estimate(np.nan)

    def alone(self, spec: Spec) -> Effects:
        """Returns the effects of such a model with nothing allowed for."""
        spec = self.with_same_errors(spec.with_features(spec.question.features).absorbing(()))
        if spec not in self._alone:
            self._alone[spec] = Effects(self.analysis.refitted(spec))
        return self._alone[spec]

    @cached_property
    def least_squares(self) -> Effects:
        """The same terms fitted as a plain line, for the methods that are exact only there."""
        spec, target = self.analysis.spec, self.analysis.design.target
        plain = spec.with_estimator(OLS)
        if target.family.predicts_chance:
            plain = plain.with_family(FamilyName.LINEAR).but(yes=target.yes)
        return self.effects if plain == spec else Effects(self.analysis.refitted(plain))

    def by_partner(self) -> dict[str, list[Contrast]]:
        """Returns the effect within each level, or at a low, middle and high value, of what it interacts with."""
        effects, found = self.effects, {}
        for partner in effects.partners(self.estimand.feature):
            conditions = effects.conditions(partner)
            rows = np.array([self.estimand.margin(effects, {effects.place(partner): at.position}) for at in conditions])
            found[partner] = list(map(Contrast, (at.label for at in conditions), effects.estimate(rows)))
        return found


def _estimand(effects: Effects, feature: str) -> Estimand:
    table, category = effects.analysis.table, effects.design.categories.get(feature)
    if category is None:
        number = effects.design.numbers[feature]
        step = step_for(number, number.positions(table, effects.rows), table[feature], prefer_one=True)
        return Estimand(feature, step)
    reference, present = effects.reference(category), category.commonest(MOST_LEVELS)
    if len(present) > 2:
        means = effects.margins.prediction({effects.place(feature): present})[:, -1]
        reference, other = present[np.argsort(means, kind="stable")[[0, -1]]]
    else:
        other = next((k for k in present if k != reference), reference)
    return Estimand(feature, Step(1.0, ""), (category.levels[other], category.levels[reference]))
