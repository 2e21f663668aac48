"""Files whose columns already have types: Parquet, Stata and SPSS."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core import limits
from core.data.cells import Cells, check_shape, check_unpacked
from core.data.remarks import Log, quoted_list
from core.data.table import label
from core.data.values.kinds import ParsedColumn, parse_column
from core.errors import FileError
from core.spec.reading import Kind

Columns = tuple[list[str], Iterator[pa.ChunkedArray]]


def parquet_columns(data: bytes, log: Log) -> Columns:
    metadata = pq.read_metadata(pa.BufferReader(data))
    check_shape(metadata.num_rows, metadata.num_columns)
    check_unpacked(sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups)))
    schema = metadata.schema.to_arrow_schema()
    # Text is read as a dictionary, so that one long value repeated a million times stays small.
    text = [i for i in range(metadata.num_columns) if metadata.schema.column(i).physical_type == "BYTE_ARRAY"]
    file = pq.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=text, pre_buffer=False)
    if odd := [field.name for field in schema if not _is_flat(field.type)]:
        log.note(f"Left out {quoted_list(odd)}, whose cells hold lists, records or raw bytes.", odd)
    fields = [field for field in schema if field.name not in odd and not _is_row_index(field)]
    columns = file.read(list(dict.fromkeys(field.name for field in fields))).columns
    names = [field.name for field in fields]
    if len(set(names)) < len(names):  # columns of one name arrive together
        names.sort(key=[*names].index)
    # Handed over one at a time, so that each is freed once it is converted.
    return names, (columns.pop(0) for _ in names)


def _is_flat(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_flat(kind.value_type)
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType))


def _is_row_index(field: pa.Field) -> bool:
    return field.name.startswith("__index_level_") and pa.types.is_integer(field.type)


def statistics_columns(data: bytes, spss: bool) -> Columns:
    """A column whose values all have labels is read as those labels."""
    import pyreadstat

    load = pyreadstat.read_sav if spss else pyreadstat.read_dta
    try:
        _, about = load(io.BytesIO(data), metadataonly=True)
        width = len(about.column_names)
        check_shape(about.number_rows or 0, width)
        check_unpacked((about.number_rows or 0) * sum(about.variable_storage_width.values()))
        # Some files do not state their length.
        most = 0 if about.number_rows else limits.sizes().cells // max(width, 1) + 1
        cells, _ = load(io.BytesIO(data), output_format="dict", row_limit=most)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise FileError(
            f"This {'SPSS' if spss else 'Stata'} file is damaged or cut short; save it again, or as CSV."
        ) from error
    check_shape(max(map(len, cells.values()), default=0), width)
    names = list(cells)
    return names, (_labelled(cells.pop(name), about.variable_value_labels.get(name, {})) for name in names)


def _labelled(cells: list[object], labels: dict[float, str]) -> pa.ChunkedArray:
    values = pa.array(cells, from_pandas=True)
    encoded = pc.dictionary_encode(values) if labels and values.null_count < len(values) else None
    if encoded is not None and all(value in labels for value in encoded.dictionary.to_pylist()):
        values = pa.array([labels[value] for value in encoded.dictionary.to_pylist()]).take(encoded.indices)
    return pa.chunked_array([values])


def parse_typed_column(name: str, values: pa.ChunkedArray, kind: Kind | None, missing: list[str]) -> ParsedColumn:
    types = pa.types
    if types.is_dictionary(values.type) and "string" not in str(values.type.value_type):
        values = values.cast(values.type.value_type)
    if types.is_duration(values.type):
        values = pa.chunked_array([values.to_numpy() / np.timedelta64(1, "s")])
    if types.is_decimal(values.type) or types.is_null(values.type):
        values = values.cast(pa.string()).cast(pa.float64())
    if types.is_integer(values.type) and max(abs(end or 0) for end in pc.min_max(values).as_py().values()) > 2**53:
        values = values.cast(pa.string())
    if types.is_integer(values.type) or types.is_floating(values.type):
        numbers = values.cast(pa.float64()).to_numpy()
        if kind in (None, Kind.NUMBER):
            return ParsedColumn(name, pd.Series(numbers, copy=False))
        codes, distinct = pd.factorize(numbers)
        text = pa.array([label(value) for value in distinct], pa.string()).take(pa.array(codes, mask=codes < 0))
        values = pa.chunked_array([text])
    elif types.is_timestamp(values.type) or types.is_date(values.type):
        if getattr(values.type, "tz", None):
            values = pc.local_timestamp(values)
        values = values.cast(pa.timestamp("us"), safe=False)
        if kind in (None, Kind.DATE) and not missing:
            return ParsedColumn(name, pd.Series(values.to_numpy(), copy=False))
        values = pc.replace_substring_regex(values.cast(pa.string()), r"(?: 00:00:00)?\.0+$", "")
    elif types.is_boolean(values.type):
        values, kind = (
            pc.if_else(values, *(("1", "0") if kind is Kind.NUMBER else ("True", "False"))),
            kind or Kind.CATEGORY,
        )
    elif not types.is_dictionary(values.type):
        values = values.cast(pa.string())
    return parse_column(name, Cells(values), kind, missing)
