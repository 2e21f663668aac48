"""Columns that already have a type, as in Parquet, Stata and SPSS."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core import words
from core.data.cells import Cells
from core.data.remarks import Log
from core.data.table import label
from core.data.values import durations
from core.data.values.kinds import ParsedColumn, parse_column
from core.data.values.rules import ColumnRules
from core.spec.reading import Kind

# The whole of a value's label, apart from a number or brackets. In English, German, French, Spanish, Portuguese,
# Italian and Dutch.
_NO_ANSWER = (
    r"(?:i )?(?:do ?n[o'’]?t|does ?n[o'’]?t|did ?n[o'’]?t) (?:know|answer|apply)|can(?:no|['’]?)t (?:say|choose)"
    r"|refus(?:ed|al|e|é)(?: to answer)?|no (?:answer|response|data)|not (?:applicable|answered|asked|stated|known)"
    r"|inapplicable|prefer not to (?:say|answer)|missing|skipped|dk|iap|n/a|wei(?:ß|ss) nicht|keine angabe|verweigert"
    r"|ne sait pas|sans réponse|nsp|no sabe|no contesta|ns/nc|não sabe|não respondeu|non sa|non risponde|weet niet"
)
_NO_ANSWER_LABEL = re.compile(rf"[-\d\W]*(?:(?:{_NO_ANSWER})\W*(?:or )?)+(?:\(.*\))?", re.IGNORECASE)


@dataclass(frozen=True)
class TypedColumn:
    values: pa.ChunkedArray
    labels: Mapping[Any, str] = field(default_factory=dict)  # of some or all of the values
    order: Sequence[str] = ()  # of the levels, if the file gives one
    unit: str = ""


Columns = tuple[list[str], Iterator[TypedColumn]]


def parse_typed_column(name: str, column: TypedColumn, rules: ColumnRules, log: Log) -> ParsedColumn:
    if column.labels:
        column = _with_labels(name, column, rules, log)
    parsed = _parse(name, column.values, column.unit, rules)
    values, places = parsed.parsed, {level: place for place, level in enumerate(column.order)}
    if places and isinstance(values, pd.Series) and values.dtype == "category":
        levels = sorted(values.cat.categories, key=lambda level: places.get(level, len(places)))
        parsed.parsed = values.cat.reorder_categories(levels, ordered=True)
    return parsed


def _with_labels(name: str, column: TypedColumn, rules: ColumnRules, log: Log) -> TypedColumn:
    """Drops the values that are labelled as no answer. If all the others have labels, the column becomes those."""
    present, labels, values = pc.unique(column.values).drop_null().to_pylist(), column.labels, column.values
    unanswered = [
        v for v in present if _NO_ANSWER_LABEL.fullmatch(labels.get(v, "")[:80]) and label(v) not in rules.kept_codes
    ]
    if unanswered:
        codes = words.listing(f"{label(value)} ({words.quoted(labels[value])})" for value in unanswered)
        kept_codes = (*log.asked.kept_codes, *((name, label(value)) for value in unanswered))
        offer = log.offer("Keep them as values", kept_codes=kept_codes)
        log.note(f"Read {codes} as missing in {words.quoted(name)}.", [name], True, offer)
    if gone := [value for value in present if value in unanswered or label(value) in rules.missing]:
        values = pc.if_else(pc.is_in(values, pa.array(gone, values.type)), None, values)
    answers = sorted(value for value in present if value not in gone)
    if rules.kind is Kind.NUMBER or not answers or not all(value in labels for value in answers):
        return TypedColumn(values)
    names = [labels[value].strip() for value in answers]
    return TypedColumn(pc.take(pa.array(names), pc.index_in(values, pa.array(answers, values.type))), order=names)


def _parse(name: str, values: pa.ChunkedArray, unit: str, rules: ColumnRules) -> ParsedColumn:
    kind = rules.kind
    types = pa.types
    if types.is_dictionary(values.type) and "string" not in str(values.type.value_type):
        values = values.cast(values.type.value_type)
    if types.is_duration(values.type):
        values, unit = pa.chunked_array([values.to_numpy() / np.timedelta64(1, "s")]), durations.UNIT
    if types.is_decimal(values.type) or types.is_null(values.type):
        values = values.cast(pa.string()).cast(pa.float64())
    if types.is_integer(values.type) and max(abs(end or 0) for end in pc.min_max(values).as_py().values()) > 2**53:
        values = values.cast(pa.string())
    if types.is_integer(values.type) or types.is_floating(values.type):
        numbers = values.cast(pa.float64()).to_numpy()
        if kind in (None, Kind.NUMBER):
            return ParsedColumn(name, pd.Series(numbers, copy=False), unit=unit)
        codes, distinct = pd.factorize(numbers)
        text = pa.array([label(value) for value in distinct], pa.string()).take(pa.array(codes, mask=codes < 0))
        values = pa.chunked_array([text])
    elif types.is_timestamp(values.type) or types.is_date(values.type):
        if getattr(values.type, "tz", None):
            values = pc.local_timestamp(values)
        values = values.cast(pa.timestamp("us"), safe=False)
        if kind in (None, Kind.DATE) and not rules.missing:
            return ParsedColumn(name, pd.Series(values.to_numpy(), copy=False))
        values = pc.replace_substring_regex(values.cast(pa.string()), r"(?: 00:00:00)?\.0+$", "")
    elif types.is_boolean(values.type):
        values, kind = (
            pc.if_else(values, *(("1", "0") if kind is Kind.NUMBER else ("True", "False"))),
            kind or Kind.CATEGORY,
        )
    elif not types.is_dictionary(values.type):
        values = values.cast(pa.string())
    return parse_column(name, Cells(values), replace(rules, kind=kind))
