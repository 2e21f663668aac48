import json
import re

import numpy as np
import pandas as pd
import pytest

from core.analysis import analyse
from core.cli.main import run
from core.data.read import read
from core.errors import SpecError
from core.explain.notes import warnings
from core.explain.shapes import shape
from core.explain.tables import coefficient_rows
from core.resolve import Wishes, resolve, revised
from core.search.first_model import first_model
from core.search.improve import improve
from core.sections.blocks import own_memo
from core.sections.features import effects
from core.spec.link import Link, parse
from core.spec.spec import Spec
from tests.making import spec_of, table_of


def planted(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.uniform(1, 9, (rows, 4)), columns=[*"abcd"])
    return frame.assign(y=3 * np.sin(frame.a) + 0.5 * (frame.b - 5) * (frame.c - 5) + rng.normal(0, 0.5, rows))


def improved(frame, more=""):
    return improve(analyse(table_of(frame), spec_of("y", "a b c d", more))).spec


def test_a_planted_curve_and_interaction_are_found():
    spec = improved(planted())
    assert spec.feature("a").degree > 2 and spec.feature("d").degree == 1 and spec.interactions == (("b", "c"),)
    assert analyse(table_of(planted()), spec).test.scores.rmse < 0.6
    assert parse(Link(spec=spec).query())[0].spec == spec


def test_the_model_is_shown_by_feature():
    analysis = analyse(table_of(frame := planted().eval("y = y - 3 * sin(a) + 2 * (a - abs(a - 4))")), improved(frame))
    terms = coefficient_rows(analysis)["Term"].tolist()
    assert terms == ["Intercept", "a (curve)", "b (curve)", "c (curve)", "d", "b × c (pair)"]
    features, *_, pairs, _ = effects(analysis, own_memo())
    assert features.names[0] == "a" and pairs.names == ["b × c"]
    assert re.match(
        r"As a goes up, y rises until about (3\.\d|4), then levels off\.", features.card("a")[1].sentences[0]
    )


@pytest.mark.parametrize(
    ("curve", "words"),
    [
        (lambda x: -x, "falls"),
        (lambda x: x**2, "stays level until about 3, then rises"),
        (lambda x: np.sqrt(x), "rises, fast at first and then more slowly"),
        (lambda x: (x - 4) ** 2, "falls until about 4, then rises"),
        (lambda x: np.clip(x, 4, 6), "stays level until about 4, then rises until about 6, then levels off"),
        (lambda x: np.sin(2 * x) + x / 50, "goes up and down several times, and is highest at about 7"),
    ],
)
def test_a_shape_is_put_in_words(curve, words):
    x = np.linspace(0, 10, 101)
    assert shape(x, curve(x), "{:.0f}".format) == words


def test_the_test_rows_have_no_say():
    frame = planted()
    test = analyse(table_of(frame), spec_of("y", "a b c d")).test.rows
    other = frame.copy()
    other.loc[test, "y"] = 5 * frame.d[test] ** 2 - 100
    assert improved(other) == improved(frame)


def test_a_target_that_multiplies_gets_its_log():
    assert improved(planted().eval("y = exp(0.4 * a + 0.2 * b + y / 30)")).log_target


def test_an_astronomical_miss_does_not_end_the_search():
    frame = planted().eval("y = exp(0.4 * a + 0.2 * b + y / 30)")
    frame.loc[0, "a"] = 600
    assert analyse(table_of(frame), improved(frame, "log=y&test=0")).cv.scores.rmse < frame.y.std()


def test_counts_with_zeros_get_no_negative_prediction():
    frame = planted()
    frame["y"] = np.floor(np.exp(3 - 0.3 * (frame.a - 5) ** 2) * np.random.default_rng(0).gamma(2, 0.5, len(frame)))
    analysis = analyse(table := table_of(frame), improved(frame))
    assert analysis.spec.root_target and analysis.model.predict(table, np.arange(len(frame))).min() > 0


def test_no_wage_is_predicted_below_zero(shared):
    table = read((shared / "tables/predict/cps1988.csv").read_bytes()).table
    found = improve(analyse(table, first_model(table, Spec("wage", shuffle=False, test_size=0.25)).spec))
    assert analyse(table, found.spec).model.predict(table, np.arange(len(table))).min() > 0


def test_a_line_that_is_clearly_better_stays_though_it_dips_below_zero():
    frame = planted()
    sums = 4 * np.sin(frame.a) + 2 * (frame.b + frame.c + frame.d) + np.random.default_rng(1).normal(0, 0.3, len(frame))
    frame["y"] = (sums - sums.quantile(0.004)).clip(0)
    best = analyse(table_of(frame), improved(frame))
    assert best.design.target.family.identity_link and best.in_sample.fitted.min() < 0


def test_a_true_line_gets_no_terms_in_nine_runs_of_ten():
    frames = (
        planted(150, seed).eval(
            "y = 20 + 2 * a - b + @noise", local_dict={"noise": np.random.default_rng(seed + 99).normal(0, 2, 150)}
        )
        for seed in range(20)
    )
    specs = [improved(frame) for frame in frames]
    assert sum(spec.straightened() == spec and not spec.interactions for spec in specs) >= 18


def test_a_pattern_within_groups_is_no_gain_on_new_groups():
    rng = np.random.default_rng(0)
    frame = planted().assign(a=np.repeat(np.arange(30.0), 20))
    frame["y"] = np.repeat(rng.normal(0, 3, 30), 20) + frame.b + rng.normal(size=600)
    frame["shop"] = frame.a
    assert improved(frame).feature("a").degree > 10 and improved(frame, "group=shop").feature("a").degree == 1


def test_a_new_target_starts_from_its_own_first_model():
    table, spec = table_of(planted()), improved(planted())
    first = resolve(table, Wishes(stated=(("target", "a"),), choose_rows=False)).spec
    assert revised(table, spec, spec.with_target("a")) == first
    assert resolve(table, Wishes(spec, (("target", "a"),), choose_features=False, choose_rows=False)).spec == first


@pytest.mark.parametrize("wanders", [True, False])
def test_a_score_that_fails_on_later_rows_is_said_to(wanders):
    frame = planted().assign(d=pd.date_range("2020-01-01", periods=600))
    frame["y"] += 6 * wanders * np.sin(np.arange(600) / 25)
    said = " ".join(warnings(analyse(table_of(frame), improved(frame))))
    assert ("holds only for more rows from the same period" in said) == wanders


def test_a_search_can_be_stopped_and_needs_folds():
    def stop(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        improve(analyse(table_of(planted()), spec_of("y", "a b")), stop)
    with pytest.raises(SpecError, match="too few rows"):
        improved(planted(6))


def test_the_command_line_reports_the_model_found(tmp_path, capsys):
    planted().to_csv(tmp_path / "t.csv", index=False)
    assert run(["fit", str(tmp_path / "t.csv"), "--target", "y", "--improve", "--json"]) == 0
    out, notes = capsys.readouterr()
    record = json.loads(out)
    assert record["test"]["model"]["rmse"] < 0.25 * record["improve"]["test_before"]["rmse"]
    assert "interact=b:c" in record["link"] and "which Improve never saw" in notes
    assert [part["name"] for part in record["parts"] if part["p_value"] < 1e-6] == ["a", "b × c"]
