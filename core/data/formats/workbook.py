"""Excel and OpenDocument workbooks, opened under a cap on memory and time."""

import contextlib
import io
import json
import re
import subprocess
import sys
import threading
import time
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from core import limits, words
from core.data.cells import Cells, Grid, Progress, Row, check_shape, check_unpacked, row_of
from core.data.formats.sheet_display import as_displayed
from core.data.layout.header import NO_ROWS, Header, find_header
from core.data.profile import Profile
from core.data.remarks import EVERY_COLUMN, Log, quoted_list
from core.errors import FileError, LimitError

MAX_SECONDS = 120
_DAMAGED = "This file is damaged, locked with a password or no workbook; save the table as xlsx or CSV."
_BASE_BYTES, _GROWTH, _BYTES_A_CELL = 250 * limits.MB, 16, 130
_TOO_SPARSE = (
    "A sheet is past the limit on memory, because it is mostly empty space; delete any cells far from the table, or "
    "save the table as CSV."
)
_TOO_LARGE = "This workbook's cells are past the limit on memory; keep fewer sheets or rows, or save the table as CSV."
_TOO_SLOW = "This workbook is past the limit on time; save the table as CSV."
_ISO_DURATION = re.compile(r"^PT(\d+)H(\d\d)M([\d.]+)S$")
_UNREADABLE = 2  # the exit code of sheet_process.py


def read_workbook(data: bytes, log: Log, progress: Progress) -> tuple[Header, Grid]:
    wanted, size = log.asked.sheet, _unpacked_size(data) if data.startswith(b"PK") else len(data)
    # A sheet's whole rectangle takes memory, filled or not. So the cap follows what the file can really hold.
    by_size, by_limit = _GROWTH * size, _BYTES_A_CELL * limits.sizes().cells
    with _Sheets.opened(_TOO_SPARSE if by_size < by_limit else _TOO_LARGE) as process:
        process.send(
            {
                "size": len(data),
                "memory": _BASE_BYTES + min(by_size, by_limit),
                "sheets": [wanted] if wanted else [],
                "skip": log.asked.header_row or 0,
            },
            data,
        )
        log.sheets = names = process.receive()
        if wanted and wanted not in names:
            raise FileError(f"There is no sheet {words.quoted(wanted)}; choose from {quoted_list(names, 12)}.")
        sheet = _choose(process.receive(), log)
        check_shape(sheet["height"], sheet["width"])
        header = find_header(_head(sheet), log)
        process.send(sheet["name"])
        grid = replace(_body(process, header, sheet["height"], progress), first_column=sheet["left"] + 1)
        return header, as_displayed(grid, header.names, process.receive(), log)


def _unpacked_size(data: bytes) -> int:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise FileError(_DAMAGED) from error
    check_unpacked(size := sum(member.file_size for member in members))
    if not any(member.filename.lower().startswith(("xl/", "xl\\", "content.xml")) for member in members):
        raise FileError("This is a zip archive or a document, not a workbook; unpack it, or save the table as CSV.")
    return size


class _Sheets:
    """The conversation with sheet_process.py."""

    def __init__(self, process: subprocess.Popen[bytes], too_much: str) -> None:
        assert process.stdin and process.stdout
        self._process, self._too_much, self._started = process, too_much, time.monotonic()
        self._to: IO[bytes] = process.stdin
        self._from: IO[bytes] = process.stdout

    @classmethod
    @contextlib.contextmanager
    def opened(cls, too_much: str) -> Iterator["_Sheets"]:
        command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_process.py"))]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
            sheets, timer = cls(process, too_much), threading.Timer(MAX_SECONDS, process.kill)
            timer.start()
            try:
                yield sheets
            finally:
                timer.cancel()
                process.kill()
                with contextlib.suppress(OSError):  # what it never read cannot be flushed
                    sheets._to.close()

    def send(self, message: object, data: bytes = b"") -> None:
        with contextlib.suppress(OSError):  # `receive` says why the process ended
            self._to.writelines([json.dumps(message).encode() + b"\n", data])
            self._to.flush()

    def receive(self) -> Any:
        if (line := self._from.readline()).endswith(b"\n"):
            return json.loads(line)
        if self._process.wait() == _UNREADABLE:
            raise FileError(_DAMAGED)
        raise LimitError(_TOO_SLOW if time.monotonic() - self._started >= MAX_SECONDS else self._too_much)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    # calamine leaves an OpenDocument duration of a day or more as it is stored.
    return _ISO_DURATION.sub(r"\1:\2:\3", text) if (text := str(cell)).startswith("PT") else text


def _head(sheet: dict[str, Any]) -> list[Row]:
    rows = (row_of(line, map(_text, cells)) for line, cells in sheet["rows"])
    return [row for row in rows if row.filled]


def _choose(sheets: list[dict[str, Any]], log: Log) -> dict[str, Any]:
    """The first sheet with at least a fifth as many values as the fullest."""
    sizes = [_size(sheet) for sheet in sheets]
    if not any(sizes):
        raise FileError(NO_ROWS)
    tables = [sheet for sheet, size in zip(sheets, sizes, strict=True) if 5 * size >= max(sizes)]
    log.find(sheet=tables[0]["name"])
    if len(tables) > 1:
        first, *others = (sheet["name"] for sheet in tables)
        remark = f"Read the sheet {words.quoted(first)}; there is also a table on {quoted_list(others)}."
        offer = log.offer("Read the next sheet instead", sheet=others[0], header_row=None)
        log.doubt(remark, EVERY_COLUMN, quotes=True, offer=offer)
    return tables[0]


def _size(sheet: dict[str, Any]) -> float:
    """Roughly how many numbers and dates it holds. Words count for little."""
    if not (rows := _head(sheet)):
        return 0
    profile = Profile.of(rows)
    height = len(rows) if len(rows) < 30 else sheet["height"]
    return height * (len(profile.shapes) + 0.02 * profile.filled)


def _body(process: _Sheets, header: Header, height: int, progress: Progress) -> Grid:
    width, size = len(header.names), 0
    text: list[list[pa.Array]] = [[] for _ in range(width)]
    stored: list[list[np.ndarray]] = [[] for _ in range(width)]
    lines: list[int] = []
    while batch := process.receive():
        rows = [(line, cells) for line, cells in batch if line >= header.first_line]
        rows = list(_with_gaps(rows, lines[-1] if lines else header.first_line))
        lines += [line for line, _ in rows]
        for j, column in enumerate(zip(*(cells for _, cells in rows), strict=True)):
            text[j].append(pa.array(map(_text, column), pa.string()))
            stored[j].append(np.array([cell if type(cell) in (float, int) else np.nan for cell in column]))
            size += text[j][-1].nbytes
        check_unpacked(size)
        progress(min(1, len(lines) / height))
    columns = [Cells(pa.chunked_array(text[j]), np.concatenate(stored[j], dtype=float)) for j in range(width)]
    return Grid(columns, np.array(lines, np.int32), np.full(len(lines), width, np.int16))


def _with_gaps(rows: list[tuple[int, list]], previous: int) -> Iterator[tuple[int, list]]:
    """One empty row in place of each run of them, since a gap can mark the table's end."""
    for line, cells in rows:
        if line > previous + 1:
            yield previous + 1, [""] * len(cells)
        yield line, cells
        previous = line
