"""What a section is made of. Every text here is literal, and each renderer escapes it in its own way."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import Any, Protocol, TypeVar

import pandas as pd

from core.analysis import Result
from core.charts.base import Chart
from core.words import listing

T = TypeVar("T")


class Memo(Protocol):
    """Calls `function(analysis, *args)`, and may remember the result. The app passes its cache."""

    def __call__(self, function: Callable[..., T], analysis: Result, /, *args: Hashable) -> T: ...


def own_memo() -> Memo:
    """Returns a memo for one analysis, which lasts as long as its caller keeps it."""
    results: dict[Hashable, Any] = {}

    def memo(function: Callable[..., T], analysis: Result, /, *args: Hashable) -> T:
        if (function, args) not in results:
            results[function, args] = function(analysis, *args)
        return results[function, args]

    return memo


class Tone(StrEnum):
    LEAD = auto()  # the answer
    TITLE = auto()  # of a card, or of a part of a section
    PLAIN = auto()
    NOTE = auto()  # changes how every number reads
    WARNING = auto()  # the answer above it is not to be trusted
    ASIDE = auto()
    CAPTION = auto()  # says how to read a picture, and goes only where the picture does
    CODE = auto()


@dataclass(frozen=True)
class Text:
    sentences: Sequence[str]
    tone: Tone = Tone.PLAIN
    tips: tuple[str, ...] = ()  # terms of the glossary


@dataclass(frozen=True)
class Picture:
    """A chart that is built only if it is drawn, as `build(analysis, memo, *args)`."""

    build: Callable[..., Chart]
    args: tuple[Hashable, ...] = ()


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    beside: str
    tip: str


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of rounded text."""

    frame: pd.DataFrame
    tips: Mapping[str, str] = field(default_factory=dict)  # by column, a term of the glossary
    optional: tuple[str, ...] = ()  # columns that a narrow medium may leave out
    figures: Sequence[Figure] | None = None  # the few numbers that a screen shows in its place
    by_importance: Sequence[int] = ()  # its lines' places, for a medium that has room for only some
    sortable: pd.DataFrame | None = None  # the same with numbers for text, which a screen shows in its place


@dataclass(frozen=True)
class SideBySide:
    columns: Sequence[Sequence["Block"]]


@dataclass(frozen=True)
class Cards:
    """A card for each name, the most important first. A renderer may show only some, and builds only those."""

    names: Sequence[str]
    card: Callable[[str], Sequence["Block"]]  # a title, its words, and any picture
    leading: int = 3  # how many a page shows unasked


@dataclass(frozen=True)
class Verdict:
    """One check's result."""

    title: str
    status: str
    label: str
    raised: bool
    message: str
    details: Callable[[], Sequence["Block"]]  # the fixes and the picture, which take time


@dataclass(frozen=True)
class Rows:
    """Some rows of the file. A page has a button that shows them, and other media their numbers."""

    name: str
    numbers: tuple[int, ...]  # from 1

    @property
    def in_words(self) -> Text:
        return Text([f"{self.name}: {listing(map(str, self.numbers), 30)}."], Tone.ASIDE)


Block = Text | Picture | Grid | SideBySide | Cards | Verdict | Rows


class Medium(Flag):
    PAGE = auto()
    REPORT = auto()
    TERMINAL = auto()
    DRAWN = PAGE | REPORT
    WRITTEN = REPORT | TERMINAL
    ALL = PAGE | REPORT | TERMINAL


@dataclass(frozen=True)
class Section:
    blocks: Callable[[Any, Memo], Iterable[Block]]  # with none, the section is left out
    title: str = ""
    tips: tuple[str, ...] = ()
    media: Medium = Medium.ALL
    # For a section that refits the model: why it is too slow to build unasked for this analysis, or an empty text.
    cost: Callable[[Any], str] | None = None
    folded: bool = False  # on the page
    in_short: bool = False  # a report without its appendix has it too, as far as there is room
    suits: Callable[[Any], object] = lambda result: True  # whether this result has the section at all
