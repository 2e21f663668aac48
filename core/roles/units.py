"""The columns whose rows belong together, such as a pupil's or a shop's, judged by the structure of the table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.lazy import cached_property
from core.roles.columns import is_whole, tells_time
from core.roles.vocabulary import named, named_as_id, named_only
from core.rows.sampling import sample
from core.spec.reading import Kind

FEWEST_GROUPS = 10  # with fewer, it takes a name or a panel to show that they are individuals, and not classes
_FEWEST_NAMED = 4
_MOST_ROWS, _MOST_CANDIDATES, _MOST_OTHERS = 3_000, 24, 60
_MOST_GAPS = 0.05
_NEARLY_ALL = 0.98


@dataclass(frozen=True)
class Unit:
    column: str
    sure: bool  # if not, only a model's residuals can tell
    many: bool  # it has `FEWEST_GROUPS` or more
    recurs: bool  # the same ones will come again, as shops do and patients do not
    time: str | None  # it has at most one row for each of these
    constant: frozenset[str]  # the columns that do not vary within it


def find_units(table: Table) -> tuple[Unit, ...]:
    """Returns the likeliest first. Of two that are nested, that is the coarser."""
    some = _Rows(table, sample(len(table), _MOST_ROWS))
    first = some if len(table) <= _MOST_ROWS else _Rows(table, np.arange(_MOST_ROWS))
    columns = sorted(filter(_may_label, table.columns), key=lambda c: (not _is_named(c), c.kind is Kind.NUMBER))
    found = [_Grouping(column, some, first) for column in columns[:_MOST_CANDIDATES]]
    found = [each for each in found if each.repeats and (each.sure or each.possible)]
    times = {each.time for each in found if each.sure}
    found = [each for each in found if each.is_named or each.column.name not in times]

    def standing(each: _Grouping) -> tuple[bool, ...]:
        coarser = (other for other in found if other.sure and other.many and other.column.name in each.constant)
        nested = any(each.column.name not in other.constant for other in coarser)
        return each.sure, each.many, not nested, each.is_named, bool(each.time), bool(each.attributes), each.in_blocks

    return tuple(each.unit for each in sorted(found, key=standing, reverse=True))


def whole_groups(column: Column, most: int) -> np.ndarray:
    """Returns about `most` rows, drawn so that a group which has only a few is not thinned."""
    values = column.values.take(rows := sample(len(column.values), most))
    if len(column.values) <= most or 2 * values.nunique() <= most:
        return rows
    return np.flatnonzero(column.values.isin(values.dropna().iloc[::5]))[: 5 * most]


def _may_label(column: Column) -> bool:
    if column.kind in (Kind.EMPTY, Kind.DATE) or column.count < (1 - _MOST_GAPS) * len(column.values):
        return False
    if column.kind is Kind.NUMBER and (not is_whole(column) or column.notation.unit):
        return False
    return _is_named(column) or not _is_time(column)


def _is_time(column: Column) -> bool:
    return column.kind is not Kind.TEXT and (tells_time(column) or named(column, "time"))


def _is_named(column: Column) -> bool:
    """'School', 'school code', 'schoolid' and 'order ID' are. 'School size', 'type ID' and a bare 'name' are not."""
    if named_only(column, "individual", "place", "tag") and named(column, "individual", "place"):
        return True
    return named_as_id(column) or ("id" in column.name_words and not named(column, "class", "time"))


class _Rows:
    """Some of a table's rows, with a code for each value of the columns that a grouping is compared with."""

    def __init__(self, table: Table, rows: np.ndarray) -> None:
        self.table, self.rows = table, rows
        self._codes: dict[str, np.ndarray] = {}

    def codes(self, column: Column) -> np.ndarray:
        if column.name not in self._codes:
            cells = column.values.array if column.kind in (Kind.CATEGORY, Kind.TEXT) else column.numbers
            self._codes[column.name] = pd.factorize(cells.take(self.rows))[0]
        return self._codes[column.name]

    @cached_property
    def others(self) -> list[Column]:
        usable = [column for column in self.table.columns if column.kind is not Kind.EMPTY]
        return sorted(usable, key=lambda column: not (_is_named(column) or _is_time(column)))[:_MOST_OTHERS]

    @cached_property
    def matrix(self) -> np.ndarray:
        return np.column_stack([self.codes(column) for column in self.others])

    @cached_property
    def chance(self) -> np.ndarray:
        """For each of the `others`, the chance that two rows with a value have the same one."""
        sizes = (np.bincount(codes + 1)[1:] for codes in self.matrix.T)
        return np.array([each @ (each - 1) / max(1, each.sum() * (each.sum() - 1)) for each in sizes])


class _Grouping:
    """The evidence on one column."""

    def __init__(self, column: Column, some: _Rows, first: _Rows) -> None:
        self.column, self.is_named, self._on = column, _is_named(column), some
        leading = first.codes(column)
        runs = np.count_nonzero(np.diff(leading)) + 1
        self.in_blocks = bool(runs <= 1.1 * (leading.max() + 1) and runs < 0.8 * len(leading))
        if some is not first and 2 * some.codes(column).max() > _MOST_ROWS:  # a sample of rows would thin its groups
            if self.in_blocks:
                self._on = first
            elif self.is_named or column.kind is Kind.CATEGORY:
                self._on = _Rows(some.table, whole_groups(column, _MOST_ROWS))
        self._codes = self._on.codes(column)
        self._sizes = np.bincount(self._codes + 1)[1:]
        self.many = len(self._sizes) >= FEWEST_GROUPS

    @property
    def unit(self) -> Unit:
        as_words = self.column.kind is Kind.CATEGORY and not self._numbered and not named_as_id(self.column)
        recurs = (as_words or named(self.column, "place")) and not named(self.column, "individual")
        return Unit(self.column.name, self.sure, self.many, recurs, self.time, self.constant)

    @property
    def repeats(self) -> bool:
        sizes = self._sizes
        if len(sizes) < _FEWEST_NAMED or sizes.max() > 0.5 * sizes.sum():
            return False
        return bool(sizes.mean() >= (1.15 if self.is_named else 1.5))

    @cached_property
    def sure(self) -> bool:
        column = self.column
        if self.is_named:
            if not self.many:
                return not named(column, "class") and bool(self.time or (self._balanced and self._numbered))
            if self.time or self.attributes or self.in_blocks:
                return True
            # A place may be just one more thing that is known of each row, such as the state that a person lives in.
            return not named(column, "place") and (column.kind is not Kind.NUMBER or not self._tapers)
        if column.kind is Kind.NUMBER and not (self._numbered or self.in_blocks):
            return False
        if named(column, "class", "amount", "set"):
            return self.many and column.kind is not Kind.NUMBER and bool(self.time)
        return bool(self.time and (self.many or self.attributes)) or (self.many and bool(self.attributes))

    @property
    def possible(self) -> bool:
        if not self.many or (named(self.column, "class", "amount", "set") and not self.is_named):
            return False
        return self.column.kind is not Kind.NUMBER or self._numbered or (self.is_named and not self._tapers)

    @property
    def _balanced(self) -> bool:
        return bool(self._sizes.std() < 0.25 * self._sizes.mean())

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, np.ndarray]:
        values = self.column.numbers[self._on.rows]
        return np.unique(values[~np.isnan(values)], return_counts=True)

    @property
    def _tapers(self) -> bool:
        """Whether numbers are common where their neighbours are, as an amount's are and an ID's are not."""
        off = self._distinct[1] - self._sizes.mean()
        return not self._balanced and bool(off[1:] @ off[:-1] > 0.3 * (off @ off) or off[0] > 3 * self._sizes.mean())

    @cached_property
    def _numbered(self) -> bool:
        """Whether its values run on, as 1, 2, 3 or S01, S02, S03 do."""
        if self.column.kind is not Kind.NUMBER:
            labels = pd.Series(self.column.values.array.take(self._on.rows[:200])).dropna().astype("str")
            return labels.str.replace(r"\d+", "0", regex=True).nunique() == 1
        values = self._distinct[0]
        dense = len(values) >= 0.9 * (values[-1] - values[0] + 1)
        return bool(dense and (values[0] % 100 == 1 or (self._balanced and values[0] == 0)) and not self._tapers)

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The places of each row and of the next in its group."""
        order = np.argsort(self._codes, kind="stable")
        same = (self._codes[order[1:]] == self._codes[order[:-1]]) & (self._codes[order[1:]] >= 0)
        return order[:-1][same], order[1:][same]

    @cached_property
    def constant(self) -> frozenset[str]:
        """Only those count that would hardly be so by chance."""
        earlier, later = (self._on.matrix[places] for places in self._pairs)
        known = (earlier >= 0) & (later >= 0)
        pairs, changes = known.sum(axis=0), (known & (earlier != later)).sum(axis=0)
        expected = pairs * (1 - self._on.chance)
        few = changes <= np.minimum((1 - _NEARLY_ALL) * expected, 0.1 * len(self._sizes))
        holds = zip(self._on.others, few & (expected >= 5), strict=True)
        return frozenset(other.name for other, same in holds if same and other is not self.column)

    @cached_property
    def attributes(self) -> list[str]:
        """The constant columns that describe its groups, and are no mere recoding, as a square or a band is."""
        others = (self._on.table[name] for name in self.constant)
        return [other.name for other in others if not self._recodes(other)]

    def _recodes(self, other: Column) -> bool:
        firsts = np.unique(self._codes, return_index=True)[1][-len(self._sizes) :]
        codes = self._on.codes(other)[firsts]
        if self.column.kind is not Kind.NUMBER:
            return len(np.unique(codes)) == len(codes) and (other.kind is not Kind.NUMBER or is_whole(other))
        order = np.argsort(self.column.numbers[self._on.rows[firsts]])
        if other.kind is Kind.NUMBER:
            steps = np.sign(np.diff(other.numbers[self._on.rows[firsts[order]]]))
            return int(np.count_nonzero(np.diff(steps[np.abs(steps) == 1]))) <= 1
        return int(np.count_nonzero(np.diff(codes[order]))) < len(np.unique(codes))

    @cached_property
    def time(self) -> str | None:
        """A time of which each group has no two rows, although many would by chance."""
        earlier, later = (self._on.rows[places] for places in self._pairs)
        pairs = self._sizes @ (self._sizes - 1) / 2
        for other, chance, codes in zip(self._on.others, self._on.chance, self._on.matrix.T, strict=True):
            if other is self.column or pairs * chance < 5:
                continue
            rises = self.in_blocks and chance < 0.4 and (other.numbers[later] > other.numbers[earlier]).all()
            if (rises and not _is_named(other)) or _is_time(other):
                cells = (self._codes * (codes.max() + 1) + codes)[codes >= 0]
                if len(cells) - len(np.unique(cells)) <= (1 - _NEARLY_ALL) * min(len(cells), pairs * chance):
                    return other.name
        return None
