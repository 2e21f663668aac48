import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import optimize, special
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from core.analysis import analyse
from core.checks.finding import Status
from core.checks.run import findings
from core.cli.exports import Files, write
from core.compare.run import compare
from core.errors import SpecError
from core.explain.classification import flag_rows, outcomes
from core.predict.predictor import Predictor
from core.questions.effect.estimate import Answer
from core.search.first_model import targeting
from core.search.improve import improve
from core.spec.link import Link
from core.spec.spec import FamilyName, Spec
from tests.making import mixed_frame, raw, spec_of, standardized, table_of
from tests.share.scripts import run

RNG, FRAME = np.random.default_rng(2), mixed_frame(rows=600)
FRAME["sold"] = 1 * (FRAME.y + RNG.logistic(0, 3, 600) > 39)
FRAME["visits"] = RNG.poisson(FRAME.w * np.exp((FRAME.y - 38) / 6))
TABLE = table_of(FRAME)
LOGISTIC, POISSON = (
    ("sold", "family=logistic", sm.families.Binomial()),
    ("visits", "family=poisson&exposure=w", sm.families.Poisson()),
)


def logistic(more="", features="a b kind", table=TABLE):
    return analyse(table, spec_of("sold", features, f"family=logistic&{more}"))


def statuses(analysis):
    return {finding.name: finding.status for finding in findings(analysis)}


@pytest.mark.parametrize(("target", "more", "family"), [LOGISTIC, POISSON])
@pytest.mark.parametrize(
    ("errors", "theirs"),
    [("classical", {}), ("cluster&cluster=team", {"cov_type": "cluster", "cov_kwds": {"groups": FRAME.team}})],
)
def test_coefficients_and_errors_agree_with_statsmodels(target, more, family, errors, theirs):
    analysis = analyse(TABLE, spec_of(target, "kind a b", f"{more}&degree=a:2&log=b&se={errors}"))
    offset = np.log(FRAME.w) * ("exposure" in more)
    fit = smf.glm(f"{target} ~ kind + a + I(a**2) + np.log(b)", FRAME, family=family, offset=offset).fit(
        tol=1e-13, **theirs
    )
    assert_allclose([raw(analysis), raw(analysis, "error")], [fit.params, fit.bse], rtol=1e-6)
    assert_allclose([analysis.summary.aic, analysis.summary.deviance], [fit.aic, fit.deviance])


def test_scores_are_scikit_learns_on_the_test_rows():
    analysis = logistic("weights=w", "a b")
    train, test = FRAME.iloc[analysis.split.train], FRAME.iloc[analysis.split.test]
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(
        train[["a", "b"]], train.sold, train.w
    )
    chances = model.predict_proba(test[["a", "b"]])[:, 1]
    expected = [
        f(test.sold, chances, sample_weight=test.w)
        for f in (metrics.log_loss, metrics.brier_score_loss, metrics.roc_auc_score)
    ]
    assert_allclose(list(analysis.test.scores.more.values()), expected, rtol=1e-6)
    passed, false, missed, caught = metrics.confusion_matrix(test.sold, chances >= 0.3).ravel()
    assert outcomes(analysis).counts(0.3) == (caught, missed, false, passed)
    assert flag_rows(outcomes(analysis), 0.3)["Right"][1] == f"{1 - test.sold.mean():.1%}"


@pytest.mark.parametrize(("estimator", "share"), [("ridge", 0), ("lasso", 1)])
def test_penalised_fits_are_scikit_learns(estimator, share):
    scaled = (FRAME[["a", "b", "w"]] - FRAME[["a", "b", "w"]].mean()) / FRAME[["a", "b", "w"]].std(ddof=0)
    model = LogisticRegression(C=1 / (0.02 * 600), l1_ratio=share, solver="saga", tol=1e-11, max_iter=9_999).fit(
        scaled, FRAME.sold
    )
    assert_allclose(
        standardized(logistic(f"estimator={estimator}&penalty=0.02", "a b w"))[1:], model.coef_[0], atol=1e-6
    )


def test_the_effect_per_unit_is_the_average_slope_of_the_chance():
    margins = smf.logit("sold ~ a + b", FRAME).fit(disp=False, tol=1e-13).get_margeff()
    estimate = Answer(logistic("effect=a&se=classical", "a b"), derivative=True).estimate
    assert_allclose([estimate.value, estimate.error], [margins.margeff[0], margins.margeff_se[0]], rtol=1e-6)


def test_intervals_stay_between_0_and_1():
    found = Predictor(logistic(features="a")).predict(table_of(a=[-20.0, 5, 30]))
    assert ((found.low > 0) & (found.low < found.estimate) & (found.estimate < found.high) & (found.high < 1)).all()


def test_separation_gets_firths_estimates_and_a_caution():
    x, y = np.column_stack([np.ones(30), FRAME.a[:30]]), 1 * (FRAME.a[:30] > 5).to_numpy()

    def penalised(b):
        p = special.expit(x @ b)
        return -(y @ np.log(p) + (1 - y) @ np.log1p(-p) + np.linalg.slogdet(x.T @ (x * (p * (1 - p))[:, None]))[1] / 2)

    analysis = logistic(features="a", table=table_of(a=x[:, 1], sold=y))
    expected = optimize.minimize(penalised, [-5, 1], method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-14}).x
    assert_allclose(raw(analysis), expected, rtol=1e-5)
    assert statuses(analysis)["separation"] is Status.CAUTION and analysis.cv.converged


def test_a_rare_answer_is_said_to_be_too_rare():
    analysis = logistic(table=table_of(FRAME.assign(sold=1 * FRAME.index.isin([3, 77, 140]))))
    message = next(finding.message for finding in findings(analysis) if finding.name == "events")
    assert "3 rows to determine 4 terms" in message and "absent from" in message


@pytest.mark.parametrize(
    ("values", "event"),
    [
        (["nein", "ja"], "= ja"),
        (["Stayed", "Stayed", "Left"], "= Left"),
        (["not paid", "paid"], "= paid"),
        ([1, 2], "= 2"),
        ([0, 1], ""),
    ],
)
def test_a_two_valued_target_gets_its_family_in_any_coding(values, event):
    table = table_of(a=FRAME.a, outcome=np.resize(values, 600))
    analysis = analyse(table, targeting(table, Spec().adding("a"), "outcome"))
    assert analysis.spec.family is FamilyName.LOGISTIC and analysis.design.target.name == f"outcome {event}".strip()


def test_swapping_yes_turns_the_signs_and_one_level_can_stand_against_the_rest():
    assert_allclose(raw(logistic("yes=0")), -raw(logistic()))
    with pytest.raises(SpecError, match="Choose one to count as yes"):
        analyse(TABLE, spec_of("kind", "y", "family=logistic"))
    expected = smf.logit("I(1 * (kind == 'q')) ~ y", FRAME).fit(disp=False).params
    assert_allclose(raw(analyse(TABLE, spec_of("kind", "y", "family=logistic&yes=q"))), expected)


@pytest.mark.parametrize(("target", "family"), [("sold", FamilyName.LOGISTIC), ("visits", FamilyName.POISSON)])
def test_a_link_without_a_family_keeps_its_line_and_is_offered_the_change(target, family):
    analysis = analyse(TABLE, spec_of(target, "a b w"))
    assert_allclose(raw(analysis), smf.ols(f"{target} ~ a + b + w", FRAME).fit().params)
    assert next(found for found in findings(analysis) if found.name == "family").fixes[0].spec.family is family


@pytest.mark.parametrize("spread", ["poisson", "overdispersed", "amounts with zeros"])
def test_count_intervals_allow_for_extra_spread(spread):
    rng = np.random.default_rng(0)
    mean = 8 * np.exp((x := rng.normal(size=6_000)) / 2)
    y = {
        "poisson": rng.poisson(mean),
        "overdispersed": rng.poisson(mean * rng.gamma(2, 0.5, 6_000)),
        "amounts with zeros": (rng.random(6_000) < 0.7) * mean * rng.gamma(2, 0.5, 6_000),
    }[spread]
    found = Predictor(analyse(table_of(x=x[:2_000], y=y[:2_000]), spec_of("y", "x", "family=poisson"))).predict(
        table_of(x=x[2_000:])
    )
    assert 0.94 < ((found.low <= y[2_000:]) & (y[2_000:] <= found.high)).mean() < 0.99 and found.low.min() >= 0


def test_compare_and_improve_find_a_bend_in_the_odds():
    frame = FRAME.assign(sold=1 * ((FRAME.a - 5) ** 2 + RNG.logistic(size=600) > 3))
    analysis = logistic(features="a b", table=table_of(frame))
    comparison, found = compare(analysis), improve(analysis)
    assert comparison.verdict.missing and "huber" not in comparison.names
    assert found.spec.feature("a").degree > 1 and statuses(analysis)["linearity"] is Status.PROBLEM


@pytest.mark.parametrize(
    "spec",
    [
        spec_of("sold", "a kind", "family=logistic&weights=w&spline=a:3&yes=0&effect=kind"),
        spec_of("sold", "a kind", "family=logistic&estimator=ridge"),
        spec_of("sold", "a team", "family=logistic&category=team&range=a::4"),
        spec_of("visits", "a b", "family=poisson&exposure=w&estimator=lasso"),
    ],
)
def test_the_script_and_the_report_work(spec, tmp_path):
    write(
        analysis := analyse(TABLE, spec), Link(spec=spec), Files(report=tmp_path / "r.html", script=tmp_path / "s.py")
    )
    assert run(tmp_path / "s.py")[0]["rmse"] == pytest.approx(analysis.test.scores.rmse, rel=0.05)
    assert "<svg" in (tmp_path / "r.html").read_text()
