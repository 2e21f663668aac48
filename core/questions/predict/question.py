"""The question that a Spec asks unless it is told otherwise."""

from dataclasses import dataclass

from core.spec.question import Question


@dataclass(frozen=True)
class PredictQuestion(Question):
    name = "predict"


PREDICT = PredictQuestion()
