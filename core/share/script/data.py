"""The script's table: the user's own file where pandas reads it as Slopewise did, and otherwise a clean copy."""

import hashlib
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

import pandas as pd

from core.data.table import Column, Table
from core.data.write import to_csv
from core.share.script.literals import cell, items, names
from core.spec.reading import Kind

_WORDS = (Kind.CATEGORY, Kind.TEXT)


@dataclass(frozen=True)
class Clean:
    """The copy that comes with a script."""

    name: str
    replaces: str | None  # the SHA-256 of the user's file, if there is one

    @classmethod
    def of(cls, name: str, file: bytes | None) -> "Clean":
        return cls(name, None if file is None else hashlib.sha256(file).hexdigest())


def reads_plainly(file: bytes, table: Table, columns: Sequence[str]) -> bool:
    """Whether the lines that `reading` writes for the user's own file give exactly these columns."""
    types = {name: float if table[name].kind is Kind.NUMBER else str for name in columns}
    try:
        plain = pd.read_csv(io.BytesIO(file), usecols=list(types), dtype=types)
        return plain.index.equals(pd.RangeIndex(len(table))) and all(_same(plain[n], table[n]) for n in columns)
    except (ValueError, TypeError, LookupError):
        return False


def _same(plain: pd.Series, column: Column) -> bool:
    if column.kind is Kind.DATE:
        plain = pd.to_datetime(plain, format="ISO8601")
    ours = column.values.astype("str") if column.kind in _WORDS else column.values
    return bool(((plain == ours) | (plain.isna() & column.missing)).all())


def clean_table(table: Table, columns: Sequence[str]) -> bytes:
    frame = table.frame(columns)
    for name in columns:
        if encoded := _encoded(table[name]):
            frame[name] = frame[name].astype("str").map(encoded).fillna(frame[name].astype("str"))
    return to_csv(frame)


def _encoded(column: Column) -> dict[str, str]:
    """A CSV file that is safe in a spreadsheet alters some words. Those are percent-encoded, which can be undone."""
    if column.kind not in _WORDS:
        return {}
    labels = column.levels.labels
    written = to_csv(pd.DataFrame({"place": 0, "label": labels}))
    altered = labels != pd.read_csv(io.BytesIO(written), dtype=str, na_filter=False)["label"].to_numpy()
    if not altered.any():
        return {}
    chosen = labels[altered | labels.str.contains("%", regex=False)]
    return {label: re.sub("^-", "%2D", quote(label, safe="")) for label in chosen}


def reading(table: Table, columns: Sequence[str], clean: Clean | None) -> Iterator[str]:
    types = (f"{name!r}: {'float' if table[name].kind is Kind.NUMBER else 'str'}" for name in columns)
    if clean is None:
        yield "path = sys.argv[1] if sys.argv[1:] else sys.exit('Name the data file after the script.')"
        options = "usecols=list(types), dtype=types"
    else:
        yield f"clean = Path(__file__).with_name({clean.name!r})"
        yield "path = Path(sys.argv[1]) if sys.argv[1:] else clean"
        if clean.replaces:
            yield f"if sha256(path.read_bytes()).hexdigest() == {clean.replaces!r}:"
            yield "    print('That file needed cleaning, so its clean table is read instead.')"
            yield "    path = clean"
        header = pd.read_csv(io.BytesIO(to_csv(pd.DataFrame(columns=columns)))).columns
        named = "usecols=list(types)" if list(header) == list(columns) else "header=0, names=list(types)"
        options = f"{named}, dtype=types, keep_default_na=False, na_values=['']"
    yield f"types = {items(types, '{}', filled=True)}"
    yield f"data = pd.read_csv(path, {options})"
    for name in columns:
        if table[name].kind is Kind.DATE:
            yield f"{cell(name)} = pd.to_datetime({cell(name)}, format='ISO8601')"
    if clean and (encoded := [name for name in columns if _encoded(table[name])]):
        yield "# Words that a spreadsheet would run as formulas are percent-encoded in the clean table."
        yield f"for name in {names(encoded)}:"
        yield "    data[name] = data[name].map(unquote, na_action='ignore')"
