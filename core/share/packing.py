"""A typed table as Parquet, and back. All of the user's is in this one file; docs/hosting.md gives its format."""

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
from core.data.table import Column, Losses, Notation, Table
from core.errors import LimitError
from core.share.contents import Contents

_ABOUT, _DOUBTS_OF_FORMAT_1 = b"slopewise", b"slopewise.doubts"


def pack(table: Table, contents: Contents, doubts: Sequence[Remark]) -> bytes:
    """Returns the kept rows' values. If rows are withheld, the positions, the splits and the lags follow."""
    shared = contents.handed_on(table)
    rows = shared.visible_rows
    columns = [column.values for column in shared.columns]
    if shared.withheld is not None:
        columns += [*map(pd.Series, [np.arange(len(table)), *shared.splits.values()]), *shared.looked_back.values()]
    arrays = [pa.array(values.iloc[rows]) for values in columns]
    about = {
        "rows": len(table),
        "columns": [{"name": column.name, "notation": asdict(column.notation)} for column in shared.columns],
        "splits": list(shared.splits),
        "looked_back": list(shared.looked_back),
        "losses": asdict(shared.losses),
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


def unpack(data: bytes, digest: str) -> tuple[Table, tuple[Remark, ...]]:
    """Returns the table and its doubts. Each column keeps its stored type: nothing is guessed again."""
    file = pq.ParquetFile(pa.BufferReader(data))
    about = _about(file)
    rows, width = about["rows"], len(about["columns"])
    if rows * width > (most := limits.sizes().cells):
        raise LimitError(f"This shared table is past this server's limit of {most:,} cells; ask the host to raise it.")
    stored = file.read()
    values, withheld, splits, looked_back = [column.to_pandas() for column in stored.columns], None, {}, {}
    if values[width:]:
        positions = values[width].to_numpy()
        values = [column.set_axis(positions).reindex(range(rows)) for column in values]
        withheld = values[width].isna().to_numpy()
        more = iter(values[width + 1 :])
        splits = {key: next(more).fillna(0).to_numpy(np.int8) for key in about["splits"]}
        looked_back = {key: next(more) for key in about["looked_back"]}
    pairs = zip(about["columns"], values, strict=False)
    columns = tuple(Column(column["name"], cells, Notation(**column["notation"])) for column, cells in pairs)
    doubts = tuple(Remark(doubt["text"], tuple(doubt["columns"]), doubt["quotes_cells"]) for doubt in about["doubts"])
    lost = about["losses"]
    losses = Losses(**lost | {"gaps": tuple(map(tuple, lost["gaps"])), "left_out": tuple(lost["left_out"])})
    return Table(columns, digest, withheld=withheld, splits=splits, looked_back=looked_back, losses=losses), doubts


def _about(file: pq.ParquetFile) -> dict:
    """Returns the description of a table in format 3, migrating that of formats 1 and 2."""
    schema, since_format_3 = file.schema_arrow, {"looked_back": [], "losses": asdict(Losses())}
    if _ABOUT in schema.metadata:
        return since_format_3 | json.loads(schema.metadata[_ABOUT])
    # Format 1 has all rows, and only the doubts' sentences, so each may quote any of the columns.
    texts = json.loads(schema.metadata[_DOUBTS_OF_FORMAT_1])
    return since_format_3 | {
        "rows": file.metadata.num_rows,
        "columns": [{"name": name, "notation": {}} for name in schema.names],
        "doubts": [{"text": text, "columns": schema.names, "quotes_cells": True} for text in texts],
    }
