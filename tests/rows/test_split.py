import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_validate, train_test_split

from core.analysis import analyse
from core.evaluate.scores import gain
from core.explain.performance import headline, rows_used
from core.rows.sampling import thin
from tests.making import mixed_frame, spec_of, table_of

FRAME = mixed_frame()
SCORING = ["r2", "neg_root_mean_squared_error", "neg_mean_absolute_error"]


def run(more="", frame=FRAME, features="a b"):
    return analyse(table_of(frame), spec_of("y", features, more))


def fold_means(estimator, frame, folds):
    result = cross_validate(estimator, frame[["a", "b"]], frame.y, cv=folds, scoring=SCORING)
    return [result[f"test_{name}"].mean() * (1 if name == "r2" else -1) for name in SCORING]


@pytest.mark.parametrize("weighted", [False, True])
def test_test_scores_are_those_of_a_notebook(weighted):
    test = run("test=0.3&seed=7" + "&weights=w" * weighted).test
    train, held = train_test_split(FRAME.assign(w=FRAME.w if weighted else 1), test_size=0.3, random_state=7)
    for ours, estimator in ((test.scores, LinearRegression()), (test.baseline, DummyRegressor())):
        predicted = estimator.fit(train[["a", "b"]], train.y, train.w).predict(held[["a", "b"]])
        metrics = (r2_score, root_mean_squared_error, mean_absolute_error)
        assert_allclose([ours.r2, ours.rmse, ours.mae], [m(held.y, predicted, sample_weight=held.w) for m in metrics])


def test_cross_validation_is_that_of_a_notebook():
    analysis, train = run(), train_test_split(FRAME, test_size=0.2, random_state=42)[0]
    for ours, estimator in ((analysis.cv.scores, LinearRegression()), (analysis.cv_baseline, DummyRegressor())):
        expected = fold_means(estimator, train, KFold(5, shuffle=True, random_state=42))
        assert_allclose([ours.r2, ours.rmse, ours.mae], expected)


def test_gaps_filters_and_left_out_rows_move_no_other_row():
    whole = run().split
    frame = FRAME.assign(b=FRAME.b.mask(FRAME.index % 5 == 0))
    some = run("keep=kind:p:q&leave-out=2-9", frame).split
    assert 30 < len(some.rows) < 100
    assert_array_equal(some.parts, whole.parts[some.rows])


def test_with_time_the_latest_rows_are_the_test_and_folds_look_forward():
    analysis = run("time=day&keep=kind:p")
    ordered = FRAME[FRAME.kind == "p"].sort_values("day")
    train, held = train_test_split(ordered, test_size=0.2, shuffle=False)
    assert set(analysis.test.rows) == set(held.index)
    assert_allclose(
        list(analysis.cv.scores.by_name.values()), fold_means(LinearRegression(), train, TimeSeriesSplit(5))
    )
    assert analysis.test.last_value.mae == pytest.approx(ordered.y.diff()[held.index].abs().mean())


def test_future_rows_without_a_target_do_not_take_the_test_set():
    frame = FRAME.assign(y=FRAME.y.mask(FRAME.day.rank() > 90))
    assert len(run("time=day", frame).test.rows) == 18


@pytest.mark.parametrize("setting", ["group=team", "time=team", "group=team&shuffle=no"])
def test_no_group_or_moment_straddles_a_split(setting):
    split = run(setting).split
    assert (pd.Series(split.parts).groupby(FRAME.team).nunique() == 1).all()
    assert len(split.test) and len(split.folds) > 2


def test_identical_rows_can_be_kept_together():
    twice = pd.concat([FRAME, FRAME])
    assert_array_equal(*run("together=yes", twice).split.parts.reshape(2, -1))


def test_range_filters_include_both_ends_and_a_dates_whole_day():
    frame = FRAME.assign(day=FRAME.day + pd.Timedelta(hours=15))
    last = frame.day.sort_values().iloc[80]
    rows = run(f"range=team:2:9&range=day::{last.date()}", frame).split.rows
    assert_array_equal(rows, frame.index[frame.team.between(2, 9) & (frame.day <= last)])


def test_lost_rows_are_counted_by_cause():
    frame = FRAME.copy()
    frame.loc[:4, "a"], frame.loc[4:5, "b"], frame.loc[10, "w"] = np.nan, np.nan, 0
    assert rows_used(run("weights=w&test=0&leave-out=20", frame)) == (
        "112 of 120 rows are used; not used are 6 rows with a missing value (5 in “a”), 1 row of zero weight and "
        "1 row left out by hand."
    )


def test_leaving_out_a_test_row_shows_the_score_with_it():
    whole = run()
    analysis = run(f"leave-out={whole.test.rows[0] + 1}")
    assert analysis.test.with_left_out.rmse == pytest.approx(whole.test.scores.rmse)
    assert "With the test rows that were left out by hand" in rows_used(analysis)


@pytest.mark.parametrize(
    ("rows", "more", "words"),
    [(3, "", "has no score: too few rows"), (20, "", "too few rows to judge by"), (120, "test=0", "test share is 0")],
)
def test_the_headline_says_when_there_is_little_to_judge_by(rows, more, words):
    assert words in headline(run(more, FRAME[:rows]))


def test_a_useless_model_is_not_shown_to_be_better():
    assert headline(run(features="w")).endswith("The model is not shown to be better.")


def test_the_gains_interval_covers_the_true_gain():
    rng, spec, covered = np.random.default_rng(0), spec_of("y", "x", "test=0.1&folds=2"), 0
    for _ in range(200):
        x = rng.normal(size=1000)
        found = analyse(table_of(x=x, y=x + rng.normal(size=1000)), spec).test.gain
        covered += found.low < 1 - 0.5**0.5 < found.high
    assert 182 <= covered <= 198


def test_the_gains_interval_covers_the_true_gain_on_a_dozen_rows():
    rng = np.random.default_rng(0)
    errors, signals = rng.normal(size=(2, 2000, 12))
    found = [gain(None, False, ours, ours + signal, None) for ours, signal in zip(errors, signals, strict=True)]
    assert 0.935 < np.mean([each.low < 1 - 0.5**0.5 < each.high for each in found]) < 0.975


def test_thinning_keeps_the_extremes():
    values = np.random.default_rng(0).normal(size=50_000)
    kept = thin([values], 1_000)
    assert len(kept) <= 1_000
    assert {values.argmin(), values.argmax()} <= set(kept)
