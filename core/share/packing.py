"""A typed table as Parquet, and back. All of the user's is in this one file; docs/sharing.md gives its format."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core import limits
from core.data.remarks import Remark
from core.data.table import Column, Notation, Table
from core.errors import LimitError
from core.share.contents import Contents

_ABOUT, _DOUBTS_OF_FORMAT_1 = b"slopewise", b"slopewise.doubts"


def pack(table: Table, contents: Contents, doubts: Sequence[Remark]) -> bytes:
    """Returns the kept rows' values, then their positions if some rows are withheld, then their parts in each split."""
    kept = contents.kept_rows(table)
    arrays = [pa.array(_without_unused_levels(table[name].values[kept])) for name in contents.names]
    splits = {} if kept.all() else contents.splits(table)
    if not kept.all():
        arrays += [pa.array(np.flatnonzero(kept)), *(pa.array(parts[kept]) for parts in splits.values())]
    about = {
        "rows": len(table),
        "columns": [{"name": name, "notation": asdict(table[name].notation)} for name in contents.names],
        "splits": list(splits),
        "doubts": [
            {"text": doubt.text, "columns": doubt.columns, "quotes_cells": doubt.quotes_cells}
            for doubt in contents.remarks(table, doubts)
        ],
    }
    file, stored = (
        io.BytesIO(),
        pa.table(arrays, list(map(str, range(len(arrays)))), metadata={_ABOUT: json.dumps(about)}),
    )
    pq.write_table(stored, file, compression="zstd")
    return file.getvalue()


def _without_unused_levels(values: pd.Series) -> pd.Series:
    """A category lists all its levels, including those of withheld rows."""
    return values.cat.remove_unused_categories() if isinstance(values.dtype, pd.CategoricalDtype) else values


def unpack(data: bytes, digest: str) -> tuple[Table, tuple[Remark, ...]]:
    """Returns the table and its doubts. Each column keeps its stored type: nothing is guessed again."""
    file = pq.ParquetFile(pa.BufferReader(data))
    about = _about(file)
    rows, width = about["rows"], len(about["columns"])
    if rows * width > (most := limits.sizes().cells):
        raise LimitError(f"This shared table is past this server's limit of {most:,} cells; ask the host to raise it.")
    stored = file.read()
    values, withheld, splits = [column.to_pandas() for column in stored.columns], None, {}
    if len(stored) < rows:
        positions = values[width].to_numpy()
        values = [column.set_axis(positions).reindex(range(rows)) for column in values]
        withheld = values[width].isna().to_numpy()
        parts = (column.fillna(0).to_numpy(np.int8) for column in values[width + 1 :])
        splits = dict(zip(about["splits"], parts, strict=True))
    pairs = zip(about["columns"], values, strict=False)
    columns = tuple(Column(column["name"], cells, Notation(**column["notation"])) for column, cells in pairs)
    doubts = tuple(Remark(doubt["text"], tuple(doubt["columns"]), doubt["quotes_cells"]) for doubt in about["doubts"])
    return Table(columns, digest, withheld=withheld, splits=splits), doubts


def _about(file: pq.ParquetFile) -> dict:
    """Returns the description of a table in format 2, migrating that of format 1."""
    schema = file.schema_arrow
    if _ABOUT in schema.metadata:
        return json.loads(schema.metadata[_ABOUT])
    # Format 1 has all rows, and only the doubts' sentences, so each may quote any of the columns.
    texts = json.loads(schema.metadata[_DOUBTS_OF_FORMAT_1])
    return {
        "rows": file.metadata.num_rows,
        "columns": [{"name": name, "notation": {}} for name in schema.names],
        "doubts": [{"text": text, "columns": schema.names, "quotes_cells": True} for text in texts],
    }
