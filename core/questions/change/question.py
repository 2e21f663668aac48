"""The settings of the question "did the change work?"."""

from dataclasses import dataclass, replace
from typing import Any

from core.errors import SpecError
from core.spec import fields
from core.spec.question import Question
from core.spec.setting import Option, Pair, Setting, SplitArgument
from core.spec.spec import FamilyName, Spec

# By key, the settings that it has no use for.
_UNUSED = {
    "root": "square root",
    "threshold": "threshold",
    "absorb": "absorbed columns: its groups and periods are absorbed already",
    "out-of": "trials",
    "fill": "filling of gaps",
    "penalty": "penalty",
    "intercept": "fit through zero",
    "se": "choice of standard errors: they follow from the groups",
    "cluster": "choice of clusters: they follow from the groups",
    "test": "test share",
    "folds": "folds",
    "leave-one-out": "cross-validation",
    "together": "split to keep identical rows in",
    "train-only": "training rows",
    "searched": "searched terms",
}


def changing(spec: Spec, **changes: Any) -> Spec:
    """Returns the Spec that asks about a change, with these values for its question's fields."""
    own = spec.question if isinstance(spec.question, ChangeQuestion) else ChangeQuestion().instead_of(spec.question)
    return spec.but(question=replace(own, **changes))


def _with_treated(spec: Spec, text: str) -> Spec:
    column, *levels = fields.split(text)
    return changing(spec, treated=column, levels=tuple(levels))


def _treated_pairs(arguments: list[str], split: SplitArgument) -> list[Pair]:
    pairs = list(map(split, arguments))
    if len({column for column, _ in pairs}) > 1 or any(level is None for _, level in pairs):
        raise SpecError("--treated takes COL=LEVEL, and one column throughout.")
    return [("treated", fields.join(pairs[0][0], *(level for _, level in pairs)))]


def _treated(spec: Spec) -> list[str]:
    question = ChangeQuestion.of(spec)
    return [fields.join(question.treated, *question.levels)] if question.treated else []


@dataclass(frozen=True)
class ChangeQuestion(Question):
    """The change is given by a `column`, or else by a time and by who got it."""

    column: str = ""  # it turns from no to yes where the change is in force
    at: str = ""  # a date or a number of the time column
    treated: str = ""  # the column that says who got it; without one, everyone did
    levels: tuple[str, ...] = ()  # those that did

    name = "change"
    by_regression = judged_by_score = False
    settings = (
        Setting(
            "change",
            lambda spec, column: changing(spec, column=column),
            lambda spec: filter(None, [ChangeQuestion.of(spec).column]),
            Option("--change", "COL", "did it work? COL turns from no to yes where the change is in force"),
        ),
        Setting(
            "change-at",
            lambda spec, time: changing(spec, at=time),
            lambda spec: filter(None, [ChangeQuestion.of(spec).at]),
            Option("--change-at", "TIME", "or: the change came at this time"),
        ),
        Setting(
            "treated",
            _with_treated,
            _treated,
            Option("--treated", "COL=LEVEL", "with --change-at: for these rows", repeats=True, to_pairs=_treated_pairs),
        ),
    )

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.column, self.treated]))

    def conflict(self, spec: Spec, key: str) -> str:
        if key in ("change-at", "treated") and self.column:
            return "A column that marks the change already says when it came, and for whom."
        if key == "family" and spec.family is FamilyName.LOGISTIC:
            return "A change in a yes/no is measured in points, with no logistic model."
        if key == "estimator" and not spec.estimator.least_squares:
            return "The question of a change has no choice of estimator."
        return f"The question of a change has no {_UNUSED[key]}." if key in _UNUSED else ""
