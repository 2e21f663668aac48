"""The settings of the effect question."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from core.errors import SpecError
from core.questions.predict.question import PREDICT
from core.spec import fields
from core.spec.question import Question
from core.spec.setting import Option, Setting
from core.spec.spec import Spec


def asking_effect_of(spec: Spec, column: str) -> Spec:
    if spec.question.features == (column,):
        return spec
    return spec.adding(column).but(question=EffectQuestion(column).instead_of(spec.question))


def with_randomised(spec: Spec, randomised: bool) -> Spec:
    if not isinstance(spec.question, EffectQuestion):
        raise SpecError("Only the feature of an effect can be assigned at random; say which that is.")
    return spec.but(question=replace(spec.question, randomised=randomised))


@dataclass(frozen=True)
class EffectQuestion(Question):
    feature: str  # the other features are its controls
    randomised: bool = False  # the user has said that it was assigned at random

    name = "effect"
    judged_by_score = False
    settings = (
        Setting(
            "effect",
            asking_effect_of,
            lambda spec: [EffectQuestion.of(spec).feature],
            Option("--effect", "COL", "the question is this feature's effect"),
        ),
        Setting(
            "randomised",
            lambda spec, text: with_randomised(spec, fields.yes(text)),
            lambda spec: ["yes"] if EffectQuestion.of(spec).randomised else [],
            Option("--randomised", None, "with --effect: that feature was assigned at random"),
        ),
    )

    @property
    def features(self) -> tuple[str, ...]:
        return (self.feature,)

    def conflict(self, spec: Spec, key: str) -> str:
        if key in ("fill", "blank-level"):
            return "Gaps are not filled for an effect, since a filled control is only partly allowed for."
        if key in ("estimator", "penalty") and spec.estimator.penalised:
            return f"An effect is not estimated by {spec.estimator.phrase}, whose penalty would shrink it."
        if key == "root":
            return "An effect on a square root has no plain meaning."
        return ""

    def for_features(self, features: Collection[str], sources: Collection[str]) -> Question:
        return self if self.feature in features else PREDICT

    def renamed(self, names: Mapping[str, str]) -> Question:
        return replace(self, feature=names.get(self.feature, self.feature))
