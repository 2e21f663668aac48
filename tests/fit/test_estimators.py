import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, LinearRegression, QuantileRegressor, Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.analysis import analyse
from core.estimators import ESTIMATORS
from core.explain.notes import model_notes
from tests.making import mixed_frame, raw, spec_of, standardized, table_of

FRAME = mixed_frame()
X, Y = FRAME[["a", "b", "team"]].to_numpy(), FRAME.y.to_numpy()


def fitted(more, frame=FRAME):
    return analyse(table_of(frame), spec_of("y", "a b team", more))


@pytest.mark.parametrize("weights", [None, FRAME.w.to_numpy()])
@pytest.mark.parametrize("name", ["ridge", "lasso"])
def test_penalised_fits_agree_with_scikit_learn(name, weights):
    analysis = fitted(f"estimator={name}&penalty=0.1" + ("" if weights is None else "&weights=w"))
    scaler = StandardScaler().fit(X, sample_weight=weights)
    total, spread = len(Y) if weights is None else weights.sum(), np.sqrt(np.cov(Y, ddof=0, aweights=weights))
    theirs = Ridge(0.1 * total) if name == "ridge" else Lasso(0.1 * float(spread), tol=1e-12)
    theirs.fit(scaler.transform(X), Y, sample_weight=weights)
    assert_allclose(standardized(analysis), [theirs.intercept_, *theirs.coef_], rtol=1e-7)
    assert_allclose(raw(analysis)[1:], theirs.coef_ / scaler.scale_, rtol=1e-7)
    assert np.isnan(raw(analysis, "p")).all()


def test_the_chosen_penalty_is_the_best_in_scikit_learns_cross_validation():
    def error(penalty):
        pipeline, folds = make_pipeline(StandardScaler(), Ridge(penalty * 96)), KFold(5, shuffle=True, random_state=42)
        return -cross_val_score(pipeline, X, Y, cv=folds, scoring="neg_mean_squared_error").mean()

    assert fitted("estimator=ridge&test=0").model.penalty == min(ESTIMATORS["ridge"].penalties, key=error)


def test_non_negative_slopes_agree_with_scikit_learn_and_leave_the_intercept_free():
    theirs = LinearRegression(positive=True).fit(X, Y - 100)
    ours = raw(fitted("estimator=nonnegative", FRAME.assign(y=Y - 100)))
    assert_allclose(ours, [theirs.intercept_, *theirs.coef_], atol=1e-9)
    assert ours[0] < 0 == ours[2]


def test_huber_agrees_with_statsmodels():
    theirs = sm.RLM(Y, sm.add_constant(X)).fit(tol=1e-13, conv="coefs", maxiter=200)
    analysis = fitted("estimator=huber")
    assert_allclose(raw(analysis), theirs.params, rtol=1e-7)
    assert_allclose(raw(analysis, "error"), theirs.bse, rtol=1e-7)


@pytest.mark.parametrize("rows", [120, 4_000])
def test_least_absolute_deviations_agree_with_scikit_learn(rows):
    frame = mixed_frame(rows=rows)
    theirs = QuantileRegressor(alpha=0).fit(frame[["a", "b", "team"]], frame.y)
    assert_allclose(raw(fitted("estimator=lad&folds=2", frame)), [theirs.intercept_, *theirs.coef_], rtol=1e-7)


@pytest.mark.parametrize("estimator", list(ESTIMATORS.values()))
def test_no_estimator_depends_on_units(estimator):
    more = f"estimator={estimator}&degree=a:2"
    plain = fitted(more)
    other = fitted(more, FRAME.assign(a=FRAME.a * 1e-7 + 1e-5, b=FRAME.b * 1e9, y=Y * 1e6 - 5e6))
    assert_allclose(standardized(other)[1:] / 1e6, standardized(plain)[1:], rtol=1e-6, atol=1e-9)
    assert_allclose(other.cv.scores.rmse / 1e6, plain.cv.scores.rmse, rtol=1e-6)


def test_a_fit_that_did_not_converge_says_so(monkeypatch):
    assert not model_notes(fitted("estimator=lasso&penalty=0.001"))
    monkeypatch.setattr("core.estimators.lasso._ROUNDS", 2)
    assert "did not converge" in model_notes(fitted("estimator=lasso&penalty=0.001"))[0]


def test_every_fold_scores_the_model_that_is_reported(penguins):
    # The sexes are nearly level, so the most frequent one differs from fold to fold.
    frame = penguins.frame().dropna().reset_index(drop=True)
    cv = analyse(table_of(frame), spec_of("body_mass_g", "sex bill_depth_mm", "estimator=nonnegative&test=0")).cv
    x, folds = np.c_[frame.sex == "female", frame.bill_depth_mm], KFold(5, shuffle=True, random_state=42)
    theirs = cross_val_score(LinearRegression(positive=True), x, frame.body_mass_g, cv=folds, scoring="r2")
    assert_allclose([fold.r2 for fold in cv.folds], theirs)
