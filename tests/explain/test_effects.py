import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.explain.curves import effect_curve
from core.explain.effects import Effects
from core.explain.performance import headline
from core.explain.sentences import describe
from tests.making import mixed_frame, spec_of, table_of

FRAME = mixed_frame()


def said(table, feature, *spec):
    analysis = analyse(table, spec_of(*spec))
    return describe(analysis, Effects(analysis).of(feature))


def average_change(formula, before, after):
    """By statsmodels' own columns and covariance."""
    columns = smf.ols(formula, pd.concat([before, after, FRAME], ignore_index=True)).exog.reshape(3, len(FRAME), -1)
    test = smf.ols(formula, FRAME).fit(cov_type="HC3").t_test((columns[1] - columns[0]).mean(axis=0))
    return test.effect.item(), test.sd.item()


@pytest.mark.parametrize(
    ("more", "formula"),
    [
        ("degree=a:2", "y ~ a + I(a**2) + b + kind"),
        ("interact=a:b", "y ~ a * b + kind"),
        ("interact=kind:a&degree=a:2&log=y", "np.log(y) ~ a * kind + I(a**2) + b"),
        ("intercept=no&interact=a:b", "y ~ 0 + a * b + kind"),
    ],
)
def test_an_average_effect_and_its_error_agree_with_statsmodels(more, formula):
    effect = Effects(analyse(table_of(FRAME), spec_of("y", "a b kind", more))).of("a")
    assert effect.step.size == 2
    expected = average_change(formula, FRAME, FRAME.assign(a=FRAME.a + 2))
    assert_allclose([effect.changes[0].change.value, effect.changes[0].change.error], expected)


def test_a_logged_feature_is_stepped_by_a_ratio():
    effect = Effects(analyse(table_of(FRAME), spec_of("y", "a b", "log=b&interact=a:b"))).of("b")
    ratio = {"doubling b": 2, "10% more b": 1.1}[effect.step.phrase]
    expected = average_change("y ~ a * np.log(b)", FRAME, FRAME.assign(b=FRAME.b * ratio))
    assert_allclose([effect.changes[0].change.value, effect.changes[0].change.error], expected)


def test_a_level_is_compared_with_its_reference_on_average():
    effect = Effects(analyse(table_of(FRAME), spec_of("y", "a kind", "interact=a:kind"))).of("kind")
    expected = average_change("y ~ a * kind", FRAME.assign(kind="p"), FRAME.assign(kind="r"))
    assert (effect.reference, effect.changes[1].label) == ("p", "r")
    assert_allclose([effect.changes[1].change.value, effect.changes[1].change.error], expected)


def test_a_plain_effect_reads_in_round_real_units(cars):
    assert said(cars, "weight", "mpg", "horsepower weight year") == (
        "1,000 more weight goes with 6.4 less in mpg (5.6 to 7.3), holding the others fixed."
    )
    assert "about 0.25 less in mpg, holding the others fixed, but the data cannot tell that from zero" in said(
        cars, "horsepower", "mpg", "horsepower weight year"
    )


def test_a_log_target_reads_in_percent(cars):
    # R's elasticity is −0.934085, and 1.1 to that power is 0.9148.
    assert "10% more weight goes with 8.5% less in mpg" in said(
        cars, "weight", "mpg", "weight year", "log=mpg&log=weight"
    )


def test_a_curve_says_where_it_turns(cars):
    # R's coefficients put the turn at 0.283824 / (2 × 0.000844098) = 168.1.
    sentence = said(cars, "horsepower", "mpg", "horsepower weight", "degree=horsepower:2")
    assert "falls until horsepower is about 168, then rises" in sentence


def test_an_interaction_gives_each_levels_slope(penguins):
    # R's slopes are 18.44, 13.30 and 27.40 a millimetre.
    more = "interact=flipper_length_mm:species"
    sentence = said(penguins, "flipper_length_mm", "body_mass_g", "flipper_length_mm species sex", more)
    assert "+184 g for Adelie, +133 g for Chinstrap and +274 g for Gentoo" in sentence


def test_a_flipped_sign_names_the_feature_behind_it(penguins):
    sentence = said(penguins, "bill_length_mm", "bill_depth_mm", "bill_length_mm year species")
    assert "goes with less bill_depth_mm" in sentence
    assert sentence.endswith("because species varies along with it.")


def test_no_effect_is_claimed_of_two_random_walks():
    x, y = np.random.default_rng(3).normal(size=(2, 300)).cumsum(axis=1)
    assert "only share a trend" in said(table_of(t=np.arange(300), x=x, y=y), "x", "y", "x", "time=t")


def test_with_one_feature_the_curve_is_the_fit_over_the_data():
    curve = effect_curve(Effects(analyse(table_of(FRAME), spec_of("y", "b", "degree=b:2&se=classical"))), "b")
    theirs = smf.ols("y ~ b + I(b**2)", FRAME).fit().get_prediction(pd.DataFrame({"b": curve.lines.x})).summary_frame()
    assert_allclose(curve.lines[["y", "low", "high"]], theirs[["mean", "mean_ci_lower", "mean_ci_upper"]])
    assert_allclose(curve.points[["x", "y"]], FRAME[["b", "y"]])


def test_an_interaction_has_a_line_per_level():
    curve = effect_curve(Effects(analyse(table_of(FRAME), spec_of("y", "a kind", "interact=a:kind"))), "a", "kind")
    theirs = smf.ols("y ~ a * kind", FRAME).fit().predict(curve.lines.rename(columns={"x": "a", "line": "kind"}))
    assert set(curve.lines.line) == set("pqr")
    assert_allclose(curve.lines.y, theirs)


@pytest.mark.parametrize("split", ["time=year", "group=year"])
def test_a_gain_without_an_interval_is_not_read_as_no_gain(case, split):
    analysis = analyse(case("five_years.csv"), spec_of("sales", "ads", split))
    assert np.isnan(analysis.test.gain.low)
    assert headline(analysis).endswith("share one year, so the gap between the two has no interval.")
