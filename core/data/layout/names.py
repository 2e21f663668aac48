"""What the columns are called."""

import unicodedata
from collections import Counter
from itertools import accumulate

from core import words
from core.data.cells import Row
from core.data.profile import Profile, is_comment
from core.data.remarks import Log, quoted_list
from core.spec.reading import Rule


def uncommented(row: Row) -> list[str]:
    return [row.cells[0].lstrip("#%/ "), *row.cells[1:]] if is_comment(row) else row.cells


def names_in(header: list[Row], main: Row, profile: Profile, keep_hash: bool) -> list[str]:
    """Returns the names in the `main` row, completed from the header's other rows where they are blank or repeat."""
    names = list(main.cells if keep_hash else uncommented(main))
    if names[0] == "#" and len(names) == profile.width + 1:
        del names[0]
    for row in reversed(header):
        if row is main:
            continue
        cells = row.cells + [""] * len(names)
        groups = list(accumulate(cells, _carried))
        times, questions = Counter(names), list(accumulate(names, _carried))
        # A name that spans several columns, as a survey's question does, is followed by each one's own part.
        spanned = {
            k for j, name in enumerate(names) if not name and cells[j] and row.line > main.line for k in (j - 1, j)
        }
        for j, name in enumerate(names):
            if j in spanned:
                names[j] = f"{questions[j]} {cells[j]}".strip()
            elif not name:
                names[j] = cells[j]
            elif times[name] > 1:
                parts = (groups[j], name) if row.line < main.line else (name, cells[j])
                names[j] = " ".join(parts).strip()
    return names


def _carried(left: str, cell: str) -> str:
    """A merged cell leaves its text in the first column that it spans."""
    return cell or left


def reach(rows: list[Row]) -> int:
    """The width that a tenth of the rows or more fill."""
    ends = sorted(max(j + 1 for j, cell in enumerate(row.cells) if cell) for row in rows)
    return ends[-max(2, len(ends) // 10)] if len(ends) > 1 else ends[0]


def aligned(names: list[str], line: int, below: list[Row], profile: Profile, log: Log) -> list[str]:
    width = profile.width
    rows = [row.cells for row in below if len(row.cells) == width]
    if len(names) >= width or not any(cell for cells in rows for cell in cells[len(names) :]):
        return names
    if len(below[0].cells) == len(names) and log.applies(Rule.EXTRA_CELLS):
        return names  # the first rows match the header, so the later ones have something added
    if len(names) == width - 1 and len({cells[0] for cells in rows}) == len(rows):
        remark = "The header is one name short, so the first column is taken for row names."
        (log.doubt if log.found.separator == "," else log.note)(remark)
        return ["", *names]
    log.doubt(
        f"The header on line {line} has {words.count(len(names), 'name')} but the rows have {width} cells, "
        "so names may sit over the wrong columns; look for a separator inside unquoted values."
    )
    return names + [""] * (width - len(names))


def distinct_names(given: list[str], log: Log) -> list[str]:
    given = [unicodedata.normalize("NFC", name) for name in given]
    names: dict[str, None] = {}
    taken, renamed = set(given), []
    for place, name in enumerate(given, 1):
        new = stem = name or f"Column {place}"
        copy = 1
        while new in names or (new != name and new in taken):
            copy += 1
            new = f"{stem} ({copy})"
        names[new] = None
        if new != name:
            renamed.append(new)
    if renamed and any(given):
        log.note(f"Named {quoted_list(renamed)}, where the header was blank or repeated a name.", renamed)
    return list(names)
