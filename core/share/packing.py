"""A typed table as Parquet, and back. Everything of the user's is in this one file."""

import io
import json
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from core import limits
from core.data.remarks import Remark
from core.data.table import Column, Table
from core.errors import LimitError

_DOUBTS = b"slopewise.doubts"


def pack(table: Table, names: Sequence[str], doubts: Sequence[Remark]) -> bytes:
    arrays = [pa.array(table[name].values) for name in names]
    file, texts = io.BytesIO(), [doubt.text for doubt in doubts]
    pq.write_table(pa.table(arrays, list(names), metadata={_DOUBTS: json.dumps(texts)}), file, compression="zstd")
    return file.getvalue()


def unpack(data: bytes, digest: str) -> tuple[Table, tuple[Remark, ...]]:
    """The table and its doubts. Each column keeps its stored type: nothing is guessed again."""
    file = pq.ParquetFile(pa.BufferReader(data))
    if file.metadata.num_rows * file.metadata.num_columns > (most := limits.sizes().cells):
        raise LimitError(f"This shared table is past this server's limit of {most:,} cells; ask the host to raise it.")
    stored = file.read()
    columns = (Column(name, stored[place].to_pandas()) for place, name in enumerate(stored.column_names))
    # Only the sentences are stored, so each may quote any of the columns.
    texts, names = json.loads(stored.schema.metadata[_DOUBTS]), tuple(stored.column_names)
    return Table(tuple(columns), digest), tuple(Remark(text, names, quotes_cells=True) for text in texts)
