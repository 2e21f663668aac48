"""The ratio, difference, sum or product of two columns, or of a column and a number."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from core.computed.base import Calculation, Printer, numbers
from core.computed.timeline import Timeline
from core.data.table import Table, label
from core.spec.computed import Operation

# The function, its sign in code, and its words.
OPERATORS = {
    Operation.RATIO: (np.divide, "/", "divided by"),
    Operation.DIFFERENCE: (np.subtract, "-", "minus"),
    Operation.SUM: (np.add, "+", "plus"),
    Operation.PRODUCT: (np.multiply, "*", "times"),
}


class Arithmetic(Calculation):
    def values(self, table: Table, timeline: Callable[[], Timeline]) -> pd.Series:
        with np.errstate(all="ignore"):
            found = OPERATORS[self.computed.operation][0](*(numbers(table, each) for each in self.computed.operands))
        return pd.Series(np.where(np.isfinite(found), found, np.nan))

    def undefined(self, table: Table) -> int:
        if self.computed.operation is not Operation.RATIO:
            return 0
        top, bottom = (numbers(table, each) for each in self.computed.operands)
        return int(np.count_nonzero((bottom == 0) & ~np.isnan(top)))

    def describe(self) -> str:
        return f" {OPERATORS[self.computed.operation][2]} ".join(map(label, self.computed.operands))

    @property
    def usual_name(self) -> str:
        return self.describe().replace(" divided by ", " per ")

    def python(self, printer: Printer) -> str:
        return f"{self.spreadsheet(printer)}.replace([np.inf, -np.inf], np.nan)"

    def spreadsheet(self, printer: Printer) -> str:
        return f"({f' {OPERATORS[self.computed.operation][1]} '.join(map(printer.value, self.computed.operands))})"

    @property
    def subject(self) -> str | None:
        """Revenue is no form of the price alone, but price per square metre is."""
        either_way = self.computed.operation in (Operation.SUM, Operation.PRODUCT)
        return None if either_way and self.computed.sources[1:] else self.column
