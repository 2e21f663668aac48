"""The stated limits. Those on size shrink to fit the host's memory budget."""

import os
from dataclasses import dataclass

from core.errors import LimitError

MAX_COLUMNS = 2_000
MAX_ROW_BYTES = 2_000_000  # in a text file
MAX_JSON_DEPTH = 10  # records inside records
MAX_LEVELS = 200
MAX_DEGREE = 10
MAX_SPLINE_TERMS = 24
MAX_TERMS = 500
MAX_FOLDS = 20
MAX_LEFT_OUT_IN_TURN = 100
MAX_COMPUTED = 50
MAX_STEPS = 120  # that shape a table; each stacked file is one
MAX_PERIODS = 1_000  # to look back, or to forecast ahead
MAX_SERIES = 2_000  # the groups that each get a forecast
MAX_SERIES_PERIODS = 500_000  # of the past, in all groups together
MAX_EVENTS = 30  # the names of a forecast's own events
MAX_LEFT_OUT = 100_000
MAX_LINK_CHARACTERS = 8_000
MAX_TITLE_CHARACTERS, MAX_NOTE_CHARACTERS = 150, 1_000
MAX_WORKBOOK_CELLS = 500_000  # of the rows
MAX_MARKS = 5_000
MAX_BARS = 12

MB = 1_000_000
_IDLE_MB = 550  # the server, with its libraries and the report's chart renderer loaded
LEAST_MB = 700


@dataclass(frozen=True)
class Sizes:
    file_bytes: int = 200 * MB
    unpacked_bytes: int = 2_000 * MB
    cells: int = 100_000_000
    rows: int = 100_000_000
    cache_bytes: int = 2_000 * MB
    kept_bytes: int = 1_000 * MB  # the uploads of visitors who have left and may come back
    upload_bytes: int = 8_000 * MB  # all uploads together
    work_bytes: int = 4_000 * MB  # what the work in hand may be expected to need together

    @property
    def matrix_cells(self) -> int:
        """Rows times terms, for a method that holds the whole design matrix."""
        return self.cells // 2


def sizes() -> Sizes:
    """The size limits under `SLOPEWISE_MEMORY_MB`; without it, the full ones. A server always sets it."""
    budget, full = os.environ.get("SLOPEWISE_MEMORY_MB"), Sizes()
    if not budget:
        return full
    if not budget.isdecimal() or int(budget) < LEAST_MB:
        raise LimitError(f"SLOPEWISE_MEMORY_MB must be a whole number of megabytes, {LEAST_MB} or more.")
    # Through every page and export a row costs about 500 bytes and a cell 55; `benchmarks/hosting.py` checks the sum.
    spare = int(budget) - _IDLE_MB
    return Sizes(
        file_bytes=min(full.file_bytes, spare // 30 * MB),
        unpacked_bytes=min(full.unpacked_bytes, spare // 3 * MB),
        cells=min(full.cells, spare // 110 * 1_000_000),
        rows=min(full.rows, spare * 600),
        cache_bytes=spare // 6 * MB,
        kept_bytes=spare // 15 * MB,
        upload_bytes=spare * 2 // 5 * MB,
        work_bytes=spare * 2 // 5 * MB,
    )


def require_table(rows: int, columns: int) -> None:
    """Refuses a shaped table of this size, before it is built."""
    most = sizes()
    if rows > most.rows or columns > MAX_COLUMNS or rows * columns > most.cells:
        raise LimitError(
            f"That would give {rows:,} rows of {columns:,} columns, past the limit of {most.rows:,} rows, "
            f"{MAX_COLUMNS:,} columns or {most.cells:,} cells; use smaller files."
        )


def require_matrix(rows: int, terms: int, purpose: str) -> None:
    """Refuses work that must hold a whole design matrix of this size."""
    if rows * terms > (most := sizes().matrix_cells):
        raise LimitError(
            f"With {purpose}, rows times terms may be at most {most:,}; use fewer terms, or filter the rows."
        )
