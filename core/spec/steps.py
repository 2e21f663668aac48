"""The steps that shape a table, as a link holds them. `core.shape` carries them out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from core.errors import SpecError
from core.spec.spec import Combine, PeriodName


@dataclass(frozen=True)
class OtherFile:
    """A further table: the start of its file's fingerprint, and a sheet. Without the first, it is in the main file."""

    fingerprint: str = ""
    sheet: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(?:[0-9a-f]{12})?", self.fingerprint):
            raise SpecError("A link names a file only by its fingerprint.")


@dataclass(frozen=True)
class Stack:
    """Adds another table's rows."""

    key: ClassVar[str] = "stack"
    file: OtherFile

    @classmethod
    def parse(cls, fingerprint: str, sheet: str = "") -> Self:
        return cls(OtherFile(fingerprint, sheet))

    def parts(self) -> list[str]:
        return [self.file.fingerprint, self.file.sheet]


@dataclass(frozen=True)
class Join:
    """Adds another table's columns."""

    key: ClassVar[str] = "join"
    file: OtherFile
    on: tuple[tuple[str, str], ...] = ()  # each of our key's columns, with its partner; with none, they are found
    repeats: Combine | None = None  # what is done with its rows that share a key

    @classmethod
    def parse(cls, fingerprint: str, sheet: str = "", repeats: str = "", *names: str) -> Self:
        on = tuple(zip(names[::2], names[1::2], strict=True))
        return cls(OtherFile(fingerprint, sheet), on, Combine(repeats) if repeats else None)

    def parts(self) -> list[str]:
        return [
            self.file.fingerprint,
            self.file.sheet,
            self.repeats or "",
            *(name for pair in self.on for name in pair),
        ]


@dataclass(frozen=True)
class Unpivot:
    """Turns a run of columns into rows. With no names it takes all that are named like periods, however many."""

    key: ClassVar[str] = "unpivot"
    first: str = ""
    last: str = ""

    @classmethod
    def parse(cls, first: str, last: str) -> Self:
        return cls(first, last)

    def parts(self) -> list[str]:
        return [self.first, self.last]


@dataclass(frozen=True)
class DateFrom:
    """Adds a date, made of a year and a month, quarter, week or day, or of a year, a month and a day."""

    key: ClassVar[str] = "date-from"
    columns: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.columns) not in (2, 3):
            raise SpecError("A date is made of two or three columns, the year first.")

    @classmethod
    def parse(cls, *columns: str) -> Self:
        return cls(columns)

    def parts(self) -> list[str]:
        return list(self.columns)


@dataclass(frozen=True)
class OneRowEach:
    """Sums or averages the rows that agree in some columns."""

    key: ClassVar[str] = "each"
    by: tuple[str, ...]
    how: Combine = Combine.SUM
    period: PeriodName | None = None  # that a date among those columns is cut to

    def __post_init__(self) -> None:
        if not self.by:
            raise SpecError("Name the column that each row should be one of.")

    @classmethod
    def parse(cls, how: str, period: str, *by: str) -> Self:
        return cls(tuple(dict.fromkeys(by)), Combine(how), PeriodName(period) if period else None)

    def parts(self) -> list[str]:
        return [self.how, self.period or "", *self.by]


ShapingStep = Stack | Join | Unpivot | DateFrom | OneRowEach
KINDS: tuple[type[ShapingStep], ...] = (Stack, Join, Unpivot, DateFrom, OneRowEach)  # in their usual order


def other_files(steps: tuple[ShapingStep, ...]) -> list[str]:
    """Returns the fingerprints of the files that the steps need."""
    return [each.file.fingerprint for each in steps if isinstance(each, Stack | Join) and each.file.fingerprint]


def with_files(steps: tuple[ShapingStep, ...], new: Mapping[str, str]) -> tuple[ShapingStep, ...]:
    """Returns the steps with other files in place of those with these fingerprints."""

    def changed(step: Stack | Join) -> ShapingStep:
        return replace(step, file=replace(step.file, fingerprint=new.get(step.file.fingerprint, step.file.fingerprint)))

    return tuple(changed(step) if isinstance(step, Stack | Join) else step for step in steps)
