"""From cells to named, typed columns."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import words
from core.data.cells import Cells, Grid, Progress
from core.data.formats.delimited import split_again
from core.data.formats.typed import parse_typed_column
from core.data.layout import totals
from core.data.layout.body import data_rows
from core.data.layout.header import NO_ROWS, Header
from core.data.layout.names import distinct_names
from core.data.remarks import EVERY_COLUMN, Log, at
from core.data.table import Column
from core.data.values.kinds import ParsedColumn, parse_column
from core.data.values.resolve import missing_codes, resolve_columns
from core.errors import FileError


def from_grid(header: Header, grid: Grid, log: Log, progress: Progress) -> list[Column]:
    header, grid = split_again(header, grid, log)
    grid = data_rows(grid, header, log)
    used = [j for j, name in enumerate(header.names) if name or _holds_anything(grid.columns[j])]
    grid = replace(grid, columns=[grid.columns[j] for j in used])
    columns = _typed(distinct_names([header.names[j] for j in used], log), grid, log, progress)
    if grid.first_column is None:
        return columns
    first_line = int(grid.lines[0]) - grid.extra_lines
    return [
        replace(column, notation=replace(column.notation, column_number=grid.first_column + j, first_line=first_line))
        for j, column in zip(used, columns, strict=True)
    ]


def _typed(names: list[str], grid: Grid, log: Log, progress: Progress) -> list[Column]:
    if log.asked.keep_total:
        return resolve_columns(_parse_columns(names, grid, log, progress), grid.lines, log)
    if labelled := totals.labelled_rows(grid):
        grid = _without_totals(grid, labelled, log)
    drafts = _parse_columns(names, grid, log, progress)
    if totals.ends_in_sums(grid, resolve_columns(drafts, grid.lines, deepcopy(log))):
        grid = _without_totals(grid, 1, log)
        drafts = _parse_columns(names, grid, log, lambda share: None)
    columns = resolve_columns(drafts, grid.lines, log)
    totals.report_inner_totals(columns, grid.lines, log)
    return columns


def from_types(names: list[str], columns: Iterator[pa.ChunkedArray], log: Log, progress: Progress) -> list[Column]:
    kinds, drafts = dict(log.asked.kinds), []
    for name, values in zip(distinct_names(names, log), columns, strict=True):
        if not len(values):
            raise FileError(NO_ROWS)
        drafts.append(parse_typed_column(name, values, kinds.get(name), missing_codes(log.asked, name)))
        progress(len(drafts) / len(names))
    if not drafts:
        raise FileError(NO_ROWS)
    return resolve_columns(drafts, None, log)


def _parse_columns(names: list[str], grid: Grid, log: Log, progress: Progress) -> list[ParsedColumn]:
    kinds, drafts = dict(log.asked.kinds), []

    def work(name: str, cells: Cells) -> ParsedColumn:
        return parse_column(name, cells, kinds.get(name), missing_codes(log.asked, name))

    # pyarrow lets go of the interpreter's lock, which pays on long columns.
    with ThreadPoolExecutor(min(pa.cpu_count(), 4) if len(grid) > 10_000 else 1) as pool:
        for done in pool.map(work, names, grid.columns):
            drafts.append(done)
            progress(len(drafts) / len(names))
    return drafts


def _holds_anything(cells: Cells) -> bool:
    return any(pc.any(pc.not_equal(pc.utf8_trim_whitespace(part), "")).as_py() for part in cells.text.chunks)


def _without_totals(grid: Grid, count: int, log: Log) -> Grid:
    first = len(grid) - count
    remark = f"Set aside {at(grid.lines[first:])} as a summary of the other rows: {words.quoted(grid.row(first).text)}."
    log.note(remark, EVERY_COLUMN, quotes=True, offer=log.offer("Keep as data", keep_total=True))
    return grid.keep(np.arange(len(grid)) < first)
