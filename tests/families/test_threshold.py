import io
import json

import pandas as pd
from scipy.special import expit

from core.analysis import analyse
from core.cli.main import run
from core.share.settings import settings_in_words
from tests.making import RNG, noise, spec_of, table_of


def sales():
    x = noise(300)
    return pd.DataFrame({"x": x, "sold": 1 * (RNG.random(300) < expit(2 * x))})


def test_the_links_threshold_flags_the_predictions_and_is_the_one_reported(tmp_path, capsys):
    sales().to_csv(file := tmp_path / "sales.csv", index=False)
    link = "?v=1&target=sold&feature=x&family=logistic&threshold=0.2"
    assert run(["fit", str(file), "--link", link, "--predict", str(file)]) == 0
    words, header, rows = capsys.readouterr().out.partition("rank,")
    found = pd.read_csv(io.StringIO(header + rows))
    assert "its chance is 20% or more" in words
    assert found["chance of sold"].between(0.2, 0.5).any()
    assert ((found["flagged (from 20%)"] == "yes") == (found["chance of sold"] >= 0.2)).all()

    assert run(["fit", str(file), "--link", link, "--predict", str(file), "--json"]) == 0
    records = json.loads(capsys.readouterr().out)["predictions"]
    assert [record["flagged"] for record in records] == [record["estimate"] >= 0.2 for record in records]


def test_a_logistic_model_is_not_called_least_squares():
    analysis = analyse(table_of(sales()), spec_of("sold", "x", "family=logistic"))
    assert dict(settings_in_words(analysis))["Estimator"] == "Maximum likelihood"
