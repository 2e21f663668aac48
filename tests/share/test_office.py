"""The report for Word and the workbook, opened and calculated by LibreOffice."""

import io
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.data.table import Notation
from core.predict.predictor import Predictor
from core.questions.forecast.forecast import forecast
from core.questions.forecast.question import Future, with_future
from core.share.report.document import document
from core.share.report.word import as_word
from core.share.report.workbook import as_workbook
from core.spec.link import Link
from tests.making import mixed_frame, monthly_frame, spec_of, table_of
from tests.office import convert, pages_of

FRAME = mixed_frame().assign(won=lambda f: 1 * (f.y + 6 * np.sin(f.index) > 38), visits=lambda f: (f.y / 8).round())
MONTHS = table_of(monthly_frame(ahead=6))
NEW = {"a": 7.5, "b": 1.25, "kind": "r", "team": 3, "w": 2.0, "day": pd.Timestamp("2021-07-09")}
POISSON = {"family": sm.families.Poisson(), "exposure": FRAME.w}
# Each Spec, with statsmodels' prediction for NEW.
MODELS = {
    spec_of("y", "a b kind", "degree=a:2&log=b&interact=b:kind"): lambda new: (
        smf.ols("y ~ a + I(a**2) + np.log(b) * kind", FRAME).fit().predict(new)
    ),
    spec_of("won", "a kind", "family=logistic"): lambda new: (
        smf.logit("won ~ a + kind", FRAME).fit(disp=0).predict(new)
    ),
    spec_of("visits", "a", "family=poisson&exposure=w"): lambda new: (
        smf.glm("visits ~ a", FRAME, **POISSON).fit().predict(new, exposure=new.w)
    ),
    spec_of("y", "a", "absorb=team&effect=a"): lambda new: smf.ols("y ~ a + C(team)", FRAME).fit().predict(new),
    spec_of("y", "day", "month=day"): lambda new: (
        smf.ols("y ~ I((day - FRAME.day[0]).dt.days) + C(day.dt.month)", FRAME).fit().predict(new)
    ),
    spec_of("y", "r band q", "compute=r:ratio:a:b&compute=band:bands:r:1:2&compute=q:is:kind:q:r"): lambda new: (
        smf.ols("y ~ I(a / b) + I(a / b >= 1) + I(a / b >= 2) + I(kind != 'p')", FRAME).fit().predict(new)
    ),
}


def workbook(result, **link):
    return openpyxl.load_workbook(io.BytesIO(as_workbook(document(result, Link(**link)))))


def recalculated(books, folder):
    """openpyxl saves formulas without their values, so what comes back is LibreOffice's own arithmetic."""
    for place, book in enumerate(books):
        book.save(folder / f"{place}.xlsx")
    saved = convert([folder / f"{place}.xlsx" for place in range(len(books))], "xlsx", folder / "out")
    return [openpyxl.load_workbook(path, data_only=True)["Calculator"] for path in saved]


def test_the_calculator_gives_the_prediction_for_values_typed_into_it(tmp_path):
    books = [workbook(analyse(table_of(FRAME), spec)) for spec in [*MODELS, next(iter(MODELS))]]
    for book in books:
        for name, value in book["Calculator"].iter_rows(min_row=6, max_col=2):
            if name.value is None:
                break
            value.value = NEW[name.value]
    books[-1]["Calculator"]["B8"] = "no such level"
    sheet = (future := workbook(forecast(MONTHS, asked := spec_of("sales", "ads", "time=month&ahead=6&spline=ads:3"))))[
        "Calculator"
    ]
    sheet["C4"], sheet["C9"] = 11, 55

    *sheets, unknown, ahead = recalculated([*books, future], tmp_path)
    expected = [oracle(pd.DataFrame([NEW])).item() for oracle in MODELS.values()]
    assert_allclose([sheet["B3"].value for sheet in sheets], expected, rtol=1e-7)
    assert unknown["B3"].value == "#DIV/0!"
    typed = forecast(MONTHS, with_future(asked, Future("ads", "", ("11", "", "", "", "", "55"))))
    assert_allclose([row[0].value for row in ahead["B4:B9"]], typed.band.estimate[:-1], rtol=1e-9)


def test_the_workbook_has_every_digit_and_only_the_rows_and_columns_in_use():
    book = workbook(analyse(table_of(FRAME), spec_of("y", "a", "keep=kind:p")))
    fit, (names, *rows) = smf.ols("y ~ a", FRAME[FRAME.kind == "p"]).fit(), book["Rows"].values
    assert_allclose([row[1] for row in list(book["Coefficients"].values)[1:]], fit.params, rtol=1e-12)
    assert_allclose([row[2] for row in rows], fit.fittedvalues, rtol=1e-12)
    assert names[-3:] == ("a", "kind", "y") and "team" not in names


def test_users_text_stays_text():
    texts = {"title": '=HYPERLINK("http://x")', "note": "<r><t>a</t></r>"}
    frame = FRAME.replace({"kind": {"q": "=1+1", "r": "http://x\x07"}}).rename(columns={"a": "=A1"})
    analysis = analyse(table_of(frame), spec_of("y", "%3DA1 kind"))
    book = workbook(analysis, **texts)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value in ("=1+1", "=A1", texts["title"])} == {"s"}
    assert {cell.parent.title for cell in cells if cell.data_type == "f"} == {"Calculator"}
    assert not any(cell.hyperlink for cell in cells) and book["Summary"]["A3"].value.startswith(texts["note"])
    paragraphs = docx.Document(io.BytesIO(as_word(document(analysis, Link(**texts))))).paragraphs
    assert [paragraphs[0].text, paragraphs[2].text] == list(texts.values())


def test_each_question_opens_with_one_page_that_stands_alone(tmp_path):
    results = {
        "How well can y be predicted from a, b and kind?": analyse(table_of(FRAME), spec_of("y", "a b kind")),
        "What is the effect of a on y?": analyse(table_of(FRAME), spec_of("y", "a b kind", "effect=a")),
        "What will sales be over the next 6 months?": forecast(MONTHS, spec_of("sales", "", "time=month&ahead=6")),
    }
    for place, (question, result) in enumerate(results.items()):
        data = as_word(document(result, Link(title="For the board", note="As you asked. " * 20)))
        (tmp_path / f"{place}.docx").write_bytes(data)
        file = docx.Document(io.BytesIO(data))
        styled = [(paragraph.style.name, paragraph.text) for paragraph in file.paragraphs]
        front = styled[: styled.index(("Heading 1", "In more detail"))]
        assert front[0] == ("Title", "For the board") and front[1][1].startswith(question)
        assert [style for style, _ in front].count("List Number") == 3
        assert file.tables and 2 <= len(file.inline_shapes) <= 5
    for pdf in convert(sorted(tmp_path.glob("*.docx")), "pdf", tmp_path / "out"):
        first, second, *more = filter(None, pages_of(pdf))
        assert "How far to trust it" in first and second.startswith("In more detail") and len(more) <= 1


def test_the_calculator_looks_up_any_level_and_warns_outside_the_range(tmp_path):
    levels = [f"A rather long name for the place that has number {k}" for k in range(176)]
    levels += ["two  spaces", "x" * 300, "wild*card", "Wild*card"]
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"area": rng.uniform(40, 200, 1_800), "place": pd.Categorical(levels * 10)})
    frame["y"] = frame.area * rng.uniform(1, 2, 180)[frame.place.cat.codes] + rng.normal(size=1_800)
    table = table_of(frame)
    table = table.with_columns([replace(table["area"], notation=Notation(unit="m²"))], "unit")
    analysis, new = analyse(table, spec_of("y", "area place", "interact=area:place")), frame[175:180].copy()
    new.loc[179, "area"] = 900
    books = [workbook(analysis) for _ in range(len(new))]
    for book, row in zip(books, new.itertuples(), strict=True):
        book["Calculator"]["B6"], book["Calculator"]["B7"] = row.area, row.place
    sheets = recalculated(books, tmp_path)
    expected = smf.ols("y ~ area * place", frame).fit().predict(new)
    assert_allclose([sheet["B3"].value for sheet in sheets], expected, rtol=1e-7)
    assert [bool(sheet["A4"].value) for sheet in sheets] == [False] * 4 + [True]
    assert (sheets[-1]["A6"].value, sheets[-1]["D6"].value) == ("area (m²)", "Outside the range seen")


def test_the_calculator_has_an_additive_models_curves_and_pairs(tmp_path):
    frame = FRAME.eval("y = y + 2 * sin(a) * b + a * (kind == 'q')")
    more = "spline=a:12&spline=b:8&interact=a:b&interact=a:kind&root=yes&estimator=additive"
    analysis, new = analyse(table_of(frame), spec_of("y", "a b kind", more)), frame[:3].assign(a=[4.2, -50, 9.0])
    books = [workbook(analysis) for _ in range(len(new))]
    for book, row in zip(books, new.itertuples(), strict=True):
        book["Calculator"]["B6"], book["Calculator"]["B7"], book["Calculator"]["B8"] = row.a, row.b, row.kind
    expected = Predictor(analysis).predict(table_of(new)).estimate
    assert_allclose([sheet["B3"].value for sheet in recalculated(books, tmp_path)], expected)


def test_the_calculator_fills_gaps_and_pools_levels_as_the_app_does(tmp_path):
    frame = FRAME.assign(kind=FRAME.kind.mask(FRAME.index % 9 == 0).mask(FRAME.index < 3, "rare"))
    cases = [(more, level) for more in ("fill=yes", "blank-level=yes&pool=kind:5") for level in ("q", None, "rare")]
    analyses = [analyse(table_of(frame), spec_of("y", "a kind", more)) for more, _ in cases]
    books = list(map(workbook, analyses))
    for book, (_, level) in zip(books, cases, strict=True):
        book["Calculator"]["B6"], book["Calculator"]["B7"] = 4, level
    rows = (table_of(a=[4], kind=pd.Series([level], dtype="str")) for _, level in cases)
    expected = [Predictor(each).predict(row).estimate[0] for each, row in zip(analyses, rows, strict=True)]
    assert_allclose([sheet["B3"].value for sheet in recalculated(books, tmp_path)], expected)


def test_libreoffice_prints_all_of_the_summary_and_no_line_over_another(tmp_path):
    report = document(
        analyse(table_of(FRAME.assign(y=FRAME.y + FRAME.a**2)), spec_of("y", "a b kind w")),
        Link(note="As you asked. " * 30),
    )
    (tmp_path / "book.xlsx").write_bytes(as_workbook(report))
    (pdf,) = convert([tmp_path / "book.xlsx"], "pdf", tmp_path / "out")
    printed = " ".join(pages_of(pdf)[0].split())
    assert report.raised and "appendix" not in printed
    for sentence in [report.brief.answer, *dict(report.brief.matters).values(), report.raised[0].message]:
        assert sentence in printed
