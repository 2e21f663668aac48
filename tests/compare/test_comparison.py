import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

from core.analysis import analyse
from core.cli.compare import show
from core.compare import tables
from core.compare.models import LABELS, identity, result_of
from core.compare.run import Comparison, compare
from core.compare.shared_folds import shared_folds
from core.data.samples import open_sample, sample
from core.data.table import Table
from core.estimators import ESTIMATORS
from core.spec.spec import Spec


@pytest.fixture(scope="module")
def diabetes():
    return compare(analyse(open_sample("diabetes").table, sample("diabetes").spec.but(test_size=0, shuffle=False)))


def linear_table(rows, columns):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns))
    table = Table.from_frame(pd.DataFrame(x).add_prefix("x").assign(y=x.sum(axis=1) + rng.normal(size=rows)))
    return table, Spec("y").adding(*table.names[:-1])


def test_diabetes_has_the_reference_scores_and_trees_do_not_win(diabetes):
    rmse = {name: result.scores.rmse for name, result in diabetes.results.items()}
    assert [rmse[name] for name in ("baseline", "ols", "tree")] == pytest.approx([77.26, 54.69, 79.55], abs=0.005)
    # A held-out value exactly between two cuts goes by float32 rounding in a plain call.
    assert rmse["forest"] == pytest.approx(57.79, abs=0.05)
    assert diabetes.verdict.sentence.startswith("No other model predicts better than your line here")
    assert diabetes.verdict.choice == "ols"


def test_trees_win_on_concrete(concrete):
    verdict = compare(analyse(concrete, sample("concrete").spec)).verdict
    assert verdict.choice in ("forest", "boosting") and verdict.missing
    assert verdict.sentence.endswith("%: the line is missing something.")


def test_the_interval_is_nadeau_and_bengios(diabetes):
    frame = diabetes.shared.table.frame()
    x, y = frame.drop(columns="progression"), frame["progression"]
    plain, positive = (
        -cross_val_score(LinearRegression(positive=p), x, y, cv=KFold(5), scoring="neg_root_mean_squared_error")
        for p in (False, True)
    )
    differences = positive - plain
    low, high = stats.t.interval(0.95, 4, differences.mean(), np.sqrt((1 / 5 + 1 / 4) * differences.var(ddof=1)))
    found = diabetes.difference("nonnegative")
    assert (found.low, found.high) == pytest.approx((low, high))


@pytest.mark.parametrize(
    "changes",
    [
        {"log_target": True},
        {"weights": "cylinders"},
        {"time": "year"},
        {"group": "year"},
        {"estimator": ESTIMATORS["ridge"], "penalty": 0.3},
    ],
)
def test_the_current_model_has_the_score_of_the_model_page(cars, changes):
    analysis = analyse(cars, Spec("mpg", **changes).adding("weight", "origin"))
    shared = shared_folds(analysis)
    assert result_of(shared, analysis.spec.estimator.name).rmses == pytest.approx([f.rmse for f in analysis.cv.folds])
    assert result_of(shared, "baseline").scores == analysis.cv_baseline
    assert not np.isin(shared.split.rows, analysis.split.test).any()


def test_a_large_table_is_sampled_once_from_its_training_rows_and_says_so():
    analysis = analyse(*linear_table(30_000, 2))
    shared = shared_folds(analysis)
    assert np.isin(shared.split.rows, analysis.split.train).all()
    assert np.array_equal(shared.split.rows, shared_folds(analysis).split.rows)
    assert "sample of 20,000 of the 24,000 training rows" in tables.basis(shared)


def test_a_model_that_cannot_be_fitted_has_a_row_that_says_why():
    table, spec = linear_table(15, 12)
    shared = shared_folds(analyse(table, spec.but(estimator=ESTIMATORS["ridge"], penalty=1.0)))
    comparison = Comparison(shared, {name: result_of(shared, name) for name in ("ridge", "ols")})
    assert "not fitted" in tables.model_rows(comparison).set_index("Model").loc["Least squares"].tolist()
    assert tables.model_notes(comparison) == ["Least squares: A fold's 9 rows cannot determine 13 terms."]


def test_a_fit_that_did_not_converge_says_so(cars, monkeypatch):
    monkeypatch.setattr("core.estimators.huber._ROUNDS", 2)
    assert "not converge" in result_of(shared_folds(analyse(cars, Spec("mpg").adding("weight"))), "huber").note


def test_trees_are_not_refitted_for_a_degree_or_an_estimator(cars):
    spec = Spec("mpg").adding("weight")
    changed = [spec.with_feature("weight", degree=3), spec.with_estimator(ESTIMATORS["lad"]), spec.but(seed=1)]
    first, *others = (identity(shared_folds(analyse(cars, each)), "forest") for each in [spec, *changed])
    assert [other == first for other in others] == [True, True, False]


def test_the_command_prints_every_model(diabetes, capsys, monkeypatch):
    monkeypatch.setattr("core.cli.compare.compare", lambda analysis: diabetes)
    show(None, as_json=True)
    models = json.loads(capsys.readouterr().out)["models"]
    names = "baseline ols nonnegative ridge lasso huber lad additive tree forest boosting"
    assert " ".join(model["name"] for model in models) == names
    assert models[1]["cv_rmse"] == pytest.approx(54.69, abs=0.005)
    show(None, as_json=False)
    printed = capsys.readouterr().out
    assert printed.startswith("No other model predicts better") and "77.26" in printed


def test_too_few_rows_for_folds_get_a_sentence_and_nulls(capsys):
    table, spec = linear_table(4, 3)
    show(analyse(table, spec), as_json=True)
    record = json.loads(capsys.readouterr().out)
    assert "too few rows to cross-validate 4 terms" in record["verdict"]
    assert [model["cv_rmse"] for model in record["models"]] == [None] * len(LABELS)
