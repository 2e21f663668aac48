"""Sums for each distinct value of a column, which add up across the parts of a table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.table import Column
from core.errors import LimitError
from core.fit.sandwich import sums_by
from core.large.pieces import plain
from core.words import quoted

MOST_CELLS = 20_000_000  # of one `Tally`


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums for each distinct value of a column. The values, and any other keys, are the frame's index."""

    column: str
    sums: pd.DataFrame

    def __add__(self, other: "Tally") -> "Tally":
        both = pd.concat([self.sums, other.sums])
        sums = both.groupby(level=list(range(both.index.nlevels)), dropna=False, sort=False).sum()
        if sums.size > MOST_CELLS:
            raise LimitError(
                f"{quoted(self.column)} has too many distinct values for this; use a coarser column, or none."
            )
        return Tally(self.column, sums)


def by_group(column: Column, rows: np.ndarray, values: np.ndarray) -> Tally:
    """Sums the values, which have a row for each of `rows`."""
    codes, groups = pd.factorize(column.values.iloc[rows])
    return Tally(column.name, pd.DataFrame(sums_by(values, codes), pd.Index(plain(pd.Series(groups)))))
