import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler, scale

from core.analysis import analyse
from core.compare.degrees import degree_curve
from core.compare.paths import coefficient_path
from core.compare.shared_folds import shared_folds
from core.data.table import Table
from core.estimators import ESTIMATORS
from core.spec.spec import Spec


def test_the_degree_curve_agrees_with_scikit_learn(cars):
    curve = degree_curve(shared_folds(analyse(cars, Spec("mpg", test_size=0).adding("horsepower"))), "horsepower")
    frame, held_out = cars.frame(), {}
    for degree in range(1, 11):
        model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), StandardScaler(), LinearRegression(tol=0))
        options = {"scoring": "neg_root_mean_squared_error", "return_train_score": True}
        found = cross_validate(
            model, frame[["horsepower"]], frame["mpg"], cv=KFold(5, shuffle=True, random_state=42), **options
        )
        held_out[degree] = -found["test_score"].mean()
        assert curve.results[degree].scores.rmse == pytest.approx(held_out[degree])
        assert curve.results[degree].training_rmse == pytest.approx(-found["train_score"].mean())
    assert curve.best == min(held_out, key=held_out.get)
    assert 2 <= curve.enough <= curve.best


@pytest.mark.parametrize("degree", [1, 3])
def test_the_true_degree_is_enough(degree):
    rng = np.random.default_rng(1)
    x = rng.uniform(-2, 2, 400)
    table = Table.from_frame(pd.DataFrame({"x": x, "y": x**degree + rng.normal(size=400)}))
    assert degree_curve(shared_folds(analyse(table, Spec("y").adding("x"))), "x").enough == degree


def test_the_curve_stops_where_rows_or_values_run_out(houses):
    shared = shared_folds(analyse(houses, Spec("price").adding("sqft", "bedrooms")))
    assert "before degree 5" in degree_curve(shared, "sqft").stopped
    assert "distinct values" in degree_curve(shared, "bedrooms").stopped


@pytest.mark.parametrize("estimator", [ESTIMATORS["ridge"], ESTIMATORS["lasso"]])
def test_paths_agree_with_scikit_learn_and_mark_the_penalty_in_use(cars, estimator):
    spec = Spec("mpg", test_size=0).adding("weight", "horsepower", "year")
    path = coefficient_path(analyse(cars, spec), estimator)
    x, y = scale(cars.frame(spec.feature_names)), cars["mpg"].numbers
    for place in (5, 20):
        penalty = path.penalties[place]
        model = Ridge(penalty * len(y)) if estimator == ESTIMATORS["ridge"] else Lasso(penalty * y.std(), tol=1e-12)
        assert path.coefficients[:, place] == pytest.approx(model.fit(x, y).coef_, abs=1e-6)
    assert path.chosen == analyse(cars, spec.with_estimator(estimator)).model.penalty
    by_hand = coefficient_path(analyse(cars, spec.but(estimator=estimator, penalty=0.123)), estimator)
    assert by_hand.chosen == 0.123 and "you set" in by_hand.sentence
