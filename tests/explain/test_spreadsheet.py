"""The formula, pasted beside the user's own data and calculated by LibreOffice."""

import csv
import io
import re

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from core.analysis import analyse
from core.data.read import read
from core.design.terms import CURVES
from core.explain.spreadsheet import spreadsheet_formula
from core.predict.predictor import Predictor
from core.spec.reading import Reading
from tests.making import mixed_frame, spec_of
from tests.office import convert

pytestmark = pytest.mark.slow

FRAME = mixed_frame(rows=80).round({"a": 3, "b": 2, "w": 2, "y": 3}).replace({"kind": {"q": 'say "=1"^2'}})
FRAME.loc[::10, ["w", "kind"]] = np.nan
FRAME.loc[5::20, "a"] = -99
FRAME["flag"] = np.where(FRAME.b > 3, "TRUE", "FALSE")
READING = Reading(missing=(("a", "-99"),))
MODELS = [
    spec_of("y", "a b kind", "degree=a:3&log=b&interact=a:kind&log=y"),
    spec_of("y", "day team flag", "degree=day:4&month=day&weekday=day&category=team"),
    spec_of("y", "a kind w", "fill=yes&intercept=no&estimator=ridge"),
    *(spec_of("y", "b kind day", "interact=b:kind").with_curve("b", 3, c).with_curve("day", 4, c) for c in CURVES),
]


def formulas(data):
    """Returns each model's analysis, and a function that gives its formula filled down to a row."""
    table = read(data, READING).table
    analyses = [analyse(table, spec) for spec in MODELS]

    def filled_down(row):
        texts = [spreadsheet_formula(analysis).text for analysis in analyses]
        first = spreadsheet_formula(analyses[0]).row
        return [re.sub(rf"\b([A-Z]){first}\b", rf"\g<1>{row}", text) for text in texts]

    return analyses, filled_down


def check(analyses, saved, first_row, first_column):
    sheet = openpyxl.load_workbook(saved, data_only=True).active
    for place, analysis in enumerate(analyses):
        cells = [sheet.cell(first_row + row, first_column + place).value for row in range(len(FRAME))]
        found = [np.nan if cell == "#DIV/0!" else cell for cell in cells]
        assert_allclose(found, Predictor(analysis).predict(analysis.table).estimate, rtol=1e-9)


@pytest.mark.parametrize(("locale", "separator", "decimal"), [("en-US", ",", "."), ("de-DE", ";", ",")])
def test_beside_a_csv_with_a_title_and_percent_signs(tmp_path, locale, separator, decimal):
    frame = FRAME.assign(b=[f"{b}%".replace(".", decimal) for b in FRAME.b])
    text = "Sales report\n\n" + frame.to_csv(index=False, sep=separator, decimal=decimal)
    analyses, filled_down = formulas(text.encode())
    lines = list(csv.reader(io.StringIO(text), delimiter=separator))
    with (tmp_path / "data.csv").open("w", newline="") as file:
        pasted = [[*cells, *filled_down(row), f"=1{decimal}5*2"] for row, cells in enumerate(lines[3:], 4)]
        csv.writer(file, delimiter=separator).writerows(lines[:3] + pasted)
    options = f"CSV:{ord(separator)},34,76,1,,0,false,true,false,false,false,0,true"
    (saved,) = convert([tmp_path / "data.csv"], "xlsx", tmp_path / "out", locale, options)
    assert list(openpyxl.load_workbook(saved, data_only=True).active.values)[3][-1] == 3  # the locale is in force
    check(analyses, saved, 4, frame.shape[1] + 1)


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_beside_a_table_that_starts_at_c5(tmp_path, epoch):
    book = openpyxl.Workbook()
    book.epoch, sheet = epoch, book.active
    for row, cells in enumerate([FRAME.columns, *FRAME.astype(object).where(FRAME.notna(), None).to_numpy()], 5):
        for column, cell in enumerate(cells, 3):
            sheet.cell(row, column, cell)
    book.save(tmp_path / "data.xlsx")
    analyses, filled_down = formulas((tmp_path / "data.xlsx").read_bytes())
    assert spreadsheet_formula(analyses[0]).instructions.startswith("Paste it in row 6 ")
    for row in range(6, 6 + len(FRAME)):
        for column, formula in enumerate(filled_down(row), 20):
            sheet.cell(row, column, formula)
    book.save(tmp_path / "data.xlsx")
    check(analyses, *convert([tmp_path / "data.xlsx"], "xlsx", tmp_path / "out"), 6, 20)
