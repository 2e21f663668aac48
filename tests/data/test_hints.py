import pandas as pd
import pytest

from core.data.hints import hints, is_row_number
from core.data.read import read
from core.data.table import Column
from core.data.values.missing_codes import suspected_codes
from core.spec.reading import Kind, Reading


def column(values):
    return Column("v", pd.Series(values, dtype=float))


@pytest.mark.parametrize(
    ("values", "expected"),
    [(range(5), True), (range(1, 9), True), (range(1, 5), False), (range(2, 9), False), ([1, 3, 2, 4, 5], False)],
)
def test_row_numbers(values, expected):
    assert is_row_number(column(values)) is expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([3, 8, 5, 40, -99], ["-99"]),
        ([3, 8, -5, 40, 9999], ["9999"]),
        ([3, 8, 5, 4, -99, 999], ["-99", "999"]),
        ([60, 85, 97, 40, 99], []),
        ([-80, -20, 15, 40, -99], []),
        ([-1, 0, 1, 1, 0, -1], []),
    ],
)
def test_missing_codes(values, expected):
    assert suspected_codes(column(values)) == expected


def test_acting_on_each_hint_clears_it():
    data = b"n,x\n1,4\n2,-99\n3,7\n4,2\n5,9\n"
    reading = Reading()
    for _ in range(2):
        reading = hints(read(data, reading).table, reading)[0].offer.reading
    table = read(data, reading).table
    assert (table["n"].kind, table["x"].count, hints(table, reading)) == (Kind.TEXT, 4, [])
