"""The script's table: the user's own file where plain pandas gets the same rows from it, and otherwise a copy."""

import io
import re
from collections.abc import Iterator
from urllib.parse import quote

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.table import Column
from core.data.write import to_csv
from core.share.script.literals import cell, items, names
from core.spec.reading import Kind

_WORDS = (Kind.CATEGORY, Kind.TEXT)


def can_use_own_file(analysis: Analysis, file: bytes) -> bool:
    """Whether the lines for the user's own file give exactly the model's columns, rows and split."""
    table, spec = analysis.table, analysis.spec.without_unused()
    if spec.over_time or spec.together or table.origin is not None or (spec.group and table[spec.group].ordered):
        return False
    columns = spec.file_columns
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


def marker(analysis: Analysis) -> str:
    """Returns the name of the copy's column that is 1 in the test rows."""
    name = "test"
    while name in analysis.spec.columns:
        name += " row"
    return name


def rows_used(analysis: Analysis) -> bytes:
    """Returns the copy as CSV. It has the model's own columns, computed ones too, and only the rows that it uses."""
    table, columns = analysis.table, analysis.spec.without_unused().columns
    frame = table.frame(columns)
    for name in columns:
        if encoded := _encoded(table[name]):
            frame[name] = frame[name].astype("str").map(encoded).fillna(frame[name].astype("str"))
    frame[marker(analysis)] = 1.0 * np.isin(frame.index, analysis.split.test)
    return to_csv(frame.iloc[analysis.split.rows])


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


def reading(analysis: Analysis, table_name: str | None) -> Iterator[str]:
    table, spec = analysis.table, analysis.spec.without_unused()
    columns = spec.columns if table_name else spec.file_columns
    types = [f"{name!r}: {'float' if table[name].kind is Kind.NUMBER else 'str'}" for name in columns]
    if table_name:
        types.append(f"{marker(analysis)!r}: float")
        yield "if sys.argv[1:]:"
        yield "    print('The table that came with this script is read, and not the file that you named.')"
        yield f"path = Path(__file__).with_name({table_name!r})"
        options = "header=0, names=list(types), dtype=types, keep_default_na=False, na_values=['']"
    else:
        yield "path = sys.argv[1] if sys.argv[1:] else sys.exit('Name the data file after the script.')"
        options = "usecols=list(types), dtype=types"
    yield f"types = {items(types, '{}', filled=True)}"
    yield f"data = pd.read_csv(path, {options})"
    for name in columns:
        if table[name].kind is Kind.DATE:
            yield f"{cell(name)} = pd.to_datetime({cell(name)}, format='ISO8601')"
    if table_name and (encoded := [name for name in columns if _encoded(table[name])]):
        yield "# Words that a spreadsheet would run as formulas are percent-encoded in the table."
        yield f"for name in {names(encoded)}:"
        yield "    data[name] = data[name].map(unquote, na_action='ignore')"
