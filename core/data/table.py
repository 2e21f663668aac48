"""A typed table. A column's kind follows from its pandas type, so it survives a trip through Parquet."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Self

import numpy as np
import pandas as pd

from core import words
from core.errors import SpecError
from core.lazy import cached_property
from core.spec.reading import Kind
from core.spec.spec import Feature

SECONDS_A_DAY = 86_400


@dataclass(frozen=True, eq=False)
class Levels:
    """A column's distinct values in sorted order, and each row's place among them (-1 where missing)."""

    labels: pd.Index
    codes: np.ndarray


@dataclass(frozen=True)
class Notation:
    """How a column was written in its file, and how it was read. None stands for "not known".

    `Notation(**json.loads(json.dumps(asdict(notation))))` gives it back, so it can be stored with a table.
    """

    decimal: str | None = None  # the decimal mark
    day_first: bool | None = None  # whether 01/02/2024 is in February
    last_year: int | None = None  # two-digit years fall in the hundred years that end with this one
    missing: tuple[str, ...] = ()  # the codes taken as missing: the user's, and those that the reader found
    unit: str = ""
    percent: bool = False  # a spreadsheet holds value / 100 in the cell
    duration: bool = False  # a spreadsheet holds a fraction of a day, where the value is in seconds
    minutes_first: bool | None = None  # whether the duration 5:30 is minutes and seconds, or hours and minutes
    date_digits: bool = False  # its dates are written as numbers, such as 201501
    period: str = ""  # what one of its dates stands for, such as "weeks", where digits alone do not show that
    column_number: int | None = None  # its column once a spreadsheet opens the file, from 1
    first_line: int | None = None  # the spreadsheet's row that holds the first row of data, from 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "missing", tuple(self.missing))  # JSON gives a list

    @property
    def spreadsheet_factor(self) -> int:
        """What a spreadsheet's cell must be multiplied by to give the value. To a spreadsheet, 5:30 is always hours."""
        if self.duration:
            return SECONDS_A_DAY // 60 if self.minutes_first else SECONDS_A_DAY
        return 100 if self.percent else 1


@dataclass(frozen=True)
class Derivation:
    """What happened when a column was computed."""

    fault: str = ""  # why it could not be, and is empty
    undefined: int = 0  # the rows that a division by zero left with a gap


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is float64, a categorical of strings, datetime64 without a zone, or str; indexed from 0."""

    name: str
    values: pd.Series
    notation: Notation = Notation()
    derivation: Derivation | None = None  # `None` for a column of the file

    @cached_property
    def name_words(self) -> set[str]:
        return set(words.name_words(self.name))

    @cached_property
    def missing(self) -> np.ndarray:
        return self.values.isna().to_numpy()

    @cached_property
    def count(self) -> int:
        return len(self.values) - int(np.count_nonzero(self.missing))

    @cached_property
    def kind(self) -> Kind:
        if not self.count:
            return Kind.EMPTY
        if isinstance(self.values.dtype, pd.CategoricalDtype):
            return Kind.CATEGORY
        return {"f": Kind.NUMBER, "M": Kind.DATE}.get(self.values.dtype.kind, Kind.TEXT)

    @property
    def ordered(self) -> bool:
        """Whether it is a category whose levels came with an order."""
        return bool(getattr(self.values.dtype, "ordered", False))

    @cached_property
    def numbers(self) -> np.ndarray:
        """A number column's values, or a date column's days since 1970 (as in R); NaN where missing."""
        if self.kind is Kind.DATE:
            micros = self.values.to_numpy("datetime64[us]").view(np.int64)
            return np.where(self.missing, np.nan, micros / (SECONDS_A_DAY * 1e6))
        if self.kind is Kind.NUMBER:
            return self.values.to_numpy()
        return np.full(len(self.values), np.nan)

    @cached_property
    def distinct(self) -> Levels:
        """Its values in the order in which they first stand. Unlike `levels`, they keep their type, to be looked up."""
        if (
            self.count == len(self.values)
            and self.kind is not Kind.CATEGORY
            and (own := pd.Index(self.values)).is_unique
        ):
            return Levels(own, np.arange(len(own)))
        codes, values = pd.factorize(self.values)
        return Levels(values.astype("str") if self.kind is Kind.CATEGORY else values, codes)

    @cached_property
    def levels(self) -> Levels:
        """Any column seen as a category. Numbers and dates sort by value, and words without regard to case.

        A labelled scale keeps its own order.
        """
        codes, distinct = pd.factorize(self.values)
        if self.kind in (Kind.NUMBER, Kind.DATE) or self.ordered:
            order = distinct.argsort()
            labels = pd.Index([label(value) for value in distinct[order]], dtype="str")
        else:
            names = pd.Series(distinct.astype("str"))
            order = names.sort_values().sort_values(key=lambda s: s.str.lower(), kind="stable").index
            labels = pd.Index(names[order])
        place = np.full(len(order) + 1, -1, np.int32)
        place[order] = np.arange(len(order))
        return Levels(labels, place[codes])


def is_category(column: Column, feature: Feature) -> bool:
    """Returns whether a feature is used as levels, and not as a number."""
    return feature.category or column.kind in (Kind.CATEGORY, Kind.TEXT)


def label(value: object) -> str:
    """A cell as text, in full. Two different numbers or dates never share a label."""
    if isinstance(value, pd.Timestamp):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if isinstance(value, float):
        return repr(float(value) + 0.0).removesuffix(".0")
    return str(value)


def as_date(days: float) -> pd.Timestamp:
    """The inverse of `Column.numbers`, to the second."""
    return pd.Timestamp(np.datetime64(round(days * SECONDS_A_DAY), "s"))


@dataclass(frozen=True)
class Losses:
    """Why a model did not use some rows that passed its filters."""

    incomplete: int = 0
    gaps: tuple[tuple[str, int], ...] = ()  # (column, the rows that lack it), the costliest first
    weightless: int = 0
    awaiting: int = 0  # rows at the end that lack only the target: they are there to be predicted
    left_out: tuple[int, ...] = ()  # positions that would be used but for the user's choice


@dataclass(frozen=True, eq=False)
class Trail:
    """Where each row of a shaped table comes from."""

    names: tuple[str, ...]  # of the files, each with its word for a row: "sales.csv, line"
    files: np.ndarray  # places in `names`
    lines: np.ndarray

    def take(self, rows: np.ndarray) -> "Trail":
        return Trail(self.names, self.files[rows], self.lines[rows])


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    # Caches key on this, so two tables share one only if they hold the same cells.
    digest: str = field(default_factory=lambda: secrets.token_hex(32))
    labelled: bool = True  # whether rows are named by their label as well as their number
    # A shared table keeps a blank place for each row that its owner held back, so that no other row's number moves.
    withheld: np.ndarray | None = None  # a mask of those rows
    splits: Mapping[str, np.ndarray] = field(default_factory=dict)  # those that their values decided, by `split_key`
    looked_back: Mapping[str, pd.Series] = field(default_factory=dict)  # lags that read them, by `lookback_key`
    losses: Losses = Losses()  # why the owner's model had no use for those that no filter hid
    # Of a table with computed columns: the table without them, and all that they depend on.
    base: "Table | None" = None
    recipe: object = None
    trail: Trail | None = None
    fault: str = ""  # why its rows could not be written out
    origin: np.ndarray | None = None  # of a table that is written out: each row's position in the file
    frequencies: np.ndarray | None = None  # the identical cases that each row stands for, where that is not 1

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, digest: str | None = None) -> Self:
        """For frames that are already clean, such as stored tables and made-up ones."""
        frame = frame.reset_index(drop=True)
        columns = tuple(Column(str(name), _typed(values)) for name, values in frame.items())
        return cls(columns, digest) if digest else cls(columns)

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            close = get_close_matches(name, self.names, 1)
            hint = f"did you mean {words.quoted(close[0])}?" if close else self._choices()
            raise SpecError(f"There is no column {words.quoted(name)}; {hint}")
        return self._by_name[name]

    def _choices(self) -> str:
        return f"choose from {words.listing(map(words.quoted, self.names), 12)}."

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def nbytes(self) -> int:
        return sum(int(column.values.memory_usage(deep=True)) for column in self.columns)

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def named(self, *kinds: Kind) -> list[str]:
        """The names of the columns of these kinds."""
        return [column.name for column in self.columns if column.kind in kinds]

    def frame(self, names: Iterable[str] | None = None) -> pd.DataFrame:
        """The columns as a data frame, without a copy."""
        chosen = self.columns if names is None else [self[name] for name in names]
        return pd.DataFrame({column.name: column.values for column in chosen}, copy=False)

    def with_columns(self, columns: Iterable[Column], recipe: object) -> "Table":
        """Returns the table with columns added or replaced. `recipe` says how they were made, for the digest."""
        digest = hashlib.sha256(f"{self.digest}{recipe!a}".encode()).hexdigest()
        return replace(self, columns=tuple((self._by_name | {c.name: c for c in columns}).values()), digest=digest)

    def counts(self, rows: np.ndarray, codes: np.ndarray, size: int = 0) -> np.ndarray:
        """Returns how many rows have each code, given a code for each of `rows`."""
        return np.bincount(codes, None if self.frequencies is None else self.frequencies[rows], size).astype(int)

    def cases(self, rows: np.ndarray) -> int:
        """Returns how many cases the rows stand for."""
        return len(rows) if self.frequencies is None else int(self.frequencies[rows].sum())

    @cached_property
    def bundle(self) -> float:
        """The cases in a row of weight 1."""
        return 1.0 if self.frequencies is None else float(self.frequencies.max())

    def in_file(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """Returns the rows' positions in the file, which is how the user knows them."""
        rows = np.asarray(rows, np.intp)
        return rows if self.origin is None else self.origin[rows]

    def row_numbers(self, rows: Sequence[int] | np.ndarray) -> list[int]:
        """Returns the numbers of the file's rows that these come from, each once, counted from 1."""
        return list(dict.fromkeys((self.in_file(rows) + 1).tolist()))

    def sources(self, rows: Sequence[int] | np.ndarray) -> list[str]:
        """Returns each row's file and line if the table was shaped, and else empty texts."""
        if not (trail := self.trail):
            return [""] * len(rows)
        return [f"{trail.names[trail.files[row]]} {trail.lines[row]:,}" for row in self.in_file(rows)]

    @property
    def visible_rows(self) -> np.ndarray:
        """The positions of the rows that were not withheld."""
        return np.arange(len(self)) if self.withheld is None else np.flatnonzero(~self.withheld)

    @property
    def label_column(self) -> str | None:
        """The column that names rows in charts: the first of free text."""
        return next(iter(self.named(Kind.TEXT)), None) if self.labelled else None

    def row_labels(self, rows: np.ndarray) -> list[str]:
        """Returns each row's cell in the label column, or an empty text."""
        if self.label_column is None:
            return [""] * len(rows)
        return self[self.label_column].values.iloc[rows].fillna("").str.slice(0, 60).tolist()

    def row_names(self, rows: np.ndarray) -> list[str]:
        """Returns 'Row 3' or 'Row 3: plymouth satellite', counted from 1 below the header."""
        named = zip(self.in_file(rows), self.sources(rows), self.row_labels(rows), strict=True)
        return [f"Row {row + 1}" + (source and f" ({source})") + (text and f": {text}") for row, source, text in named]


def _typed(values: pd.Series) -> pd.Series:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.cat.rename_categories(label)
    if values.dtype.kind in "fiu":
        return values.astype("float64")
    if values.dtype.kind == "M":
        return values.dt.tz_localize(None)
    return words_as_read(values.astype("str"))


def words_as_read(text: pd.Series) -> pd.Series:
    """Returns words as a category if they repeat, and else as text."""
    distinct = text.nunique()
    return text.astype("category") if distinct <= 20 or distinct <= text.count() // 2 else text
