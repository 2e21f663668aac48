"""From cells to named, typed columns."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from core import words
from core.data.cells import Cells, Grid, Progress
from core.data.formats.delimited import split_again
from core.data.formats.typed import TypedColumn, parse_typed_column
from core.data.layout import totals
from core.data.layout.body import data_rows
from core.data.layout.header import NO_ROWS, Header
from core.data.layout.names import distinct_names
from core.data.remarks import EVERY_COLUMN, Log, at
from core.data.table import Column
from core.data.values.date_digits import dates_from_digits
from core.data.values.kinds import ParsedColumn, parse_column
from core.data.values.missing_codes import without_missing_codes
from core.data.values.resolve import resolve_columns
from core.data.values.rules import rules_for
from core.errors import FileError
from core.threads import at_once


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
        log.lines = grid.lines
        return _finished(resolve_columns(_parse_columns(names, grid, log, progress), grid.lines, log), log)
    labelled = range(len(grid) - totals.labelled_rows(grid), len(grid))
    whole, grid = grid, _without(grid, labelled)
    parsed = _parse_columns(names, grid, log, progress)
    found, headings = totals.summary_rows(resolve_columns(parsed, grid.lines, deepcopy(log)))
    if found:
        grid = _without(grid, found)
        parsed = _parse_columns(names, grid, log, lambda share: None)
    if aside := [*found, *labelled]:
        remark = (
            f"Set aside {at(whole.lines[aside])} as a summary of other rows: {words.quoted(whole.row(aside[0]).text)}."
        )
        log.note(remark, EVERY_COLUMN, quotes=True, offer=log.offer("Keep as data", keep_total=True))
    columns = _finished(resolve_columns(parsed, grid.lines, log), log)
    log.lines = grid.lines
    totals.report_kept_totals(columns, grid.lines, whole.lines[headings], log)
    return columns


def from_types(names: list[str], columns: Iterator[TypedColumn], log: Log, progress: Progress) -> list[Column]:
    parsed = []
    for name, column in zip(distinct_names(names, log), columns, strict=True):
        if not len(column.values):
            raise FileError(NO_ROWS)
        parsed.append(parse_typed_column(name, column, rules_for(name, log), log))
        progress(len(parsed) / len(names))
    if not parsed:
        raise FileError(NO_ROWS)
    return _finished(resolve_columns(parsed, None, log), log)


def _finished(columns: list[Column], log: Log) -> list[Column]:
    """Applies the rules that look at a column's values, whatever format they came in."""
    return [dates_from_digits(column, log) for column in without_missing_codes(columns, log)]


def _parse_columns(names: list[str], grid: Grid, log: Log, progress: Progress) -> list[ParsedColumn]:
    parsed = []
    # pyarrow lets go of the interpreter's lock, which pays on long columns.
    with ThreadPoolExecutor(at_once() if len(grid) > 10_000 else 1) as pool:
        for done in pool.map(parse_column, names, grid.columns, [rules_for(name, log) for name in names]):
            parsed.append(done)
            progress(len(parsed) / len(names))
    return parsed


def _holds_anything(cells: Cells) -> bool:
    return any(pc.any(pc.not_equal(pc.utf8_trim_whitespace(part), "")).as_py() for part in cells.text.chunks)


def _without(grid: Grid, rows: Sequence[int]) -> Grid:
    if not rows:
        return grid
    wanted = np.ones(len(grid), bool)
    wanted[rows] = False
    return grid.keep(wanted)
