import datetime
import decimal
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from core.data.read import read
from core.errors import FileError, LimitError
from core.spec.reading import Kind, Reading


def saved(write):
    out = io.BytesIO()
    write(out)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells if isinstance(cells, list) else []:
            sheet.append(row)
        for address, value in cells.items() if isinstance(cells, dict) else []:
            sheet[address] = value
    return saved(book.save)


def ods(rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{rows}</table:table></office:spreadsheet></office:body></office:document-content>'
    )

    def write(out):
        with zipfile.ZipFile(out, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr("content.xml", content)

    return saved(write)


def ods_row(value, rows=1, columns=1):
    cell = f'office:value-type="float" office:value="{value}" table:number-columns-repeated="{columns}"'
    return f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell {cell}/></table:table-row>'


def parquet(**columns):
    return saved(lambda out: pq.write_table(pa.table(columns), out))


def cells(table):
    return {c.name: [None if pd.isna(value) else value for value in c.values] for c in table.columns}


def test_a_workbook_keeps_its_own_numbers_beside_decimal_commas():
    day = datetime.datetime(2021, 3, 4, 5, 6)
    rows = [
        ["own", "typed", "mixed", "day", "yes"],
        [25.461, "1,5", "2,5", day, True],
        [1.125, "2,5", 1.125, day, False],
    ]
    result = read(workbook(Notes=[["About"], ["this", "book"]], Data=[["Title"], [], *rows, [], ["Source: us"]]))
    assert (result.detected.sheet, result.sheets, result.doubts) == ("Data", ("Notes", "Data"), ())
    assert cells(result.table) == {
        "own": [25.461, 1.125],
        "typed": [1.5, 2.5],
        "mixed": [2.5, 1.125],
        "day": [day, day],
        "yes": ["True", "False"],
    }


def test_header_rows_count_from_the_top_of_the_sheet():
    data = workbook(S={"C4": "x", "D4": "y", "C5": 1, "D5": 2, "C6": 3, "D6": 5})
    assert read(data).detected.header_row == 4
    assert cells(read(data, Reading(header_row=5)).table) == {"1": [3], "2": [5]}


def test_another_sheet_is_offered_and_an_absent_one_refused():
    data = workbook(A=[["x"], [1], [2]], B=[["y"], [3], [4]], Empty=[])
    assert cells(read(data, read(data).doubts[0].offer.reading).table) == {"y": [3, 4]}
    with pytest.raises(FileError, match="choose from “A”, “B” and “Empty”"):
        read(data, Reading(sheet="C"))
    with pytest.raises(FileError, match="no rows"):
        read(data, Reading(sheet="Empty"))


def test_csv_lines_in_the_first_column_of_a_sheet_are_split():
    assert cells(read(workbook(S=[["x,y"], ["1.5,2"], ["3,4.5"]])).table) == {"x": [1.5, 3], "y": [2, 4.5]}


def test_ods():
    assert cells(read(ods(ods_row(1.5, rows=3))).table) == {"Column 1": [1.5] * 3}


def padded_archive(out):
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(80_000_000))


@pytest.mark.parametrize(
    "make",
    [
        lambda: saved(padded_archive),
        lambda: workbook(S={"A1": "x", "A2": 1, "XFD1048576": 2}),
        lambda: workbook(S={"A1": "x", "A2": 1, "XFD3": 2}),
        lambda: ods(ods_row(1, rows=1_000_000, columns=90)),
        lambda: parquet(x=np.zeros(3_000_000)),
    ],
    ids=["unpacked size", "a far cell", "a far column", "repeated cells", "Parquet cells"],
)
def test_small_files_that_swell_are_refused(monkeypatch, make):
    monkeypatch.setenv("SLOPEWISE_MEMORY_MB", "780")
    with pytest.raises(LimitError, match="limit"):
        read(make())


def test_a_far_note_is_named_as_the_cause_without_a_budget_too():
    with pytest.raises(LimitError, match="delete any cells far from the table"):
        read(workbook(S={"A1": "x", "A2": 1, "BXX49000": "A note"}))


def test_a_workbook_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr("core.data.formats.workbook.MAX_SECONDS", 0)
    with pytest.raises(LimitError, match="time"):
        read(workbook(S=[["x"], [1]]))


def test_parquet_types():
    stamp = pd.Timestamp("2021-03-04 05:06", tz="Asia/Tokyo")
    columns = {
        "a.b": [1, None],
        "id": [2**53 + 1, 2**53],
        "price": [decimal.Decimal("0.10"), None],
        "yes": [True, None],
        "day": [datetime.date(2021, 3, 4), None],
        "when": [stamp, None],
        "wait": [datetime.timedelta(minutes=1), None],
        "level": pa.array(["a", None]).dictionary_encode(),
        "typed": ["1,5", None],
        "nothing": [None, None],
    }
    result = read(parquet(**columns, lists=[[1], [2]]))
    assert [values[0] for values in cells(result.table).values()] == [
        *(1, str(2**53 + 1), 0.1, "True", pd.Timestamp("2021-03-04"), stamp.tz_localize(None), 60, "a", 1.5, None)
    ]
    assert [column.count for column in result.table.columns] == [1, 2, *[1] * 7, 0]
    assert "“lists”" in result.notes[0].text


def test_parquet_takes_overrides():
    reading = Reading(missing=(("x", "-99"),), kinds=(("g", Kind.CATEGORY),))
    assert cells(read(parquet(x=[-99, 1], g=[4.0, None]), reading).table) == {"x": [None, 1], "g": ["4", None]}


def test_parquet_columns_of_one_name_keep_their_values():
    table = pa.table([[1], [2], [3]], names=["a", "b", "a"])
    assert cells(read(saved(lambda out: pq.write_table(table, out))).table) == {"a": [1], "b": [2], "a (2)": [3]}


def test_a_table_survives_parquet(penguins, cars):
    for table in (penguins, cars):
        pd.testing.assert_frame_equal(read(saved(table.frame().to_parquet)).table.frame(), table.frame())


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_value_labels_make_a_category_only_where_every_value_has_one(tmp_path, write):
    frame = pd.DataFrame({"sex": [0, 1, None], "age": [30, 99, 41], "day": pd.to_datetime(["2021-03-04"] * 3)})
    write(frame, tmp_path / "f", variable_value_labels={"sex": {0: "m", 1: "f"}, "age": {99: "99 or over"}})
    assert cells(read((tmp_path / "f").read_bytes()).table) == {
        "sex": ["m", "f", None],
        "age": [30, 99, 41],
        "day": [pd.Timestamp("2021-03-04")] * 3,
    }


def test_a_workbooks_own_numbers_raise_no_doubt_beside_a_marker():
    result = read(workbook(S=[["x"], [25.461], ["n.a."], [1.125]]))
    assert (cells(result.table), result.doubts) == ({"x": [25.461, None, 1.125]}, ())
