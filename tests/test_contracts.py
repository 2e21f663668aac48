"""What every kind of term, estimator and family must do. A new one is tested here by being registered."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.cli.exports import Files, write
from core.design.basis import to_raw
from core.design.learn import learn
from core.design.terms import CURVES, ENCODERS
from core.estimators import ESTIMATORS
from core.explain.curves import effect_curve
from core.explain.effects import Effects
from core.explain.equation import equation
from core.explain.sentences import describe
from core.families import FAMILIES
from core.predict.predictor import Predictor
from core.spec.link import Link, parse
from tests.making import as_printed, mixed_frame, spec_of, table_of
from tests.share.scripts import run

FRAME = mixed_frame(rows=160)
FRAME["yes"], FRAME["gappy"] = np.where(FRAME.y > 37, "yes", "no"), FRAME.w.mask(FRAME.index % 7 == 0)
FRAME["town"] = pd.Series([f"t{k}" for k in FRAME.team.clip(0, 9) ** 2 // 20]).mask(FRAME.index % 6 == 1)
TABLE, ROWS = table_of(FRAME), np.arange(160)
BASE = spec_of("y", "a b kind day gappy", "log=b&interact=b:kind&month=day&weekday=day&fill=yes")
TERM_SPECS = {basis: BASE.with_curve("a", 4, basis).with_curve("b", 2, basis) for basis in CURVES}
TERM_SPECS["pooled"] = spec_of(
    "y", "a b town team", "spline=a:4&log=b&category=team&pool=team:13&pool=town:18&blank-level=yes"
)
TERM_SPECS["additive"] = TERM_SPECS["spline"].with_estimator(ESTIMATORS["additive"])
RARE = {name: (n := FRAME[name].value_counts()).index[n < least] for name, least in (("team", 13), ("town", 18))}
TARGETS = [spec_of(target, "a b kind", more) for target in ("y", "yes") for more in ("", "log=y" * (target == "y"))]
TARGETS += [spec_of("y", "a b kind", "root=yes")]
TARGETS += [spec_of("yes", "a b kind", "family=logistic"), spec_of("team", "a b kind", "family=poisson")]
PRINTED = {name: spec for name, spec in TERM_SPECS.items() if not spec.estimator.by_block}

terms = pytest.mark.parametrize("spec", TERM_SPECS.values(), ids=TERM_SPECS)
estimators = pytest.mark.parametrize("estimator", ESTIMATORS.values(), ids=str)
families = pytest.mark.parametrize("family", FAMILIES, ids=repr)


def spec_with(family):
    """Fails for a family that none of `TARGETS` gets."""
    return next(spec for spec in TARGETS if learn(TABLE, spec, ROWS).target.family == family)


def reproduces(analysis, folder):
    write(analysis, Link(), Files(script=folder / "script.py"))
    found = run(folder / "script.py")[0]  # it asserts all that it can give exactly
    return found["rmse"] == pytest.approx(analysis.test.scores.rmse, rel=0.05)


def test_these_tests_reach_every_kind_of_term():
    assert {type(each) for spec in TERM_SPECS.values() for each in learn(TABLE, spec, ROWS).encoders} == set(ENCODERS)


@terms
def test_a_terms_fast_exact_and_pointwise_columns_agree(spec):
    design = learn(TABLE, spec, ROWS)
    matrix = design.matrix(TABLE, ROWS)
    assert_allclose(design.exact_system(TABLE, ROWS)[0].high, matrix, atol=1e-14)
    for (place, k), column in design.main_terms.items():
        encoder = design.encoders[place]
        assert_allclose(encoder.column_at(k, encoder.positions(TABLE, ROWS)), matrix[:, column], atol=1e-14)
    assert len({term.name for term in design.terms}) == len(design.terms)


@terms
def test_a_terms_slope_is_the_derivative_of_its_column_inside_and_beyond_the_data(spec):
    for number in learn(TABLE, spec, ROWS).numbers.values():
        seen = number.positions(TABLE, ROWS)
        at, step = np.linspace(seen.min() - np.ptp(seen), seen.max() + np.ptp(seen), 50), 1e-6 * np.ptp(seen)
        for k in number.indices():
            expected = (number.column_at(k, at + step) - number.column_at(k, at - step)) / (2 * step)
            assert_allclose(number.slope_at(k, at), expected, rtol=1e-5, atol=1e-7)


@terms
def test_a_term_learns_nothing_from_rows_that_it_is_not_given(spec):
    other = FRAME.copy()
    other.loc[100:, ["a", "b", "gappy"]] *= 3

    def predictions(frame):
        table = table_of(frame)
        design = learn(table, spec, ROWS).refit(table, ROWS[:100])
        seen, new = design.matrix(table, ROWS[:100]), design.matrix(TABLE, ROWS[100:])
        return new @ np.linalg.lstsq(seen, FRAME.y[:100])[0]

    assert_allclose(predictions(other), predictions(FRAME), rtol=1e-8)


@terms
def test_a_term_that_varies_by_fold_says_so(spec):
    design = learn(TABLE, spec, ROWS)
    half, whole = design.refit(TABLE, ROWS[:80]).matrix(TABLE, ROWS[:80]), design.matrix(TABLE, ROWS[:80])
    changed = {place for (place, _), column in design.main_terms.items() if (half[:, column] != whole[:, column]).any()}
    assert changed and all(design.encoders[place].varies_by_fold(TABLE, ROWS) for place in changed)


@pytest.mark.parametrize("spec", PRINTED.values(), ids=PRINTED)
@pytest.mark.parametrize("intercept", [True, False])
def test_the_printed_equation_and_the_script_give_a_terms_fit(spec, intercept, tmp_path):
    assert reproduces(analyse(TABLE, spec.but(intercept=intercept)), tmp_path)
    analysis = analyse(TABLE, spec.without_feature("gappy").but(intercept=intercept))
    assert_allclose(as_printed(equation(analysis), FRAME, RARE), analysis.in_sample.fitted, rtol=5e-5)
    assert np.linalg.matrix_rank(to_raw(analysis.design).matrix, 0) == len(analysis.design.terms)


@terms
def test_a_curves_effect_and_picture_are_those_of_its_predictions(spec):
    analysis = analyse(TABLE, spec)
    effects = Effects(analysis)

    def mean_prediction(**changes):
        return analysis.model.predict(table_of(FRAME.assign(**changes)), ROWS).mean()

    effect = effects.of("b")
    slope = (mean_prediction(b=FRAME.b * np.exp(1e-5)) - mean_prediction(b=FRAME.b * np.exp(-1e-5))) / 2e-5
    assert effects.margins.slope(analysis.design.numbers["b"], {})[-1] == pytest.approx(
        slope, rel=1e-3 if spec.estimator.by_block else 1e-6
    )  # a penalised curve has a kink at each end
    if not analysis.design.numbers["b"].swings_out:
        change = mean_prediction(b=FRAME.b * np.exp(effect.step.size)) - mean_prediction()
        assert effect.changes[0].change.value == pytest.approx(change)
    point = effect_curve(effects, "a").lines.iloc[20]
    assert point.y == pytest.approx(mean_prediction(a=point.x))
    words = "As a goes up, y rises" if analysis.design.numbers["a"].is_smooth else "joint test of 4 terms"
    assert words in describe(analysis, effects.of("a"))
    assert parse(Link(spec=spec).query())[0].spec == spec


@estimators
@pytest.mark.parametrize("spec", PRINTED.values(), ids=PRINTED)
def test_every_estimator_fits_every_term_and_its_script_reproduces_it(estimator, spec, tmp_path):
    spec = spec.with_features(["a", "b", "kind"]).with_estimator(estimator).but(weights="w", folds=2)
    analysis = analyse(TABLE, spec)
    assert analysis.test.scores.r2 > 0.3 and reproduces(analysis, tmp_path)


@estimators
def test_an_estimators_traits_are_true(estimator):
    spec = spec_of("y", "a b w", "folds=2").with_estimator(estimator)
    clean, spoilt = (analyse(table_of(FRAME.assign(y=FRAME.y + size * (FRAME.index == 3))), spec) for size in (0, 1e3))
    assert (clean.covariance is None) == bool(estimator.no_intervals)
    assert (clean.model.penalty in estimator.penalties) == estimator.penalised
    assert estimator.resists_outliers == (np.median(np.abs(spoilt.in_sample.fitted - clean.in_sample.fitted)) < 0.2)
    assert estimator.least_squares == bool(np.isfinite(clean.summary.aic))
    if estimator.penalised:
        strong = analyse(TABLE, spec.but(penalty=estimator.penalties[2]))
        assert (strong.model.coefficients == 0).any() == estimator.selects_terms
    assert parse(Link(spec=spec).query())[0].spec == spec


@estimators
def test_an_estimators_predictions_do_not_depend_on_units(estimator):
    spec = spec_of("y", "a b kind", "folds=2").with_estimator(estimator)
    other = table_of(FRAME.assign(a=1_000 * FRAME.a + 50, y=FRAME.y / 100))
    assert_allclose(100 * analyse(other, spec).in_sample.fitted, analyse(TABLE, spec).in_sample.fitted, rtol=1e-6)


@families
def test_a_family_predicts_the_mean_in_the_targets_own_units(family, tmp_path):
    analysis = analyse(TABLE, spec_with(family))
    target, found = analysis.design.target, Predictor(analysis).predict(TABLE)
    actual = target.actual(TABLE, ROWS)
    assert_allclose(family.inverse_link(family.link(found.estimate)), found.estimate)
    assert family.identity_link == np.array_equal(family.link(found.estimate), found.estimate)
    assert found.estimate.mean() == pytest.approx(actual.mean(), rel=0.01)
    assert ((found.average_low < found.estimate) & (found.estimate < found.average_high)).all()
    assert target.name in describe(analysis, Effects(analysis).of("a")) and reproduces(analysis, tmp_path)
