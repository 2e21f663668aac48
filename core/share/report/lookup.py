"""The calculator's sheet of levels. A formula finds a level's row there, and so never has to spell the level out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_range_abs

from core import expression as ex
from core.data.table import Column, Table
from core.design.terms.category import Categorical
from core.explain.formula import Printer, formula_number
from core.share.report.sheet import Book
from core.spec.spec import Spec

_UNKNOWN = "\0"  # stands for any level that is not listed


class LevelsSheet:
    """A sheet with a list in each column, which is added when it is first needed."""

    def __init__(self, book: Book) -> None:
        self._book, self._columns = book, 0

    def add(self, heading: str, values: Sequence[object]) -> str:
        """Writes a list, and returns its range."""
        book, place = self._book, self._columns
        sheet = book.file.get_worksheet_by_name("Levels") or book.file.add_worksheet("Levels")
        sheet.set_column(place, place, 24)
        for row, value in enumerate([heading, *values]):
            book.put(sheet, row, place, value, None if row else book.heading)
        self._columns += 1
        return f"Levels!{xl_range_abs(1, place, len(values), place)}"


@dataclass(frozen=True)
class Lookup:
    """An input that has levels. A list that goes with them has two more rows: for an empty cell, and for any other."""

    levels: tuple[str, ...]
    blank: str | None  # the one that stands for a gap
    cell: str  # holds the row of the input's level

    @staticmethod
    def row_formula(entry: str, listed: str, count: int) -> str:
        """Returns the formula of `cell`. MATCH would read wildcards, ignore case and stop at 255 characters."""
        found = f'SUMPRODUCT(EXACT({listed}&"",{entry}&"")*(ROW({listed})-1))'
        return f'IF({entry}="",{count + 1},IF({found}>0,{found},{count + 2}))'

    @property
    def rows(self) -> list[str | None]:
        return [*(None if level == self.blank else level for level in self.levels), None, _UNKNOWN]

    def values(self, node: ex.Expression) -> np.ndarray:
        """Returns a factor's value in each row."""
        return np.array([_value(node, level) for level in self.rows], float)

    def known(self, category: Categorical) -> np.ndarray:
        """Returns 1 in each row that the model can predict for."""
        table = Table((Column(category.column, pd.Series(self.rows, dtype="str")),))
        rows = np.arange(len(table))
        return 1.0 - np.logical_or.reduce(
            [category.unknown(table, rows), *(faulty for faulty, _ in category.faults(table, rows))]
        )


def _value(node: ex.Expression, level: str | None) -> float:
    match node:
        case ex.IfMissing(fill=fill, otherwise=otherwise):
            return fill if level is None else _value(otherwise, level)
        case ex.IsLevel():
            return level == node.level
        case ex.NotAmong():
            return node.or_missing if level is None else level not in node.levels
        case _:
            return level is None


class LookupPrinter(Printer):
    """Prints whatever depends on an input's level as a look-up in the sheet of levels."""

    def __init__(
        self, table: Table, spec: Spec, cells: Mapping[str, str], lookups: Mapping[str, Lookup], sheet: LevelsSheet
    ) -> None:
        super().__init__(table, spec, cells)
        self._lookups, self._sheet = lookups, sheet

    def looked_up(self, name: str, heading: str, values: np.ndarray) -> str:
        return f"INDEX({self._sheet.add(f'{name}: {heading}', values.tolist())},{self._lookups[name].cell})"

    def parts(self, total: ex.Sum) -> Iterator[tuple[list[str], str]]:
        """Yields the columns and the formula of each part of a sum. All the levels of an input make one part."""
        by_level: dict[tuple[str, tuple[ex.Expression, ...]], np.ndarray] = defaultdict(lambda: np.zeros(()))
        for factors, weight in total.items():
            own = max(filter(self._is_level, factors), key=lambda each: len(self._lookup(each).levels), default=None)
            if own is None:
                yield list(map(ex.column_of, factors)), self.sum({factors: weight})
            else:
                key = ex.column_of(own), tuple(each for each in factors if each is not own)
                by_level[key] = by_level[key] + weight * self._lookup(own).values(own)
        for (name, others), weights in by_level.items():
            columns = [name, *map(ex.column_of, others)]
            heading = f"times {columns[1]}" if others else "adds"
            yield columns, "*".join([self.looked_up(name, heading, weights), *map(self.printed, others)])

    def printed(self, node: ex.Expression) -> str:
        if isinstance(node, ex.ByLevel):
            numbers = pd.Series(node.values, node.levels).reindex(self._lookup(node).rows)
            known = self.looked_up(node.column, "known", 1.0 * numbers.notna().to_numpy())
            return f"{self.looked_up(node.column, 'adds', numbers.fillna(0).to_numpy())}/{known}"
        if isinstance(node, ex.Clipped):
            return f"MEDIAN({formula_number(node.low)},{self.printed(node.of)},{formula_number(node.high)})"
        if isinstance(node, ex.Cubic):
            return self._cubic(node)
        if self._is_level(node):
            return self.looked_up(ex.column_of(node), "1 or 0", self._lookup(node).values(node))
        return super().printed(node)

    def _cubic(self, node: ex.Cubic) -> str:
        """Looks up the coefficients of the piece that the input falls in."""
        name, x = ex.column_of(node), self.printed(ex.Clipped(node.of, node.breaks[0], node.breaks[-1]))
        # The first knot is written as the formula has it, so that no rounding can put an input below it.
        knots = self._sheet.add(f"{name}: knots", [float(f"{knot:.15g}") for knot in node.breaks[:-1]])
        powers = (self._sheet.add(f"{name}: power {3 - k}", own) for k, own in enumerate(node.pieces))
        found = [f"LOOKUP({x},{knots},{own})" for own in powers]
        return reduce(lambda higher, lower: f"({higher}*({x}-LOOKUP({x},{knots}))+{lower})", found)

    def among(self, column: str, levels: tuple[str, ...]) -> str:
        if column not in self._lookups:
            return super().among(column, levels)
        return self.looked_up(
            column, "1 or 0", np.array([each in levels for each in self._lookups[column].rows], float)
        )

    def _known(self, category: Categorical) -> str:
        if category.column not in self._lookups:
            return super()._known(category)
        return self.looked_up(category.column, "known", self._lookups[category.column].known(category))

    def _is_level(self, node: ex.Expression) -> bool:
        test = node.otherwise if isinstance(node, ex.IfMissing) else node
        return isinstance(test, ex.IsLevel | ex.NotAmong | ex.IsMissing) and test.column in self._lookups

    def _lookup(self, node: ex.Expression) -> Lookup:
        return self._lookups[ex.column_of(node)]
