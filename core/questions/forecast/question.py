"""The settings of a forecast."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import Any

from core import limits
from core.errors import LimitError, SpecError
from core.questions.predict.question import PREDICT
from core.spec import fields
from core.spec.question import Question
from core.spec.setting import Option, Pair, Setting, SplitArgument
from core.spec.spec import Combine, FamilyName, Spec

# A forecast has a model of its own, and is tested from earlier dates. By key, the settings that it has no use for.
_UNUSED = {
    "family": "other family than the linear one",
    "root": "square root",
    "threshold": "threshold",
    "exposure": "exposure",
    "absorb": "absorbed columns",
    "weights": "weights",
    "counts": "column of counts",
    "out-of": "trials",
    "estimator": "choice of estimator",
    "penalty": "penalty",
    "intercept": "fit through zero",
    "se": "choice of standard errors",
    "cluster": "clustered errors",
    "test": "test share: it is tried from earlier dates",
    "folds": "folds: it is tried from earlier dates",
    "leave-one-out": "cross-validation: it is tried from earlier dates",
    "together": "split to keep identical rows in",
    "train-only": "training rows",
    "searched": "searched terms",
}


class Aggregate(StrEnum):
    """How a period's rows become one value."""

    SUM = "sum"
    MEAN = "mean"
    LAST = "last"  # as for a balance


class Absent(StrEnum):
    """What a period without a row stands for."""

    ZERO = "zero"
    GAP = "gap"


@dataclass(frozen=True)
class Event:
    """Days of the user's own, such as a promotion. Events of one name share their effect."""

    name: str
    first: date
    last: date

    def __post_init__(self) -> None:
        if not self.name or not 0 <= (self.last - self.first).days <= 366:
            raise SpecError("An event needs a name, and a last day within a year after its first.")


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


def combining_input(spec: Spec, column: str, how: str) -> Spec:
    ways = dict(ForecastQuestion.of(changing(spec)).combine_inputs) | {column: Combine(how)}
    return changing(spec, combine_inputs=tuple(ways.items()))


def _with_input_combined(spec: Spec, text: str) -> Spec:
    column, how = fields.split(text)
    return combining_input(spec, column, how)


def _input_pairs(arguments: list[str], split: SplitArgument) -> list[Pair]:
    return [("combine-feature", fields.join(column, how or "")) for column, how in map(split, arguments)]


def _with_event(spec: Spec, text: str) -> Spec:
    name, first, last = fields.split(text)
    new = Event(name, date.fromisoformat(first), date.fromisoformat(last))
    return changing(spec, events=tuple(dict.fromkeys([*ForecastQuestion.of(changing(spec)).events, new])))


def _event_pairs(arguments: list[str], split: SplitArgument) -> Iterator[Pair]:
    for argument in arguments:
        name, _, dates = argument.rpartition("=")
        for span in dates.split(","):
            first, _, last = span.partition("..")
            yield "event", fields.join(name, first, last or first)


def _own(key: str, parse: Callable[[str], Any], option: Option) -> Setting:
    """Returns the setting for a field of the question that holds a single value."""
    field = key.replace("-", "_")
    return Setting(
        key,
        lambda spec, text: changing(spec, **{field: parse(text)}),
        lambda spec: [fields.written(value)] if (value := getattr(spec.question, field)) else [],
        option,
    )


@dataclass(frozen=True)
class ForecastQuestion(Question):
    ahead: int  # in periods
    combine: Aggregate | None = None  # None: what suits the target
    combine_inputs: tuple[tuple[str, Combine], ...] = ()  # by column, where it is not what suits it
    absent: Absent | None = None  # None: what the rows suggest
    keep_repeats: bool = False  # rows that stand twice are both real
    one_unit: bool = False  # the target is in one unit, whatever a column of currencies says
    events: tuple[Event, ...] = ()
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
        _own(
            "combine",
            Aggregate,
            Option("--combine", "HOW", "sum, mean or last, of a period's rows", choices=list(map(str, Aggregate))),
        ),
        Setting(
            "combine-feature",
            _with_input_combined,
            lambda spec: [fields.join(*pair) for pair in ForecastQuestion.of(spec).combine_inputs],
            Option("--combine-feature", "COL=HOW", "sum or mean, for a feature", repeats=True, to_pairs=_input_pairs),
        ),
        _own(
            "absent",
            Absent,
            Option("--absent", "WHAT", "zero or gap, for a period with no row", choices=list(map(str, Absent))),
        ),
        _own("keep-repeats", fields.yes, Option("--keep-repeats", None, "rows that stand twice are both real")),
        _own("one-unit", fields.yes, Option("--one-unit", None, "the target is in one currency or unit throughout")),
        Setting(
            "event",
            _with_event,
            lambda spec: [fields.join(e.name, e.first, e.last) for e in ForecastQuestion.of(spec).events],
            Option(
                "--event",
                "NAME=DAY[..DAY],…",
                "days of your own, such as a promotion",
                repeats=True,
                to_pairs=_event_pairs,
            ),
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
        if len({each.name for each in self.events}) > limits.MAX_EVENTS:
            raise LimitError(f"Events can have at most {limits.MAX_EVENTS} different names.")

    def conflict(self, spec: Spec, key: str) -> str:
        as_it_is = {"family": spec.family is FamilyName.LINEAR, "estimator": spec.estimator.least_squares}
        return f"A forecast has no {_UNUSED[key]}." if key in _UNUSED and not as_it_is.get(key) else ""

    def for_features(self, features: Collection[str], sources: Collection[str]) -> Question:
        return replace(
            self,
            future=tuple(each for each in self.future if each.column in sources),
            combine_inputs=tuple(pair for pair in self.combine_inputs if pair[0] in sources),
        )

    def for_groups(self, groups: Collection[str]) -> Question:
        """A group with several currencies has a series for each, such as 'Leeds in usd'."""
        kept = (each for each in self.future if each.group in groups or each.group.rpartition(" in ")[0] in groups)
        return replace(self, future=tuple(kept))
