"""What was read from a file, in a sentence and in a line per column."""

import numpy as np
import pandas as pd

from core import words
from core.data.formats.decode import ENCODINGS
from core.data.formats.separator import SEPARATORS
from core.data.read import JSON, TEXT, Dataset
from core.data.table import Column, Table, label
from core.spec.reading import Kind, Reading

_BARS = 16


def how_read(dataset: Dataset, reading: Reading) -> str:
    table, found = dataset.table, dataset.detected
    sentence = f"Read {words.count(len(table.visible_rows), 'row')} and {words.count(len(table.columns), 'column')}"
    if found.sheet:
        sentence += f" from the {'list' if dataset.format == JSON else 'sheet'} {words.quoted(found.sheet)}"
    elif dataset.format != TEXT:
        sentence += f" from a file in {dataset.format} format"
    elif found.encoding:
        sentence += f" from {ENCODINGS.get(found.encoding, found.encoding).partition(' (')[0]} text"
        if found.separator and len(table.columns) > 1:
            sentence += f" separated by {SEPARATORS.get(found.separator, words.quoted(found.separator))}"
    details = ["decimal commas"] if found.decimal == "," else []
    if found.header_row not in (None, 1):
        details.append(f"the header on line {found.header_row}" if found.header_row else "no header")
    if details:
        sentence += f", with {words.listing(details)}"
    if withheld := len(table) - len(table.visible_rows):
        return f"{sentence}; the owner did not share {words.count(withheld, 'other row')}."
    if dataset.doubts:
        return f"{sentence}; please check {words.count(len(dataset.doubts), 'point')} below."
    if reading != Reading():
        return f"{sentence}, with the changes that you asked for."
    return sentence + ("." if dataset.notes else "; nothing was skipped or changed.")


def column_lines(table: Table) -> pd.DataFrame:
    lines = [
        (
            c.name,
            c.kind.value + (c.notation.unit and f" ({c.notation.unit})"),
            len(table.visible_rows) - c.count,
            *_spread(c),
        )
        for c in table.columns
    ]
    return pd.DataFrame(lines, columns=["Column", "Kind", "Missing", "Range", "Distribution"])


def histogram(values: np.ndarray, bars: int) -> tuple[np.ndarray, np.ndarray]:
    """Counts and edges. Whole numbers get bars of a whole width, so that none holds more values than the next."""
    low, high = float(values.min()), float(values.max())
    if high - low < 1e6 and abs(high) < 1e12 and (values == np.floor(values)).all():
        step = (high - low) // bars + 1
        edges = np.arange(low - 0.5, high + step, step)
    else:
        share = np.linspace(0, 1, bars + 1)
        edges = np.maximum.accumulate(low * (1 - share) + high * share)
    places = np.clip(np.searchsorted(edges, values, "right") - 1, 0, len(edges) - 2)
    return np.bincount(places, minlength=len(edges) - 1), edges


def _spread(column: Column) -> tuple[str, list[int] | None]:
    if column.kind is Kind.EMPTY:
        return "", None
    if column.kind is Kind.TEXT:
        return f"such as {words.quoted(column.values.iloc[int(column.missing.argmin())])}", None
    if column.kind is Kind.CATEGORY:
        levels = column.levels
        counts = np.bincount(levels.codes + 1)[1:]
        order = np.argsort(-counts, kind="stable")[:_BARS]
        shown = ", ".join(name[:30] for name in levels.labels[order[:3]]) + (", …" if len(counts) > 3 else "")
        return f"{words.count(len(counts), 'level')}: {shown}", counts[order].tolist()
    if column.kind is Kind.DATE:
        ends = [label(end.floor("s")) for end in (column.values.min(), column.values.max())]
    else:
        ends = [_number(float(end(column.numbers))) for end in (np.nanmin, np.nanmax)]
    finite = column.numbers[np.isfinite(column.numbers)]
    return " to ".join(dict.fromkeys(ends)), histogram(finite, _BARS)[0].tolist() if len(finite) else None


def _number(value: float) -> str:
    return {np.inf: "∞", -np.inf: "−∞"}.get(value) or words.short(value)
