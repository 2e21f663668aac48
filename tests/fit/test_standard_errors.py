import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.signal import lfilter

from core import limits
from core.analysis import analyse
from core.evaluate.evaluation import evaluate
from core.explain.notes import coefficient_notes
from tests.making import mixed_frame, raw, spec_of, table_of

FRAME = mixed_frame()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("setting", "options"),
    [
        ("se=classical", {}),
        ("", {"cov_type": "HC3"}),
        ("se=hc1", {"cov_type": "HC1"}),
        ("se=cluster&cluster=team", {"cov_type": "cluster", "cov_kwds": {"groups": FRAME.team}}),
        ("se=hac", {"cov_type": "HAC", "cov_kwds": {"maxlags": 4}}),
    ],
)
def test_errors_intervals_and_p_values_agree_with_statsmodels(setting, options, weighted):
    spec = spec_of("y", "a b", f"degree=b:2&confidence=0.9&{setting}" + "&weights=w" * weighted)
    analysis = analyse(table_of(FRAME), spec)
    # Whitened by hand: statsmodels' HC3 leaves the weights out of the leverage, where R's has them in.
    root = np.sqrt(FRAME.w.to_numpy()) if weighted else np.ones(len(FRAME))
    x = np.c_[np.ones(len(FRAME)), FRAME.a, FRAME.b, FRAME.b**2] * root[:, None]
    theirs = sm.OLS(FRAME.y.to_numpy() * root, x).fit(use_t=True, **options)
    assert_allclose(raw(analysis, "error"), theirs.bse, rtol=1e-9)
    assert_allclose(raw(analysis, "p"), theirs.pvalues, rtol=1e-7)
    assert_allclose(np.c_[raw(analysis, "low"), raw(analysis, "high")], theirs.conf_int(0.1), rtol=1e-8)


def test_a_time_column_gives_newey_west_in_time_order():
    theirs = smf.ols("y ~ a", FRAME.sort_values("day")).fit(cov_type="HAC", cov_kwds={"maxlags": 4})
    assert_allclose(raw(analyse(table_of(FRAME), spec_of("y", "a", "time=day")), "error"), theirs.bse, rtol=1e-9)


def test_a_group_column_gives_the_jackknife_of_actual_refits():
    whole = smf.wls("y ~ a + b", FRAME, weights=FRAME.w).fit().params
    rests = [FRAME[FRAME.team != team] for team in range(12)]
    changes = np.array([smf.wls("y ~ a + b", rest, weights=rest.w).fit().params - whole for rest in rests])
    analysis = analyse(table_of(FRAME), spec_of("y", "a b", "group=team&weights=w"))
    assert_allclose(raw(analysis, "error"), np.sqrt((changes**2).sum(axis=0) * 11 / 12), rtol=1e-9)
    assert analysis.covariance.dof == 11


def test_a_level_with_one_row_has_no_interval_and_disturbs_no_other():
    frame = FRAME.copy()
    frame.loc[0, "kind"] = "z"
    errors = raw(analyse(table_of(frame), spec_of("y", "a kind")), "error")
    assert np.isnan(errors[-1])
    assert_allclose(errors[:-1], smf.ols("y ~ a + kind", frame[1:]).fit(cov_type="HC3").bse.iloc[[0, 3, 1, 2]])


def test_a_group_that_is_also_a_feature_leaves_the_slope_its_interval():
    errors = raw(analyse(table_of(FRAME), spec_of("y", "a team", "category=team&group=team")), "error")
    assert errors[1] > 0
    assert np.isnan(errors[2:]).all()


def test_the_classical_summary_and_joint_tests_agree_with_statsmodels():
    summary = analyse(table_of(FRAME), spec_of("y", "a kind", "interact=a:kind&weights=w&se=classical")).summary
    theirs = smf.wls("y ~ a * kind", FRAME, weights=FRAME.w).fit()
    ours = [summary.r2, summary.adjusted_r2, summary.f, summary.f_p, summary.aic, summary.bic]
    # R counts the variance as a parameter, and statsmodels does not.
    criteria = [theirs.aic + 2, theirs.bic + np.log(len(FRAME))]
    assert_allclose(ours, [theirs.rsquared, theirs.rsquared_adj, theirs.fvalue, theirs.f_pvalue, *criteria])
    for test, smaller in zip(summary.joint, ["y ~ kind", "y ~ a", "y ~ a + kind"], strict=True):
        assert_allclose([test.f, test.p], theirs.compare_f_test(smf.wls(smaller, FRAME, weights=FRAME.w).fit())[:2])


def test_row_diagnostics_agree_with_statsmodels():
    in_sample = analyse(table_of(FRAME), spec_of("y", "a b kind")).in_sample
    theirs = smf.ols("y ~ a + b + kind", FRAME).fit().get_influence()
    assert_allclose(in_sample.leverage, theirs.hat_matrix_diag)
    assert_allclose(in_sample.cooks, theirs.cooks_distance[0])
    assert_allclose(in_sample.standardized, theirs.resid_studentized_internal)


def test_unrelated_random_walks_are_seldom_given_an_effect():
    rng, claims, silenced = np.random.default_rng(0), 0, 0
    spec = spec_of("y", "x", "time=t&test=0&folds=2")
    for _ in range(100):
        x, y = rng.normal(size=(2, 100))
        walks = analyse(table_of(t=np.arange(100), x=x.cumsum(), y=y.cumsum()), spec)
        claims += walks.coefficients[1].raw.clear and not walks.nonstationary
        silenced += analyse(table_of(t=np.arange(100), x=x.cumsum(), y=x.cumsum() + y), spec).nonstationary
    assert claims <= 5
    assert silenced == 0


def test_newey_west_the_jackknife_and_the_criteria_agree_with_r(cars, galton):
    """From R 4.2 and sandwich 3.0-2."""
    series = analyse(cars, spec_of("mpg", "horsepower weight", "se=hac"))
    # NeweyWest(m, lag = 5, prewhite = FALSE), AIC(m), BIC(m)
    assert_allclose(raw(series, "error"), [1.40748427454726, 0.0149752981683892, 0.000592295540685215], rtol=1e-10)
    assert_allclose([series.summary.aic, series.summary.bic], [2250.005209520725, 2265.890256879887], rtol=1e-12)
    # vcovCL(m, cluster = ~family, type = "HC3", cadjust = FALSE)
    families = analyse(galton, spec_of("height", "father mother", "group=family"))
    assert_allclose(raw(families, "error"), [4.86413825276342, 0.0457382139854262, 0.0594755577319401], rtol=1e-10)


@pytest.mark.parametrize("more", ["se=cluster&cluster=state", "se=jackknife&cluster=state", "time=state"])
def test_errors_by_group_cannot_judge_a_groups_own_term(case, more):
    frame = case("cluster_is_feature.csv").frame()
    frame["state"] = frame.state.cat.codes
    analysis = analyse(table_of(frame), spec_of("y", "x state", f"category=state&{more}"))
    assert np.isfinite([raw(analysis, what) for what in ("p", "low")]).tolist() == [[False, True, *[False] * 4]] * 2
    assert "“state”" in coefficient_notes(analysis)[-1] and "cannot be judged" in coefficient_notes(analysis)[-1]


@pytest.mark.parametrize(("frequency", "years"), [("MS", 3), ("MS", 5), ("W", 3)])
def test_month_effects_over_a_few_years_hold_their_level(frequency, years):
    rng, days = np.random.default_rng(0), pd.date_range("2010-01-01", f"{2009 + years}-12-31", freq=frequency)
    spec, held = spec_of("y", "day", "month=day&time=day"), []
    for _ in range(60):
        table = table_of(day=days, y=lfilter([1], [1, -0.3], rng.normal(size=len(days))))
        held += [c.raw.spans_zero for c in analyse(table, spec, evaluate(table, spec, scored=False)).coefficients[2:]]
    assert np.mean(held) >= 0.92


def test_a_month_that_is_seen_twice_gets_no_interval():
    days = pd.date_range("2010-01-01", "2011-12-31")
    table = table_of(day=days, y=np.random.default_rng(0).normal(size=len(days)))
    errors = raw(analyse(table, spec_of("y", "day", "month=day&time=day")), "error")
    assert np.isfinite(errors[1]) and np.isnan(errors[2:]).all()


@pytest.mark.parametrize("kind", ["cluster", "jackknife"])
def test_grouped_errors_need_no_whole_matrix_whatever_the_sizes_of_the_groups(kind, monkeypatch):
    monkeypatch.setattr(limits, "sizes", lambda: limits.Sizes(cells=100))
    sizes = [1, 1, 2, 3, 3, 3, 40, 40, 900, 2_500, 30_000]  # fewer rows than terms, more, and more than a block
    frame = mixed_frame(rows=sum(sizes)).assign(team=np.random.default_rng(0).permutation(np.repeat(range(11), sizes)))
    errors = raw(analyse(table_of(frame), spec_of("y", "a b w", f"se={kind}&cluster=team")), "error")
    whole = smf.ols("y ~ a + b + w", frame).fit(cov_type="cluster", cov_kwds={"groups": frame.team})
    moves = [smf.ols("y ~ a + b + w", frame[frame.team != team]).fit().params - whole.params for team in range(11)]
    assert_allclose(errors, whole.bse if kind == "cluster" else np.sqrt(np.square(moves).sum(axis=0) * 10 / 11))
