"""CSV files in parts: a part is a range of bytes that starts and ends between two rows."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise

import numpy as np

from core import limits
from core.data.columns import from_grid
from core.data.formats.decode import to_utf8
from core.data.formats.delimited import read_delimited
from core.data.read import TEXT, format_of, require_readable
from core.data.remarks import Log
from core.data.table import Column
from core.errors import FileError
from core.large.cluster import Cluster
from core.large.part import Cells, File, Part, naming
from core.spec.reading import Kind, Rule

PART_BYTES = 16_000_000
_HEAD_BYTES = 200_000


@dataclass(frozen=True)
class TextPart(Part):
    """`start` and `stop` count bytes."""

    lines_above: int

    def __str__(self) -> str:
        return self.file.name + (f", counting line {self.lines_above:,} as line 1" if self.start else "")

    def blocks(self, log: Log, names: Collection[str] | None) -> Iterator[tuple[str, Cells]]:
        require_readable(data := _bytes(self.file, self.start, self.stop))
        if format_of(data) != TEXT:
            raise FileError(
                "This is neither Parquet nor CSV, which are all that --dask reads; save it as one of those."
            )
        yield str(self), partial(self._columns, data, names)

    def _columns(self, data: bytes, names: Collection[str] | None, log: Log) -> list[Column]:
        data, last = to_utf8(data, log), self.stop == self.file.size
        if self.start:
            separator, header = self._header(log)
            data, log.asked = header + data, replace(log.asked, separator=separator, header_row=1)
        if self.start or not last:
            if (log.found.encoding or "").startswith(("utf-16", "utf-32")):
                raise FileError("A UTF-16 file cannot be read in parts; save it as UTF-8.")
            log.asked = replace(log.asked, without=(*log.asked.without, Rule.STACKED))
        found, grid = read_delimited(data, log, lambda share: None)
        if not last:  # only the end of a file can hold a row of totals, and it takes every column to tell one
            unused = [(name, Kind.EMPTY) for name in found.names if names is not None and name not in names]
            log.asked = replace(log.asked, keep_total=True, kinds=(*log.asked.kinds, *unused))
        return from_grid(found, grid, log, lambda share: None)

    def _header(self, log: Log) -> tuple[str, bytes]:
        """Returns the file's separator, and its names as one plain line."""
        own, head = Log(log.asked), _bytes(self.file, 0, min(_HEAD_BYTES, self.start))
        header, _ = read_delimited(to_utf8(head[: head.rfind(b"\n") + 1], own), own, lambda share: None)
        separator = own.found.separator or ","
        return separator, (separator.join('"' + name.replace('"', '""') + '"' for name in header.names) + "\n").encode()


def _bytes(file: File, start: int, stop: int) -> bytes:
    if stop - start > limits.sizes().file_bytes:
        raise FileError("No line ends were found; save the file with ordinary ones.")
    return file.read(start, stop)


@dataclass(frozen=True)
class _Range:
    file: File
    start: int
    stop: int

    def __str__(self) -> str:
        return self.file.name


@dataclass(frozen=True)
class _Scan:
    quotes: int
    lines: int
    # The end of a first line, and its number: one with an even count of quotes before it, and one with an odd count.
    cuts: dict[int, tuple[int, int]]


def _scan(some: _Range) -> _Scan:
    with naming(some):
        data = _bytes(some.file, some.start, some.stop)
    cuts: dict[int, tuple[int, int]] = {}
    quotes = start = 0
    for line, end in enumerate(re.finditer(b"\n", data), 1):
        quotes, start = quotes + data.count(b'"', start, end.end()), end.end()
        cuts.setdefault(quotes % 2, (some.start + start, line))
        if len(cuts) == 2 or start > _HEAD_BYTES:
            break
    return _Scan(data.count(b'"'), data.count(b"\n"), cuts)


def text_parts(files: list[File], cluster: Cluster) -> list[Part]:
    """A cell in quotes may hold a line break, so the quotes are counted before any cut is made."""
    ranges = [
        _Range(file, *ends)
        for file in files
        for ends in pairwise(np.linspace(0, file.size, file.size // PART_BYTES + 2, dtype=int).tolist())
    ]
    parts: list[Part] = []
    scans = zip(ranges, cluster.map(_scan, ranges, "Listing the parts"), strict=True)
    for file, own in groupby(scans, lambda pair: pair[0].file):
        cuts, quotes, lines = [(0, 0)], 0, 0
        for some, scan in own:
            # After a stray quote, such as that of 5", no line may end outside quotes. Any line end then serves.
            if (
                some.start
                and (cut := scan.cuts.get(quotes % 2) or scan.cuts.get(1 - quotes % 2))
                and cut[0] < file.size
            ):
                cuts.append((cut[0], lines + cut[1]))
            quotes, lines = quotes + scan.quotes, lines + scan.lines
        for (start, above), (stop, below) in pairwise([*cuts, (file.size, lines)]):
            parts.append(TextPart(file, start, stop, below - above, above))
    return parts
