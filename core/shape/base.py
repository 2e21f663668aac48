"""What the steps have in common."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import limits
from core.data.read import Dataset
from core.data.remarks import Remark
from core.data.table import Column, Table, Trail
from core.spec.reading import Reading
from core.spec.steps import OtherFile


@dataclass(frozen=True)
class Files:
    """The way to the tables that steps name."""

    names: Mapping[str, str]  # by fingerprint; the main file's is empty
    open: Callable[[OtherFile, Reading], Dataset]
    reading: Reading  # the main file's
    sheet: str  # the one that was read of it, if it has several
    admit: Callable[[int, int], None] = lambda rows, columns: None  # is told the size of a table before it is built

    def name(self, file: OtherFile) -> str:
        sheet = file.sheet or ("" if file.fingerprint else self.sheet)
        return f"{self.names[file.fingerprint]} ({sheet})" if sheet else self.names[file.fingerprint]

    def make_room(self, rows: int, columns: int) -> None:
        limits.require_table(rows, columns)
        self.admit(rows, columns)


@dataclass(frozen=True)
class Shaped:
    """What one step made."""

    table: Table
    sentence: str
    notes: tuple[Remark, ...] = ()
    doubts: tuple[Remark, ...] = ()


def with_trail(dataset: Dataset, name: str) -> Table:
    """Returns a file's table, knowing the line of each row."""
    rows = len(dataset.table)
    word, lines = ("row", np.arange(1, rows + 1)) if dataset.lines is None else ("line", dataset.lines)
    return replace(dataset.table, trail=Trail((f"{name}, {word}",), np.zeros(rows, np.int16), lines))


def taken(column: Column, rows: np.ndarray) -> Column:
    """Returns these rows of a column, with a gap for -1."""
    return replace(
        column, values=pd.Series(pd.api.extensions.take(column.values.array, rows, allow_fill=True), copy=False)
    )


def unused_name(name: str, names: Iterable[str]) -> str:
    names, number, free = set(names), 1, name
    while free in names:
        number += 1
        free = f"{name} ({number})"
    return free


def doubts_of(dataset: Dataset, name: str) -> tuple[Remark, ...]:
    """Returns the reader's doubts about a further file. Their buttons would change the main one, so they go."""
    return tuple(Remark(f"In {name}: {each.text}", each.columns, quotes_cells=True) for each in dataset.doubts)
