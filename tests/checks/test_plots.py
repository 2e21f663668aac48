"""The diagnostic plots, and picking rows from them."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from benchmarks.faults import FAULTS, SOUND
from core.analysis import analyse
from core.charts.diagnostics import STANDARD, picture
from core.charts.scatter import scatter_data, selected_rows
from core.checks.finding import Plot, View
from core.checks.inspection import listed
from core.data.samples import sample
from tests.making import spec_of, table_of

CARS = sample("cars").spec


def data_with(chart, field):
    sets = chart.to_dict(validate=False)["datasets"].values()
    return pd.DataFrame(next(rows for rows in sets if rows and field in rows[0]))


def test_the_q_q_and_leverage_plots_show_statsmodels_numbers(cars):
    analysis = analyse(cars, CARS)
    rows = smf.ols("mpg ~ horsepower + weight + year", cars.frame()).fit().get_influence()
    expected = sm.ProbPlot(rows.resid_studentized_internal, a=0.5)
    points = data_with(picture(analysis, Plot(View.QUANTILES)), "row").sort_values("x")
    np.testing.assert_allclose(points.x, expected.theoretical_quantiles, atol=1e-9)
    np.testing.assert_allclose(points.y, expected.sample_quantiles, atol=1e-9)
    points = data_with(picture(analysis, Plot(View.LEVERAGE)), "row")
    np.testing.assert_allclose(points.cooks, rows.cooks_distance[0], rtol=1e-6)
    assert points.row[0] == "Row 1: chevrolet chevelle malibu"


def test_the_q_q_band_holds_about_95_in_100_normal_points():
    band = data_with(picture(analyse(*SOUND[0].draw(0, 40)), Plot(View.QUANTILES)), "high").iloc[[0, -1]]
    ends = np.sort(np.random.default_rng(0).normal(size=(20_000, 40)))[:, [0, -1]]
    assert ((ends > band.y.to_numpy()) & (ends < band.high.to_numpy())).mean() == pytest.approx(0.95, abs=0.01)


def test_the_smoother_follows_a_known_bend():
    sets = picture(analyse(*FAULTS[0].draw(0, 4_000)), Plot(View.FEATURE, ("b",))).to_dict(validate=False)["datasets"]
    line = pd.DataFrame(next(rows for rows in sets.values() if set(rows[0]) == {"x", "y", "place"})).query(
        "abs(x) < 1.5"
    )
    np.testing.assert_allclose(line.y, (line.x**2 - 1) / 2, atol=0.25)


def test_charts_do_not_grow_with_the_table():
    def size(rows):
        analysis = analyse(*SOUND[0].draw(0, rows))
        return sum(len(json.dumps(picture(analysis, plot).to_dict(validate=False))) for plot in STANDARD)

    assert size(60_000) < 1.05 * size(10_000)


def test_a_brush_takes_in_rows_that_are_not_drawn():
    table, spec = SOUND[0].draw(0, 20_000)
    found = scatter_data(analyse(table, spec), Plot(View.FEATURE, ("a",)))
    rows = selected_rows(found, {"brush": {"x": [1, 99], "y": [99, -99]}, "click": {}})
    assert rows.tolist() == np.flatnonzero(table["a"].numbers >= 1).tolist()


def test_a_brush_over_levels_and_a_click_list_their_rows(cars):
    analysis = analyse(cars, CARS.adding("origin"))
    selection = {"brush": {"x": ["Japan"], "y": [-99, 99]}, "click": [{"at": 0}]}
    frame = listed(analysis, selected_rows(scatter_data(analysis, Plot(View.FEATURE, ("origin",))), selection))
    assert frame.origin.value_counts()[["Japan", "USA"]].tolist() == [79, 1]
    assert frame.loc[1, "name"] == "chevrolet chevelle malibu"
    assert frame.loc[1, "Predicted"] == pytest.approx(14.9903035074524, abs=0.005)  # R's predict.lm


def scales(chart):
    encoding = chart.to_dict(validate=False)["layer"][0]["encoding"]
    return encoding["x"]["scale"], encoding["y"]["scale"]


def test_levels_are_points_on_their_axis_and_a_brush_takes_only_those_named():
    levels = ["1", "10", "1.0", "a", "a b"]
    analysis = analyse(table_of(g=levels * 6, y=np.arange(30.0) ** 2), spec_of("y", "g"))
    plot = Plot(View.FEATURE, ("g",))
    assert scales(picture(analysis, plot, marked=(3,), pickable=True))[0]["type"] == "point"
    for place, level in enumerate(levels):
        rows = selected_rows(scatter_data(analysis, plot), {"brush": {"x": [level], "y": [-1e9, 1e9]}})
        assert rows.tolist() == list(range(place, 30, 5))


def test_an_axis_of_one_value_has_room_for_a_brush_that_misses_it():
    balanced = analyse(table_of(g=list("abc") * 10, y=[1.0, 2, 4] * 10), spec_of("y", "g"))
    assert scales(picture(balanced, Plot(View.LEVERAGE)))[0]["domain"] == pytest.approx([0.05, 0.15])
    assert scales(picture(balanced, Plot(View.RESIDUALS)))[1]["domain"] == [-1, 1]
