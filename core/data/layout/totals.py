"""Finds the rows that sum up others, by their labels and by the arithmetic of `sums`."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.cells import Grid
from core.data.layout.sums import SLIP, Amounts
from core.data.remarks import EVERY_COLUMN, Log, at
from core.data.table import Column
from core.data.values.shapes import Shape, shape
from core.spec.reading import Kind
from core.words import name_words, quoted

_TOTAL = (
    r"(?:grand |overall )?(?:totals?|sum)(?: g[eé]n[eé]ral| geral)?|totale|totaal|totalt|totaux|summe|gesamt"
    r"|gesamtergebnis|insgesamt|suma|soma|razem|celkem|toplam|итого|всего|合計|合计|总计|總計|総計|합계"
)
_AVERAGE = r"average|avg|mean|median|mittelwert|moyenne|promedio|sd|std\.? ?(?:dev)?|stdev|standard deviation"
_LABEL = re.compile(rf"(?:{_TOTAL}|{_AVERAGE}) ?[:.]?", re.IGNORECASE)
# These also serve as names, so they count only beside one of the above.
_LESSER = re.compile(r"(?:min(?:imum)?|max(?:imum)?|count|n|variance|range) ?[:.]?", re.IGNORECASE)
_HINT = re.compile(rf"\b(?:sub-?|zwischen)?(?:{_TOTAL})\b", re.IGNORECASE)
_LONE_TOTAL = re.compile(rf"(?:sub[- ]?)?(?:{_TOTAL}):?", re.IGNORECASE)
_MOST_LEVELS, _MOST_ROWS, _MOST_COLUMNS = 10, 100_000, 10
_FIRST_ROWS, _LAST_ROWS, _SHORT_TABLE = 500, 12, 2_000
_HINT_SHARE = 0.01  # of ordinary rows, about so many have a word such as Total in their label


def names_a_summary(name: str) -> bool:
    """Returns whether a column's name calls it a total or an average."""
    return bool(_HINT.search(name) or _LABEL.fullmatch(name))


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
        graded = len(pc.unique(text)) <= min(_MOST_LEVELS, len(grid) - 1) and not _HINT.search(label)
        if graded and not labels and not any(map(_LABEL.fullmatch, grid.row(len(grid) - 2).cells)):
            break
        labels.append(label)
    if labels and _LESSER.fullmatch(labels[-1]) and not labels[-1].lower().startswith(("min", "count")):
        labels.pop()  # Max may be the last person in the table
    return len(labels) if any(map(_LABEL.fullmatch, labels)) else 0


def summary_rows(columns: list[Column]) -> tuple[list[int], list[int]]:
    """Returns the rows that sum up others, whatever they are called, and then those that may be data all the same.

    The latter stand above their parts and look like any other row, as a country does above its regions.
    """
    numbers = [column.numbers for column in columns if column.kind is Kind.NUMBER]
    numbers = numbers[:_MOST_COLUMNS] + numbers[_MOST_COLUMNS:][-_MOST_COLUMNS:]
    if not numbers or len(numbers[0]) < 3:
        return [], []
    count = len(numbers[0])
    with np.errstate(all="ignore"):
        if count <= _SHORT_TABLE:
            return _search(columns, numbers, count)
        # A long table is searched only as far as its first rows, or cells far above the usual ones, give reason to.
        giants = [(values, _giants(values)) for values in numbers]
        inside = any(_sum_a_run(values, rows[rows < count - _LAST_ROWS]) for values, rows in giants)
        if inside or any(_search(columns, numbers, _FIRST_ROWS)):
            return _search(columns, numbers, count)
        if not any((rows >= count - _LAST_ROWS).any() for _, rows in giants):
            return [], []
        signs, named = np.ones(count), np.zeros(count, bool)
        signs[-_FIRST_ROWS:], named[-_FIRST_ROWS:] = _signs(columns, slice(-_FIRST_ROWS, None))
        return _closing_rows(Amounts(np.transpose(numbers), signs), np.ones(count, bool), columns, named), []


def _giants(values: np.ndarray) -> np.ndarray:
    """Returns the rows of a long column whose cells are far above those of a sample."""
    usual = np.fmax.reduce(np.abs(values[1 : -_LAST_ROWS : len(values) // 500])) or np.inf
    return np.flatnonzero((values > 5 * usual) | (values < -5 * usual))


def _sum_a_run(values: np.ndarray, rows: np.ndarray) -> bool:
    """Returns whether one of these rows is the first, or holds the sum of all above it."""
    return bool(len(rows) and (rows[0] == 0 or (np.abs(np.nancumsum(values)[rows] / values[rows] - 2) < SLIP).any()))


def _search(columns: list[Column], numbers: list[np.ndarray], count: int) -> tuple[list[int], list[int]]:
    """Returns what `summary_rows` does, for the first `count` rows."""
    signs, named = _signs(columns, slice(count))
    amounts, is_data = Amounts(np.transpose([values[:count] for values in numbers]), signs), np.ones(count, bool)
    is_data[amounts.subtotals()] = False
    if count == len(numbers[0]):
        is_data[_closing_rows(amounts, is_data, columns, named)] = False
    upwards = np.flatnonzero(is_data)[::-1]
    headings = upwards[Amounts(amounts.cells[upwards], signs[upwards]).subtotals()[::-1]]
    is_data[headings[amounts.odd[headings]]] = False
    return np.flatnonzero(~is_data).tolist(), headings[is_data[headings]].tolist()


def _labelling(columns: list[Column]) -> list[Column]:
    return [column for column in columns if column.kind in (Kind.CATEGORY, Kind.TEXT)][:3]


def _signs(columns: list[Column], rows: slice) -> tuple[np.ndarray, np.ndarray]:
    """Returns the `signs` of `Amounts`, and which rows have a label of their own. Shop 1 and Shop 2 share one."""
    marks = [column.missing[rows] for column in columns]
    signs, named = np.ones(len(marks[0])), np.zeros(len(marks[0]), bool)
    for column in _labelling(columns):
        labels = pc.fill_null(pa.table({"labels": column.values.array[rows]})[0].cast(pa.string()), "")
        forms = pc.dictionary_encode(pc.replace_substring_regex(labels, r"\d+", "0")).combine_chunks()
        codes = forms.indices.to_numpy()
        marks.append(np.bincount(codes)[codes] == 1)
        named |= marks[-1]
        signs[np.array([bool(_HINT.search(form)) for form in forms.dictionary.to_pylist()])[codes]] = _HINT_SHARE
    for marked in marks:
        if times := np.count_nonzero(marked):
            signs[marked] = np.minimum(signs[marked], max(times / len(signs), _HINT_SHARE))
    return signs, named


def _closing_rows(amounts: Amounts, is_data: np.ndarray, columns: list[Column], named: np.ndarray) -> list[int]:
    """Returns the block of totals that ends the table: those of all rows, those of each group, and their means.

    Below one total, another needs no arithmetic if its label starts with the same word and no row of data's does.
    """

    def first_words(row: int) -> set[str]:
        return {word for column in labelling for word in name_words(str(column.values.iloc[row]))[:1]} - {"nan"}

    block: list[int] = []
    labelling = _labelling(columns)
    groups = [column.values.cat.codes.to_numpy(int) + 1 for column in labelling if column.kind is Kind.CATEGORY]
    last = len(is_data) - 1
    for row in range(max(2, last - _LAST_ROWS), last + 1):
        data = is_data.copy()
        data[block[0] if block else row :] = False
        suspect = bool(block) or row == last or amounts.odd[row] or (named[row] and row > last - 3)
        if not is_data[row] or (suspect and amounts.sums_up(row, data, groups, named[row])):
            block.append(row)
        elif block and (shared := first_words(row) & first_words(block[-1])):
            others = (first_words(int(other)) for other in np.flatnonzero(data)[-200:])
            block = [*block, row] if shared.difference(*others) else []
        else:
            block = []
    return block


def report_kept_totals(columns: list[Column], lines: np.ndarray, headings: np.ndarray, log: Log) -> None:
    """Points out the rows that may be totals but were kept. `headings` has the lines that add up those below."""
    for column in columns[:10] if len(columns) > 1 else ():
        if column.kind is Kind.CATEGORY:
            words = column.values.cat.categories.tolist()
        elif column.kind is Kind.TEXT and len(lines) <= _MOST_ROWS:
            words = column.values.dropna().tolist()
        else:
            continue
        if (found := list(filter(_LONE_TOTAL.fullmatch, words))) and len(words) > 1:
            where = at(lines[column.values.isin(found).to_numpy()])
            log.doubt(
                f"{quoted(column.name)} says {quoted(found[0])} on {where}; such rows are kept, "
                "so filter them out if they sum up others.",
                [column.name],
                quotes=True,
            )
            return
    if len(headings):
        log.doubt(
            f"The values on {at(headings)} are the sums of the rows below; such rows are kept, "
            "so filter them out unless you want them.",
            EVERY_COLUMN,
            quotes=True,
        )
