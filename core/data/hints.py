"""Things in a table that are probably not measurements."""

from dataclasses import replace

import numpy as np

from core import words
from core.data.remarks import Offer, Remark
from core.data.table import Column, Table
from core.data.values.missing_codes import suspected_codes
from core.spec.reading import Kind, Reading


def hints(table: Table, reading: Reading) -> list[Remark]:
    """Row numbers and likely missing codes, each with `reading` changed to act on it."""
    found, kinds = [], dict(reading.kinds)
    coded: dict[str, list[Column]] = {}
    for column in table.columns:
        if is_row_number(column) and column.name not in kinds:
            remark = f"{words.quoted(column.name)} only counts the rows."
            labelled = replace(reading, kinds=(*reading.kinds, (column.name, Kind.TEXT)))
            found.append(Remark(remark, (column.name,), offer=Offer("Use it as a label", labelled)))
        for code in suspected_codes(column):
            if not {("", code), (column.name, code)} & set(reading.kept_codes):
                coded.setdefault(code, []).append(column)
    for code, columns in coded.items():
        cells = sum(int(np.count_nonzero(column.numbers == float(code))) for column in columns)
        names = words.listing((words.quoted(column.name) for column in columns), 4)
        remark = f"{code} stands apart in {names} ({words.count(cells, 'cell')}), and may mean “no value”."
        missing = (*reading.missing, *((column.name, code) for column in columns))
        offer = Offer(f"Read {code} as missing", replace(reading, missing=missing))
        found.append(Remark(remark, tuple(column.name for column in columns), True, offer))
    return found


def is_row_number(column: Column) -> bool:
    """Whether the values count 0, 1, 2... or 1, 2, 3... in file order, over five rows or more."""
    if column.kind is not Kind.NUMBER or len(values := column.numbers) < 5:
        return False
    if values[0] not in (0, 1) or values[-1] != values[0] + len(values) - 1:
        return False
    return bool((np.diff(values) == 1).all())
