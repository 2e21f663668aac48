import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.checks.run import findings
from core.effect.estimate import Answer
from core.effect.sentences import headline
from core.fit import within
from core.predict.predictor import Predictor
from core.spec.spec import StandardErrorKind
from tests.making import mixed_frame, raw, spec_of, table_of

FRAME = mixed_frame(rows=300).assign(shop=np.random.default_rng(3).integers(0, 45, 300))
FRAME["y"] += FRAME.shop % 5 + FRAME.team
TABLE = table_of(FRAME)


@pytest.mark.parametrize("dense", [1_000, 0])
@pytest.mark.parametrize("groups", ["shop", "shop team", "team shop kind"])
def test_absorbing_equals_dummies(groups, dense, monkeypatch):
    monkeypatch.setattr(within, "_MOST_DENSE", dense)
    analysis = analyse(
        TABLE, spec_of("y", "a b", "".join(f"absorb={g}&" for g in groups.split()) + "se=classical&weights=w")
    )
    fit = smf.wls("y ~ a + b + " + " + ".join(f"C({g})" for g in groups.split()), FRAME, weights=FRAME.w).fit()
    assert_allclose(raw(analysis)[1:], fit.params[["a", "b"]])
    assert_allclose(raw(analysis, "error")[1:], fit.bse[["a", "b"]])
    assert_allclose(Predictor(analysis).predict(table_of(FRAME[:9])).estimate, fit.fittedvalues[:9])
    assert analysis.summary.r2 == pytest.approx(fit.rsquared)
    assert np.isnan(raw(analysis, "error")[0])


def test_hc3_allows_for_the_groups_own_leverage():
    frame = FRAME[FRAME.groupby("shop").y.transform("size") > 1]
    analysis = analyse(table_of(frame), spec_of("y", "a", "absorb=shop&se=hc3"))
    assert raw(analysis, "error")[1] == pytest.approx(smf.ols("y ~ a + C(shop)", frame).fit(cov_type="HC3").bse["a"])


def test_the_test_rows_have_no_part_in_the_groups_intercepts():
    analysis = analyse(TABLE, spec_of("y", "a", "absorb=team"))
    test, fit = FRAME.iloc[analysis.test.rows], smf.ols("y ~ a + C(team)", FRAME.iloc[analysis.split.train]).fit()
    assert_allclose(analysis.test.residuals, test.y - fit.predict(test))


def test_errors_are_clustered_by_the_first_and_jackknifed_if_it_has_few_groups():
    kinds = [
        analyse(TABLE, spec_of("y", "a", f"absorb={g}&absorb=kind")).inference.error_kind for g in ("shop", "team")
    ]
    assert kinds == [StandardErrorKind.CLUSTER, StandardErrorKind.JACKKNIFE]


def test_the_jackknife_equals_refitting_a_balanced_panel_without_each_group():
    frame = FRAME[:60].assign(shop=np.repeat(range(10), 6), year=np.tile(range(6), 10))
    slopes = [
        smf.ols("y ~ a + b + C(shop) + C(year)", frame[frame.shop != left_out]).fit().params["a"]
        for left_out in range(-1, 10)
    ]
    analysis = analyse(table_of(frame), spec_of("y", "a b", "absorb=shop&absorb=year"))
    assert raw(analysis, "error")[1] == pytest.approx(np.sqrt(0.9 * np.sum((np.array(slopes[1:]) - slopes[0]) ** 2)))


def test_a_feature_that_does_not_vary_within_groups_has_no_estimate():
    table = table_of(FRAME.assign(size=np.sqrt(FRAME.shop) - 4))
    answer = Answer(analyse(table, spec_of("y", "size a", "absorb=shop&effect=size")))
    assert headline(answer, None) == "The effect of size cannot be estimated: it does not vary within “shop”."


def test_little_variation_within_groups_and_single_rows_are_said():
    frame = pd.concat([FRAME, FRAME[:1].assign(shop=99)]).eval("size = shop + a / 10")
    analysis = analyse(table_of(frame), spec_of("y", "size b", "absorb=shop&effect=size"))
    message = next(found.message for found in findings(analysis) if found.name == "variation")
    assert "hardly varies within “shop”" in message
    assert f"{(frame.shop.value_counts() == 1).sum()} with a single row" in message
