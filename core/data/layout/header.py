"""Where the header is."""

import re
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from core import words
from core.data.cells import Row, check_shape
from core.data.layout.names import aligned, names_in, reach, uncommented
from core.data.layout.stacked import first_table
from core.data.profile import Profile, is_comment, is_remark
from core.data.remarks import EVERY_COLUMN, Log, at
from core.data.values.grammar import CURRENCY, UNITS
from core.data.values.shapes import Shape, is_value, shape
from core.errors import FileError
from core.spec.reading import Rule

NO_ROWS = "This file has no rows of data; check that the whole table was saved."
_MOST_HEADER_ROWS = 4
_UNIT = re.compile(rf"|-|{UNITS}|{CURRENCY}|[(\[].*[)\]]")
_SLIP = re.compile(r"[a-z.~]+ \d[\d.,]*")
_YEAR = re.compile(r"(?:1[89]|2[01])\d\d")


@dataclass(frozen=True)
class Header:
    names: list[str]  # "" where the file gives none
    first_line: int  # of the data
    profile: Profile


def find_header(rows: list[Row], log: Log) -> Header:
    """`rows` are the first that hold anything."""
    rows = [row for row in rows if not row.is_rule]
    if not rows:
        raise FileError(NO_ROWS)
    check_shape(1, max(len(row.cells) for row in rows[-10:]))
    line = log.asked.header_row
    if log.applies(Rule.STACKED):
        rows = [row for row in rows if row.line < (line or 0)] + first_table([r for r in rows if r.line >= (line or 0)])
    profile = Profile.of([row for row in rows if row.line > (line or 0)] or rows)
    if line is None:
        top, main, end = _locate(rows, profile)
        if main is not None and end == main + 1 < len(rows) - 2:
            end += _is_subheader(rows[end], rows[main], rows[end + 1 :], profile)
    elif line:
        main = next((place for place, row in enumerate(rows) if row.line == line), None)
        if main is None:
            raise FileError(f"Line {line} of this file is empty or absent; choose another header row.")
        top, end = main, main + 1
    else:
        main = None
        top = end = next((place for place, row in enumerate(rows) if profile.is_full(row)), 0)
    log.find(header_row=0 if main is None else rows[main].line)
    if end == len(rows):
        raise FileError(NO_ROWS)
    if top:
        skipped = words.count(top, "line")
        log.note(
            f"Skipped {skipped} above the table, starting with {words.quoted(rows[0].text)}.", EVERY_COLUMN, quotes=True
        )
    if main is None:
        if line is None:
            remark = "No header was found, so the columns are numbered."
            log.note(remark, offer=log.offer("Use the first row as the header", header_row=rows[end].line))
        return Header([""] * max(profile.width, reach(rows[end:])), rows[end].line, profile)
    if others := [row for row in rows[top:end] if row is not rows[main]]:
        where = at(row.line for row in others)
        log.note(
            f"The header also takes up {where}, starting with {words.quoted(others[0].text)}.",
            EVERY_COLUMN,
            quotes=True,
        )
    if line is None and all(map(is_value, filter(None, rows[main].cells))) and rows[main].cells[0]:
        remark = f"Line {rows[main].line} holds only numbers, but was taken for the header."
        log.doubt(remark, offer=log.offer("Read it as a row", header_row=0))
    # Above whole numbers, "# rooms" means their number. Otherwise, or after other comments, # starts a comment.
    counts = all(row.cells[0].isdecimal() for row in rows[end : end + 30] if row.cells[0])
    keep_hash = counts and not any(map(is_comment, rows[:main]))
    names = names_in(rows[top:end], rows[main], profile, keep_hash)
    names = aligned(names, rows[main].line, rows[end:], profile, log)
    check_shape(1, len(names))
    return Header(names, rows[end].line, profile)


def _locate(rows: list[Row], profile: Profile) -> tuple[int, int | None, int]:
    """The places of the header's first row, of its row of names, and of the first row of data."""
    start = _after_preamble(rows, profile)
    data = next((i for i in range(start, len(rows)) if profile.is_data(rows[i])), None)
    if data is None:
        return 0, 0, 1
    if not profile.shapes:
        if _recurs(rows[data], rows[data + 1 :]):
            return data, None, data
        full = (i for i in range(data, min(data + 10, len(rows))) if rows[i].filled >= profile.filled)
        return (main := next(full, data)), main, main + 1
    worded = [i for i in range(start, data) if _may_name(rows[i], profile)]
    # Below a full row of names, a row with any value in its place is data, however odd its other cells are.
    valued = [i for i in worded if _has_ordinary_value(rows[i], rows[data], profile)]
    names = [i for i in worded if _variety(rows[i]) >= 0.8 * profile.filled and i not in valued]
    if names and (odd := [i for i in valued if i > names[-1]]):
        data, worded = odd[0], [i for i in worded if i < odd[0]]
    named = any(
        _variety(rows[i]) >= 0.8 * profile.filled and (rows[i].line + 1 == rows[i + 1].line or _has_slip(rows[data]))
        for i in worded[-1:]
    )
    if not named:
        end = _after_descriptions(rows, data + 1, len(rows) - 1, profile)
        above_units = end > data + 1 and _variety(rows[data]) == rows[data].filled
        if above_units or _has_numbers_for_names(rows[data], rows[end : end + 30], profile):
            return _with_groups(rows, data, profile), data, end
    if not worded:
        return _without_wording(rows, data, profile)
    run = worded[-1:]
    while run[0] - 1 in worded and rows[run[0] - 1].line + 1 == rows[run[0]].line:
        run.insert(0, run[0] - 1)
    if profile.width <= 2:
        run = [i for i in run if rows[i].filled > 1] or run
        return _narrow(rows, run, data, profile)
    run = run[-_MOST_HEADER_ROWS:]
    main = max(run, key=lambda i: (_merit(rows[i], profile), -i))
    return _with_groups(rows, main, profile), main, _after_descriptions(rows, main + 1, data, profile)


def _after_descriptions(rows: list[Row], start: int, stop: int, profile: Profile) -> int:
    """Returns the place of the first row from `start` on that holds neither units nor descriptions, or `stop`."""
    while start < stop and (_is_units(rows[start]) or _is_description(rows[start], profile)):
        start += 1
    return start


def _has_ordinary_value(row: Row, data: Row, profile: Profile) -> bool:
    """Returns whether a cell suits its column. A year may be a name, unless a row of `data` has one there too."""
    cells = [
        "" if _YEAR.fullmatch(cell) and not _YEAR.fullmatch(below) else cell
        for cell, below in zip(row.cells, data.cells, strict=False)
    ]
    return profile.count_matches(Row(row.line, cells))[0] > 0 or _has_slip(row)


def _has_slip(row: Row) -> bool:
    """Returns whether one cell is a number with a word before it, such as "about 90". Numbered names come in rows."""
    return sum(bool(_SLIP.fullmatch(cell)) for cell in row.cells) == 1


def _after_preamble(rows: list[Row], profile: Profile) -> int:
    """Past a short block of details that an empty line parts from the real header."""
    for i in range(min(len(rows) // 2, 40), 0, -1):
        parted = rows[i].line > rows[i - 1].line + 1 and rows[i].filled >= max(2, profile.filled)
        new = all(row.cells != rows[i].cells for row in rows[:i])
        if parted and new and _may_name(rows[i], profile) and not profile.count_matches(rows[i])[0]:
            return i
    return 0


def _may_name(row: Row, profile: Profile) -> bool:
    title = row.filled == 1 and row.cells[0] and len(row.cells) == profile.width > 1
    if is_remark(row) or title or row.filled < min(2, profile.filled - 1):
        return False
    if any(row.cells[profile.width :]) and any(map(is_value, row.cells[profile.width :])):
        return False  # a row of data with a cell too many
    # A header one field short names the columns one place to its right.
    shifted = Row(row.line, ["", *row.cells])
    short = len(row.cells) == profile.width - 1 and row.filled == len(row.cells)
    if short and row.filled == 1 and " " in row.cells[0]:
        return False
    return profile.is_wording(row) or (short and profile.is_wording(shifted))


def _without_wording(rows: list[Row], data: int, profile: Profile) -> tuple[int, int | None, int]:
    """Rows just above the first full one may be sparse data, a commented header or an unlikely header."""
    while data and _is_sparse_data(rows[data - 1], profile):
        data -= 1
    if data:
        above = rows[data - 1]
        cells = uncommented(above)
        fits = len(cells) == profile.width or (len(cells) > 1 and not is_comment(above))
        named = sum(map(bool, cells)) >= min(2, profile.width) and not any(map(is_value, cells))
        if fits and named and (is_comment(above) or not is_remark(above)):
            return data - 1, data - 1, data
    return data, None, data


def _is_sparse_data(row: Row, profile: Profile) -> bool:
    suit, clash = profile.count_matches(row)
    markers = any(cell and shape(cell) is Shape.NOTHING for cell in row.cells[1:])
    return len(row.cells) == profile.width and not clash and bool(suit or markers) and not is_remark(row)


def _narrow(rows: list[Row], run: list[int], data: int, profile: Profile) -> tuple[int, int | None, int]:
    """In a table of one or two columns, titles and details are as wide as the header."""
    end = run[-1] + 1
    if len(run) > 1 and _is_units(rows[run[-1]]):
        return run[-2], run[-2], end
    if len(run) == 2 and len(profile.shapes) < profile.width:
        return run[0], run[0], run[0] + 1
    if data > 2 and shape(rows[run[-1]].cells[-1]) is Shape.DATE:
        return data, None, data
    return run[-1], run[-1], end


def _has_numbers_for_names(row: Row, below: list[Row], profile: Profile) -> bool:
    """Returns whether the row holds years, a rising series or numbers after a word, unlike the rows below it."""
    places = [j for j in profile.shapes if j < len(row.cells) and is_value(row.cells[j])]

    def picked(row: Row) -> list[str]:
        return [row.cells[j] for j in places if j < len(row.cells)]

    def are_years(cells: list[str]) -> bool:
        return all(map(_YEAR.fullmatch, cells))

    def is_count(cells: list[str]) -> bool:
        if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
            return False
        steps = {int(b) - int(a) for a, b in pairwise(cells)}
        enough = len(cells) >= 4 or (cells[0] == "0" and steps == {1} and len(cells) > 2)
        return len(steps) == 1 and steps != {0} and enough

    if not below or row.filled < profile.filled - 1:
        return False
    if profile.shapes and (first := min(profile.shapes)) < len(row.cells) and shape(row.cells[first]) is Shape.WORD:
        return all(is_value("".join(other.cells[first : first + 1])) for other in below[:10])
    if are_years(picked(row)):
        if len(places) == 1:
            return not any(re.match(r"[12]\d{3}\b", cell) for other in below for cell in picked(other))
        return 2 * sum(are_years(picked(other)) for other in below) < len(below)
    if is_count(picked(row)) or len(places) < 3:
        return is_count(picked(row)) and not any(is_count(picked(other)) for other in below[:3])
    # Doses or wavelengths rise along the row, and are like no value in their own columns.
    numbers = pd.DataFrame([picked(each) for each in (row, *below) if len(picked(each)) == len(places)]).apply(
        pd.to_numeric, errors="coerce"
    )
    names, rest = numbers.iloc[0], numbers.iloc[1:]
    apart = (names < rest.min()) | (names > rest.max())
    rising = (numbers.diff(axis=1).iloc[:, 1:] > 0).all(axis=1)
    return len(rest) > 4 and rising[0] and rising.mean() < 0.5 and (len(places) > 6 or apart.all())


def _recurs(row: Row, below: list[Row]) -> bool:
    """Names do not come again in their own column; values do."""
    others = [other.cells for other in below if other.cells != row.cells]
    again = sum(any(cells[j : j + 1] == [cell] for cells in others) for j, cell in enumerate(row.cells) if cell)
    return 2 * again > row.filled


def _is_units(row: Row) -> bool:
    return all(map(_UNIT.fullmatch, row.cells[1:])) and bool(set(row.cells[1:]) - {"", "-"})


def _is_subheader(row: Row, main: Row, below: list[Row], profile: Profile) -> bool:
    """Returns whether the row under the names holds no data, but dashes for units or a survey's sub-questions."""
    if any(map(is_value, row.cells)):
        return False
    if set(row.cells) <= {"", "-", "–", "—"}:
        return bool(profile.shapes) and not any(set(other.cells) <= set(row.cells) for other in below)
    columns = [(j, cell) for j, cell in enumerate(row.cells) if cell and j not in profile.shapes]
    levels = [(cell, [other.cells[j] for other in below if j < len(other.cells)]) for j, cell in columns]
    # In a column whose answers repeat, its cell is none of them.
    foreign = [cell not in values for cell, values in levels if 2 * len(set(values)) <= len(values)]
    names_a_blank = any(j and not "".join(main.cells[j : j + 1]) for j, _ in columns)
    return all(foreign) and len(foreign) >= (1 if names_a_blank else 2 if profile.shapes else 3)


def _is_description(row: Row, profile: Profile) -> bool:
    """More of the header: a word where a date or number starts each row, or several different words."""
    cells = [row.cells[j] for j in profile.shapes if j < len(row.cells)]
    wording, values = {cell for cell in cells if shape(cell) is Shape.WORD}, sum(map(is_value, cells))
    if 0 in profile.shapes and row.cells[0] in wording and not values:
        return True
    return len(wording) > max(1, values) and _may_name(row, profile)


def _merit(row: Row, profile: Profile) -> tuple[int, ...]:
    """As the row of names, among the rows of a header."""
    named = sum(bool(row.cells[j]) for j in profile.shapes if j < len(row.cells))
    return not _is_units(row), named, row.filled <= profile.width, _variety(row)


def _variety(row: Row) -> int:
    return len(set(row.cells) - {""})


def _with_groups(rows: list[Row], main: int, profile: Profile) -> int:
    """The header starts above its names where a row of groups, such as 'Men' and 'Women', spans them."""
    top = main
    while top and main - top < _MOST_HEADER_ROWS - 1:
        above = rows[top - 1]
        wide = len(above.cells) + 1 >= profile.width >= above.filled > 1 and any(above.cells[2:])
        if not wide or is_remark(above) or above.line + 1 != rows[top].line:
            break
        top -= 1
    return top
