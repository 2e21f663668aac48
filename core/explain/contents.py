"""What was read from a file, in a sentence and in a line per column."""

import numpy as np
import pandas as pd

from core import words
from core.data.formats.decode import ENCODINGS
from core.data.formats.separator import SEPARATORS
from core.data.read import JSON, TEXT, Dataset
from core.data.table import Column, Table, as_date
from core.data.units import measure_of
from core.rows.sampling import sample
from core.spec.reading import Kind, Reading
from core.threads import map_threads

MOST_ROWS = 100_000
_BARS, _MOST_GAPPY, _MOST_PATTERNS = 16, 60, 6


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
    """A long table's medians and bars come from a sample of its rows."""
    rows, some = len(table.visible_rows), sample(len(table), MOST_ROWS)

    def line(column: Column) -> tuple[object, ...]:
        unit, gaps = measure_of(column).unit if column.kind is Kind.NUMBER else "", rows - column.count
        share = "under 1%" if gaps < 0.005 * rows else words.percent(gaps / max(rows, 1))
        kind = column.kind.value + (unit and f" ({unit})")
        return column.name, kind, _bars(column, some), share if gaps else "", *_figures(column, some), _levels(column)

    names = ["Column", "Kind", "Distribution", "Missing", "Least", "Median", "Mean", "Greatest", "Commonest"]
    return pd.DataFrame(map_threads(line, table.columns, len(table) > MOST_ROWS), columns=names)


def gap_patterns(table: Table) -> list[tuple[tuple[str, ...], int]]:
    """Returns the commonest sets of columns that rows lack together, each with its number of rows."""
    rows = table.visible_rows
    gappy = sorted((c for c in table.columns if 0 < c.count < len(rows)), key=lambda c: c.count)[:_MOST_GAPPY]
    patterns = np.zeros(len(table), np.int64)
    for place, column in enumerate(gappy):
        patterns[column.missing] += 1 << place
    found = pd.Series(patterns[rows]).loc[lambda own: own > 0].value_counts().head(_MOST_PATTERNS)
    return [(tuple(c.name for k, c in enumerate(gappy) if code >> k & 1), size) for code, size in found.items()]


def histogram(values: np.ndarray, bars: int) -> tuple[np.ndarray, np.ndarray]:
    """Counts and edges. Whole numbers get bars of a whole width, so that none holds more values than the next."""
    low, high = float(values.min()), float(values.max())
    if high - low < 1e6 and abs(high) < 1e12 and (values == np.floor(values)).all():
        unit = max(1, np.gcd.reduce((values - low).astype(int)))  # such as 5, for every fifth year
        step = unit * ((high - low) / unit // bars + 1)
        edges = np.arange(low - unit / 2, high + step, step)
    else:
        share = np.linspace(0, 1, bars + 1)
        edges = np.maximum.accumulate(low * (1 - share) + high * share)
    places = np.clip(np.searchsorted(edges, values, "right") - 1, 0, len(edges) - 2)
    return np.bincount(places, minlength=len(edges) - 1), edges


def _counts(column: Column) -> pd.Series:
    """Returns the rows of each level of a category, the commonest first."""
    levels = column.values.cat
    counts = pd.Series(
        np.bincount(levels.codes.to_numpy(np.intp) + 1, minlength=len(levels.categories) + 1)[1:], levels.categories
    )
    return counts[counts > 0].sort_values(ascending=False, kind="stable")


def _bars(column: Column, some: np.ndarray) -> list[int] | None:
    if column.kind is Kind.CATEGORY:
        return _counts(column).head(_BARS).tolist()
    values = _finite(column, some)
    return histogram(values, _BARS)[0].tolist() if len(values) else None


def _finite(column: Column, some: np.ndarray) -> np.ndarray:
    if column.kind not in (Kind.NUMBER, Kind.DATE):
        return np.empty(0)
    values = column.numbers if column.count <= len(some) else column.numbers[some]
    return values[np.isfinite(values)]


def _figures(column: Column, some: np.ndarray) -> list[str]:
    if not len(sampled := _finite(column, some)):
        return [""] * 4
    values = column.numbers[~column.missing] if column.count < len(column.values) else column.numbers
    with np.errstate(over="ignore", invalid="ignore"):
        low, middle, mean, high = values.min(), np.median(sampled), values.mean(), values.max()
    if column.kind is Kind.DATE:
        return [str(as_date(day).date()) for day in (low, middle, mean, high)]
    return [_number(low), _number(middle), _number(mean, 4), _number(high)]


def _levels(column: Column) -> str:
    if column.kind is Kind.TEXT:
        return f"such as {words.quoted(column.values.iloc[int(column.missing.argmin())])}"
    if column.kind is not Kind.CATEGORY:
        return ""
    counts = _counts(column)
    shown = [f"{name[:24]} {words.percent(size / column.count)}" for name, size in counts.head(3).items()]
    return ", ".join(shown) + (f", and {len(counts) - 3:,} more" if len(counts) > 3 else "")


def _number(value: float, digits: int = 6) -> str:
    return {np.inf: "∞", -np.inf: "−∞"}.get(value) or words.short(value, digits)
