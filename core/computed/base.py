"""What every operation on columns provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import ClassVar, Protocol

import numpy as np
import pandas as pd

from core.computed.timeline import Timeline
from core.data.table import Table
from core.errors import SpecError
from core.spec.computed import Computed, Operand
from core.spec.reading import Kind
from core.words import quoted


class Printer(Protocol):
    """Writes an operand in Python or in a spreadsheet's formula."""

    def value(self, operand: Operand) -> str:
        """Returns its number. A date is in days since 1970."""

    def among(self, column: str, levels: tuple[str, ...]) -> str:
        """Returns a test of whether the column has one of these levels."""

    def cells(self, column: str, /) -> str:
        """Returns the column as it stands."""


@dataclass(frozen=True)
class Calculation(ABC):
    computed: Computed

    reads_own_row: ClassVar[bool] = True

    @abstractmethod
    def values(self, table: Table, timeline: Callable[[], Timeline]) -> pd.Series:
        """Returns the column, with a gap wherever a source has one. Raises `SpecError` if the table does not suit."""

    def undefined(self, table: Table) -> int:
        """Returns how many rows have a gap because of a division by zero."""
        return 0

    @abstractmethod
    def describe(self) -> str:
        """Returns what it is, in words."""

    def python(self, printer: Printer) -> str:
        """Returns a pandas expression that gives the same values. Only a column of its own row's values has one."""
        raise NotImplementedError

    def spreadsheet(self, printer: Printer) -> str:
        """Returns the same as a formula for one row. A level is given by its place among `levels`."""
        raise SpecError(f"A formula for one row cannot work out {quoted(self.computed.name)}.")

    @property
    def usual_name(self) -> str:
        return self.describe()

    @property
    def levels(self) -> list[str]:
        """Those of a result that is a category of its own making."""
        return []

    @property
    def subject(self) -> str | None:
        """The source that the result is only another form of, if there is one."""
        return self.column

    @property
    def column(self) -> str:
        return self.computed.sources[0]


def constant(operand: float | date) -> float:
    return float((operand - date(1970, 1, 1)).days if isinstance(operand, date) else operand)


def numbers(table: Table, operand: Operand) -> np.ndarray:
    if not isinstance(operand, str):
        return np.full(len(table), constant(operand))
    if table[operand].kind not in (Kind.NUMBER, Kind.DATE, Kind.EMPTY):
        raise SpecError(f"{quoted(operand)} holds no numbers")
    return table[operand].numbers
