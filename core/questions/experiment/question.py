"""The setting that takes the rows for the runs of a designed experiment."""

from dataclasses import dataclass

from core.spec import fields
from core.spec.question import Question
from core.spec.setting import Option, Setting
from core.spec.spec import Spec

# By key, the settings that it has no use for.
_UNUSED = {
    "absorb": "absorbed columns",
    "counts": "counts of rows",
    "out-of": "trials",
    "time": "split by time",
    "intercept": "fit through zero",
    "train-only": "training rows",
    "penalty": "penalty",
}


def _asking(spec: Spec, text: str) -> Spec:
    return spec.but(question=ExperimentQuestion().instead_of(spec.question)) if fields.yes(text) else spec


@dataclass(frozen=True)
class ExperimentQuestion(Question):
    name = "experiment"
    judged_by_score, of_set_runs = False, True
    settings = (
        Setting(
            "experiment",
            _asking,
            lambda spec: ["yes"],
            Option("--experiment", None, "the rows are the runs of a designed experiment: which factors matter?"),
        ),
    )

    def conflict(self, spec: Spec, key: str) -> str:
        if key == "searched":
            return "An experiment keeps the model that its design was made for."
        if key == "estimator" and not spec.estimator.least_squares:
            return "An experiment has no choice of estimator."
        return f"An experiment has no {_UNUSED[key]}." if key in _UNUSED else ""
