"""Rows that sum up the others."""

import re
from collections import Counter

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
_MOST_LEVELS, _MOST_ROWS = 10, 100_000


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


def ends_in_sums(grid: Grid, columns: list[Column]) -> bool:
    """Whether the last row adds up the others in more columns than chance would explain."""
    numbers = [c.values.to_numpy() for c in columns if c.values.dtype.kind == "f" and np.isfinite(c.values.iloc[-1])]
    if len(grid) < 3 or not (sums := sum(map(_adds_up, numbers))):
        return False
    if any(map(_HINT.search, grid.row(len(grid) - 1).cells)):
        return True
    # A total has no name, date or group of its own.
    unnamed = any(column.missing[-1] and column.count == len(grid) - 1 for column in columns)
    if unnamed:
        return len(grid) > 3 and (sums > 1 or (sums == len(numbers) and len(grid) > 5))
    return len(grid) > 5 and sums == len(numbers) > (1 if len(grid) > 10 else 2)


def _adds_up(values: np.ndarray) -> bool:
    total, rest = values[-1], values[:-1]
    with np.errstate(all="ignore"):
        added = rest.sum()
        if total == 0 or not abs((np.nansum(rest) if np.isnan(added) else added) - total) <= 1e-3 * abs(total):
            return False
    rest = rest[~np.isnan(rest)]
    exact = bool((rest == np.floor(rest)).all())
    return bool(np.count_nonzero(rest) > 1 and (not exact or rest.sum() == total))
