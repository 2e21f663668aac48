"""What the Predict page's search for the best settings is asked for."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

from core.errors import SpecError
from core.spec import fields
from core.spec.setting import Option, Pair, Setting, SplitArgument

HIGHEST, LOWEST = "max", "min"


@dataclass(frozen=True)
class Bound:
    column: str
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Goal:
    aim: str = ""  # `HIGHEST`, `LOWEST`, or a wanted value of the target; empty if nothing is asked
    held: tuple[str, ...] = ()  # the inputs that stay as they are set on the page
    bounds: tuple[Bound, ...] = ()

    @property
    def value(self) -> float | None:
        return None if self.aim in ("", HIGHEST, LOWEST) else float(self.aim)

    def bounded(self, bound: Bound) -> Self:
        if bound.low is not None and bound.high is not None and bound.low > bound.high:
            raise SpecError("A range must run from its lower end to its higher one.")
        return replace(
            self, bounds=tuple(({each.column: each for each in self.bounds} | {bound.column: bound}).values())
        )

    def for_columns(self, names: Collection[str]) -> Self:
        held = tuple(name for name in self.held if name in names)
        return replace(self, held=held, bounds=tuple(each for each in self.bounds if each.column in names))


def _with_aim(link: Any, text: str) -> Any:
    aim = text if text in (HIGHEST, LOWEST) else fields.written(fields.finite(text))
    return link.but(goal=replace(link.goal, aim=aim))


def _with_bound(link: Any, text: str) -> Any:
    column, low, high = fields.split(text)
    return link.but(
        goal=link.goal.bounded(Bound(column, *(fields.finite(end) if end else None for end in (low, high))))
    )


def _held_pairs(arguments: list[str], split: SplitArgument) -> list[Pair]:
    pairs = list(map(split, arguments))
    values = [("at", fields.join(column, value)) for column, value in pairs if value is not None]
    return [*values, *(("hold", column) for column, _ in pairs)]


def _bound_pairs(arguments: list[str], split: SplitArgument) -> list[Pair]:
    return [("bound", f"{fields.join(column)}:{ends}") for column, ends in map(split, arguments)]


GOAL_SETTINGS = (
    Setting(
        "best",
        _with_aim,
        lambda link: filter(None, [link.goal.aim]),
        Option("--best", "max|min|VALUE", "find the settings of the features that give the best target"),
    ),
    Setting(
        "hold",
        lambda link, name: link.but(goal=replace(link.goal, held=tuple(dict.fromkeys([*link.goal.held, name])))),
        lambda link: link.goal.held,
        Option("--hold", "COL=VALUE", "with --best: keep a feature at this", repeats=True, to_pairs=_held_pairs),
    ),
    Setting(
        "bound",
        _with_bound,
        lambda link: [fields.join(b.column, fields.written(b.low), fields.written(b.high)) for b in link.goal.bounds],
        Option("--bound", "COL=LOW:HIGH", "with --best: keep it in this range", repeats=True, to_pairs=_bound_pairs),
    ),
)
