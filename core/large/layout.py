"""Reading every part of a table the same way."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from core.data.layout.header import NO_ROWS
from core.data.remarks import Log
from core.data.table import Column, Notation, Table
from core.errors import FileError
from core.large.part import Cells, Part, naming
from core.spec.reading import Kind, Reading
from core.words import quoted

WORDS = (Kind.CATEGORY, Kind.TEXT)
_HOLDS = {Kind.NUMBER: "numbers", Kind.DATE: "dates", Kind.CATEGORY: "text", Kind.TEXT: "text"}


@dataclass(frozen=True)
class Layout:
    """What is known of a table's columns. With no `kinds`, a part is read as a file by itself would be."""

    reading: Reading
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    notations: Mapping[str, Notation] = field(default_factory=dict)
    spellings: Mapping[str, Mapping[str, str]] = field(
        default_factory=dict
    )  # by column: the level that each stands for

    def tables(self, part: Part, names: Collection[str] | None = None) -> Iterator[tuple[str, Table, Log]]:
        """Yields a part's rows a block at a time: where they are, their columns, and what the reader did."""
        blocks = part.blocks(Log(self.reading), names)
        while True:
            with naming(part):
                if not (block := next(blocks, None)):
                    return
            with naming(block[0]):
                found = self._read(block[1], names)
            if found:
                yield block[0], *found

    def _read(self, cells: Cells, names: Collection[str] | None) -> tuple[Table, Log] | None:
        log = Log(self.reading, self.notations)
        try:
            columns = {each.name: each for each in cells(log)}
        except FileError as error:
            if str(error) == NO_ROWS:
                return None
            raise
        wanted = [name for name in self.kinds or columns if names is None or name in names]
        if absent := [name for name in wanted if name not in columns]:
            raise FileError(
                f"There is no column {quoted(absent[0])}, which the first part has; mend or remove this one."
            )
        if told := tuple((name, self.kinds[name]) for name in wanted if self._misjudged(columns[name])):
            log = Log(replace(self.reading, kinds=self.reading.kinds + told), self.notations)
            columns = {each.name: each for each in cells(log)}
        return Table(tuple(self._conformed(columns[name]) for name in wanted)), log

    def _misjudged(self, column: Column) -> bool:
        """Returns whether these rows only look like another kind, as levels that are digits do. Raises if they are."""
        known = self.kinds.get(column.name, Kind.EMPTY)
        if Kind.EMPTY in (known, column.kind) or _HOLDS[known] == _HOLDS[column.kind]:
            return False
        digits = column.notation.date_digits or self.notations[column.name].date_digits
        if known in WORDS or (digits and column.kind not in WORDS):
            return True
        raise FileError(
            f"{quoted(column.name)} holds {_HOLDS[column.kind]} here, but {_HOLDS[known]} in the first part; mend the "
            "file, or say which it is with --kind."
        )

    def _conformed(self, column: Column) -> Column:
        known, own = self.notations.get(column.name, column.notation), column.notation
        if self.reading.day_first is None and {known.day_first, own.day_first} == {True, False}:
            raise FileError(
                f"{quoted(column.name)} has its day and month the other way round from how the first part was read; "
                "say which comes first with --day-first."
            )
        if self.reading.decimal is None and {known.decimal, own.decimal} == {".", ","}:
            raise FileError(
                f"{quoted(column.name)} has another decimal mark than the first part was read with; say which it is "
                "with --decimal."
            )
        if spellings := self.spellings.get(column.name):
            return replace(column, values=column.values.astype("str").replace(dict(spellings)))
        return column
