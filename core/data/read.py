"""From a file's bytes to a typed table. docs/files.md lists the rules."""

import hashlib
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from core import limits
from core.data.cells import Progress
from core.data.columns import from_grid, from_types
from core.data.formats.decode import to_utf8
from core.data.formats.delimited import read_delimited
from core.data.formats.json_records import json_columns
from core.data.formats.parquet import parquet_columns
from core.data.formats.statistics import statistics_columns
from core.data.formats.workbook import read_workbook
from core.data.remarks import Log, Remark, with_names
from core.data.table import Column, Notation, Table
from core.errors import FileError, LimitError
from core.spec.reading import Reading

TEXT, WORKBOOK, PARQUET, STATA, SPSS, JSON = "text", "workbook", "Parquet", "Stata", "SPSS", "JSON"
_SIGNATURES = {
    rb"PAR1[\0-\x1f]": PARQUET,
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": WORKBOOK,
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": STATA,
    rb"\$FL[23]@": SPSS,
    # After any byte-order mark and comments. The zero bytes are those of UTF-16.
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:[\s\0]|[/#`].*)*+"
    rb'(?:\{[\s\0]*+["}]|\[[\s\0]*+(?:[\[{]|\]\s*$))': JSON,
}
_PACKED = rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd"
_PARSED = 0.6  # the share of the work that is done once the cells are split


@dataclass(frozen=True)
class Dataset:
    """A table, and what the user should know of how it was read."""

    table: Table
    fingerprint: str  # of the bytes alone, whatever the overrides
    notes: tuple[Remark, ...] = ()  # what was skipped or changed
    doubts: tuple[Remark, ...] = ()  # choices that could go the other way and would change the numbers
    detected: Reading = field(default_factory=Reading)  # the settings in effect; None where the file has none
    format: str = TEXT
    sheets: tuple[str, ...] = ()
    lines: np.ndarray | None = field(default=None, compare=False)  # of its rows, where the file has lines
    steps: tuple[str, ...] = ()  # of a shaped table: what each step did

    @property
    def sheet(self) -> str:
        """The sheet that was read, if the file has several."""
        return self.detected.sheet or "" if self.sheets[1:] else ""

    @property
    def other_sheets(self) -> list[str]:
        return [name for name in self.sheets if name != self.sheet] if self.sheet else []

    @property
    def remarks(self) -> tuple[Remark, ...]:
        return self.notes + self.doubts


def format_of(data: bytes) -> str:
    return next((name for pattern, name in _SIGNATURES.items() if re.match(pattern, data)), TEXT)


def read(
    data: bytes,
    reading: Reading | None = None,
    progress: Progress | None = None,
    like: Mapping[str, Notation] | None = None,
) -> Dataset:
    """Reads any supported file.

    `progress` is told the share done, on the caller's thread. `like` gives, for some columns, how
    the same column of an earlier file was read.
    """
    require_readable(data)
    log, kind = Log(reading or Reading(), like or {}), format_of(data)
    log.find(missing=log.asked.missing, kept_codes=log.asked.kept_codes)
    with ThreadPoolExecutor(1) as pool:
        hashing = pool.submit(hashlib.sha256, data)
        columns = _columns(data, kind, log, progress or (lambda share: None))
    pa.default_memory_pool().release_unused()  # the cells as text, which pyarrow would hold on to
    fingerprint = hashing.result().hexdigest()
    digest = hashlib.sha256(f"{fingerprint}{log.asked!a}{log.like!a}".encode()).hexdigest()
    table = Table(tuple(columns), digest)
    notes, doubts = with_names(log.notes, table.names), with_names(log.doubts, table.names)
    return Dataset(table, fingerprint, notes, doubts, log.found, kind, tuple(log.sheets), log.lines)


def require_readable(data: bytes) -> None:
    if len(data) > (most := limits.sizes().file_bytes):
        raise LimitError(f"This file is over the limit of {most // limits.MB:,} MB; keep fewer rows or columns.")
    if re.fullmatch(rb"\s*+", data):
        raise FileError("This file is empty; check that the table was saved, and try again.")
    if re.match(_PACKED, data):
        raise FileError("This file is compressed; unpack it and try again.")


def _columns(data: bytes, kind: str, log: Log, progress: Progress) -> list[Column]:
    def splitting(share: float) -> None:
        progress(_PARSED * share)

    def typing(share: float) -> None:
        progress(_PARSED + (1 - _PARSED) * share)

    if kind == TEXT:
        return from_grid(*read_delimited(to_utf8(data, log), log, splitting), log, typing)
    if kind == WORKBOOK:
        return from_grid(*read_workbook(data, log, splitting), log, typing)
    try:
        if kind == JSON:
            return from_types(*json_columns(to_utf8(data, log), log), log, typing)
        found = parquet_columns(data, log) if kind == PARQUET else statistics_columns(data, kind == SPSS, log)
        return from_types(*found, log, typing)
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise FileError(f"This {kind} file is damaged or cut short; save it again, or as CSV.") from error
