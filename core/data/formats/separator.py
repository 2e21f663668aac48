"""Which character separates the cells: a vote on field counts over the first rows."""

import re
from collections import Counter

from core.data.cells import Row, row_of
from core.data.formats.records import SPACES, Splitter
from core.data.values.shapes import is_value

# Ties go to the earlier.
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", SPACES: "spaces"}
NO_SEPARATOR = "\x1f"  # the unit separator, which text does not hold
_HEAD_ROWS, _HEAD_BYTES = 1_000, 100_000


def head(splitter: Splitter, through_line: int = 0) -> list[Row]:
    """The first rows that hold anything."""
    rows: list[Row] = []
    for record in splitter.records():
        row = row_of(record.line, map(bytes.decode, record.cells))
        if row.filled:
            rows.append(row)
        full = len(rows) >= _HEAD_ROWS or (record.end > _HEAD_BYTES and len(rows) >= 30)
        if (full and record.line > through_line + 30) or record.line > 100 * _HEAD_ROWS:
            break
    return rows


def vote(data: bytes) -> str:
    start = data[: 20 * _HEAD_BYTES]
    present = [mark for mark in SEPARATORS if mark.encode() in start]
    scores = {mark: _score(start, mark) for mark in present}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    return SPACES if is_aligned(start) else NO_SEPARATOR


def is_aligned(data: bytes) -> bool:
    """Whether columns stand two or more spaces apart, and single spaces belong to names and values."""
    lines = [line.strip() for line in data[:_HEAD_BYTES].splitlines()[:_HEAD_ROWS] if line.strip()]

    def agreeing(gap: bytes) -> int:
        widths = Counter(len(re.split(gap, line)) for line in lines if not line.startswith(b"#"))
        return max((votes for width, votes in widths.items() if width > 1), default=0)

    return not any(b'"' in line for line in lines) and agreeing(rb"[ \t]{2,}|\t") > max(
        agreeing(rb"\s+"), 0.9 * len(lines)
    )


def _uncommented(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row.cells[0].startswith("#")] or rows


def _score(start: bytes, separator: str) -> float:
    """The share of rows that agree on a width, raised where the cells come out as numbers and dates."""
    rows = _uncommented(head(Splitter(start, separator)))
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if not widths:
        return 0
    width, votes = widths.most_common(1)[0]
    cells = [cell for row in [r for r in rows if len(r.cells) == width][-20:] for cell in row.cells if cell]
    values = sum(map(is_value, cells)) / len(cells)
    agreement = votes / len(rows)
    one_name = len(rows[0].cells) == 1
    if one_name and separator in (",", SPACES):
        lines = _uncommented(head(Splitter(start, NO_SEPARATOR)))
        if all(is_value(line.text) for line in lines[1:50]):
            return 0  # one column, of values such as 1,5 or 3 May 2020
    if one_name and not values and agreement < 0.5:
        return 0
    if separator == SPACES:  # any prose splits on spaces
        return agreement * (0.5 + values) / 2 if values >= 0.2 and agreement >= 0.3 else 0
    return agreement * (0.5 + values)
