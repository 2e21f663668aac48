import numpy as np
import pandas as pd
import pytest

from core.analysis import analyse
from core.checks.run import findings
from core.data.read import read
from core.data.samples import SAMPLES, open_sample
from core.data.table import Table
from core.share import address
from core.share.contents import needed_columns, remarks_on, shared_link
from core.share.store import Store, open_shared
from core.spec.link import parse
from core.spec.spec import Spec


def said(analysis):
    return [(finding.status, finding.message, finding.fixes) for finding in findings(analysis)]


@pytest.mark.parametrize("name", ["cars", "penguins", "galton"])
def test_the_colleague_gets_the_same_numbers_labels_and_findings(name, tmp_path, monkeypatch):
    monkeypatch.setenv("SLOPEWISE_STORE", str(tmp_path))
    table, spec = open_sample(name).table, SAMPLES[name].spec.leaving_out([4, 9])
    ours = analyse(table, spec)
    names = needed_columns(ours, None)
    assert len(names) < len(table.names)
    theirs = analyse(open_shared(Store().put(table, names)[0].id).table, spec)
    assert [c.raw for c in theirs.coefficients] == [c.raw for c in ours.coefficients]
    assert theirs.test.scores == ours.test.scores
    assert theirs.table.row_names(theirs.test.rows) == table.row_names(ours.test.rows)
    assert said(theirs) == said(ours)


def test_the_columns_are_those_of_the_model_the_pin_the_labels_and_the_findings():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(300, 4)), columns=["y", "x", "pinned", "salary"])
    frame["school"] = random.integers(0, 20, 300)
    frame["y"] += frame["x"] + 3 * random.normal(size=20)[frame["school"]]
    frame["name"], frame["address"] = [f"pupil {row}" for row in range(300)], [f"{row} High St" for row in range(300)]
    analysis = analyse(Table.from_frame(frame), Spec("y").adding("x"))
    assert needed_columns(analysis, Spec("y").adding("pinned", "gone")) == ["y", "x", "pinned", "school", "name"]


def test_the_link_drops_the_reading_and_inputs_of_other_columns():
    link, _ = parse("?upload=abc&sheet=Payroll&missing=salary:0&target=y&feature=x&at=x:1&at=salary:9&pin.target=y")
    assert shared_link(link, "ab12", ["x", "y"]).query() == "?v=1&shared=ab12&target=y&feature=x&pin.target=y&at=x:1"


def test_doubts_about_other_columns_stay_behind():
    rows = [f"{n},{'refused' if n == 3 else n * n},{'on leave' if n == 5 else n + 7}" for n in range(60)]
    dataset = read("\n".join(["x,y,salary", *rows]).encode())
    assert remarks_on(dataset.table.names, dataset.doubts) == list(dataset.doubts)
    kept = " ".join(remark.text for remark in remarks_on(["x", "y"], dataset.doubts))
    assert "refused" in kept
    assert "on leave" not in kept and "salary" not in kept


def test_community_cloud_is_known_by_its_address():
    assert address.disk_is_wiped("https://team.streamlit.app/~/+/predict")
    assert not address.disk_is_wiped("https://example.org/team.streamlit.app")
    assert address.public("https://team.streamlit.app/~/+/predict") == "https://team.streamlit.app/predict"
