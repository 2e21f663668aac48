"""What a fix's button promises."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score, train_test_split

from benchmarks.faults import FAULTS
from core.analysis import analyse
from core.checks.finding import Fix
from core.checks.fixes import can_be_fitted, preview, recommended, shortlist
from core.checks.run import findings
from core.data.read import read
from core.data.samples import sample
from core.data.table import Table
from core.search.first_model import first_model
from core.spec.spec import Spec
from tests.making import spec_of, table_of

CARS = sample("cars").spec


def test_a_preview_is_scikit_learns_cross_validation_of_the_training_rows(cars):
    train = train_test_split(cars.frame(), test_size=0.2, random_state=42)[0]
    folds, x = KFold(5, shuffle=True, random_state=42), train[CARS.feature_names]
    expected = [
        -cross_val_score(LinearRegression(), columns, train.mpg, cv=folds, scoring="neg_root_mean_squared_error").mean()
        for columns in (x, x.assign(weight=np.log(x.weight)))
    ]
    tried = preview(analyse(cars, CARS), CARS.with_log("weight"))
    assert [tried.before, tried.after] == pytest.approx(expected)
    assert tried.sentence == "The cross-validated miss falls by 8%, from 3.48 to 3.20."


def test_a_log_target_is_previewed_in_the_targets_own_units(cars):
    logged = CARS.with_log("mpg")
    assert preview(analyse(cars, CARS), logged).after == pytest.approx(analyse(cars, logged).cv.scores.rmse)


def test_test_rows_have_no_say_in_a_preview(cars):
    analysis, frame = analyse(cars, CARS), cars.frame().copy()
    frame.loc[analysis.split.test, "mpg"] *= 3
    curved = CARS.with_feature("weight", degree=2)
    assert preview(analyse(Table.from_frame(frame), CARS), curved).after == pytest.approx(
        preview(analysis, curved).after
    )


def test_leaving_out_hard_rows_is_scored_on_the_rows_that_remain(cars):
    analysis = analyse(cars, CARS)
    hardest = analysis.cv.rows[np.argsort(-np.abs(analysis.cv.residuals))[:20]]
    tried = preview(analysis, CARS.leaving_out(hardest))
    assert tried.rows == len(analysis.cv.rows) - 20
    assert tried.before < 0.85 * analysis.cv.scores.rmse and abs(tried.change) < 0.05


def test_a_large_table_is_previewed_on_a_sample_and_says_so():
    table, spec = FAULTS[0].draw(0, 40_000)
    tried = preview(analyse(table, spec), spec.with_feature("b", degree=2))
    assert (tried.before, tried.after) == pytest.approx((1.5**0.5, 1), rel=0.03)
    assert "a sample of 20,000 rows" in tried.sentence


def test_rows_cannot_be_left_out_down_to_one_group_or_fewer_rows_than_terms(cars):
    grouped = CARS.but(group="origin")
    analysis, origin = analyse(cars, grouped), cars["origin"].values
    assert can_be_fitted(analysis, grouped.leaving_out(np.flatnonzero(origin == "USA")))
    assert not can_be_fitted(analysis, grouped.leaving_out(np.flatnonzero(origin != "USA")))
    assert not can_be_fitted(analyse(cars, CARS), CARS.leaving_out(range(3, len(cars))))


def test_too_few_rows_give_no_preview():
    table = Table.from_frame(pd.DataFrame({"weight": [1, 2, 4], "mpg": [3, 1, 2]}))
    spec = CARS.with_features(["weight"])
    assert preview(analyse(table, spec), spec.with_feature("weight", degree=2)) is None


def test_the_shortlist_ranks_by_score_and_drops_what_does_not_help(concrete):
    analysis = analyse(concrete, sample("concrete").spec)
    labels = [fix.label for fix in shortlist(findings(analysis)[0].fixes, partial(preview, analysis))[0]]
    assert labels == [
        "Give “age” a smooth curve of 4 terms",
        "Use the log of “age”",
        "Add the square and cube of “age”",
    ]


def test_a_cube_must_beat_the_square_and_honesty_is_never_ranked(cars):
    analysis = analyse(cars, CARS)
    honest = Fix("Drop the leak", CARS.without_feature("weight"), "It is not known beforehand.")
    shown = shortlist([*findings(analysis)[0].fixes, honest], partial(preview, analysis))[0]
    assert shown[0] is honest
    assert not any("cube" in fix.label for fix in shown)


def accuracy_fixes(analysis):
    return {fix.label for finding in findings(analysis) for fix in finding.fixes if not fix.reason}


@pytest.mark.parametrize("fault", ["bend", "interaction", "outliers", "spread", "group"])
def test_a_pattern_in_the_test_rows_alone_leads_to_no_fix_for_accuracy(fault):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.uniform(1, 9, 600), "b": rng.uniform(1, 9, 600), "g": rng.choice([*"pqr"], 600)})
    frame["y"], spec = 100 + 9 * frame.a + frame.b + rng.normal(size=600), spec_of("y", "a b", "test=0.5")
    clean = analyse(table_of(frame), spec)
    added = {
        "bend": (frame.a - 5) ** 2,
        "interaction": (frame.a - 5) * (frame.b - 5),
        "outliers": 80.0 * (frame.index % 25 == 0),
        "spread": frame.a * rng.normal(size=600),
        "group": 9.0 * (frame.g == "p"),
    }[fault]
    frame.loc[clean.split.test, "y"] += added[clean.split.test]
    spoilt = analyse(table_of(frame), spec)
    assert findings(spoilt)[0].status.raised and not accuracy_fixes(spoilt) | accuracy_fixes(clean)


@pytest.mark.slow
def test_following_the_recommended_fixes_on_a_wide_table_does_no_harm(shared):
    table = read((shared / "tables/predict/ames.csv").read_bytes()).table
    analysis = first = analyse(table, first_model(table, Spec("Sale_Price")).spec)
    assert len(first.design.terms) > 60
    for _ in range(3):
        fixes = (fix for finding in findings(analysis) for fix in recommended(analysis, finding.fixes))
        if fix := next((fix for fix in fixes if not fix.reason), None):
            before, analysis = analysis, analyse(table, fix.spec)
            assert analysis.cv.scores.rmse < before.cv.scores.rmse
    assert analysis is not first and analysis.test.scores.rmse < 1.1 * first.test.scores.rmse


def test_a_fix_that_could_not_be_tried_is_not_recommended(cars):
    fixes = findings(analyse(cars, CARS))[0].fixes
    shown, others = shortlist(fixes, lambda spec: None)
    assert not shown and others
