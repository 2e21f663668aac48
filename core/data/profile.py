"""What a table's typical row looks like, so that titles, headers and notes stand out from it."""

from collections import Counter
from dataclasses import dataclass
from statistics import median
from typing import Self

from core.data.cells import Row
from core.data.values.shapes import Shape, shape


@dataclass(frozen=True)
class Profile:
    width: int
    filled: float
    shapes: dict[int, Shape]  # of the columns that hold numbers or dates
    fillers: frozenset[tuple[int, str]]  # words that recur in those columns, such as "pending"

    @classmethod
    def of(cls, rows: list[Row]) -> Self:
        rows = [row for row in rows if not is_comment(row)] or rows
        wide = [row for row in rows if row.filled > 1]
        if len(wide) < 2 and len(rows) > 3 * len(wide):
            wide = rows
        wide = wide or rows
        # Of equally common widths the later wins, since the data come after the header.
        width = Counter(len(row.cells) for row in reversed(wide)).most_common(1)[0][0]
        wide = [row for row in wide if len(row.cells) == width]
        filled = median(row.filled for row in wide[len(wide) // 2 :])
        typical = [row for row in wide[len(wide) // 2 :] if row.filled >= filled / 2]
        sample = typical[:: len(typical) // 40 + 1]
        distinct = {tuple(row.cells) for row in wide[:100]}
        shapes, fillers = {}, set()
        for j in range(width):
            seen = Counter(shape(row.cells[j]) for row in sample)
            best = max((Shape.NUMBER, Shape.DATE), key=seen.__getitem__)
            if seen[best] and seen[Shape.NUMBER] + seen[Shape.DATE] >= seen[Shape.WORD]:
                shapes[j] = best
                repeats = Counter(cells[j] for cells in distinct)
                fillers |= {(j, cell) for cell, times in repeats.items() if times > 2}
        return cls(width, filled, shapes, frozenset(fillers))

    def count_matches(self, row: Row) -> tuple[int, int]:
        """How many of the row's cells in number and date columns suit their column, and how many do not."""
        suit = clash = unsure = 0
        for j, wanted in self.shapes.items():
            found = shape(row.cells[j]) if j < len(row.cells) else Shape.NOTHING
            if found is wanted or (found is Shape.NUMBER and wanted is Shape.DATE):
                suit += 1
            elif found is not Shape.NOTHING and (j, row.cells[j]) not in self.fillers:
                unsure += found is Shape.WORD_OR_NOTHING
                clash += found is not Shape.WORD_OR_NOTHING
        return suit, clash if suit else clash + unsure

    def is_full(self, row: Row) -> bool:
        return row.filled >= max(self.filled / 2, min(2, self.filled))

    def is_data(self, row: Row) -> bool:
        suit, clash = self.count_matches(row)
        return self.is_full(row) and (suit > clash or not self.shapes) and not is_remark(row)

    def is_wording(self, row: Row) -> bool:
        """Whether it has words where the table has values, as a header does."""
        suit, clash = self.count_matches(row)
        return clash > 0 and clash >= suit and 2 * (clash + suit) >= len(self.shapes)


def is_comment(row: Row) -> bool:
    first = row.cells[0]
    if row.filled == 1:
        return first.startswith(("#", "//", "% "))
    return first.startswith(("# ", "##")) and not first.startswith("# of ")


def is_remark(row: Row) -> bool:
    """A comment, or a label with its value, such as 'Year:' and 2020."""
    first = row.cells[0]
    return is_comment(row) or (row.filled <= 2 and first.endswith(":") and len(first) > 1)
