"""One sheet with everything that only a workbook has, as Python wrote it and as LibreOffice saves it."""

import io
from datetime import time, timedelta

import openpyxl
import pytest

from core.data.read import read
from core.spec.reading import Reading, Rule
from tests.office import convert

pytestmark = pytest.mark.slow


def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    for column, name in enumerate(["site", "share", "sign only", "units", "twice", "lap", "start"], 2):
        sheet.cell(3, column, name)
    for n, row in enumerate(range(4, 12)):
        cells = [
            None if n % 4 else f"Site {n}",
            0.229 + n / 8,
            n,
            3 + n * n,
            f"=2*E{row}",
            timedelta(hours=5 * n),
            time(8 + n, 30),
        ]
        for column, cell in enumerate(cells, 2):
            sheet.cell(row, column, cell)
        sheet.cell(row, 3).number_format, sheet.cell(row, 4).number_format = "0.0%", '0"%"'
    sheet.merge_cells("B4:B7")
    sheet.merge_cells("B8:B11")
    sheet.row_dimensions[6].hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.fixture(scope="module", params=["xlsx", "xls", "ods"])
def saved(request, tmp_path_factory):
    (file := tmp_path_factory.mktemp("book") / "book.xlsx").write_bytes(workbook())
    return convert([file], request.param, file.parent / "out")[0].read_bytes()


def test_a_saved_sheet_reads_as_it_is_shown(saved):
    dataset = read(saved)
    table, n = dataset.table, range(8)
    assert table["site"].values.tolist() == ["Site 0"] * 4 + ["Site 4"] * 4
    assert table["share"].numbers.tolist() == [round(22.9 + 12.5 * k, 1) for k in n] and table["share"].notation.percent
    assert table["sign only"].numbers.tolist() == list(n)
    assert table["twice"].numbers.tolist() == [6 + 2 * k * k for k in n]
    assert table["lap"].numbers.tolist() == [18_000 * k for k in n]
    assert table["start"].numbers.tolist() == [30_600 + 3_600 * k for k in n]
    assert [doubt.text[:32] for doubt in dataset.doubts] == ["The sheet hides 1 row (line 6). "]


def test_the_stored_values_can_be_had_instead(saved):
    table = read(saved, Reading(without=(Rule.PERCENT, Rule.MERGED))).table
    assert (table["share"].numbers[0], table["site"].count) == (0.229, 2)


def test_formulas_without_a_result_are_missing_and_said():
    dataset = read(workbook())
    assert not dataset.table["twice"].count and "formulas in “twice” were never calculated" in dataset.doubts[0].text
