"""The settings of a forecast."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from core import limits
from core.errors import SpecError
from core.questions.predict.question import PREDICT
from core.spec import fields
from core.spec.question import Question
from core.spec.setting import Option, Setting
from core.spec.spec import Combine, FamilyName, Spec

# A forecast has a model of its own, and is tested from earlier dates. By key, the settings that it has no use for.
_UNUSED = {
    "family": "other family than the linear one",
    "threshold": "threshold",
    "exposure": "exposure",
    "absorb": "absorbed columns",
    "weights": "weights",
    "counts": "column of counts",
    "out-of": "trials",
    "independent": "independent rows",
    "estimator": "choice of estimator",
    "penalty": "penalty",
    "intercept": "fit through zero",
    "se": "choice of standard errors",
    "cluster": "clustered errors",
    "test": "test share: it is tried from earlier dates",
    "folds": "folds: it is tried from earlier dates",
    "together": "split to keep identical rows in",
    "train-only": "training rows",
    "searched": "searched terms",
}


@dataclass(frozen=True)
class Future:
    """A feature's values in the periods ahead, as typed. An empty text leaves that period's to the table."""

    column: str
    group: str  # empty without a group column
    values: tuple[str, ...]


def changing(spec: Spec, **changes: Any) -> Spec:
    """Returns the Spec of a forecast with other values for its question's fields."""
    if not isinstance(spec.question, ForecastQuestion):
        raise SpecError("Only a forecast has that; say how many periods ahead.")
    return spec.but(question=replace(spec.question, **changes))


def with_future(spec: Spec, new: Future) -> Spec:
    known = {(each.column, each.group): each for each in (*ForecastQuestion.of(changing(spec)).future, new)}
    return changing(spec, future=tuple(each for each in known.values() if any(each.values)))


def _with_ahead(spec: Spec, text: str) -> Spec:
    if isinstance(spec.question, ForecastQuestion):
        return changing(spec, ahead=int(text)) if int(text) else spec.but(question=PREDICT)
    return spec.but(question=ForecastQuestion(int(text)).instead_of(spec.question)) if int(text) else spec


def _with_typed_future(spec: Spec, text: str) -> Spec:
    column, group, *values = fields.split(text)
    return with_future(spec, Future(column, group, tuple(values)))


@dataclass(frozen=True)
class ForecastQuestion(Question):
    ahead: int  # in periods
    combine: Combine | None = None  # None: what suits the target
    future: tuple[Future, ...] = ()

    name = "forecast"
    by_regression = False
    settings = (
        Setting(
            "ahead",
            _with_ahead,
            lambda spec: [str(ForecastQuestion.of(spec).ahead)],
            Option("--ahead", "N", "with --time: forecast N periods past the last target"),
        ),
        Setting(
            "combine",
            lambda spec, text: changing(spec, combine=Combine(text)),
            lambda spec: filter(None, [ForecastQuestion.of(spec).combine]),
            Option("--combine", "HOW", "sum or mean, of a period's rows", choices=list(map(str, Combine))),
        ),
        Setting(
            "future",
            _with_typed_future,
            lambda spec: [fields.join(f.column, f.group, *f.values) for f in ForecastQuestion.of(spec).future],
        ),
    )

    def __post_init__(self) -> None:
        if not 1 <= self.ahead <= limits.MAX_PERIODS:
            raise SpecError(f"A forecast can run at most {limits.MAX_PERIODS:,} periods ahead.")

    def conflict(self, spec: Spec, key: str) -> str:
        as_it_is = {"family": spec.family is FamilyName.LINEAR, "estimator": spec.estimator.least_squares}
        return f"A forecast has no {_UNUSED[key]}." if key in _UNUSED and not as_it_is.get(key) else ""

    def for_features(self, features: Collection[str], sources: Collection[str]) -> Question:
        return replace(self, future=tuple(each for each in self.future if each.column in sources))

    def for_groups(self, groups: Collection[str]) -> Question:
        return replace(self, future=tuple(each for each in self.future if each.group in groups))
