"""Several tables, one below the other. They measure different things, so only one is ever read."""

from collections.abc import Iterator

import numpy as np

from core import words
from core.data.cells import Grid, Row
from core.data.profile import Profile, is_comment
from core.data.remarks import Log
from core.data.values.shapes import Shape, is_value, shape

_MOST_OFFERED = 5
_MOST_CHECKS = 2_000  # cells of the rows after gaps


def _is_heading(row: Row, following: Row) -> bool:
    """Returns whether a row holds different names and no values, above a row that has some."""
    names = [cell for cell in row.cells if cell]
    worded = all(shape(cell) in (Shape.WORD, Shape.WORD_OR_NOTHING) for cell in names)
    return len(set(names)) == len(names) > 1 and worded and not is_comment(row) and any(map(is_value, following.cells))


def first_table(rows: list[Row]) -> list[Row]:
    """Returns the first rows of a file without any later table, whose shape would mislead the search for the header."""
    start = None
    for place in range(len(rows) - 1):
        above = rows[place - 1]
        commented = is_comment(above)
        if not (not place or commented or above.filled == 1 or above.line + 1 < rows[place].line):
            continue
        if not _is_heading(rows[place], rows[place + 1]):
            continue
        if start is not None and rows[place].cells != rows[start].cells:
            # Details above a table, such as "Latitude, 52.1", have one value a row and no comments between.
            values = [sum(map(is_value, row.cells)) for row in rows[start + 1 : place] if row.filled > 1]
            if len(values) > 2 and min(values) >= (1 if commented else 2):
                return rows[:place]
        start = place
    return rows


def drop_later_tables(
    grid: Grid, wanted: np.ndarray, comments: np.ndarray, names: list[str], profile: Profile, log: Log
) -> None:
    """Takes all from the next table on out of `wanted`, and offers each such table instead."""
    kept = wanted & ~comments
    if kept.all() or not (starts := list(_starts(grid, np.flatnonzero(kept), comments, names, profile))):
        return
    first, heading = starts[0]
    left_out = words.count(int(np.count_nonzero(kept[first:])), "row")
    wanted[np.flatnonzero(kept[:first])[-1] + 1 :] = False
    log.doubt(
        f"Another table seems to start on line {heading.line}, so the {left_out} from line {grid.lines[first]} on "
        "were left out.",
        offer=log.offer("Read that table instead", header_row=heading.line),
    )
    for _, heading in starts[1:_MOST_OFFERED]:
        log.doubt(
            f"A further table starts on line {heading.line}.",
            offer=log.offer("Read that table instead", header_row=heading.line),
        )


def _starts(
    grid: Grid, kept: np.ndarray, comments: np.ndarray, names: list[str], profile: Profile
) -> Iterator[tuple[int, Row]]:
    """Yields the place at which each later table starts, titles included, and its header."""
    for gap in (np.flatnonzero(np.diff(kept) > 1) + 1)[: _MOST_CHECKS // len(grid.columns) + 1]:
        for step in range(gap, min(gap + 3, len(kept) - 1)):
            row, following = grid.row(kept[step]), grid.row(kept[step + 1])
            suit, clash = profile.count_matches(row)
            if suit:
                break
            commented = bool(comments[kept[gap - 1] : kept[gap]].any())
            if row.cells == names:  # as on each page of a printed table, which a title may head too
                found = commented
            elif clash > 1 and profile.is_wording(row) and profile.count_matches(following)[0]:
                found = True
            else:
                found = (
                    (commented or step > gap or len(profile.shapes) > 1)
                    and bool(profile.shapes)
                    and _is_heading(row, following)
                )
            if found:
                yield int(kept[gap]), row
                break
