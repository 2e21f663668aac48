import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.cli.main import run
from core.data.read import read
from core.errors import SpecError
from core.evaluate.folds import Folds
from core.search.first_model import first_model
from core.search.improve import improve
from core.search.screen import Neighbours, Screen
from core.spec.link import Link, parse
from core.spec.spec import Spec
from tests.making import mixed_frame, spec_of, table_of


def planted(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.uniform(1, 9, (rows, 4)), columns=[*"abcd"])
    return frame.assign(y=3 * np.sin(frame.a) + 0.5 * (frame.b - 5) * (frame.c - 5) + rng.normal(0, 0.5, rows))


def searched(frame, more=""):
    *_, search = improve(analyse(table_of(frame), spec_of("y", "a b c d", more)))
    return search


def test_a_planted_curve_and_interaction_are_found():
    search = searched(planted())
    assert search.best.feature("a").degree > 2 and search.best.interactions == (("b", "c"),)
    assert analyse(table_of(planted()), search.best).test.scores.rmse < 0.6
    assert "d" not in (search.smallest or search.steps[-1]).spec.feature_names
    assert all(parse(Link(spec=spec).query())[0].spec == spec for spec in search.specs)


@pytest.mark.parametrize("power", [2, 3])
def test_a_curve_that_the_search_adds_runs_straight_beyond_the_data(power):
    frame = planted()
    frame["y"] = (frame.a - 5) ** power + np.random.default_rng(1).normal(0, 1, len(frame))
    model = analyse(table_of(frame), searched(frame).best).model
    far = model.predict(table_of(frame.iloc[[0, 0, 0]].assign(a=[20, 30, 40])), np.arange(3))
    assert far[2] - far[1] == pytest.approx(far[1] - far[0]) and far[1] - far[0] > 10


def test_each_steps_gain_is_that_of_the_models_own_cross_validation():
    frame, search = planted(), searched(planted())
    errors = np.array([np.sqrt(np.mean(analyse(table_of(frame), s).cv.residuals ** 2)) for s in search.specs])
    assert_allclose([step.gain for step in search.steps], (1 - errors[1:] / errors[:-1])[: len(search.steps)])


def test_the_test_rows_have_no_say():
    frame = planted()
    test = analyse(table_of(frame), spec_of("y", "a b c d")).test.rows
    other = frame.copy()
    other.loc[test, "y"] = 5 * frame.d[test] ** 2 - 100
    assert searched(other).specs == searched(frame).specs


def test_a_target_that_multiplies_gets_its_log():
    frame = planted().eval("y = exp(0.4 * a + 0.2 * b + y / 30)")
    assert searched(frame).best.log_target


def test_an_astronomical_miss_does_not_end_the_search():
    frame = planted().eval("y = exp(0.4 * a + 0.2 * b + y / 30)")
    frame.loc[0, "a"] = 600
    search = searched(frame, "log=y&test=0&effect=b")
    assert search.steps and search.steps[-1].error < 1e50


def test_counts_with_zeros_get_no_negative_prediction():
    frame = planted()
    frame["y"] = np.floor(np.exp(3 - 0.3 * (frame.a - 5) ** 2) * np.random.default_rng(0).gamma(2, 0.5, len(frame)))
    table, search = table_of(frame), searched(frame)
    assert analyse(table, search.best).model.predict(table, np.arange(len(frame))).min() > 0
    assert search.steps[0].labels[0].endswith("(Poisson) to keep predictions above zero")
    errors = [np.sqrt(np.mean(analyse(table, spec).cv.residuals ** 2)) for spec in (search.start, search.best)]
    assert_allclose(np.prod([1 - step.gain for step in search.steps]), errors[1] / errors[0])


def test_no_wage_is_predicted_below_zero(shared):
    table = read((shared / "tables/predict/cps1988.csv").read_bytes()).table
    *_, search = improve(analyse(table, first_model(table, Spec("wage", shuffle=False, test_size=0.25)).spec))
    assert analyse(table, search.best).model.predict(table, np.arange(len(table))).min() > 0


def test_a_line_that_is_clearly_better_stays_though_it_dips_below_zero():
    frame = planted()
    sums = 4 * np.sin(frame.a) + 2 * (frame.b + frame.c + frame.d) + np.random.default_rng(1).normal(0, 0.3, len(frame))
    frame["y"] = (sums - sums.quantile(0.004)).clip(0)
    best = analyse(table_of(frame), searched(frame).best)
    assert best.design.target.family.identity_link and best.in_sample.fitted.min() < 0


def test_a_true_line_gets_no_terms_in_nine_runs_of_ten():
    frames = (
        planted(150, seed).eval(
            "y = 20 + 2 * a - b + @noise", local_dict={"noise": np.random.default_rng(seed + 99).normal(0, 2, 150)}
        )
        for seed in range(20)
    )
    specs = [searched(frame).best for frame in frames]
    assert sum(spec.straightened() == spec and not spec.interactions for spec in specs) >= 18


def test_a_pattern_within_groups_is_no_gain_on_new_groups():
    rng = np.random.default_rng(0)
    frame = planted().assign(a=np.repeat(np.arange(30.0), 20))
    frame["y"] = np.repeat(rng.normal(0, 3, 30), 20) + frame.b + rng.normal(size=600)
    frame["shop"] = frame.a
    assert searched(frame).best.feature("a").category
    assert not any(f.category or f.degree > 3 for f in searched(frame, "group=shop").best.features)


@pytest.mark.parametrize("more", ["", "weights=w", "group=team"])
def test_the_screen_agrees_with_a_refit(more):
    table, spec = (
        table_of(mixed_frame(rows=300)),
        spec_of("y", "a b kind", f"estimator=ridge&penalty=0.001&test=0&{more}"),
    )
    analysis = analyse(table, spec)
    screen = Screen(Folds(table, analysis.design, analysis.split, analysis.folds.folds), spec, analysis.split.rows)
    neighbours, weights = Neighbours(screen, spec), screen.weights[np.argsort(screen.rows)]
    for rival in (spec.with_curve("a", 3), spec.without_feature("b"), spec.with_log("b").with_interaction("b", "kind")):
        expected = np.average(analyse(table, rival).cv.residuals ** 2, weights=weights)
        assert_allclose(neighbours.losses(rival).sum(), expected, rtol=1e-3)


def test_a_search_can_be_stopped_and_needs_folds():
    def stop(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(improve(analyse(table_of(planted()), spec_of("y", "a b")), stop))
    with pytest.raises(SpecError, match="too few rows"):
        searched(planted(6))


def test_the_command_line_reports_the_model_found(tmp_path, capsys):
    planted().to_csv(tmp_path / "t.csv", index=False)
    assert run(["fit", str(tmp_path / "t.csv"), "--target", "y", "--improve", "--json"]) == 0
    out, notes = capsys.readouterr()
    record = json.loads(out)
    assert record["test"]["model"]["rmse"] < 0.25 * record["improve"]["test_before"]["rmse"]
    assert "interact=b:c" in record["link"] and "off the error" in notes and "too hopeful" in notes
