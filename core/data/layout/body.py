"""Which of the rows below the header are data. Whatever is left out is reported with its line."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from core import words
from core.data.cells import Cells, Grid, Row, mask
from core.data.layout.header import NO_ROWS, Header
from core.data.layout.stacked import drop_later_tables
from core.data.profile import Profile, is_comment, is_remark
from core.data.remarks import EVERY_COLUMN, Log, at
from core.data.values.shapes import Shape, is_value, shape
from core.errors import FileError
from core.spec.reading import Rule

_MOST_NOTES = 500
_MOST_CHECKS = 2_000  # rows looked at one by one
_NOTE = re.compile(
    r"(?i)(?:sources?|notes?|quelle|fonte|fuente|copyright)\b|[©*†#(\[`]|[-_=]{3}|\d\)? \D|.*: |(?:\S+ ){6}"
)


def data_rows(grid: Grid, header: Header, log: Log) -> Grid:
    first = next((j for j, name in enumerate(header.names) if name), 0)
    bare = _empty_in(grid.columns[first + 1 :], grid.widths <= len(grid.columns))
    blank = _empty_in(grid.columns[: first + 1], bare)
    wanted = ~blank
    comments = _comment_rows(grid, header.profile)
    if log.applies(Rule.STACKED):
        drop_later_tables(grid, wanted, comments, header.names, header.profile, log)
    if len(lines := grid.lines[comments & wanted]):
        wanted &= ~comments
        log.note(f"Skipped {words.count(len(lines), 'comment')}, on {at(lines)}.")
    _repeated_headers(grid, wanted, header, log)
    _notes_below(grid, wanted, header, log)
    if len(titles := _section_titles(grid, np.flatnonzero(bare & wanted), blank, header.profile)):
        wanted[titles] = False
        remark = f"Skipped {words.count(len(titles), 'title')} between the rows, on {at(grid.lines[titles])}"
        log.note(f"{remark}: {words.quoted(grid.row(titles[0]).text)}.", EVERY_COLUMN, quotes=True)
    _ragged(grid, wanted, header, log)
    if not wanted.any():
        raise FileError(NO_ROWS)
    if skipped := int(np.count_nonzero(blank[: np.flatnonzero(wanted)[-1]])):
        log.note(f"Skipped {words.count(skipped, 'empty row')}.")
    return grid.keep(wanted)


def _empty_in(columns: list[Cells], among: np.ndarray) -> np.ndarray:
    """Returns which of the rows in the mask `among` have nothing in these columns."""
    for column in columns:
        if not among.any():
            break
        among = among & (mask(pc.equal(column.text, "")) | mask(pc.utf8_is_space(column.text)))
    return among


def _section_titles(grid: Grid, lone: np.ndarray, blank: np.ndarray, profile: Profile) -> np.ndarray:
    """Returns the titles among the `lone` rows, which hold nothing past their first named cell.

    A title follows an empty row, lacks its separators, or is unlike the other cells of its column. Any other such row
    is one of data whose values are missing.
    """
    titles = []
    spaced = 3 * np.count_nonzero(blank) > len(blank)  # then an empty row marks nothing
    for place in lone[:_MOST_CHECKS] if profile.filled >= 2 else ():
        row = grid.row(place)
        after_gap = place > 0 and blank[place - 1] and not spaced
        if is_value(row.text):
            is_title = after_gap and profile.count_matches(row)[1] > 0
        else:
            apart = after_gap or grid.widths[place] < profile.width or profile.count_matches(row)[1] > 0
            is_title = shape(row.text) is Shape.WORD and (apart or _is_unlike_its_neighbours(grid, row, place))
        if is_title and row.filled == 1:
            titles.append(place)
    if titles and lone[0] == 0 and titles[0] != 0 and not is_value(grid.row(0).text):
        titles.insert(0, 0)  # the first section has no empty row above it
    return np.array(titles, int)


def _is_unlike_its_neighbours(grid: Grid, row: Row, place: int) -> bool:
    """Returns whether a lone label is in capitals among others that are not, or unique among others that repeat."""
    nearby = grid.columns[row.cells.index(max(row.cells))].text[max(0, place - 15) : place + 15].to_pylist()
    forms = Counter(re.sub(r"\d+", "0", cell.strip()) for cell in nearby)
    unique = forms[re.sub(r"\d+", "0", row.text)] == 1 and 3 * len(forms) < len(nearby)
    return unique or (len(row.text) > 3 and row.text.isupper() and 3 * sum(map(str.isupper, nearby)) < len(nearby))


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


def _comment_rows(grid: Grid, profile: Profile) -> np.ndarray:
    comments = np.zeros(len(grid), bool)
    marked = np.flatnonzero(mask(pc.starts_with(grid.columns[0].text, "#")))
    for place in marked[: _MOST_CHECKS * 10 // len(grid.columns)]:
        row = grid.row(place)
        comments[place] = (
            is_comment(row)
            and not profile.count_matches(row)[0]
            and (row.cells[0].startswith("# ") or grid.widths[place] < profile.width)
        )
    return comments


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
    long = wanted & (grid.widths > width)
    if log.applies(Rule.EXTRA_CELLS) and (kept := _unshifted(grid, long, wanted, header)).any():
        long &= ~kept
        log.doubt(
            f"Kept {words.count(int(kept.sum()), 'row')} with more cells than the header has names, without the "
            f"extra cells: {at(grid.lines[kept])}.",
            offer=log.offer_without("Leave such rows out", Rule.EXTRA_CELLS),
        )
    if long.any():
        wanted &= ~long
        log.doubt(
            f"Left out {words.count(int(long.sum()), 'row')} with more than {words.count(width, 'cell')}, "
            f"on {at(grid.lines[long])}; put quotes around any value that holds the separator."
        )


def _unshifted(grid: Grid, long: np.ndarray, wanted: np.ndarray, header: Header) -> np.ndarray:
    """Returns which rows are too long only because of something added at their end.

    That is a word after the last value, or a column that was added from some row on. A separator inside an unquoted
    value makes a row too long as well, but shifts its cells.
    """
    profile, places = header.profile, np.flatnonzero(long)
    added_column = len(places) > 1 and long[places[0] :][wanted[places[0] :]].all()
    verdicts = {}
    for place in places[: len(grid.overflow)]:
        row, extra = grid.row(place), grid.overflow.get(grid.lines[place], "0")
        split_number = any(
            re.fullmatch(r"-?\d{1,3} \d{3}(\.\d+)?", " ".join(two)) for two in pairwise([*row.cells, extra])
        )
        trailing_word = not is_value(extra) and len(row.cells) - 1 in profile.shapes
        suit, clash = profile.count_matches(row)
        verdicts[place] = suit and not clash and (trailing_word or (added_column and not split_number))
    kept = long & all(verdicts.values())  # the rows that were looked at speak for the rest
    kept[list(verdicts)] = list(verdicts.values())
    return kept
