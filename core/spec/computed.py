"""A computed column, as a Spec holds it. `core.computed` works out its values."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum, auto
from typing import Self

from core import limits
from core.errors import SpecError
from core.spec import fields
from core.words import listing, quoted

Operand = str | float | date  # a text is a column's name


class Takes(StrEnum):
    """What an operation's arguments are."""

    OPERANDS = "two columns, or a column and a number"
    VALUE = "a column and a number or a date"
    LEVELS = "a column and some of its levels"
    CUTS = "a column and its cuts, as rising numbers"
    PERIODS = f"a column and a number of periods, from 1 to {limits.MAX_PERIODS:,}"


class Operation(StrEnum):
    RATIO = auto()
    DIFFERENCE = auto()
    SUM = auto()
    PRODUCT = auto()
    ABOVE = auto()
    IS = auto()
    BANDS = auto()
    LAG = auto()
    CHANGE = auto()
    MEAN = auto()

    @property
    def takes(self) -> Takes:
        over_time = dict.fromkeys(["lag", "change", "mean"], Takes.PERIODS)
        return {"above": Takes.VALUE, "is": Takes.LEVELS, "bands": Takes.CUTS, **over_time}.get(self, Takes.OPERANDS)


@dataclass(frozen=True)
class Computed:
    name: str
    operation: Operation
    operands: tuple[Operand, ...]
    levels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise SpecError("A computed column needs a name.")
        if not self.sources or not self._well_formed():
            raise SpecError(f"The operation {quoted(self.operation)} takes {self.operation.takes}.")

    def _well_formed(self) -> bool:
        first, *rest = self.operands
        numbers = [each for each in rest if isinstance(each, int | float)]
        if self.operation.takes is Takes.OPERANDS:
            return len(rest) == 1
        if not isinstance(first, str) or self.sources[1:]:
            return False
        return {
            Takes.VALUE: len(rest) == 1,
            Takes.LEVELS: bool(self.levels) and not rest,
            Takes.CUTS: 0 < len(rest) < limits.MAX_LEVELS and rest == sorted(set(numbers)),
            Takes.PERIODS: len(numbers) == len(rest) == 1 and numbers[0] in range(1, limits.MAX_PERIODS + 1),
        }[self.operation.takes]

    @property
    def sources(self) -> list[str]:
        """The columns that it is computed from."""
        return [each for each in self.operands if isinstance(each, str)]

    @property
    def over_time(self) -> bool:
        """Whether it reads other rows than its own."""
        return self.operation.takes is Takes.PERIODS

    @classmethod
    def parse(cls, name: str, parts: Sequence[str], is_column: Callable[[str], bool] = lambda text: False) -> Self:
        """`parts` are the operation and its arguments. A column named like a number is written in brackets: [2019]."""
        if not parts or parts[0] not in list(Operation):
            raise SpecError(f"The operation must be {listing(Operation, len(Operation), 'or')}.")
        operation, texts = Operation(parts[0]), parts[1:]
        columns = 2 if operation.takes is Takes.OPERANDS else 1
        operands = tuple(text if k < columns and is_column(text) else _operand(text) for k, text in enumerate(texts))
        if operation.takes is Takes.LEVELS:
            return cls(name, operation, operands[:1], tuple(texts[1:]))
        return cls(name, operation, operands)

    def written(self) -> str:
        """Returns it as in a link: NAME:OPERATION:ARGUMENT:ARGUMENT."""
        texts = (
            f"[{each}]" if isinstance(each, str) and _operand(each) != each else fields.written(each)
            for each in self.operands
        )
        return fields.join(self.name, self.operation, *texts, *self.levels)


def _operand(text: str) -> Operand:
    if bracketed := re.fullmatch(r"\[(.*)\]", text, re.DOTALL):
        return bracketed[1]
    try:
        return text if (value := fields.bound(text)) is None else value
    except ValueError:
        return text
