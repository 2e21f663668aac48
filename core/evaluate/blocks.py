"""How rows reach a fit: as blocks, whose results add up. A table in memory is one source, and `core.large` another."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.data.table import Table
from core.design.design import Design
from core.evaluate.totals import Totals
from core.rows.split import Split

Parts = tuple[int, ...]  # of a split


@dataclass(frozen=True, eq=False)
class Block:
    """Some of a table's rows, with the part of the split that each row in use belongs to."""

    table: Table
    split: Split
    first: int = 0  # the position of its first row in the whole table


class Blocks(ABC):
    @property
    @abstractmethod
    def size(self) -> int:
        """The number of rows in use."""

    @abstractmethod
    def total(self, work: Callable[[Block], Totals], doing: str) -> Totals:
        """Makes one pass over the rows, and adds up what `work` finds in each block. `doing` names the pass."""

    @abstractmethod
    def in_hand(self, parts: Parts) -> tuple[Table, np.ndarray]:
        """Returns rows of these parts that are in memory: all of them, or else a sample."""

    @abstractmethod
    def refit(self, design: Design, parts: Parts) -> Design:
        """Returns the design of a model that may learn from these parts alone."""

    @abstractmethod
    def varies_by_fold(self, design: Design) -> bool:
        """Returns whether `refit` can change the columns of the rows that it learns from."""


@dataclass(frozen=True, eq=False)
class TableBlocks(Blocks):
    """A table in memory, as one block."""

    table: Table
    split: Split

    @classmethod
    def of_rows(cls, table: Table, rows: np.ndarray) -> "TableBlocks":
        """The rows are all in part 0."""
        return cls(table, Split(rows, np.zeros(len(rows), np.int8), forward=False))

    @property
    def size(self) -> int:
        return len(self.split.rows)

    def total(self, work: Callable[[Block], Totals], doing: str) -> Totals:
        return work(Block(self.table, self.split))

    def in_hand(self, parts: Parts) -> tuple[Table, np.ndarray]:
        return self.table, self.split.of(parts)

    def refit(self, design: Design, parts: Parts) -> Design:
        rows = self.split.of(parts)
        return design.refit(self.table, rows).with_intercepts_of(self.table, rows)

    def varies_by_fold(self, design: Design) -> bool:
        return design.varies_by_fold(self.table, self.split.rows)
