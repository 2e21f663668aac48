"""The additive model, against R's mgcv and lme4."""

import json
from pathlib import Path

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.cli.exports import Files, write
from core.data.samples import open_sample
from core.evaluate.evaluation import evaluate
from core.predict.predictor import Predictor
from core.questions.effect.estimate import Answer
from core.spec.link import Link
from tests.making import mixed_frame, raw, spec_of, table_of
from tests.share.scripts import run

FROM_R = json.loads((Path(__file__).parents[1] / "from_r/additive.json").read_text())
FRAME = mixed_frame(rows=400)


def additive(table, target, features, more=""):
    return analyse(table, spec_of(target, features, f"estimator=additive&{more}"))


def test_a_category_is_lme4s_random_intercept():
    analysis = additive(open_sample("galton").table, "height", "family", "category=family")
    assert_allclose(analysis.in_sample.fitted[::10], FROM_R["random_intercept"]["fitted"], atol=1e-3)


@pytest.mark.parametrize(
    ("case", "sample", "target", "features", "more", "slack"),
    [
        ("lines", "cars", "mpg", "weight horsepower acceleration origin", "", 0.02),
        ("logistic", "penguins", "sex", "body_mass_g bill_depth_mm species", "family=logistic&yes=male", 0.1),
        ("poisson", "cars", "horsepower", "weight acceleration origin", "family=poisson", 0.1),
    ],
)
def test_with_the_same_blocks_it_is_mgcvs_fit(case, sample, target, features, more, slack):
    """`slack` is in standard errors. For a generalised model, mgcv has a Laplace approximation where this has PQL."""
    analysis = additive(open_sample(sample).table, target, features, f"{more}&se=classical")
    theirs = {name: np.array(values) for name, values in FROM_R[case].items()}
    assert (np.abs(analysis.in_sample.fitted[::10] - theirs["fitted"]) < slack * theirs["error"]).all()
    assert 1 + sum(part.effective_terms for part in analysis.parts.values()) == pytest.approx(
        theirs["effective"], abs=0.05
    )
    if case != "poisson":  # its classical errors are Poisson's own, and R's here are scaled
        errors = analysis.covariance.errors(analysis.design.matrix(analysis.table, analysis.in_sample.rows[::10]))
        assert_allclose(errors, theirs["error"], rtol=slack / 2)


def test_curves_are_within_a_standard_error_of_mgcvs_own():
    analysis = additive(open_sample("cars").table, "mpg", "weight horsepower", "spline=weight:12&spline=horsepower:12")
    gaps = (analysis.in_sample.fitted[::10] - FROM_R["curves"]["fitted"]) / FROM_R["curves"]["error"]
    assert np.sqrt(np.mean(gaps**2)) < 1


def test_the_reference_level_changes_no_prediction():
    table = table_of(FRAME.eval("y = y + 2 * sin(a) * (kind == 'r')"))
    fits = (additive(table, "y", "a kind", f"spline=a:8&interact=a:kind&reference=kind:{level}") for level in "pr")
    assert_allclose(*(each.in_sample.fitted for each in fits), rtol=1e-4)


def test_a_block_without_support_is_dropped():
    junk = np.random.default_rng(7).normal(size=400)
    junk -= smf.ols("junk ~ y + a + b", FRAME.assign(junk=junk)).fit().fittedvalues
    analysis = additive(table_of(FRAME.assign(junk=junk)), "y", "a b junk")
    assert raw(analysis)[-1] == 0 == analysis.parts["junk",].effective_terms and analysis.parts["a",].p_value < 1e-9


def test_an_effect_and_its_controls_lines_are_not_shrunk():
    answer = Answer(additive(table_of(FRAME), "y", "w a b kind", "effect=w"))
    theirs = smf.ols("y ~ w + a + b + kind", FRAME).fit(cov_type="HC3")
    assert (answer.estimate.value, answer.estimate.error) == pytest.approx((theirs.params["w"], theirs.bse["w"]))


def test_the_fit_that_the_dashboard_caches_knows_the_question():
    spec = spec_of("y", "w a", "effect=w&estimator=additive")
    assert evaluate(table_of(FRAME), spec.for_fitting).model.rank == 3


def test_a_wild_row_gets_no_further_than_the_range_but_a_trend_carries_on():
    frame = FRAME.assign(y=FRAME.y + (FRAME.day - FRAME.day.min()).dt.days / 100)
    predictor = Predictor(additive(table_of(frame), "y", "a day kind", "spline=a:8&spline=day:8"))
    wild = predictor.predict(table_of(frame.iloc[[0, 0]].assign(a=[1e3, 1e6])))
    assert wild.estimate[0] == wild.estimate[1] and wild.extrapolated.all()
    later = predictor.predict(table_of(frame.iloc[[0, 0]].assign(day=np.array(["2030", "2031"], "datetime64[s]"))))
    assert np.diff(later.estimate)[0] == pytest.approx(3.65, rel=0.1)
    assert np.isfinite(predictor.predict(table_of(frame.iloc[[0]].assign(kind="new"))).estimate).all()


@pytest.mark.parametrize("target", ["y&root=yes&weights=w", "sold&family=logistic", "team&family=poisson&exposure=w"])
def test_the_script_repeats_the_fit(target, tmp_path):
    frame = FRAME.eval("y = y + 2 * sin(a) * b").eval("sold = 1 * (y > 38)")
    target, _, more = target.partition("&")
    analysis = additive(table_of(frame), target, "a b kind", f"spline=a:8&spline=b:8&interact=a:b&{more}")
    write(analysis, Link(), Files(script=tmp_path / "script.py"))
    assert "The coefficients match" in run(tmp_path / "script.py")[1]
