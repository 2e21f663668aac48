"""Things in a table that are probably not measurements."""

import re
from dataclasses import replace

import numpy as np

from core import words
from core.data.remarks import Offer, Remark
from core.data.table import Column, Table, label
from core.spec.reading import Kind, Reading

_CODE = re.compile(r"-?(?:9{2,}(?:\.9+)?|9{2,}[78]|8{3,}|7{3,})|-9(?:\.9+)?|-0\.99+|-1")


def hints(table: Table, reading: Reading) -> list[Remark]:
    """Row numbers and likely missing codes, each with `reading` changed to act on it."""
    found, kinds = [], dict(reading.kinds)
    coded: dict[str, list[Column]] = {}
    for column in table.columns:
        if is_row_number(column) and column.name not in kinds:
            remark = f"{words.quoted(column.name)} only counts the rows."
            labelled = replace(reading, kinds=(*reading.kinds, (column.name, Kind.TEXT)))
            found.append(Remark(remark, (column.name,), offer=Offer("Use it as a label", labelled)))
        for code in missing_codes(column):
            coded.setdefault(code, []).append(column)
    for code, columns in coded.items():
        cells = sum(int(np.count_nonzero(column.numbers == float(code))) for column in columns)
        names = words.listing((words.quoted(column.name) for column in columns), 4)
        remark = f"{code} stands apart in {names} ({words.count(cells, 'cell')}), and may mean “no value”."
        missing = (*reading.missing, *((column.name, code) for column in columns))
        offer = Offer(f"Read {code} as missing", replace(reading, missing=missing))
        found.append(Remark(remark, tuple(column.name for column in columns), True, offer))
    return found


def missing_codes(column: Column) -> list[str]:
    """Values such as -99 and 9999 at either end of a column, far from the rest."""
    if column.kind is not Kind.NUMBER:
        return []
    values, found = column.numbers, []
    for end in (float(np.nanmin(values)), float(np.nanmax(values))):
        if not _CODE.fullmatch(label(end)):
            continue
        rest = values[np.isfinite(values) & (values != end)]
        if len(rest) < 4:
            continue
        low, high = float(rest.min()), float(rest.max())
        lone_negative = end < 0 <= low and (end != -1 or high > 2)
        if lone_negative or (end != -1 and max(low - end, end - high) > max(high - low, 5)):
            found.append(label(end))
    return found


def is_row_number(column: Column) -> bool:
    """Whether the values count 0, 1, 2... or 1, 2, 3... in file order, over five rows or more."""
    if column.kind is not Kind.NUMBER or len(values := column.numbers) < 5:
        return False
    if values[0] not in (0, 1) or values[-1] != values[0] + len(values) - 1:
        return False
    return bool((np.diff(values) == 1).all())
