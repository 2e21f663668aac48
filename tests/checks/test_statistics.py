"""The statistics behind the verdicts, against R and statsmodels."""

import json

import numpy as np
import pytest
import scipy.stats
import statsmodels.formula.api as smf
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from core.analysis import analyse
from core.checks.added_variable import AddedVariableTest
from core.checks.groups import groupings, widening
from core.checks.normality import l_moment_ratios, shapiro_francia
from core.checks.run import findings
from core.data.samples import sample
from core.spec.spec import Spec

MODELS = {
    "cars": Spec("mpg").with_features(["weight", "horsepower", "year", "origin"]),
    "concrete": Spec("compressive_strength").with_features(["cement", "water", "fly_ash", "age"]).with_log("age"),
    "galton": sample("galton").spec,
}
NAMES = ["breusch_pagan_koenker", "durbin_watson", "max_leverage", "max_cooks_distance", "max_abs_studentized_residual"]


def statistics(table, spec):
    return {name: value for finding in findings(analyse(table, spec)) for name, value in finding.statistics.items()}


@pytest.mark.parametrize("name", MODELS)
def test_statistics_agree_with_r(name, shared, request):
    cases = json.loads((shared / "data/r_reference.json").read_text())
    r = next(case for case in cases if case["file"] == f"{name}.csv" and "gvif" in case)
    expected = {key: r[key] for key in NAMES}
    expected |= {f"gvif:{term.removeprefix('log(').rstrip(')')}": value for term, value in r["gvif"].items()}
    ours = statistics(request.getfixturevalue(name), MODELS[name])
    assert {key: ours[key] for key in expected} == pytest.approx(expected, rel=1e-8)


def test_statistics_agree_with_statsmodels(cars):
    fit = smf.ols("mpg ~ weight + horsepower + year + origin", cars.frame()).fit()
    rows = fit.get_influence()
    expected = [
        het_breuschpagan(fit.resid, fit.model.exog)[0],
        durbin_watson(fit.resid),
        rows.hat_matrix_diag.max(),
        rows.cooks_distance[0].max(),
        np.abs(rows.resid_studentized_external).max(),
    ]
    ours = statistics(cars, MODELS["cars"])
    assert [ours[name] for name in NAMES] == pytest.approx(expected, rel=1e-8)


def test_a_probe_gives_the_adjusted_share_and_the_larger_of_two_p_values(cars):
    small, large = (
        smf.wls(f"mpg ~ weight{more}", cars.frame(), weights=cars["cylinders"].numbers) for more in ("", " + year")
    )
    analysis = analyse(cars, Spec("mpg", weights="cylinders").with_features(["weight"]))
    gain = AddedVariableTest(analysis, np.arange(len(cars))).gain(cars["year"].numbers[:, None])
    assert gain.share == pytest.approx(1 - large.fit().scale / small.fit().scale, rel=1e-8)
    p = max(large.fit(cov_type=kind, use_t=True).pvalues["year"] for kind in ("nonrobust", "HC3"))
    assert gain.p == pytest.approx(p, rel=1e-5, abs=0)


def test_widening_is_clustered_errors_over_robust_ones(galton):
    model = smf.ols("height ~ father + mother + sex", galton.frame())
    clustered = model.fit(cov_type="cluster", cov_kwds={"groups": galton["family"].levels.codes}).bse
    analysis = analyse(galton, MODELS["galton"])
    grouping = groupings(analysis)[0]
    assert grouping.column == "family"
    assert widening(analysis, grouping)[0] == pytest.approx((clustered / model.fit(cov_type="HC1").bse)[1:].max())


def test_the_measures_of_shape_agree_with_scipy_and_hold_their_level():
    rng = np.random.default_rng(0)
    skewed = rng.exponential(size=50)
    np.testing.assert_allclose(l_moment_ratios(skewed), scipy.stats.lmoment(skewed, [3, 4]))
    assert shapiro_francia(skewed) < 0.001
    assert scipy.stats.kstest([shapiro_francia(rng.normal(size=40)) for _ in range(500)], "uniform").pvalue > 0.01
