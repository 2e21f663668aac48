from types import SimpleNamespace

import pandas as pd
import pytest
from sklearn import datasets

from core.analysis import analyse
from core.data.samples import SAMPLES, open_sample
from core.errors import FileError

ROWS = {"cars": 392, "penguins": 344, "concrete": 1030, "galton": 898, "houses": 10, "diabetes": 442}


@pytest.mark.parametrize("name", ROWS)
def test_a_sample_opens_on_a_model_that_beats_the_baseline(name):
    opened = open_sample(name)
    assert (len(opened.table), opened.doubts) == (ROWS[name], ())
    found = analyse(opened.table, SAMPLES[name].spec)
    ours, baseline = (found.test.scores, found.test.baseline) if found.test else (found.cv.scores, found.cv_baseline)
    assert ours.rmse < 0.8 * baseline.rmse


@pytest.mark.filterwarnings("ignore:Retry downloading")
def test_california_without_a_network_ends_in_a_plain_message(monkeypatch, tmp_path):
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    with pytest.raises(FileError, match="could not be downloaded"):
        open_sample("california")


def test_california_once_downloaded_gives_the_tutorials_score(monkeypatch, shared):
    frame = pd.read_csv(shared / "data/california.csv")
    monkeypatch.setattr(datasets, "fetch_california_housing", lambda **_: SimpleNamespace(frame=frame))
    analysis = analyse(open_sample("california").table, SAMPLES["california"].spec)
    assert analysis.test.scores.r2 == pytest.approx(0.575788, abs=5e-7)
