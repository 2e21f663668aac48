"""Every way out, searched for a planted name and for planted rows that the model on screen does not use."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.analysis import analyse
from core.checks.run import findings
from core.cli.exports import Files, write
from core.data.read import read
from core.data.write import to_csv
from core.explain.performance import rows_used
from core.questions.forecast.forecast import forecast
from core.share import sheets
from core.share.contents import least_contents, shared_link
from core.share.store import Store, open_shared
from core.spec.link import Link, parse
from tests.making import monthly_frame, raw, spec_of

# A name in each unused column, and the pay of a row that is filtered out, left out, incomplete or weightless.
PLANTED = ["Zebulon", "Quillon", "Xanadu", "77701", "77702", "77703", "77704", "55501"]
MODEL = "keep=team:Sales&leave-out=3&weights=trust&compute=monthly:ratio:bonus:12"


def staff():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"name": [f"Zebulon {row}" for row in range(300)], "year": 2000 + np.arange(300) % 20})
    frame["person"], frame["team"] = [f"p{row // 20}" for row in range(300)], ["Sales"] * 260 + ["Xanadu"] * 40
    manager = rng.integers(0, 15, 300)
    frame["manager"], frame["trust"], frame["bonus"] = [f"Quillon {each}" for each in manager], 1, 55501
    frame["years"] = rng.integers(1, 30, 300).astype(float)
    frame["pay"] = (30 + frame.years + 8 * rng.normal(size=15)[manager] + rng.normal(size=300)).round(1)
    frame.loc[[290, 2, 19, 39], "pay"] = [77701, 77702, 77703, 77704]
    frame.loc[19, "years"], frame.loc[39, "trust"] = np.nan, 0
    return read(frame.to_csv(index=False).encode())


def planted_in(content):
    if zipfile.is_zipfile(io.BytesIO(content)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b" ".join(archive.read(name) for name in archive.namelist() if name.endswith("xml"))
    text = content.decode().replace("77,70", "7770")
    return [word for word in PLANTED if re.search(rf"(?<![\d.]){word}", text)]


def stored(table, contents, doubts=()):
    store = Store()
    entry, _ = store.put(table, contents, doubts)
    file = pq.read_table(pa.BufferReader(store.files.read(entry.table_name)))
    everything = [file.to_pydict(), file.schema.metadata, [getattr(c.chunk(0), "dictionary", "") for c in file]]
    return open_shared(entry.id).table, str(everything).encode()


@pytest.mark.parametrize("more", ["", "time=year", "group=person", "together=yes&estimator=ridge"])
def test_a_link_holds_none_and_the_colleague_is_told_the_same(more):
    dataset, spec = staff(), spec_of("pay", "years", f"{MODEL}&{more}")
    link = Link(spec=spec, pin=spec_of("pay", "years manager", "keep=team:Sales:Xanadu"))
    contents = least_contents(dataset.table, spec)
    table, content = stored(dataset.table, contents, dataset.doubts)
    query = shared_link(link, "ab12", dataset.table, contents).query()
    assert not planted_in(content + query.encode()) and "pin" not in query and "bonus" not in query
    ours, theirs = analyse(dataset.table, spec), analyse(table, parse(query)[0].spec)
    assert raw(theirs).tolist() == raw(ours).tolist()
    assert (theirs.test.scores, theirs.cv.folds) == (ours.test.scores, ours.cv.folds)
    assert rows_used(ours).startswith(rows_used(theirs)) and "missing value" in rows_used(theirs)


def test_a_pin_that_is_ticked_brings_its_own_rows_and_columns_and_no_others():
    table, spec, pin = staff().table, spec_of("pay", "years", MODEL), spec_of("pay", "years manager")
    contents = least_contents(table, spec, pin)
    assert planted_in(stored(table, contents)[1]) == ["Quillon", "Xanadu", "77701", "77702", "77704"]
    assert shared_link(Link(spec=spec, pin=pin), "ab12", table, contents).pin == pin


def test_no_download_holds_any(tmp_path):
    dataset, spec = staff(), spec_of("pay", "years", MODEL)
    analysis = analyse(dataset.table, spec)
    assert any("manager" in finding.columns for finding in findings(analysis))
    for name in ("r.html", "r.docx"):
        write(analysis, Link(spec=spec), Files(report=tmp_path / name), dataset)
    write(analysis, Link(spec=spec), Files(workbook=tmp_path / "w.xlsx", script=tmp_path / "s.py"), dataset)
    (tmp_path / "rows.csv").write_bytes(to_csv(sheets.rows(analysis)))
    found = {file.name: planted_in(file.read_bytes()) for file in tmp_path.glob("*.*")}
    assert found == {name: [] for name in ("r.html", "r.docx", "w.xlsx", "s.py", "s-table.csv", "rows.csv")}
    assert "manager" in (tmp_path / "r.html").read_text(encoding="utf-8")  # the finding is still told
    assert planted_in(to_csv(sheets.rows(analysis, whole=True))) == PLANTED


def test_a_link_stores_a_lags_values_and_not_the_rows_behind_them():
    dataset = staff()
    spec = spec_of(
        "pay", "before", "compute=before:lag:years:1&time=year&group=person&range=year:2011:2018&keep=team:Sales"
    )
    table, content = stored(dataset.table, least_contents(dataset.table, spec))
    ours, theirs = analyse(dataset.table, spec), analyse(table, spec)
    assert not planted_in(content) and table["year"].values.min() == 2011
    assert len(theirs.split.rows) == 13 * 8 and raw(theirs).tolist() == raw(ours).tolist()
    assert theirs.test.scores == ours.test.scores


def test_a_forecasts_link_holds_no_hidden_or_left_out_value():
    frame = monthly_frame()
    frame.loc[[3, 40], "sales"] = [77701, 77702]
    table = read(frame.to_csv(index=False).encode()).table
    spec = spec_of(
        "sales", "before", "compute=before:lag:ads:1&time=month&ahead=1&range=month:2019-01-01:&leave-out=41"
    )
    shared, content = stored(table, least_contents(table, spec))
    ours, theirs = forecast(table, spec), forecast(shared, spec)
    assert not planted_in(content) and theirs.band.estimate.tolist() == ours.band.estimate.tolist()
    assert theirs.outlooks[0].inputs.table()["before"].numbers[0] == frame.ads[11]
