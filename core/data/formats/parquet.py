"""Parquet files."""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.data.cells import check_shape, check_unpacked
from core.data.formats.typed import Columns, TypedColumn
from core.data.remarks import Log, quoted_list
from core.data.table import SECONDS_A_DAY
from core.data.values import durations

_SECONDS_A_MONTH = 30.4375 * SECONDS_A_DAY


def parquet_columns(data: bytes, log: Log) -> Columns:
    metadata = (file := open_parquet(pa.BufferReader(data))).metadata
    check_shape(metadata.num_rows, metadata.num_columns)
    check_unpacked(sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups)))
    fields, intervals = usable_fields(metadata, log)
    columns = file.read(list(dict.fromkeys(field.name for field in fields))).columns
    names = [field.name for field in fields]
    if len(set(names)) < len(names):  # columns of one name arrive together
        fields.sort(key=lambda field: names.index(field.name))
    # Handed over one at a time, so that each is freed once it is converted.
    return [f.name for f in fields], (typed(columns.pop(0), f, intervals) for f in fields)


def open_parquet(source: Any, **options: Any) -> pq.ParquetFile:
    metadata = pq.read_metadata(source)
    # Text is read as a dictionary, so that one long value repeated a million times stays small.
    text = [i for i in range(metadata.num_columns) if metadata.schema.column(i).physical_type == "BYTE_ARRAY"]
    # In nanoseconds, Spark's INT96 dates after the year 2262 would overflow.
    options |= {"read_dictionary": text, "pre_buffer": False, "coerce_int96_timestamp_unit": "us"}
    return pq.ParquetFile(source, metadata=metadata, **options)


def usable_fields(metadata: pq.FileMetaData, log: Log) -> tuple[list[pa.Field], set[str]]:
    """Returns the columns that a table can hold, and the names of those that are Parquet's own intervals."""
    schema, leaves = metadata.schema.to_arrow_schema(), map(metadata.schema.column, range(metadata.num_columns))
    intervals = {leaf.path for leaf in leaves if leaf.logical_type.type == "INTERVAL"}
    if odd := [f.name for f in schema if not (_is_flat(f.type) or _pandas_extension(f) or f.name in intervals)]:
        log.note(f"Left out {quoted_list(odd)}, whose cells hold lists, records or raw bytes.", odd)
    return [field for field in schema if field.name not in odd and not _is_row_index(field)], intervals


def _is_flat(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_flat(kind.value_type)
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType))


def _is_row_index(field: pa.Field) -> bool:
    return field.name.startswith("__index_level_") and pa.types.is_integer(field.type)


def typed(values: pa.ChunkedArray, field: pa.Field, intervals: set[str]) -> TypedColumn:
    """Returns the column without the types that only pandas or Parquet has."""
    if extension := _pandas_extension(field):
        name, about = extension
        storage = pa.chunked_array(
            [getattr(chunk, "storage", chunk) for chunk in values.chunks],
            getattr(values.type, "storage_type", values.type),
        )
        if name == "pandas.period":
            ordinals = pc.fill_null(storage, pd.NaT.value).to_numpy()
            return TypedColumn(
                pa.chunked_array([pa.array(pd.PeriodIndex.from_ordinals(ordinals, freq=about["freq"]).start_time)])
            )
        left, right = storage.flatten()
        if pa.types.is_temporal(left.type):
            return TypedColumn(left)  # like a month or a quarter, it becomes its start
        spans = pd.Categorical(pd.IntervalIndex.from_arrays(left.to_pandas(), right.to_pandas(), about["closed"]))
        return TypedColumn(
            pa.chunked_array([pa.array(spans.rename_categories(str)).cast(pa.string())]),
            order=list(map(str, spans.categories)),
        )
    if field.name in intervals:  # months, days and milliseconds
        seconds = [
            cell and np.frombuffer(cell, "<u4") @ [_SECONDS_A_MONTH, SECONDS_A_DAY, 0.001]
            for cell in values.to_pylist()
        ]
        return TypedColumn(pa.chunked_array([pa.array(seconds, pa.float64())]), unit=durations.UNIT)
    ordered = pa.types.is_dictionary(field.type) and field.type.ordered and values.num_chunks
    return TypedColumn(values, order=values.chunk(0).dictionary.to_pylist() if ordered else [])


def _pandas_extension(field: pa.Field) -> tuple[str, dict] | None:
    """pyarrow gives pandas' periods and intervals a type of their own only once pandas has registered them."""
    metadata = field.metadata or {}
    name, about = metadata.get(b"ARROW:extension:name", b"").decode(), metadata.get(b"ARROW:extension:metadata")
    if isinstance(field.type, pa.ExtensionType):
        name, about = field.type.extension_name, field.type.__arrow_ext_serialize__()
    return (name, json.loads(about or "")) if name in ("pandas.period", "pandas.interval") else None
