"""The first choice of which rows belong together."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.model_selection import GroupKFold, GroupShuffleSplit

from core.analysis import analyse
from core.checks.run import findings, overruling
from core.resolve import Wishes, resolve, revised
from core.roles.choosing import unit_of
from core.roles.roles import roles_of
from tests.making import RNG, noise, raw, spec_of, table_of


def chosen(frame, stated="target=y&feature=x"):
    return resolve(table_of(frame), Wishes(stated=tuple(tuple(each.split("=")) for each in stated.split("&")))).spec


def panel(units=30, times=6):
    """Its names say nothing, as in a language that Slopewise does not know."""
    unit, time = np.divmod(np.arange(units * times), times)
    frame = pd.DataFrame({"u": unit + 1, "k": time, "x": RNG.normal(size=units)[unit].round(2), "z": noise(len(unit))})
    return frame.assign(y=frame.x + 2 * RNG.normal(size=units)[unit] + 0.3 * time + noise(len(unit)))


@pytest.mark.parametrize("labels", [lambda u: u, lambda u: u * 37 % 1009 + 5_000, lambda u: "P" + u.astype(str)])
def test_a_unit_is_found_by_structure_under_any_name(labels):
    frame = panel().assign(u=lambda frame: labels(frame.u))
    assert chosen(frame).group == "u" and roles_of(table_of(frame)).units[0].time == "k"
    assert chosen(frame, "target=y").feature_names == ["k", "x", "z"]


def test_without_structure_the_residuals_decide():
    frame = panel().drop(columns="k").assign(x=noise(180)).sample(frac=1, random_state=0)
    assert chosen(frame).group == "u"
    assert sum(chosen(frame.assign(y=noise(180))).group is not None for _ in range(40)) < 4


def test_a_large_table_in_order_of_time_shows_its_units_too():
    frame = panel(20_000, 3).rename(columns={"u": "customer"}).sort_values("k", kind="stable")
    assert chosen(frame).group == "customer"


def test_the_coarsest_individuals_are_taken_and_no_class_or_time():
    frame = panel(120, 4).rename(columns={"u": "pupil", "k": "year"})
    frame = frame.assign(school=(frame.pupil - 1) // 6, region=(frame.pupil - 1) // 12, year=frame.year + 2020)
    assert chosen(frame.assign(y=frame.y + 3 * frame.region % 7)).group == "school"
    assert chosen(frame.drop(columns=["school", "pupil", "x"]).rename(columns={"z": "x"})).group is None


def test_an_amount_with_its_square_and_its_band_groups_nothing():
    age = np.sort(RNG.integers(18, 60, 400))
    frame = pd.DataFrame({"a": age, "b": age**2, "c": np.where(age < 40, "young", "old"), "x": noise(400)})
    assert chosen(frame.assign(y=age / 10 + noise(400))).group is None


@pytest.mark.parametrize("stated", ["independent=yes", "se=classical", "se=cluster&cluster=k"])
def test_what_the_user_has_said_stands(stated):
    spec = chosen(panel(), f"target=y&feature=x&{stated}")
    assert spec == spec_of("y", "x", stated)


def test_a_stated_slope_for_an_id_stays_but_the_errors_go_by_it():
    spec = chosen(panel(), "target=y&feature=x&feature=u")
    assert (spec.feature_names, spec.group) == (["x", "u"], "u")


def test_a_shop_is_predicted_for_again_and_compared_within():
    frame = panel().rename(columns={"u": "shop"})
    predicting = chosen(frame, "target=y")
    assert predicting.feature("shop").category and (predicting.group, predicting.cluster_column) == (None, "shop")
    within = chosen(frame, "target=y&effect=z")
    assert within.absorb == ("shop",) and within.feature_names == ["k", "z"]
    expected = smf.ols("y ~ k + z + C(shop)", frame).fit().params[["k", "z"]]
    assert_allclose(raw(analyse(table_of(frame), within))[1:], expected)
    assert chosen(frame, "target=y&effect=x").group == "shop"


def test_a_first_choice_follows_a_change_of_question_and_the_users_own_does_not():
    frame = panel().rename(columns={"u": "shop"})
    table, first, effect = table_of(frame), chosen(frame, "target=y"), spec_of("y", "z", "effect=z").question
    assert revised(table, first, first.but(question=effect)) == chosen(frame, "target=y&effect=z")
    own = first.without_feature("k")
    assert revised(table, own, own.but(question=effect)) == own.but(question=effect)


@pytest.mark.parametrize("features", ["x", "x u"])
def test_a_link_keeps_its_numbers_and_is_told_the_unit(features):
    table, spec = table_of(panel()), spec_of("y", features, "effect=x")
    assert resolve(table, Wishes(spec, choose_features=False, choose_rows=False)).spec == spec
    _, fix = overruling(findings(analyse(table, spec)))
    assert unit_of(table, fix.spec) == "u" and fix.spec.feature_names == ["x"]
    assert overruling(findings(analyse(table, fix.spec))) is None


def test_a_series_that_is_missed_in_runs_gets_its_time():
    frame = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=200), "x": noise(200)})
    in_runs = frame.assign(y=frame.x + pd.Series(noise(200)).ewm(alpha=0.3).mean() * 3)
    assert chosen(in_runs, "target=y").time == "day"
    assert chosen(frame.assign(y=frame.x + noise(200)), "target=y").time is None


def test_groups_are_drawn_as_scikit_learn_draws_them():
    frame = panel().sample(frac=1, random_state=1).reset_index(drop=True)
    split = analyse(table_of(frame), spec_of("y", "x", "group=u")).split
    train, test = next(GroupShuffleSplit(1, test_size=0.2, random_state=42).split(frame, groups=frame.u))
    assert split.test.tolist() == test.tolist()
    for part, (_, held) in enumerate(GroupKFold(5, shuffle=True, random_state=42).split(train, groups=frame.u[train])):
        assert split.of([part]).tolist() == train[held].tolist()
