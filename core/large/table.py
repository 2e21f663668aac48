"""A table in parts, and the one pass that counts its rows and draws its sample."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from core.data.layout.header import NO_ROWS
from core.data.read import PARQUET, TEXT, Dataset, format_of
from core.data.remarks import EVERY_COLUMN, Log, Remark, with_names
from core.data.table import Column, Table
from core.data.values.labels import as_labels
from core.data.values.missing_codes import without_missing_codes
from core.errors import FileError
from core.evaluate.totals import Totals, added
from core.large.cluster import Cluster
from core.large.files import PARQUET_SUFFIXES, files_at, suffix
from core.large.layout import Layout
from core.large.parquet import parquet_parts
from core.large.part import Part, naming
from core.large.pieces import concatenated, joined, plain
from core.large.tally import Tally
from core.large.text import text_parts
from core.spec.reading import Kind, Reading
from core.spec.spec import Spec
from core.words import count, listing, quoted

SAMPLE_ROWS, _SAMPLE_CELLS = 100_000, 3_000_000
_MOST_REMARKS = 4


@dataclass(frozen=True, eq=False)
class LargeTable:
    path: str
    parts: list[Part]
    starts: np.ndarray  # the position of each part's first row, and then the number of rows
    layout: Layout
    sample: Dataset
    positions: np.ndarray  # of the sample's rows

    def __len__(self) -> int:
        return int(self.starts[-1])

    @property
    def about_sample(self) -> str:
        """Returns 'a seeded sample of 99,870 of the 20,000,000 rows'."""
        whole = len(self.positions) == len(self)
        return (
            f"all {count(len(self), 'row')}"
            if whole
            else f"a seeded sample of {len(self.positions):,} of the {len(self):,} rows"
        )

    def for_sample(self, spec: Spec) -> Spec:
        """Returns the Spec with its left-out rows numbered as in the sample."""
        return spec.but(left_out=frozenset(np.flatnonzero(np.isin(self.positions, list(spec.left_out))).tolist()))

    def for_all_rows(self, spec: Spec) -> Spec:
        """The inverse of `for_sample`."""
        return spec.but(
            left_out=frozenset(int(self.positions[row]) for row in spec.left_out if row < len(self.positions))
        )


def open_large(path: str, reading: Reading, cluster: Cluster) -> LargeTable:
    files = files_at(path)
    with naming(first := files[0]):
        parquet = suffix(first) in PARQUET_SUFFIXES or format_of(first.read(0, 8)) == PARQUET
    parts = (parquet_parts if parquet else text_parts)(files, cluster)
    alone = Layout(reading)
    if not (opening := next(chain.from_iterable(map(alone.tables, parts)), None)):
        raise FileError(NO_ROWS)
    _, head, log = opening
    # Whether -99 is a code for "no value" is decided below, from every part.
    layout = _with_columns(alone, [replace(c, notation=replace(c.notation, missing=())) for c in head.columns])
    share = min(SAMPLE_ROWS, _SAMPLE_CELLS // len(head.columns)) / max(1, sum(part.expected_rows for part in parts))
    found = added(
        cluster.map(partial(_look, layout, share), list(map(_Numbered, parts, range(len(parts)))), "Sampling")
    )

    starts = np.cumsum([0, *(found.get(("rows", place), 0) for place in range(len(parts)))])
    positions = np.concatenate([starts[place] + rows for place, rows in found["positions"]])
    log = Log(reading, found=log.found)
    spellings = {name: _spellings(found["levels", name], log) for name in head.names if ("levels", name) in found}
    columns = [
        Column(
            c.name,
            joined(found["sample", c.name] + found["ends", c.name], c.values, spellings.get(c.name)),
            layout.notations[c.name],
        )
        for c in head.columns
    ]
    columns = without_missing_codes(columns, log)
    layout = replace(_with_columns(layout, columns), spellings=spellings)
    digest = hashlib.sha256(f"{path!a}{starts.tolist()}{reading!a}".encode()).hexdigest()
    sample = Table(tuple(replace(c, values=c.values[: len(positions)]) for c in columns), digest)
    notes, doubts = (
        with_names([replace(each, offer=None) for each in own] + _first_few(found.get(kind, [])), head.names)
        for kind, own in (("notes", log.notes), ("doubts", []))
    )
    dataset = Dataset(sample, digest, notes, doubts, log.found, PARQUET if parquet else TEXT)
    return LargeTable(path, parts, starts, layout, dataset, positions)


def _with_columns(layout: Layout, columns: list[Column]) -> Layout:
    return replace(layout, kinds={c.name: c.kind for c in columns}, notations={c.name: c.notation for c in columns})


@dataclass(frozen=True)
class _Numbered:
    part: Part
    place: int

    def __str__(self) -> str:
        return str(self.part)


def _look(layout: Layout, share: float, item: _Numbered) -> Totals:
    """Every row has the same chance to be in the sample."""

    def blocks() -> Iterator[Totals]:
        random, seen = np.random.default_rng(item.place), 0
        for where, table, log in layout.tables(item.part):
            rows = np.flatnonzero(random.random(len(table)) < share)
            found: Totals = {
                ("rows", item.place): len(table),
                "positions": [(item.place, seen + rows)],
                **{("sample", c.name): [plain(c.values.iloc[rows])] for c in table.columns},
                **{("ends", c.name): [_ends(c)] for c in table.columns},
                "notes": [(where, remark.text) for remark in log.notes],
                "doubts": [(where, remark.text) for remark in log.doubts],
            }
            yield found | {("levels", c.name): _levels(c) for c in table.columns if c.kind is Kind.CATEGORY}
            seen += len(table)

    found = added(blocks())
    return found | {
        key: [concatenated(found[key])] for key in found if isinstance(key, tuple) and key[0] in ("sample", "ends")
    }


def _ends(column: Column) -> pd.Series:
    """Returns a number's lowest and highest value, twice if it repeats: what tells a code for "no value".

    Any other column gives one value, so that its kind is known even if the sample has only its gaps.
    """
    if column.kind is not Kind.NUMBER:
        return plain(column.values.iloc[[column.missing.argmin()]]).reset_index(drop=True)
    ends = np.array([end.reduce(column.numbers) for end in (np.fmin, np.fmax)])
    return pd.Series(ends.repeat([min(2, int(np.sum(column.numbers == end))) for end in ends]))


def _levels(column: Column) -> Tally:
    return Tally(column.name, (counts := column.values.value_counts()).set_axis(counts.index.astype("str")).to_frame())


def _spellings(levels: Tally, log: Log) -> dict[str, str]:
    """Finds the levels that are spelt one way in some parts, and another way in others."""
    counts = levels.sums.iloc[:, 0].to_numpy()
    cells = pa.array(levels.sums.index.tolist(), pa.string())
    _, merged = as_labels(cells, np.arange(len(cells)), counts, counts == 0, Kind.CATEGORY)
    if merged:
        pairs = listing((f"{quoted(old)} as {quoted(new)}" for old, new in merged), 3)
        log.note(f"In {quoted(levels.column)}, read {pairs}.", [levels.column], quotes=True)
    return dict(merged)


def _first_few(remarks: list[tuple[str, str]]) -> list[Remark]:
    """Each remark names the first part that it was made of."""
    first: dict[str, str] = {}
    for where, text in remarks:
        first.setdefault(text, where)
    texts = [f"In {where}: {text}" for text, where in list(first.items())[:_MOST_REMARKS]]
    more = len(first) - len(texts)
    if more:
        texts.append(f"Other parts have {count(more, 'more remark')}.")
    return [Remark(text, EVERY_COLUMN, quotes_cells=True) for text in texts]
