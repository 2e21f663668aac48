import pytest

from core.estimators import ESTIMATORS
from tests.pages.reading import headline, words

CARS = "v=1&sample=cars&target=mpg&feature=horsepower&folds=3"


@pytest.fixture(autouse=True)
def small_forest(monkeypatch):
    monkeypatch.setattr("core.compare.trees.FOREST_TREES", 10)


def press(app, label):
    next(button for button in app.main.button if button.label == label).click().run()
    assert not app.exception


def test_the_page_has_every_model_the_degree_curve_and_both_paths(open_page):
    app = open_page("compare", CARS)
    rows = app.dataframe[0].value
    assert len(rows) == 11 and rows["RMSE"].str.fullmatch(r"[\d.]+").all()
    assert "your line" in headline(app) and len(app.get("vega_lite_chart")) == 4


def test_use_this_adopts_an_estimator_from_the_list_or_the_verdict(open_page):
    app = open_page("compare", CARS)
    next(box for box in app.main.selectbox if "estimator" in box.label).set_value(ESTIMATORS["huber"]).run()
    app.button(key="use").click().run()
    assert app.session_state.link.spec.estimator == ESTIMATORS["huber"]
    assert headline(app).startswith("Least squares is simpler than Huber")
    app.button(key="use-verdict").click().run()
    assert app.session_state.link.spec.estimator.least_squares


def test_pinning_then_using_a_degree_shows_both_models(open_page):
    app = open_page("compare", CARS)
    press(app, "Pin this model")
    press(app, "Use degree 2")
    assert "pin.feature" in app.query_params and "degree" in app.query_params and "pin.degree" not in app.query_params
    assert list(app.dataframe[2].value["Term"]) == ["Intercept", "horsepower", "horsepower²"]
    press(app, "Unpin")
    assert app.session_state.link.pin is None


def test_a_pin_from_another_table_leaves_the_rest_of_the_page(open_page):
    app = open_page("compare", CARS + "&pin.target=price&pin.feature=![](x)")
    assert "“price” and “![](x)”, which this table lacks" in words(app) and len(app.dataframe[0].value) == 11


def test_too_few_rows_get_a_sentence(open_page):
    app = open_page("compare", CARS + "&range=weight:4952:&degree=horsepower:2")
    assert "too few rows to cross-validate" in headline(app)
