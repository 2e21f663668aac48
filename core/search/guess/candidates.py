"""The columns among which the target is guessed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.data.table import Column, Table
from core.lazy import cached_property
from core.roles.columns import is_design_factor, is_id
from core.rows.sampling import sample
from core.spec.reading import Kind

Clues = dict[str, ArrayLike]  # for each clue, one number for each candidate: mostly 1 where it holds, and 0 where not

_MOST_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Candidates:
    table: Table
    columns: list[Column]  # in the table's order
    file_name: str

    @cached_property
    def rows(self) -> np.ndarray:
        """A sample of the table's rows, in their order."""
        return sample(len(self.table), _MOST_ROWS)

    @cached_property
    def values(self) -> pd.DataFrame:
        """The candidates on those rows."""
        return as_numbers(self.columns, self.rows)

    @cached_property
    def leading_values(self) -> pd.DataFrame:
        """The candidates on the table's first rows, where one row can be compared with the next."""
        return as_numbers(self.columns, np.arange(len(self.rows)))

    @cached_property
    def counts(self) -> list[np.ndarray]:
        """For each candidate, how many of the sampled rows have each of its values."""
        return [np.unique(own[~np.isnan(own)], return_counts=True)[1] for own in self.values.to_numpy().T]

    @cached_property
    def distinct(self) -> np.ndarray:
        return np.array([len(own) for own in self.counts])

    @cached_property
    def whole(self) -> np.ndarray:
        return ~(self.values % 1 > 0).any().to_numpy()

    @cached_property
    def two_valued(self) -> np.ndarray:
        return self.distinct <= 2

    @cached_property
    def others(self) -> list[Column]:
        """The table's other columns, apart from free text."""
        own = set(self.columns)
        return [column for column in self.table.columns if column not in own and column.kind is not Kind.TEXT]

    @cached_property
    def ids(self) -> set[Column]:
        return set(filter(is_id, self.others))

    @cached_property
    def design_factors(self) -> set[Column]:
        return set(filter(is_design_factor, [*self.columns, *self.others]))


def as_numbers(columns: list[Column], rows: np.ndarray) -> pd.DataFrame:
    """Returns some rows of these columns, with a category's levels numbered and NaN for a gap."""

    def numbers(column: Column) -> np.ndarray:
        if column.kind is not Kind.CATEGORY:
            return column.numbers[rows]
        return np.where(column.missing[rows], np.nan, column.levels.codes[rows])

    values = np.array([numbers(column) for column in columns]).reshape(len(columns), len(rows)).T
    return pd.DataFrame(np.where(np.isfinite(values), values, np.nan))
