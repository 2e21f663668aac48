import io
import socket
import subprocess
import sys
from html.parser import HTMLParser

import altair as alt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.model_selection import train_test_split

from core.analysis import analyse
from core.checks.run import findings
from core.data.table import Table
from core.data.write import to_csv
from core.share import sheets
from core.share.report.document import document
from core.share.report.html import as_html
from core.share.report.pictures import NOT_DRAWN, rendered
from core.spec.link import Link, Origin, Source
from core.spec.spec import RangeFilter, Spec
from tests.conftest import ROOT
from tests.making import spec_of, table_of
from tests.share.scripts import shop

SPEC = Spec("mpg").adding("weight", "year")


def report(*arguments, **options):
    return as_html(document(*arguments, **options)).decode()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.drawn = [], [], "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data
        if self.lasttag == "text":
            self.drawn.append(data)


def test_the_report_tells_the_whole_analysis(cars):
    analysis = analyse(cars, SPEC.leaving_out([6]).with_filter(RangeFilter("horsepower", 60.0)))
    link = Link(Source(Origin.SHARED, "k" * 32), inputs=(("weight", "3000"), ("year", "1980")), appendix=True)
    page = Page(report(analysis, link))
    used = cars.frame().drop(index=6).query("horsepower >= 60")
    fit = sm.OLS(used["mpg"], sm.add_constant(used[["weight", "year"]])).fit()
    slope = fit.params["year"]
    for part in page.text.partition("Appendix")[::2]:
        assert f"mpg is predicted to be {fit.params @ [1, 3000, 1980]:.1f}" in part
    for words in (
        f"{len(used)} of 392 rows",
        "by hand: 7.",
        "horsepower from 60",
        f"{slope:.4f}",
        "goes with",
        "seed 42",
    ):
        assert words in page.text
    assert all(finding.message in page.text for finding in findings(analysis))
    assert page.tags.count("svg") >= 6
    assert "k" * 32 not in page.text
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len(set(ids))


def test_users_text_stays_text_and_nothing_is_fetched():
    bold, image, braces = "<b>'a'&amp;", '"><img src=x>', "</text><script>{{ 7*7 }}"
    frame = shop().replace({"north": "<i>n</i>"}).rename(columns={"sales": bold, "price": image, "region": braces})
    link = Link(Source.upload("a"), title="<b>Title", note="<img src=y>\n{{ 6*7 }}")
    spec = Spec(bold).adding(image, braces).with_interaction(image, braces)
    page = Page(report(analyse(Table.from_frame(frame), spec), link, "<u>.csv"))
    assert not {"b", "i", "u", "img", "image", "script", "link", "a", "iframe"} & set(page.tags)
    assert not {"src", "href", "xlink:href"} & {name for name, _ in page.attributes}
    assert {bold, image, braces, "<i>n</i>"} <= set(page.drawn)
    assert all(words in page.text for words in ("<u>.csv", link.title, link.note))


def test_the_renderer_may_load_no_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        chart = alt.Chart(f"http://127.0.0.1:{listener.getsockname()[1]}/rows.json").mark_point().encode(x="x:Q")
        assert rendered([chart.to_dict()], "svg") == []
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_renderer_that_cannot_reserve_its_memory_costs_only_the_pictures(tmp_path):
    command = 'ulimit -v 8000000; exec "$0" slopewise.py fit --link sample=houses --report "$1"'
    subprocess.run(
        ["bash", "-c", command, sys.executable, tmp_path / "r.html"], check=True, capture_output=True, cwd=ROOT
    )
    page = Page((tmp_path / "r.html").read_text())
    assert "How far to trust it" in page.text and (NOT_DRAWN in page.text) != ("svg" in page.tags)


def test_the_sheets_agree_with_statsmodels(cars, monkeypatch):
    monkeypatch.setattr("core.data.write._BLOCK_CELLS", 1_000)
    analysis, frame = analyse(cars, SPEC.leaving_out([0])), cars.frame()
    x, y = sm.add_constant(frame[["weight", "year"]]), frame["mpg"]
    fit = sm.OLS(y[1:], x[1:]).fit(cov_type="HC3", use_t=True)
    coefficients = pd.read_csv(io.BytesIO(to_csv(sheets.coefficients(analysis.coefficients, 0.95))))
    expected = np.column_stack([fit.params, fit.bse, fit.conf_int()])
    np.testing.assert_allclose(coefficients[["estimate", "standard error", "low (95%)", "high (95%)"]], expected)

    rows = pd.read_csv(io.BytesIO(to_csv(sheets.rows(analysis, whole=True))))
    np.testing.assert_allclose(rows["predicted mpg"], [np.nan, *fit.fittedvalues])
    np.testing.assert_allclose(rows["residual"], [np.nan, *fit.resid], atol=1e-9)
    train, test = (part.drop(0, errors="ignore") for part in train_test_split(x.index, test_size=0.2, random_state=42))
    assert set(rows.index[rows["used as"] == "test"]) == set(test) and rows["used as"][0] == "not used"
    np.testing.assert_allclose(rows["test prediction"][test], sm.OLS(y[train], x.loc[train]).fit().predict(x.loc[test]))


def test_no_cell_of_a_sheet_is_a_formula():
    frame = shop().replace({"north": "=1+1"}).rename(columns={"price": "@price", "size": "residual"})
    analysis = analyse(Table.from_frame(frame), Spec("sales").adding("@price", "residual", "region"))
    for sheet in (to_csv(sheets.coefficients(analysis.coefficients, 0.95)), to_csv(sheets.rows(analysis))):
        cells = pd.read_csv(io.BytesIO(sheet), header=None, dtype=str).stack().dropna()
        assert "'@price" in set(cells) and not cells.str.match("[=@+]").any()
    assert {"residual", "residual (model)"} <= set(cells)


def test_rows_are_named_by_their_labels_only_if_asked():
    frame = pd.DataFrame(
        {"who": [f"Person {n}" for n in range(40)], "x": np.arange(40.0), "y": np.arange(40) % 3 + np.arange(40.0)}
    )
    frame.loc[39, "y"] = 400
    analysis = analyse(table_of(frame), spec_of("y", "x", "test=0"))
    unasked, asked = (report(analysis, Link(appendix=True), row_labels=wanted) for wanted in (False, True))
    assert "Row 40" in unasked and "Person" not in unasked and "Person 39" in asked
