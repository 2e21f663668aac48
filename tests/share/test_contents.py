import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.analysis import analyse
from core.checks.run import findings
from core.cli.exports import Files, write
from core.data.read import read
from core.explain.contents import how_read
from core.share import address, sheets
from core.share.contents import Contents, least_contents, optional_columns, shared_link
from core.share.store import Store, open_shared
from core.spec.link import Link, parse
from core.spec.reading import Reading
from tests.making import noise, raw, spec_of, table_of
from tests.share.scripts import run


def staff():
    """Ops has names, a site, a stray cell and a pay of its own, none of which may be stored."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"name": [f"Person {row}" for row in range(240)], "site": random.integers(100, 120, 240)})
    frame["team"], frame["years"] = random.choice(["Sales", "Ops"], 240), random.integers(1, 30, 240)
    frame["grade"] = np.where(frame.team == "Ops", "Secret grade", random.choice([*"ABCDEFGH"], 240))
    frame["pay"] = (30 + frame.years + 5 * random.normal(size=120)[frame.site] + random.normal(size=240)).round(2)
    frame["pay"] = frame.pay.astype(object).where(frame.team == "Sales", 777.25)
    frame.loc[frame.index[frame.team == "Ops"][0], "pay"] = "garden leave"
    return read(frame.to_csv(index=False).encode())


def share(dataset, *specs):
    store = Store()
    entry, _ = store.put(dataset.table, least_contents(dataset.table, *specs), dataset.doubts)
    return open_shared(entry.id), pq.read_table(pa.BufferReader(store.files.read(entry.table_name)))


def test_by_default_nothing_is_stored_of_other_columns_or_hidden_rows():
    dataset, spec = staff(), spec_of("pay", "years", "keep=team:Sales")
    assert "garden leave" in dataset.doubts[0].text
    opened, stored = share(dataset, spec, spec.adding("grade"))
    assert opened.table.names == ["team", "years", "grade", "pay"]  # the pin was ticked
    assert len(stored) == (dataset.table["team"].values == "Sales").sum()
    everything = str(
        [stored.to_pydict(), stored.schema.metadata, [getattr(c.chunk(0), "dictionary", "") for c in stored]]
    )
    assert "Sales" in everything
    assert not [word for word in ("Person", "site", "Ops", "Secret", "777", "garden") if word in everything]


@pytest.mark.parametrize(
    "more", ["", "group=grade", "group=site&shuffle=no", "together=yes", "time=years", "group=site&estimator=ridge"]
)
def test_the_colleague_gets_the_same_split_row_numbers_and_numbers(more, tmp_path):
    dataset, spec = staff(), spec_of("pay", "years", f"keep=team:Sales&range=years:3:&leave-out=1-20&{more}")
    pin = spec.but(filters=spec.filters[:1], seed=3)
    table = share(dataset, spec, pin)[0].table
    for each in (spec, pin):
        ours, theirs = analyse(dataset.table, each), analyse(table, each)
        assert (theirs.split.rows.tolist(), theirs.split.parts.tolist()) == (
            ours.split.rows.tolist(),
            ours.split.parts.tolist(),
        )
        assert raw(theirs).tolist() == raw(ours).tolist()
        assert (theirs.test.scores, theirs.cv.folds) == (ours.test.scores, ours.cv.folds)
    write(theirs, Link(), Files(script=tmp_path / "out.py"))
    assert run(tmp_path / "out.py")[0]["rmse"] == pytest.approx(theirs.test.scores.rmse, rel=0.02)


def test_a_colleague_who_drops_the_filter_gets_no_withheld_row():
    dataset, spec = staff(), spec_of("pay", "years", "keep=team:Sales")
    opened, stored = share(dataset, spec)
    analysis = analyse(opened.table, spec.but(filters=(), fill=True))
    assert len(analysis.split.rows) == len(stored) == len(sheets.rows(analysis))
    assert not analysis.selection.incomplete
    assert f"did not share {240 - len(stored)} other rows" in how_read(opened, Reading())


def test_every_other_column_says_what_storing_it_would_give():
    table, spec = staff().table, spec_of("pay", "years", "keep=team:Sales")
    analysis = analyse(table, spec)
    assert optional_columns(table, findings(analysis), least_contents(table, spec)) == {
        "site": "shows the finding that rows with the same “site” miss alike",
        "name": "names the rows in charts and findings",
        "grade": "can be tried as a feature",
    }


def test_the_link_drops_the_reading_and_inputs_of_other_columns():
    link, _ = parse(
        "?upload=abc&sheet=Payroll&missing=salary:0&target=y&feature=x&at=x:1&at=salary:9&across=x&up=salary"
        "&compute=monthly:ratio:salary:12&pin.target=y"
    )
    table = table_of(x=noise(), y=noise(), salary=noise())
    assert (
        shared_link(link, "ab12", table, least_contents(table, link.spec)).query()
        == "?v=1&shared=ab12&target=y&feature=x&pin.target=y&at=x:1&across=x"
    )


def test_doubts_about_other_columns_stay_behind():
    rows = [f"{n},{'refused' if n == 3 else n * n},{'on leave' if n == 5 else n + 7}" for n in range(60)]
    dataset = read("\n".join(["x,y,salary", *rows]).encode())
    assert Contents(tuple(dataset.table.names)).remarks(dataset.table, dataset.doubts) == list(dataset.doubts)
    kept = " ".join(remark.text for remark in Contents(("x", "y")).remarks(dataset.table, dataset.doubts))
    assert "refused" in kept
    assert "on leave" not in kept and "salary" not in kept


def test_community_cloud_is_known_by_its_address():
    assert address.disk_is_wiped("https://team.streamlit.app/~/+/predict")
    assert not address.disk_is_wiped("https://example.org/team.streamlit.app")
    assert address.public("https://team.streamlit.app/~/+/predict") == "https://team.streamlit.app/predict"
