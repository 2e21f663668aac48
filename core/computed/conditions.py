"""Columns that say which side of a value a row is on, whether it has some level, or which band it is in."""

from collections.abc import Callable
from itertools import pairwise
from typing import cast

import numpy as np
import pandas as pd

from core.computed.base import Calculation, Printer, numbers
from core.computed.timeline import Timeline
from core.data.table import Table, label
from core.words import listing


def _ones(table: Table, column: str, holds: np.ndarray) -> pd.Series:
    return pd.Series(np.where(table[column].missing, np.nan, holds))


class Above(Calculation):
    def values(self, table: Table, timeline: Callable[[], Timeline]) -> pd.Series:
        return _ones(table, self.column, np.greater(*(numbers(table, each) for each in self.computed.operands)))

    def describe(self) -> str:
        return f"1 where {self.column} is above {label(self.computed.operands[1])}, and 0 elsewhere"

    @property
    def usual_name(self) -> str:
        return f"{self.column} above {label(self.computed.operands[1])}"

    def python(self, printer: Printer) -> str:
        return f"{self.spreadsheet(printer)}.astype(float).where({printer.cells(self.column)}.notna())"

    def spreadsheet(self, printer: Printer) -> str:
        return f"({' > '.join(map(printer.value, self.computed.operands))})"


class Is(Calculation):
    def values(self, table: Table, timeline: Callable[[], Timeline]) -> pd.Series:
        levels = table[self.column].levels
        return _ones(table, self.column, np.append(levels.labels.isin(self.computed.levels), False)[levels.codes])

    def describe(self) -> str:
        return f"1 where {self.usual_name}, and 0 elsewhere"

    @property
    def usual_name(self) -> str:
        return f"{self.column} is {listing(self.computed.levels, last='or')}"

    def python(self, printer: Printer) -> str:
        return f"{self.spreadsheet(printer)}.astype(float).where({printer.cells(self.column)}.notna())"

    def spreadsheet(self, printer: Printer) -> str:
        return printer.among(self.column, self.computed.levels)


class Bands(Calculation):
    """A band takes in its lower cut, as "18 to under 65" does."""

    @property
    def cuts(self) -> list[float]:
        return [float(cast(float, cut)) for cut in self.computed.operands[1:]]

    @property
    def levels(self) -> list[str]:
        cuts = list(map(label, self.cuts))
        return [f"under {cuts[0]}", *(f"{low} to under {high}" for low, high in pairwise(cuts)), f"{cuts[-1]} and over"]

    def values(self, table: Table, timeline: Callable[[], Timeline]) -> pd.Series:
        codes = np.where(table[self.column].missing, -1, np.digitize(numbers(table, self.column), self.cuts))
        return pd.Series(pd.Categorical.from_codes(codes, self.levels, ordered=True))

    def describe(self) -> str:
        return f"{self.column} in bands, cut at {listing(map(label, self.cuts), 12)}"

    @property
    def usual_name(self) -> str:
        return f"{self.column} band"

    def python(self, printer: Printer) -> str:
        edges = ", ".join(["-np.inf", *map(repr, self.cuts), "np.inf"])
        return f"pd.cut({printer.value(self.column)}, [{edges}], right=False, labels={self.levels!r}).astype(object)"

    def spreadsheet(self, printer: Printer) -> str:
        return f"({'+'.join(f'({printer.value(self.column)}>={printer.value(cut)})' for cut in self.cuts)})"
