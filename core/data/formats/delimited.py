"""CSV and its kin. pyarrow reads each stretch that is a plain rectangle, and `Splitter` the rest."""

import re
from dataclasses import dataclass, replace
from itertools import islice, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core import words
from core.data.cells import Cells, Grid, Progress, check_shape, text_columns
from core.data.formats.records import SPACES, Splitter, check_lines
from core.data.formats.separator import head, is_aligned, vote
from core.data.layout.header import NO_ROWS, Header, find_header
from core.data.remarks import Log, at
from core.errors import FileError

_STRETCH_BYTES = 4_000_000
_SLOW_CELLS = 500_000  # held as Python objects at one time
_MOST_OVERFLOW = 500
_SEP_LINE = re.compile(rb'"?sep=([!-~\t ])"?[,;\t ]*\n', re.IGNORECASE)
_NOT_TABLES = {
    rb"<(?:\?xml|!doctype|html|table|meta|head|div)": "a web page or XML",
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "formatted text",
}


@dataclass(frozen=True)
class _Stretch:
    columns: list[list[pa.Array]]
    lines: np.ndarray
    widths: np.ndarray
    end: int
    next_line: int


def read_delimited(data: bytes, log: Log, progress: Progress) -> tuple[Header, Grid]:
    """`data` is UTF-8 with plain line ends."""
    for pattern, what in _NOT_TABLES.items():
        if re.match(rb"\s*(?:%b)" % pattern, data[:1000], re.IGNORECASE):
            raise FileError(f"This file is {what}, not a table; save the table as CSV or xlsx and try again.")
    if re.fullmatch(rb"[,;|\s]*+", data):
        raise FileError(NO_ROWS)
    check_lines(data)
    if stated := _SEP_LINE.match(data):
        data = data[stated.end() - 1 :]  # an empty line stays, so that lines keep their numbers
    separator = log.asked.separator or (stated[1].decode() if stated else vote(data))
    if separator in '"\r\n':
        raise FileError("A quote or a line end cannot separate cells; choose another separator.")
    log.find(separator=separator)
    if separator == SPACES and is_aligned(data):
        data, separator = re.sub(rb"[ \t]{2,}+", b"\t", re.sub(rb"(?m)^[ \t]+", b"", data)), "\t"
    splitter = Splitter(data, separator)
    header = find_header(head(splitter, log.asked.header_row or 0), log)
    above = takewhile(lambda record: record.line < header.first_line, splitter.records())
    # A spreadsheet hides the sep= line, and keeps a quoted line break within its cell.
    extra_lines = bool(stated) + sum(record.next_line - record.line - 1 for record in above)
    return header, replace(_body(splitter, header, log, progress), extra_lines=extra_lines)


def split_again(header: Header, grid: Grid, log: Log) -> tuple[Header, Grid]:
    """Where a spreadsheet left each whole line of a CSV file in one cell."""
    name = header.names[0]
    if len(header.names) > 1 or log.asked.separator or not re.search("[,;|]", name):
        return header, grid
    text = grid.columns[0].text
    separator = vote("\n".join([name, *text[:200].to_pylist()]).encode())
    if separator not in ",;|" or separator not in name or (grid.widths > 1).any():
        return header, grid
    if not pc.mean(pc.greater_equal(pc.count_substring(text, separator), name.count(separator))).as_py() > 0.8:
        return header, grid
    log.note("Each row was in a single cell, and was split.")
    above = "\n" * ((log.found.header_row or 1) - 1)
    splitter = Splitter("\n".join([above + name, *text.to_pylist()]).encode(), separator)
    header = find_header(head(splitter), log)
    return header, replace(_body(splitter, header, log, lambda share: None), first_column=None)


def _body(splitter: Splitter, header: Header, log: Log, progress: Progress) -> Grid:
    data, width = splitter.data, len(header.names)
    start = next(record for record in splitter.records() if record.next_line > header.first_line - 1)
    offset, line = (start.end, start.next_line) if start.line < header.first_line else (0, 1)
    check_shape(_count_lines(data, offset, len(data)), width)
    stretches: list[_Stretch] = []
    strays: list[int] = []
    spanning: list[int] = []
    overflow: dict[int, str] = {}
    while offset < len(data):
        stop = data.find(b"\n", offset + _STRETCH_BYTES) + 1 or len(data)
        if plain := _rectangle(splitter, offset, stop, line, width):
            stretches.append(plain)
            offset, line = plain.end, plain.next_line
        while offset < stop:
            stretches.append(_ragged(splitter, offset, stop, line, width, strays, spanning, overflow))
            offset, line = stretches[-1].end, stretches[-1].next_line
        progress(offset / len(data))
    if strays:
        log.doubt(f"A quote is opened and never closed on {at(strays)}; it was ignored.")
    if spanning:
        log.note(f"{words.count(len(spanning), 'row')} with a line break inside quotes, from {at(spanning)}.")
    columns = [[part for stretch in stretches for part in stretch.columns[j]] for j in range(width)]
    return Grid(
        [Cells(pa.chunked_array(parts, pa.string())) for parts in columns],
        np.concatenate([np.empty(0, np.int32), *(stretch.lines for stretch in stretches)]),
        np.concatenate([np.empty(0, np.int16), *(stretch.widths for stretch in stretches)]),
        overflow=overflow,
    )


def _count_lines(data: bytes, start: int, stop: int) -> int:
    view = np.frombuffer(data, np.uint8)[start : stop - 1]
    return 1 + sum(int(np.count_nonzero(view[i : i + 2**18] == 10)) for i in range(0, len(view), 2**18))


def _rectangle(splitter: Splitter, start: int, stop: int, line: int, width: int) -> _Stretch | None:
    """The stretch, if each of its lines is one row of the right width."""
    data, separator = splitter.data, splitter.separator or b" "
    quotes, cells = data.find(b'"', start, stop) >= 0, pa.py_buffer(data)[start:stop]
    if quotes and any(data.find(odd, start, stop) >= 0 for odd in (separator + b' "', b'\\"')):
        return None
    if splitter.separator is None:
        cells = _single_spaced(data[start:stop])
        if quotes and cells != data[start:stop]:
            return None
    if len(separator) > 1:
        return None
    names = [str(j) for j in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(cells),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2**20),
            pyarrow.csv.ParseOptions(delimiter=separator.decode(), ignore_empty_lines=False, newlines_in_values=quotes),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    rows = table.num_rows
    if quotes and (rows != _count_lines(data, start, stop) or pc.match_substring(table[-1][-1:], "\n")[0].as_py()):
        return None
    lines = np.arange(line, line + rows, dtype=np.int32)
    return _Stretch([c.chunks for c in table.columns], lines, np.full(rows, width, np.int16), stop, line + rows)


def _single_spaced(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")


def _ragged(
    splitter: Splitter,
    start: int,
    stop: int,
    line: int,
    width: int,
    strays: list[int],
    spanning: list[int],
    overflow: dict[int, str],
) -> _Stretch:
    rows, lines, widths = [], [], []
    for record in islice(splitter.records(start, line, width), _SLOW_CELLS // (width + 4)):
        cells = record.cells
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if len(cells) > width and len(overflow) < _MOST_OVERFLOW:
            overflow[record.line] = cells[width].decode().strip()
        rows.append(cells[:width])
        lines.append(record.line)
        widths.append(len(cells))
        if record.stray_quote:
            strays.append(record.line)
        if record.next_line > record.line + 1:
            spanning.append(record.line)
        if record.end >= stop:
            break
    columns = [[column] for column in text_columns(rows, width)]
    return _Stretch(columns, np.array(lines, np.int32), np.array(widths, np.int16), record.end, record.next_line)
