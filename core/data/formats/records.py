"""Delimited text, one record at a time. A quote that is never closed costs no row."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.errors import LimitError
from core.limits import MAX_COLUMNS, MAX_ROW_BYTES, MB

SPACES = " "


class Record(NamedTuple):
    line: int
    cells: list[bytes]
    end: int  # where the next record starts
    next_line: int
    stray_quote: bool


class Splitter:
    def __init__(self, data: bytes, separator: str) -> None:
        self.data = data
        self.separator = None if separator == SPACES else separator.encode()
        mark = re.escape(self.separator or b"")
        # What ends a cell; the group is the separator, and is absent at the end of a line.
        end = rb" *+(?:(%b)|\n|\Z)" % mark if mark else rb"(?:[ \t]*+(?:\n|\Z)|([ \t]++))"
        pad = rb" *+" if mark else rb"[ \t]*+"
        self._doubled = re.compile(pad + rb'"(?P<cell>[^"]*+(?:""[^"]*+)*+)"' + end)
        self._escaped = re.compile(pad + rb'"(?P<cell>(?:[^"\\\n]|\\.)*+)"' + end)
        bare = rb"(?P<cell>(?:(?!%b).)*+)" % mark if mark else pad + rb"(?P<cell>[^ \t\n]*+)"
        self._bare = re.compile(bare + end)

    def records(self, at: int = 0, line: int = 1, width: int = 0) -> Iterator[Record]:
        """From the offset `at`, which is on line `line`. `width` is the table's, if known."""
        while at < len(self.data):
            end = self.data.find(b"\n", at) + 1 or len(self.data)
            _check_length(end - at, line)
            text = self.data[at:end]
            if b'"' not in text:
                record = Record(line, self._split(text), end, line + 1, False)
            else:
                record = self._quoted(at, len(self.data), line)
                if record.end > end and self._are_whole_rows(self.data[at : record.end], width):
                    record = self._quoted(at, end, line)
                _check_length(record.end - at, line)
            yield record
            at, line = record.end, record.next_line

    def _split(self, text: bytes) -> list[bytes]:
        return text.removesuffix(b"\n").split(self.separator, MAX_COLUMNS + 1)

    def _are_whole_rows(self, text: bytes, width: int) -> bool:
        """Two stray quotes, such as ditto marks, would otherwise merge the rows between them."""
        return width > 2 and all(len(self._split(line)) == width for line in text.splitlines())

    def _quoted(self, at: int, stop: int, line: int) -> Record:
        start, stray, more = at, False, True
        cells: list[bytes] = []
        while more and len(cells) <= MAX_COLUMNS + 1:
            if (found := self._escaped.match(self.data, at, stop)) and b'\\"' in found["cell"]:
                cell = re.sub(rb'\\([\\"])', rb"\1", found["cell"])
            elif found := self._doubled.match(self.data, at, stop):
                cell = found["cell"].replace(b'""', b'"')
            else:
                found = self._bare.match(self.data, at, stop)
                assert found  # the pattern matches anywhere
                cell = found["cell"]
                if cell.lstrip().startswith(b'"') and cell.count(b'"') % 2:
                    cell, stray = cell.lstrip()[1:], True
            cells.append(cell)
            at, more = found.end(), found[2] is not None
        if more:
            at = self.data.find(b"\n", at, stop) + 1 or stop
        return Record(line, cells, at, line + self.data.count(b"\n", start, at), stray)


def _check_length(size: int, line: int) -> None:
    if size > MAX_ROW_BYTES:
        raise LimitError(
            f"The row on line {line:,} is longer than the limit of {MAX_ROW_BYTES // MB} MB; shorten or remove it."
        )


def check_lines(data: bytes) -> None:
    """Refuses a line that is far too long, before anything has made copies of it."""
    for at in range(0, len(data) - MAX_ROW_BYTES, MAX_ROW_BYTES):
        if data.find(b"\n", at, at + MAX_ROW_BYTES + 1) < 0:
            _check_length(MAX_ROW_BYTES + 1, data.count(b"\n", 0, at) + 1)
