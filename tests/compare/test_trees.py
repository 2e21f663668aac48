import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from core.analysis import analyse
from core.compare.models import TREES, result_of
from core.compare.shared_folds import shared_folds
from core.data.table import Table
from core.estimators import ESTIMATORS
from core.spec.spec import Spec


def rmse(frame, spec, name="tree"):
    return result_of(shared_folds(analyse(Table.from_frame(frame), spec)), name).scores.rmse


@pytest.mark.parametrize("name", TREES)
def test_units_and_origins_change_nothing(cars, name):
    frame = cars.frame()
    spec = Spec("mpg", folds=2, weights="cylinders").adding("weight", "year", "acceleration", "origin")
    moved = frame.assign(
        mpg=frame["mpg"] * 0.37e-9 + 1e-6,
        weight=frame["weight"] + 1e14,
        year=frame["year"] * 1e40,
        acceleration=frame["acceleration"] * 1.7e-12,
        cylinders=frame["cylinders"] * 1e-9,
    )
    assert rmse(moved, spec, name) / 0.37e-9 == pytest.approx(rmse(frame, spec, name), rel=1e-6)


def test_a_weighted_tree_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.integers(0, 12, 300), "y": rng.normal(size=300), "w": rng.uniform(1, 9, 300)})
    spec = Spec("y", weights="w").adding("x")
    split, expected = analyse(Table.from_frame(frame), spec).split, []
    for fold in split.folds:
        seen, held = frame.iloc[split.of(fold.learn)], frame.iloc[split.of([fold.held])]
        predicted = DecisionTreeRegressor().fit(seen[["x"]], seen["y"], seen["w"]).predict(held[["x"]])
        expected.append(np.average((held["y"] - predicted) ** 2, weights=held["w"]) ** 0.5)
    assert rmse(frame, spec) == pytest.approx(np.mean(expected), rel=1e-6)


def test_trees_find_what_lies_in_a_category_a_weekday_and_a_gap():
    rng, days = np.random.default_rng(0), pd.date_range("2020-01-01", periods=800)
    kind, gap = rng.choice(list("abc"), 800), rng.random(800) < 0.3
    y = 10.0 * (kind == "b") + 5 * (days.day_of_week == 2) + 20 * gap
    frame = pd.DataFrame({"kind": kind, "day": days, "x": np.where(gap, np.nan, rng.normal(size=800)), "y": y})
    assert rmse(frame, Spec("y", fill=True).adding("kind", "day", "x").with_feature("day", weekday=True)) < 1e-5


def test_the_order_of_levels_is_learnt_inside_the_fold():
    """Each level is one row, so a ranking that saw the held-out targets would predict them almost exactly."""
    frame = pd.DataFrame({"id": np.arange(150), "y": np.random.default_rng(0).normal(size=150)})
    spec = Spec("y", estimator=ESTIMATORS["ridge"], penalty=1.0).adding("id").with_feature("id", category=True)
    assert rmse(frame, spec) > 0.9 * rmse(frame, spec, "baseline")
