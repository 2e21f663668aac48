"""A file of new rows is read as carefully as the model's own, and on the model's scale."""

import io

import openpyxl
import pytest

from core.analysis import analyse
from core.data.read import read
from core.data.write import to_csv
from core.errors import FileError
from core.predict.new_rows import as_written, marks_of, read_new_rows
from core.spec.reading import Reading
from tests.making import spec_of

SHARES = [5, 8, 10, 12, 15, 20, 25, 30]
FRACTIONS, PERCENT, POINTS = [share / 100 for share in SHARES], [f"{share}%" for share in SHARES], SHARES


def model_of(cells):
    text = "x\ty\n" + "".join(f"{cell}\t{row * row}\n" for row, cell in enumerate(cells))
    return analyse(read(text.encode()).table, spec_of("y", "x"))


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("learnt", "new", "expected"),
    [
        (FRACTIONS, ["10%", "7%"], [0.1, 0.07]),
        (FRACTIONS, ["0.5%", "0%"], [0.005, 0]),
        (PERCENT, [0.1, 0.07], [10, 7]),
        (PERCENT, [10, 7], [10, 7]),
        (PERCENT, ["0.1%", "0.07%"], [0.1, 0.07]),
        (POINTS, ["10%", "7%"], [10, 7]),
        (FRACTIONS, [10, 7], [10, 7]),
    ],
)
def test_a_percentage_is_read_on_the_models_scale(learnt, new, expected):
    dataset = read_new_rows(model_of(learnt), f"x,note\n{new[0]},a\n{new[1]},b\n".encode())
    assert dataset.table["x"].numbers.tolist() == expected
    assert bool(dataset.doubts) == (("%" in str(learnt[0])) != ("%" in str(new[0])))
    if learnt is FRACTIONS:
        assert not dataset.notes


def test_a_cell_that_is_only_shown_as_a_percentage_is_too():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["x"], [0.1], [0.07]):
        book.active.append(row)
    book.active["A2"].number_format = book.active["A3"].number_format = "0%"
    book.save(file)
    assert read_new_rows(model_of(FRACTIONS), file.getvalue()).table["x"].numbers.tolist() == [0.1, 0.07]


def test_another_unit_is_pointed_out():
    dataset = read_new_rows(model_of([f"{share} kg" for share in SHARES]), b"x,note\n20 lb,a\n30 lb,b\n")
    assert "in “lb” here, but in “kg”" in dataset.doubts[0].text


def test_a_last_scenario_called_average_is_a_row():
    data = "scenario,x\n" + "".join(f"Plan {n},{n}.5\n" for n in range(12)) + "Average,6.0\n"
    dataset = read_new_rows(model_of(SHARES), data.encode())
    assert len(dataset.table) == 13
    assert as_written(data.encode(), dataset).iloc[-1].tolist() == ["Average", "6.0"]


def test_a_workbook_starts_on_the_sheet_with_the_models_columns_and_no_answers():
    data = workbook(
        Costs=[["item", "cost"], *(["ink", n] for n in range(40))],
        Empty=[],
        History=[["x", "y"], *([n, n * n] for n in range(9))],
        Plans=[["x", "note"], [3, "a"], [4, "b"]],
    )
    analysis = model_of(SHARES)
    assert read_new_rows(analysis, data).table["x"].numbers.tolist() == [3, 4]
    assert len(read_new_rows(analysis, data, Reading(sheet="History")).table) == 9
    with pytest.raises(FileError, match="lack “x”"):
        read_new_rows(analysis, data, Reading(sheet="Costs"))


def test_an_offer_changes_only_what_it_names():
    dataset = read_new_rows(model_of(SHARES), b'x,note\n"1,250",a\n"2,500",b\n', Reading(day_first=True))
    assert dataset.doubts[0].offer.reading == Reading(day_first=True, decimal=",")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;note\n-1,5;a, b\n", "p;x;note\r\n0,25;-1,5;a, b\r\n"),
        ("x;note\n1;a\n", "p;x;note\r\n0,25;1;a\r\n"),
        ("x;note\n1.5;a\n", "p;x;note\r\n0.25;1.5;a\r\n"),
        ("x\tnote\n1,5\ta\n", "p\tx\tnote\r\n0,25\t1,5\ta\r\n"),
        ('x,note\n"1,5",a\n', 'p,x,note\r\n"0,25","1,5",a\r\n'),
        ("x\n1,5\n2,25\n", "p;x\r\n0,25;1,5\r\n0,25;2,25\r\n"),
        ('x;note\n1,5;"a;b,=1"\n', 'p;x;note\r\n0,25;1,5;"a;b,\'=1"\r\n'),
    ],
)
def test_the_download_has_the_notation_of_the_file(text, expected):
    dataset = read_new_rows(model_of(SHARES), text.encode())
    rows, (separator, decimal) = as_written(text.encode(), dataset), marks_of(dataset)
    rows.insert(0, "p", 0.25)
    assert to_csv(rows, separator=separator, decimal=decimal).decode() == expected
