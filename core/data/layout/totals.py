"""Rows that sum up the others."""

import re
from collections import Counter
from decimal import Decimal
from math import prod

import numpy as np
import pyarrow.compute as pc

from core.data.cells import Grid
from core.data.remarks import EVERY_COLUMN, Log, at
from core.data.table import Column
from core.data.values.shapes import Shape, shape
from core.spec.reading import Kind
from core.words import quoted

_TOTAL = (
    r"(?:grand |overall )?(?:totals?|sum)(?: g[eé]n[eé]ral| geral)?|totale|totaal|totalt|totaux|summe|gesamt"
    r"|gesamtergebnis|insgesamt|suma|soma|razem|celkem|toplam|итого|всего|合計|合计|总计|總計|総計|합계"
)
_AVERAGE = r"average|avg|mean|median|mittelwert|moyenne|promedio|sd|std\.? ?(?:dev)?|stdev|standard deviation"
_LABEL = re.compile(rf"(?:{_TOTAL}|{_AVERAGE}) ?[:.]?", re.IGNORECASE)
# These also serve as names, so they count only beside one of the above.
_LESSER = re.compile(r"(?:min(?:imum)?|max(?:imum)?|count|n|variance|range) ?[:.]?", re.IGNORECASE)
_HINT = re.compile(rf"\b(?:{_TOTAL}|all|overall)\b", re.IGNORECASE)
_MOST_LEVELS, _MOST_ROWS, _MOST_SUMMARIES = 10, 100_000, 3
_UNLIKELY = 1e-4


def labelled_rows(grid: Grid) -> int:
    """How many of the last rows start with Total, Mean or the like, as no other row does."""
    labels: list[str] = []
    while len(labels) < min(len(grid) - 2, 10):
        cells = grid.row(len(grid) - 1 - len(labels)).cells
        place = next((j for j, cell in enumerate(cells) if cell), 0)
        text, label = grid.columns[place].text, cells[place]
        if not (_LABEL.fullmatch(label) or _LESSER.fullmatch(label)) or Shape.NUMBER not in map(shape, cells):
            break
        if pc.sum(pc.equal(text, text[-1 - len(labels)])).as_py() > 1:
            break
        # Among a few repeating words, a lone "Average" may be a grade.
        graded = len(pc.unique(text)) <= min(_MOST_LEVELS, len(grid) - 1) and not _HINT.match(label)
        if graded and not labels and not any(map(_LABEL.fullmatch, grid.row(len(grid) - 2).cells)):
            break
        labels.append(label)
    if labels and _LESSER.fullmatch(labels[-1]) and not labels[-1].lower().startswith(("min", "count")):
        labels.pop()  # Max may be the last person in the table
    return len(labels) if any(map(_LABEL.fullmatch, labels)) else 0


def report_inner_totals(columns: list[Column], lines: np.ndarray, log: Log) -> None:
    """Totals among the rows may be wanted, so they stay; but they would weigh on any model."""
    for column in columns[:10] if len(columns) > 1 else ():
        if column.kind is Kind.CATEGORY:
            words = column.values.cat.categories.to_series()
        elif column.kind is Kind.TEXT and len(lines) <= _MOST_ROWS:
            words = column.values
        else:
            continue
        if len(found := words[words.str.fullmatch(rf"(?i)(?:sub[- ]?)?(?:{_TOTAL}):?")]) and len(words) > 1:
            where = at(lines[column.values.isin(found).to_numpy()])
            log.doubt(
                f"{quoted(column.name)} says {quoted(found.iloc[0])} on {where}; such rows are kept, "
                "so filter them out if they sum up others.",
                [column.name],
                quotes=True,
            )
            return
    if parts := _parts_of_first_row(columns):
        log.doubt(
            f"Line {lines[0]} is the sum of the {parts} rows below it; it is kept, "
            "so filter out such totals unless you want them.",
            EVERY_COLUMN,
            quotes=True,
        )


def _parts_of_first_row(columns: list[Column]) -> int:
    """How many rows add up to the first, if two columns of sizeable values agree on it."""
    votes: Counter[int] = Counter()
    for start in {c.numbers[0]: c.numbers[:5_000] for c in columns if c.kind is Kind.NUMBER}.values():
        if 100 <= start[0] < 1e15 and len(start) > 4 and start[0] >= np.nanmax(start[:5]):
            with np.errstate(all="ignore"):
                votes.update((np.flatnonzero(np.nancumsum(start[1:]) == start[0])[:1] + 1).tolist())
    return next((parts for parts, times in votes.items() if times > 1 and parts > 3), 0)


def summary_rows(grid: Grid, columns: list[Column]) -> int:
    """Returns how many of the last rows hold sums and means of the others, whatever they are called."""
    numbers = [column.numbers for column in columns if column.kind is Kind.NUMBER]
    tails = min(_MOST_SUMMARIES, len(grid) - 2)
    heads = [_Head(values, tails) for values in numbers] if tails > 0 else []
    for count in range(tails, 0, -1):
        places = range(len(grid) - count, len(grid))
        if all(_is_summary(grid, columns, [head.explains(count, p) for head in heads], p, count) for p in places):
            return count
    return 0


class _Head:
    """A column's sum and count without its last few rows. One pass over it serves every candidate row."""

    def __init__(self, values: np.ndarray, tails: int) -> None:
        self.values, self.cut = values, len(values) - tails
        with np.errstate(all="ignore"):
            self.sum, self.count = values[: self.cut].sum(), self.cut
            if np.isnan(self.sum):
                self.sum, self.count = np.nansum(values[: self.cut]), int(np.isfinite(values[: self.cut]).sum())

    def explains(self, count: int, place: int) -> tuple[str, float] | None:
        """Returns whether a cell is the "sum" or the "mean" of all but the last `count` rows, or "other", with the
        chance that an ordinary value would be. `None` for an empty cell."""
        if not np.isfinite(value := self.values[place]):
            return None
        rest, between = self.values[:-count], self.values[self.cut : -count]
        with np.errstate(all="ignore"):
            total = self.sum + np.nansum(between)
            mean = total / (self.count + np.count_nonzero(~np.isnan(between)))
            rounding = 0.501 * 10.0 ** min(0, int(Decimal(f"{value:.12g}").normalize().as_tuple().exponent))
            if value and abs(total - value) <= 1e-3 * abs(value):
                whole = bool((np.nan_to_num(rest) % 1 == 0).all())
                if (parts := np.count_nonzero(np.nan_to_num(rest))) > 1 and (total == value or not whole):
                    return "sum", _UNLIKELY if parts > 4 and abs(value) > 2.5 * np.nanmax(np.abs(rest)) else 0.05
            if abs(mean - value) <= rounding and (spread := np.nanstd(rest[:: len(rest) // 1_000_000 + 1])):
                return "mean", min(1.0, rounding / spread)
        return "other", 1.0


def _is_summary(
    grid: Grid, columns: list[Column], cells: list[tuple[str, float] | None], place: int, count: int
) -> bool:
    kinds, rows = Counter(cell[0] for cell in cells if cell), len(grid) - count
    chance = prod(cell[1] for cell in cells if cell)
    if not kinds["sum"] and not kinds["mean"]:
        return False
    if kinds["sum"] and any(map(_HINT.search, grid.row(place).cells)):
        return True
    # A total has no name, date or group of its own.
    unnamed = any(column.missing[place] and not column.missing[:rows].any() for column in columns)
    if unnamed and rows > 2 and kinds["sum"] > (0 if kinds.total() == kinds["sum"] and rows > 4 else 1):
        return True
    labelled = unnamed or any(c.kind in (Kind.CATEGORY, Kind.TEXT) and _is_unique(c, place) for c in columns)
    if kinds["other"]:  # such as a ratio of two totals
        return rows > 4 and kinds["sum"] > 1 and chance <= _UNLIKELY**2
    return rows > 4 and (chance <= _UNLIKELY if labelled else kinds["sum"] > (1 if rows > 9 else 2))


def _is_unique(column: Column, place: int) -> bool:
    return column.kind is Kind.TEXT or int((column.values == column.values[place]).sum()) == 1
