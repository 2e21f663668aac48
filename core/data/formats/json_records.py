"""JSON and JSON Lines that hold a list of records. A nested field becomes a column such as address.city."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from core import words
from core.data.cells import check_shape
from core.data.formats.typed import Columns, TypedColumn
from core.data.remarks import EVERY_COLUMN, Log, quoted_list
from core.errors import FileError, LimitError
from core.limits import MAX_JSON_DEPTH

Record = dict[str, Any]

_BETWEEN = re.compile(r"(?:\s|(?://|#|```).*)*+")  # comments too, and the fences of a pasted block of code
_TOO_DEEP = f"This JSON is nested past the limit of {MAX_JSON_DEPTH} levels; flatten it, or save the table as CSV."
_NO_RECORDS = (
    'This JSON holds no list of records, such as [{"day": 1, "sales": 20}, {"day": 2, "sales": 25}]; export it in that '
    "form, or as CSV."
)


def json_columns(data: bytes, log: Log) -> Columns:
    """Returns the names and the columns of the records. `data` is UTF-8 with plain line ends."""
    records = _records(_parsed(data.decode()), log)
    _count_fields(records, 1)
    frame = pd.json_normalize(records)
    del records
    # A record that is null in some rows leaves an empty column beside those of its fields.
    parents = {name.rpartition(".")[0] for name in frame.columns if "." in name}
    columns = {name: _column(cells) for name, cells in frame.items() if name not in parents or cells.notna().any()}
    if lists := [name for name, column in columns.items() if column is None]:
        log.note(f"Left out {quoted_list(lists)}, whose cells hold lists.", lists)
    return [name for name in columns if name not in lists], filter(None, columns.values())


def _parsed(text: str) -> Any:
    """Returns the one value in the text, or a list of the values if it has several, as JSON Lines does."""
    # More digits than a double holds stay text, as in any other file.
    decoder = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 16 else digits, strict=False)
    values, end = [], 0
    try:
        while (start := _BETWEEN.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = decoder.raw_decode(text, start)
            values.append(value)
    except json.JSONDecodeError as error:
        raise FileError(
            f"This JSON is damaged or cut short on line {error.lineno}, at character {error.colno}; export it again."
        ) from error
    except RecursionError as error:
        raise LimitError(_TOO_DEEP) from error
    return values[0] if len(values) == 1 else values


def _records(value: Any, log: Log) -> list[Record]:
    """Returns the list of records that the user asked for, or else the longest. A lone record is one row."""
    lists = dict(_lists(value, ()))
    if not lists:
        kinds = {type(field) for field in value.values()} if isinstance(value, dict) else set()
        if kinds - {dict} and list not in kinds:  # nothing but lists or records would be columns, and no row
            return [value]
        raise FileError(_NO_RECORDS)
    key = log.asked.sheet or max(lists, key=lambda key: len(lists[key]))
    if key not in lists:
        raise FileError(f"There is no list {words.quoted(key)}; choose from {quoted_list(lists, 12)}.")
    if others := [other for other in lists if other != key]:
        log.sheets = list(lists)
        log.find(sheet=key)
    if others and not log.asked.sheet:
        remark = f"Read the records under {words.quoted(key)}; there are also some under {quoted_list(others)}."
        log.doubt(remark, EVERY_COLUMN, quotes=True, offer=log.offer("Read the next list instead", sheet=others[0]))
    return lists[key]


def _lists(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, list[Record]]]:
    """Yields each list of records that is not inside another, with the keys that lead to it."""
    if len(keys) > MAX_JSON_DEPTH:
        raise LimitError(_TOO_DEEP)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists(inner, (*keys, key))
    elif isinstance(value, list) and any(value) and all(isinstance(each, dict | None) for each in value):
        yield ".".join(keys), [each for each in value if each is not None]


def _count_fields(records: list[Record], depth: int) -> int:
    """Returns how many columns the records make. It refuses too many, or too deep a nest, before any is built."""
    if depth > MAX_JSON_DEPTH:
        raise LimitError(_TOO_DEEP)
    keys: set[str] = set().union(*records)
    check_shape(len(records), count := len(keys))
    for key in keys:
        if nested := [field for record in records if isinstance(field := record.get(key), dict)]:
            count += _count_fields(nested, depth + 1) - 1
            check_shape(len(records), count)
    return count


def _column(cells: pd.Series) -> TypedColumn | None:
    """Returns `None` for a column of lists. One that mixes numbers and words is left to the rules for text."""
    if cells.dtype == object:
        if any(isinstance(cell, list) for cell in cells):
            return None
        cells = cells.astype("str")
    return TypedColumn(pa.chunked_array(pa.table({"cells": cells})["cells"]))
