"""The user's overrides on how a file is read, and their rows of the table of settings."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from core.spec import fields
from core.spec.setting import Option, Pair, Setting, SplitArgument, field_setting


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "text"
    EMPTY = "empty"


class Rule(StrEnum):
    """The reader's guesses that a user can overrule, and that no other setting covers."""

    STACKED = "stacked"  # stop at the next table
    EXTRA_CELLS = "extra-cells"  # keep a row that has cells beyond the header
    MERGED = "merged"  # give a merged cell's value to every row that it covers
    PERCENT = "percent"  # read a cell that is shown as 24.8% as 24.8


@dataclass(frozen=True)
class Reading:
    """`None` and empty mean: work it out from the file."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 says that the file has no header
    separator: str | None = None  # one character; a space stands for runs of spaces
    decimal: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    keep_total: bool = False
    missing: tuple[tuple[str, str], ...] = ()  # (column, code); the column "" stands for every column
    kinds: tuple[tuple[str, Kind], ...] = ()
    kept_codes: tuple[tuple[str, str], ...] = ()  # (column, code): a real value, though it looks like a missing code
    last_year: int | None = None  # two-digit years fall in the hundred years that end with this one
    minutes_first: bool | None = None  # whether 5:30 is minutes and seconds, or hours and minutes
    without: tuple[Rule, ...] = ()

    def of_values(self) -> "Reading":
        """Returns the overrides that say how values are written, which hold for another file of the same kind."""
        return replace(self, sheet=None, header_row=None, separator=None, encoding=None, keep_total=False, kinds=())


def _character(text: str) -> str:
    if len(text) != 1:
        raise ValueError(text)
    return text


def _decimal_mark(text: str) -> str:
    return {".": ".", ",": ","}[text]


def _header_row(text: str) -> int:
    return range(1_000_000).index(int(text))


def _year(text: str) -> int:
    return 1700 + range(1700, 2300).index(int(text))


def _encoding(text: str) -> str:
    codecs.lookup(text)
    return text


def _per_column(key: str, field: str, parse: Callable[[str], object], metavar: str, help: str) -> Setting:
    """Returns the setting KEY=COL:VALUE, each use of which adds a pair to `field`."""

    def apply(reading: Any, text: str) -> Reading:
        column, value = fields.split(text)
        return replace(reading, **{field: (*getattr(reading, field), (column, parse(value)))})

    def to_pairs(arguments: list[str], split: SplitArgument) -> list[Pair]:
        # The file is not read yet, so its columns cannot say which equals sign is the one.
        return [(key, fields.join(*text.rpartition("=")[::2])) for text in arguments]

    option = Option(f"--{key}", metavar, help, repeats=True, to_pairs=to_pairs)
    return Setting(key, apply, lambda reading: [fields.join(*pair) for pair in getattr(reading, field)], option)


READING_SETTINGS = (
    field_setting("sheet", "sheet", str, Option("--sheet", "NAME", "of a workbook, or a list in JSON")),
    field_setting("header", "header_row", _header_row, Option("--header", "ROW", "counted from 1; 0 for none")),
    field_setting("separator", "separator", _character, Option("--separator", "CHARACTER", "between cells")),
    field_setting("decimal", "decimal", _decimal_mark, Option("--decimal", "MARK", ". or ,", choices=[".", ","])),
    field_setting("encoding", "encoding", _encoding, Option("--encoding", "NAME", "such as utf-8 or cp1252")),
    field_setting(
        "day-first",
        "day_first",
        fields.yes,
        Option("--day-first", "yes|no", "whether 01/02/2024 is in February", choices=["yes", "no"]),
    ),
    field_setting("keep-total", "keep_total", fields.yes, Option("--keep-total", None, "keep rows of totals")),
    _per_column("missing", "missing", str, "[COL=]CODE", "a value that means missing"),
    _per_column("kind", "kinds", Kind, "COL=KIND", "number, category, date or text"),
    _per_column("keep-code", "kept_codes", str, "[COL=]CODE", "a value such as -99 that is real"),
    field_setting(
        "last-year", "last_year", _year, Option("--last-year", "YEAR", "the latest that two digits can mean")
    ),
    field_setting(
        "minutes-first",
        "minutes_first",
        fields.yes,
        Option("--minutes-first", "yes|no", "whether 5:30 is five and a half minutes", choices=["yes", "no"]),
    ),
    Setting(
        "without",
        lambda reading, text: replace(reading, without=(*reading.without, Rule(text))),
        lambda reading: map(str, reading.without),
        Option("--without", "RULE", f"turn off one of {', '.join(Rule)}", choices=list(map(str, Rule)), repeats=True),
    ),
)
