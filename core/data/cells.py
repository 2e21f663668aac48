"""A table's cells before they have kinds."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.errors import LimitError

Progress = Callable[[float], object]

_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*")


class Row(NamedTuple):
    line: int  # where it starts in the file or sheet, counted from 1
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    @property
    def is_rule(self) -> bool:
        """A line drawn with dashes, as under the header of a printed table."""
        return all(_RULE.fullmatch(cell) for cell in self.cells if cell)


def row_of(line: int, cells: Iterable[str]) -> Row:
    return Row(line, [" ".join(cell.split()) for cell in cells])


@dataclass(frozen=True)
class Cells:
    """One column. `stored` has the numbers that a workbook holds as numbers, and NaN elsewhere."""

    text: pa.ChunkedArray
    stored: np.ndarray | None = None
    unit: str = ""  # of the stored numbers

    def take(self, rows: np.ndarray | slice) -> Self:
        text = self.text[rows] if isinstance(rows, slice) else self.text.take(rows)
        return replace(self, text=text, stored=None if self.stored is None else self.stored[rows])


@dataclass(frozen=True)
class Grid:
    """The rows below a header, cut or padded to one width."""

    columns: list[Cells]
    lines: np.ndarray
    widths: np.ndarray  # how many cells each row had in the file
    first_column: int | None = 1  # where a spreadsheet shows the first of `columns`; None if not in cells of their own
    extra_lines: int = 0  # lines above the rows that get no row of their own in a spreadsheet
    overflow: Mapping[int, str] = field(default_factory=dict)  # by line, the next cell of the first rows that were cut

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, place: int) -> Row:
        return row_of(int(self.lines[place]), (c.text[int(place)].as_py() for c in self.columns))

    def keep(self, wanted: np.ndarray) -> Self:
        kept = np.flatnonzero(wanted)
        # Cutting off the end needs no copy.
        rows = slice(len(kept)) if not len(kept) or kept[-1] == len(kept) - 1 else kept
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows], widths=self.widths[rows])


def text_columns(rows: Iterable[Iterable[str | bytes]], width: int) -> list[pa.Array]:
    """Rows turned into `width` columns, padded with empty cells."""
    columns = zip_longest([""] * width, *rows, fillvalue="")
    return [pa.array(column[1:], pa.string()) for column, _ in zip(columns, range(width), strict=False)]


def mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return pc.fill_null(flags, False).to_numpy(zero_copy_only=False)


def matches(text: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    """Whole cells. pyarrow compiles the pattern on every call, which only a long column repays."""
    if len(text) < 300:
        match = re.compile(pattern, re.ASCII).fullmatch
        return np.array([cell is not None and bool(match(cell)) for cell in text.to_pylist()], bool)
    return mask(pc.match_substring_regex(text, f"^(?:{pattern})$"))


def check_shape(rows: int, columns: int) -> None:
    if columns > limits.MAX_COLUMNS:
        raise LimitError(
            f"This table has more than the limit of {limits.MAX_COLUMNS:,} columns; keep only those you need."
        )
    if rows > (most := limits.sizes().rows):
        raise LimitError(f"This table has more than the limit of {most:,} rows; keep fewer of them.")
    if rows * columns > (most := limits.sizes().cells):
        raise LimitError(
            f"This table has more than the limit of {most // 1_000_000:,} million cells; keep fewer rows or columns."
        )


def check_unpacked(size: int) -> None:
    if size > (most := limits.sizes().unpacked_bytes):
        raise LimitError(
            f"This file unpacks to more than the limit of {most // limits.MB:,} MB; keep fewer rows or columns."
        )
