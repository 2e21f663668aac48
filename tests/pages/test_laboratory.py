"""A calibration and a designed experiment, from the upload on."""

import pytest

from tests.pages.reading import click, headline, words
from tests.questions.experiment.test_experiment import REACTION

RUNS = REACTION.to_csv(index=False)


def test_a_calibration_leads_with_its_equation_and_solves_for_a_reading(open_page):
    app = open_page(file="dose,signal\n0,0.012\n10,0.207\n20,0.413\n30,0.608\n40,0.812\n")
    assert headline(app).startswith("signal = 0.0102 + 0.02001 × dose")
    app.number_input(key="reading").set_value(0.5).run()
    assert "where dose is 24.48" in words(app)


def test_an_experiment_can_be_asked_for_a_prediction_and_back(open_page):
    app = open_page(file=RUNS)
    designed = app.session_state.link.spec
    assert headline(app).startswith("What matters for Yield is Time and Temp")
    app.selectbox(key="question").set_value("predict").run()
    assert headline(app).startswith("Predictions of Yield") and not app.session_state.link.spec.interactions
    app.selectbox(key="question").set_value("see what matters").run()
    assert app.session_state.link.spec == designed


@pytest.mark.parametrize("page", ["data", "explore", "diagnostics", "compare"])
def test_the_other_pages_take_an_experiment(open_page, page):
    app = open_page(page, file=RUNS)
    assert headline(app) and not app.error


def test_the_best_settings_can_be_bounded_held_and_taken_over(open_page):
    app = open_page("predict", file=RUNS)
    app.selectbox(key="aim").set_value("max").run()
    assert "at Time 86.86 and Temp 176.7" in words(app)
    app.multiselect(key="bounded").set_value(["Time"]).run().number_input(key="bound high Time").set_value(84).run()
    app.multiselect(key="held").set_value(["Temp"]).run()
    assert "expected at Time 84." in words(app) and "Temp 175" in words(app)
    click(app, "Use these settings")
    assert dict(app.session_state.link.inputs)["Time"] == "84"
    app.selectbox(key="aim").set_value("equal").run().number_input(key="aimed at").set_value(83).run()
    assert "One way to bring Yield to 83" in words(app)
