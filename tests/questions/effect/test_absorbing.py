from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.checks.run import findings
from core.fit import within
from core.predict.predictor import Predictor
from core.questions.effect.estimate import Answer
from core.questions.effect.sentences import headline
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


def test_errors_are_clustered_by_the_absorbed_column_and_jackknifed_if_it_has_few_groups():
    kinds = [analyse(TABLE, spec_of("y", "a", f"absorb={g}")).errors.kind for g in ("shop", "team")]
    assert kinds == [StandardErrorKind.CLUSTER, StandardErrorKind.JACKKNIFE]


def laws(first_year=0, rows_a_cell=1):
    """Forty-five states over 50 years. Each passes a law in a year of its own, and keeps it."""
    rng = np.random.default_rng(5)
    state, year, _ = np.indices((45, 50, rows_a_cell)).reshape(3, -1)
    drift = rng.normal(size=(45, 50)).cumsum(axis=1)[state, year]
    law = 1.0 * (year >= rng.integers(5, 60, 45)[state])
    county = 2 * state + rng.integers(0, 2, len(state))
    noise = rng.normal(size=len(state))
    return pd.DataFrame({"p": state, "q": year + first_year, "county": county, "law": law, "y": drift + noise})


@pytest.mark.parametrize("columns", [*permutations("pq"), *permutations(["p", "q", "county"])])
@pytest.mark.parametrize("first_year", [0, 1970])
def test_errors_are_clustered_where_the_effect_persists_whatever_the_order_and_the_names(columns, first_year):
    table = table_of(laws(first_year, rows_a_cell=len(columns) - 1))
    spec = spec_of("y", "law", "effect=law" + "".join(f"&absorb={name}" for name in columns))
    found, by_state = analyse(table, spec), analyse(table, spec.but(cluster="p"))
    assert found.errors.cluster == "p"
    assert raw(found, "low")[1] == pytest.approx(raw(by_state, "low")[1])


@pytest.mark.parametrize("errors", ["", "se=cluster", "se=jackknife", "se=hc1"])
def test_rows_that_are_alone_in_a_group_change_no_interval(errors):
    panel = FRAME[:48].assign(shop=np.repeat(range(8), 6), year=np.tile(range(2001, 2007), 8))
    alone = FRAME[48:98].assign(shop=range(100, 150), year=2001)
    # Shop 99 is left with one row once the only row of 2020 has gone.
    in_turn = FRAME[98:100].assign(shop=99, year=[2003, 2020])
    spec = spec_of("y", "a", f"absorb=shop&absorb=year&{errors}")
    without, with_them = (analyse(table_of(frame), spec) for frame in (panel, pd.concat([panel, alone, in_turn])))
    assert raw(with_them, "low")[1] == pytest.approx(raw(without, "low")[1])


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
    assert headline(answer, None) == "The effect of size cannot be estimated: it does not vary within each shop."


def test_little_variation_within_groups_and_single_rows_are_said():
    frame = pd.concat([FRAME, FRAME[:1].assign(shop=99)]).eval("size = shop + a / 10")
    analysis = analyse(table_of(frame), spec_of("y", "size b", "absorb=shop&effect=size"))
    message = next(found.message for found in findings(analysis) if found.name == "variation")
    assert "hardly varies within “shop”" in message
    assert f"{(frame.shop.value_counts() == 1).sum()} with a single row" in message
