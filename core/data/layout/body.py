"""Which of the rows below the header are data. Whatever is left out is reported with its line."""

import re

import numpy as np
import pyarrow.compute as pc

from core import words
from core.data.cells import Grid, Row, mask
from core.data.layout.header import NO_ROWS, Header
from core.data.profile import Profile, is_comment, is_remark
from core.data.remarks import EVERY_COLUMN, Log, at
from core.errors import FileError

_MOST_NOTES = 500
_MOST_CHECKS = 2_000  # rows looked at one by one
_NOTE = re.compile(
    r"(?i)(?:sources?|notes?|quelle|fonte|fuente|copyright)\b|[©*†#(\[`]|[-_=]{3}|\d\)? \D|.*: |(?:\S+ ){6}"
)


def data_rows(grid: Grid, header: Header, log: Log) -> Grid:
    blank = _blank(grid)
    wanted = ~blank
    for step in (_repeated_headers, _comments, _second_table, _notes_below, _ragged):
        step(grid, wanted, header, log)
    if not wanted.any():
        raise FileError(NO_ROWS)
    if skipped := int(np.count_nonzero(blank[: np.flatnonzero(wanted)[-1]])):
        log.note(f"Skipped {words.count(skipped, 'empty row')}.")
    return grid.keep(wanted)


def _blank(grid: Grid) -> np.ndarray:
    blank = grid.widths <= len(grid.columns)
    for column in grid.columns:
        if not blank.any():
            break
        blank &= mask(pc.equal(column.text, "")) | mask(pc.utf8_is_space(column.text))
    return blank


def _repeated_headers(grid: Grid, wanted: np.ndarray, header: Header, log: Log) -> None:
    named = [(column, name) for column, name in zip(grid.columns, header.names, strict=True) if name]
    same = wanted & (len(named) > 1)
    for column, name in named:
        if not same.any():
            return
        same &= mask(pc.equal(pc.utf8_trim(column.text, " \t\ufeff"), name))
    if same.any():
        wanted &= ~same
        log.note(f"Skipped a repeat of the header on {at(grid.lines[same])}.")


def _comments(grid: Grid, wanted: np.ndarray, header: Header, log: Log) -> None:
    marked = wanted & mask(pc.starts_with(grid.columns[0].text, "#"))
    rows = {place: grid.row(place) for place in np.flatnonzero(marked)[: _MOST_CHECKS * 10 // len(grid.columns)]}
    profile = header.profile
    found = [
        place
        for place, row in rows.items()
        if is_comment(row)
        and not profile.count_matches(row)[0]
        and (row.cells[0].startswith("# ") or grid.widths[place] < profile.width)
    ]
    if found:
        wanted[found] = False
        log.note(f"Skipped {words.count(len(found), 'comment')}, on {at(grid.lines[found])}.")


def _second_table(grid: Grid, wanted: np.ndarray, header: Header, log: Log) -> None:
    """A new header after an empty row: the rows below it measure something else."""
    profile, kept = header.profile, np.flatnonzero(wanted)
    if len(profile.shapes) < 2:
        return
    gaps = np.flatnonzero(np.diff(kept) > 1) + 1
    for gap in gaps[: _MOST_CHECKS // len(grid.columns) + 1]:
        for step in range(gap, min(gap + 3, len(kept) - 1)):
            row = grid.row(kept[step])
            suit, clash = profile.count_matches(row)
            if suit:
                break
            if clash > 1 and profile.is_wording(row) and profile.count_matches(grid.row(kept[step + 1]))[0]:
                wanted[kept[gap] :] = False
                log.doubt(
                    f"Another table seems to start on line {row.line}, so the "
                    f"{words.count(len(kept) - gap, 'row')} from line {grid.lines[kept[gap]]} on were left out.",
                    offer=log.offer("Read that table instead", header_row=row.line),
                )
                return


def _notes_below(grid: Grid, wanted: np.ndarray, header: Header, log: Log) -> None:
    profile, kept = header.profile, np.flatnonzero(wanted)[-_MOST_NOTES:]
    first = None
    for step in range(len(kept) - 1, 0, -1):
        row, gap = grid.row(kept[step]), kept[step] > kept[step - 1] + 1
        if profile.is_data(row) and not (profile.width == 1 and gap and _NOTE.match(row.text)):
            break
        if _is_note(row, gap, grid.widths[kept[step]], profile):
            first = step
        elif profile.count_matches(row)[0] and not gap:
            break
    if first is not None:
        wanted[kept[first] :] = False
        row = grid.row(kept[first])
        log.note(
            f"Skipped {words.count(len(kept) - first, 'line')} below the table, "
            f"from line {row.line}: {words.quoted(row.text)}.",
            EVERY_COLUMN,
            quotes=True,
        )


def _is_note(row: Row, after_gap: bool, width: int, profile: Profile) -> bool:
    suit, clash = profile.count_matches(row)
    if is_remark(row) or row.is_rule:
        return True
    if suit:
        return after_gap and bool(clash) and not profile.is_full(row)
    whole = profile.is_full(row) and width == profile.width
    if after_gap or _NOTE.match(row.cells[0] if whole else row.text):
        return True
    return not profile.is_full(row) and (clash > 0 or width < profile.width)


def _ragged(grid: Grid, wanted: np.ndarray, header: Header, log: Log) -> None:
    width = len(header.names)
    needed = max((j + 1 for j, name in enumerate(header.names) if name), default=header.profile.width)
    if (short := wanted & (grid.widths < min(needed, width))).any():
        log.doubt(f"Too few cells on {at(grid.lines[short])}: kept, with the last columns taken as missing.")
    if (long := wanted & (grid.widths > width)).any():
        wanted &= ~long
        log.doubt(
            f"Left out {words.count(int(long.sum()), 'row')} with more than {words.count(width, 'cell')}, "
            f"on {at(grid.lines[long])}; put quotes around any value that holds the separator."
        )
