import io
import json
from dataclasses import asdict

import openpyxl
import pandas as pd

from core.data.read import read
from core.data.table import Notation
from core.spec.reading import Reading


def test_a_column_knows_how_it_was_written():
    text = "Report\n\n;day;share;;mass\n;13.01.2024;1,5%;;2 kg\n;01.02.2024;2,5%;;-1\n;02.02.2024;4%;;7 kg\n"
    day, share, mass = (c.notation for c in read(text.encode(), Reading(missing=(("mass", "-1"),))).table.columns)
    assert day == Notation(day_first=True, column_number=2, first_line=4)
    assert share == Notation(decimal=",", unit="%", percent=True, column_number=3, first_line=4)
    assert mass == Notation(decimal=",", unit="kg", missing=("-1",), column_number=5, first_line=4)
    assert Notation(**json.loads(json.dumps(asdict(mass)))) == mass


def test_lines_are_counted_as_a_spreadsheet_shows_them():
    assert read(b'sep=;\n"two\nlines";y\n1;2\n3;5\n').table["y"].notation.first_line == 2


def test_a_table_need_not_start_in_the_corner_of_its_sheet():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line, row in enumerate([["x", "y"], [1, 2], [3, 5], [4, 4]], 5):
        book.active[f"C{line}"], book.active[f"D{line}"] = row
    book.save(file)
    notation = read(file.getvalue()).table["y"].notation
    assert (notation.column_number, notation.first_line) == (4, 6)


def test_parquet_has_no_notation():
    assert read(pd.DataFrame({"x": [1.5, 2]}).to_parquet()).table["x"].notation == Notation()
