import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.checks.fixes import recommended
from core.checks.run import findings
from core.data.read import read
from core.explain.equation import equation
from tests.making import as_printed, raw, spec_of, table_of

FROM_R = json.loads(Path(__file__).with_name("spline_from_r.json").read_text())


@pytest.mark.parametrize("model", FROM_R["models"], ids=lambda model: model["formula"])
def test_coefficients_errors_and_predictions_beyond_the_data_are_rs(cars, model):
    analysis = analyse(cars, spec_of("mpg", "", model["link"]))
    assert_allclose([raw(analysis), raw(analysis, "error")], [model["coefficients"], model["hc3"]], rtol=1e-9)
    assert_allclose(analysis.model.predict(table_of(**FROM_R["new"]), np.arange(3)), model["predictions"], rtol=1e-9)


def test_the_wages_case_has_rs_fit(shared):
    table = read((shared / "tables/questions/wages.csv").read_bytes()).table
    summary = analyse(table, spec_of("wage", "experience education", "spline=experience:4")).summary
    assert (summary.r2, summary.residual_sd) == pytest.approx((0.218478952136, 4.564611135545), rel=1e-11)


def test_each_fit_takes_its_knots_from_its_own_rows(cars):
    analysis, weight = analyse(cars, spec_of("mpg", "weight", "spline=weight:4")), cars["weight"].numbers
    for model, rows in ((analysis.model, analysis.split.rows), (analysis.test.model, analysis.split.train)):
        assert_allclose(model.design.numbers["weight"].knots, np.quantile(weight[rows], [0, 0.25, 0.5, 0.75, 1]))


@pytest.mark.parametrize(
    "x", [[0] * 70 + [*range(1, 31)], [*range(20), *[20] * 60, *range(21, 41)], [1, 2] * 50, [7] * 100], ids=len
)
def test_ties_still_give_a_fit_that_its_equation_reproduces(x):
    frame = pd.DataFrame(
        {"x": x, "z": np.arange(100) % 7, "y": np.sqrt(x) + np.arange(100) % 7 + np.arange(100) % 3 + 1}
    )
    analysis = analyse(table_of(frame), spec_of("y", "x z", "spline=x:4"))
    assert analysis.test.scores.r2 > 0.7
    assert_allclose(as_printed(equation(analysis), frame), analysis.in_sample.fitted, rtol=5e-5)


@pytest.mark.parametrize(("shape", "offered"), [(lambda x: np.tanh(3 * x) + np.abs(x), True), (np.square, False)])
def test_it_is_offered_only_for_a_bend_that_a_square_does_not_fit(shape, offered):
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 500)
    analysis = analyse(table_of(x=x, y=shape(x) + 0.2 * rng.normal(size=500)), spec_of("y", "x"))
    labels = [fix.label for fix in recommended(analysis, findings(analysis)[0].fixes)]
    assert ("Give “x” a smooth curve of 4 terms" in labels) == offered
