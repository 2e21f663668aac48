"""Parquet files in parts: a part is some row groups, and is read a batch at a time."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from pathlib import PurePosixPath
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from core.data.columns import from_types
from core.data.formats.parquet import open_parquet, typed, usable_fields
from core.data.formats.typed import TypedColumn
from core.data.remarks import Log
from core.data.table import Column
from core.errors import FileError
from core.large.cluster import Cluster
from core.large.part import Cells, File, Part, naming
from core.words import quoted

PART_CELLS, BLOCK_CELLS = 10_000_000, 1_500_000
_MOST_ROWS = 200_000  # of a block
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class ParquetPart(Part):
    """`start` and `stop` count row groups."""

    first_row: int
    block_cells: int

    def blocks(self, log: Log, names: Collection[str] | None) -> Iterator[tuple[str, Cells]]:
        with self.file.system.open(self.file.path) as source:
            file, row = open_parquet(source, buffer_size=2**16, page_checksum_verification=True), self.first_row
            fields, intervals = usable_fields(file.metadata, log)
            fields = [field for field in fields if names is None or field.name in names] or fields[:1]
            size, groups = min(_MOST_ROWS, self.block_cells // len(fields)), range(self.start, self.stop)
            for batch in file.iter_batches(size, groups, [field.name for field in fields], use_threads=False):
                columns = {f.name: typed(pa.chunked_array([batch[f.name]]), f, intervals) for f in fields}
                yield (
                    f"{self} from row {row + 1:,}" if row else str(self),
                    partial(_columns, self._keys(len(batch)) | columns),
                )
                row += len(batch)

    def _keys(self, rows: int) -> dict[str, TypedColumn]:
        """Returns the columns that only its folders hold, as in sales/year=2024/part-0.parquet."""
        steps = (unquote(step).partition("=") for step in PurePosixPath(self.file.name).parts[:-1] if "=" in step)
        return {
            name: TypedColumn(
                pa.chunked_array(
                    [pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), [value * (value != _NO_VALUE)])]
                )
            )
            for name, _, value in steps
        }


def _columns(columns: dict[str, TypedColumn], log: Log) -> list[Column]:
    return from_types(list(columns), iter(columns.values()), log, lambda share: None)


def parquet_parts(files: list[File], cluster: Cluster) -> list[Part]:
    found = list(cluster.map(partial(_of_file, PART_CELLS, BLOCK_CELLS), files, "Listing the parts"))
    first: dict[str, tuple[File, str]] = {}
    for file, (_, types) in zip(files, found, strict=True):
        for name, held in types.items():
            other, theirs = first.setdefault(name, (file, held))
            if held != theirs:
                raise FileError(f"In {file}, {quoted(name)} holds {held}, but in {other} it holds {theirs}; mend one.")
    return list(chain.from_iterable(parts for parts, _ in found))


def _of_file(cells: int, block_cells: int, file: File) -> tuple[list[Part], dict[str, str]]:
    """Returns its parts, and what each column holds."""
    with naming(file), file.system.open(file.path) as source:
        metadata = pq.read_metadata(source)
    sizes = np.array([metadata.row_group(group).num_rows for group in range(metadata.num_row_groups)], int)
    firsts, parts = np.cumsum(sizes) - sizes, list[Part]()
    for _, run in groupby(range(len(sizes)), lambda group: firsts[group] * metadata.num_columns // cells):
        if rows := int(sizes[groups := list(run)].sum()):
            parts.append(ParquetPart(file, groups[0], groups[-1] + 1, rows, int(firsts[groups[0]]), block_cells))
    schema = metadata.schema.to_arrow_schema()
    return parts, {field.name: _holding(field.type) for field in schema if parts and not pa.types.is_null(field.type)}


def _holding(kind: pa.DataType) -> str:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return "numbers"
    return "times" if pa.types.is_temporal(kind) else "yes or no" if pa.types.is_boolean(kind) else "text"
