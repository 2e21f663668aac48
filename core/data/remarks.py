"""What the user is told about how a file was read, and the log that collects it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from core import words
from core.data.table import Notation
from core.spec.reading import Kind, Reading, Rule

# Stands for the columns of a remark that quotes a whole line, until the reader knows their names.
EVERY_COLUMN = ("",)


@dataclass(frozen=True)
class Offer:
    """Another way to read the file, for a button beside a remark."""

    label: str
    reading: Reading


@dataclass(frozen=True)
class Remark:
    """One thing that the reader did or doubts. The fields say what `text` gives away, so nothing has to search it."""

    text: str
    # Every column that it names or quotes, also behind "and 3 more"; all of them, if it quotes a title or a whole row.
    columns: tuple[str, ...] = ()
    quotes_cells: bool = False  # it shows or reveals a value, or other text of the file than the columns' names
    offer: Offer | None = None


@dataclass
class Log:
    """The settings that the user asked for, those that the reader found, and its remarks so far."""

    asked: Reading
    like: Mapping[str, Notation] = field(default_factory=dict)  # for new rows: how the model's own columns were read
    found: Reading = field(default_factory=Reading)
    sheets: list[str] = field(default_factory=list)
    lines: np.ndarray | None = None  # of the rows that were kept, where the file has lines
    notes: list[Remark] = field(default_factory=list)
    doubts: list[Remark] = field(default_factory=list)

    def find(self, **settings: Any) -> None:
        self.found = replace(self.found, **settings)

    def note(self, text: str, columns: Iterable[str] = (), quotes: bool = False, offer: Offer | None = None) -> None:
        """Records something that was skipped or changed."""
        self.notes.append(Remark(text, tuple(dict.fromkeys(columns)), quotes, offer))

    def doubt(self, text: str, columns: Iterable[str] = (), quotes: bool = False, offer: Offer | None = None) -> None:
        """Records a choice that could go the other way, and would then change the numbers."""
        self.doubts.append(Remark(text, tuple(dict.fromkeys(columns)), quotes, offer))

    def offer(self, label: str, **overrides: Any) -> Offer:
        return Offer(label, replace(self.asked, **overrides))

    def applies(self, rule: Rule) -> bool:
        return rule not in self.asked.without

    def offer_without(self, label: str, rule: Rule) -> Offer:
        return self.offer(label, without=(*self.asked.without, rule))

    def offer_kind(self, label: str, kind: Kind, *names: str) -> Offer:
        return self.offer(label, kinds=tuple((dict(self.asked.kinds) | dict.fromkeys(names, kind)).items()))


def with_names(remarks: Iterable[Remark], names: Iterable[str]) -> tuple[Remark, ...]:
    """Returns the remarks with the table's `names` in place of EVERY_COLUMN."""
    every = tuple(names)
    return tuple(replace(remark, columns=every) if remark.columns == EVERY_COLUMN else remark for remark in remarks)


def quoted_list(names: Iterable[str], most: int = 4) -> str:
    return words.listing(map(words.quoted, names), most)


def at(lines: Iterable[int]) -> str:
    """Returns 'line 4' or 'lines 4, 9 and 12'."""
    numbers = [str(line) for line in lines]
    return f"line{'s' if len(numbers) > 1 else ''} {words.listing(numbers)}"
