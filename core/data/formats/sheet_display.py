"""Makes a workbook's cells read as the sheet shows them, and points out what the user cannot see."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import words
from core.data.cells import Cells, Grid
from core.data.remarks import Log, at, quoted_list
from core.spec.reading import Rule


def as_displayed(grid: Grid, names: list[str], marks: dict[str, Any], log: Log) -> Grid:
    """`marks` are the fields of `sheet_marks.Marks`, as JSON."""
    columns, left = list(grid.columns), (grid.first_column or 1) - 1

    def marked(kind: str) -> dict[int, np.ndarray]:
        masks = {int(j) - left: np.isin(grid.lines - 1, rows) for j, rows in marks[kind].items()}
        return {j: rows for j, rows in masks.items() if 0 <= j < len(columns) and rows.any()}

    def named(places: dict[int, Any]) -> list[str]:
        return [names[j] or f"Column {j + 1}" for j in sorted(places)]

    percent = {j: shown for j, rows in marked("percent").items() if (shown := _as_percent(columns[j], rows))}
    if percent and log.applies(Rule.PERCENT):
        columns = [percent.get(j, cells) for j, cells in enumerate(columns)]
        remark = f"Read the percentages in {quoted_list(named(percent))} as they are shown (12% is 12)."
        log.note(remark, named(percent), offer=log.offer_without("Read 12% as 0.12", Rule.PERCENT))
    if uncalculated := marked("uncalculated"):
        for j, rows in uncalculated.items():
            columns[j] = _with(columns[j], rows, [np.nan] * int(rows.sum()))
        log.doubt(
            f"The formulas in {quoted_list(named(uncalculated))} were never calculated, so those cells are missing; "
            "open the file in a spreadsheet, recalculate, and save it.",
            named(uncalculated),
        )
    if log.applies(Rule.MERGED) and (sources := _merge_sources(grid, marks["merged"], left)):
        columns = [cells.take(sources[j]) if j in sources else cells for j, cells in enumerate(columns)]
        remark = f"Gave each merged cell's value to every row that it covers, in {quoted_list(named(sources))}."
        log.note(remark, named(sources), offer=log.offer_without("Leave those rows empty", Rule.MERGED))
    if len(hidden := np.intersect1d(grid.lines, np.array(marks["hidden"], int) + 1)):
        log.doubt(
            f"The sheet hides {words.count(len(hidden), 'row')} ({at(hidden)}). Hidden rows are read like the others; "
            "to do without them, delete them in the spreadsheet or set a filter under Rows."
        )
    return replace(grid, columns=columns)


def _as_percent(cells: Cells, rows: np.ndarray) -> Cells | None:
    assert cells.stored is not None
    rows = rows & ~np.isnan(cells.stored)
    shown = [float(f"{100 * value:.15g}") for value in cells.stored[rows]]  # 100 × 0.229 is 22.900000000000002
    return replace(_with(cells, rows, shown, "%"), unit="%") if shown else None


def _with(cells: Cells, rows: np.ndarray, numbers: list[float], unit: str = "") -> Cells:
    stored = np.array(cells.stored)
    stored[rows] = numbers
    texts = pa.array(["" if np.isnan(number) else f"{number:.15g}{unit}" for number in numbers], pa.string())
    return replace(
        cells, text=pa.chunked_array([pc.replace_with_mask(cells.text.combine_chunks(), rows, texts)]), stored=stored
    )


def _merge_sources(grid: Grid, merged: list[list[int]], left: int) -> dict[int, np.ndarray]:
    """Returns, for each column with merged cells, the row that each of its rows takes its value from."""
    sources: dict[int, np.ndarray] = {}
    for column, top, bottom in merged:
        first, stop = np.searchsorted(grid.lines, [top + 1, bottom + 2])
        if 0 <= column - left < len(grid.columns) and stop - first > 1 and grid.lines[first] == top + 1:
            if column - left not in sources:
                sources[column - left] = np.arange(len(grid))
            sources[column - left][first:stop] = first
    return sources
