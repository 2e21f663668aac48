"""The question of a change, against regressions by statsmodels."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from benchmarks.change import DESIGNS, holds, panel
from core.checks.finding import Status
from core.checks.run import findings
from core.cli.main import run as command
from core.computed.table import with_computed
from core.errors import SpecError, UnansweredError
from core.questions.change import asking, imputation, sentences
from core.questions.change.answer import change
from core.questions.change.panel import Method
from core.resolve import Wishes, resolve
from core.share.contents import least_contents
from core.share.store import Store, open_shared
from core.spec.link import Link, parse
from core.spec.spec import Spec
from tests.making import spec_of, table_of
from tests.share.scripts import run

RNG = np.random.default_rng(1)
SHOPS = panel(RNG, 16, 10, [4, 4, 6, 6, 7, 8]).drop(columns="effect")
SHOPS = SHOPS.assign(x=RNG.normal(size=160), w=RNG.uniform(1, 3, 160)).eval("y = y + 2 * x")
SHOPS = SHOPS.assign(visits=RNG.poisson(SHOPS.w * np.exp(SHOPS.y / 20))).sample(frac=0.9, random_state=0)  # with gaps
ASKED = "change=on&time=period&group=shop"
EFFECTS = "C(shop) + C(period)"


def answer(frame=SHOPS, more="", features="", target="y", asked=ASKED):
    return change(table_of(frame), spec_of(target, features, f"{asked}&{more}"))


def status(found, name):
    return next(each.status for each in findings(found) if each.name == name)


def imputed(frame):
    known, after = frame[frame.on == 0], frame[frame.on == 1]
    gaps = after.y - smf.wls(f"y ~ x + {EFFECTS}", known, weights=known.w).fit().predict(after)
    return np.average(gaps, weights=after.w)


def test_a_staggered_change_with_gaps_weights_and_a_feature_equals_refits_without_each_group():
    found = answer(more="weights=w", features="x")
    others = np.array([imputed(SHOPS[SHOPS.shop != shop]) for shop in range(16)])
    assert found.panel.method is Method.GROUPS
    assert (found.effect.value, found.effect.error) == pytest.approx((imputed(SHOPS), others.std() * 15**0.5), rel=1e-6)
    assert (found.effect.high - found.effect.value) / found.effect.error == pytest.approx(2.5706, abs=1e-4)  # t on 5


def test_the_first_order_jackknife_of_many_groups_is_within_a_percent_or_two(monkeypatch):
    frame = panel(np.random.default_rng(2), 150, 8, [3, 5] * 30)
    quick = answer(frame).effect.error
    monkeypatch.setattr(imputation, "_ALL_EXACT", 150)
    assert quick == pytest.approx(exact := answer(frame).effect.error, rel=0.02) and quick != exact


def test_the_periods_before_come_from_a_regression_of_their_own():
    known = SHOPS[SHOPS.on == 0]
    since = known.period - known.shop.map(SHOPS[SHOPS.on == 1].groupby("shop").period.min())
    sizes = since.value_counts()
    known = known.assign(lead=since.where(since > sizes.index[sizes >= sizes.max() / 2].min()).fillna(-99))
    theirs = smf.ols(f"y ~ C(lead) + {EFFECTS}", known).fit().params.filter(like="lead")
    assert [each.value for k, each in answer().by_period.items() if k < 0] == pytest.approx(theirs.tolist(), abs=1e-6)


def test_different_rows_before_and_after_are_a_difference_in_differences():
    frame = panel(np.random.default_rng(3), 2, 2, [1], rows=30)
    found = answer(frame, asked="change-at=1&treated=shop:0&time=period")
    theirs = smf.ols(f"y ~ on + {EFFECTS}", frame).fit(cov_type="HC3")
    assert (found.effect.value, found.effect.error) == pytest.approx((theirs.params["on"], theirs.bse["on"]))
    counted = frame.assign(y=frame.y.round()).value_counts(["shop", "period", "y"]).reset_index()
    whole, grouped = (
        answer(each, more, asked="change-at=1&treated=shop:0&time=period").effect
        for each, more in ((frame.assign(y=frame.y.round()), ""), (counted, "counts=count"))
    )
    assert (grouped.value, grouped.error) == pytest.approx((whole.value, whole.error))


def test_one_changed_group_is_set_against_each_other_in_turn():
    frame = panel(np.random.default_rng(4), 11, 8, [5])
    others = frame[frame.shop > 0]
    placebos = [
        smf.ols(f"y ~ fake + {EFFECTS}", others.assign(fake=1 * ((others.shop == shop) & (others.period >= 5))))
        .fit()
        .params["fake"]
        for shop in range(1, 11)
    ]
    found = answer(frame)
    assert found.effect.high - found.effect.value == pytest.approx(np.abs(placebos).max())
    assert found.found.confidence == 10 / 11 and "91% is the most that can be had" in sentences.interval(found)


def test_a_count_with_an_exposure_is_set_against_a_poisson_fit():
    known, after = SHOPS[SHOPS.on == 0], SHOPS[SHOPS.on == 1]
    fit = smf.glm(f"visits ~ {EFFECTS}", known, family=sm.families.Poisson(), exposure=known.w).fit()
    expected = (after.visits - fit.predict(after, exposure=after.w)).mean()
    assert answer(more="family=poisson&exposure=w", target="visits").effect.value == pytest.approx(expected, rel=1e-6)


def test_a_log_target_is_told_in_its_own_units_and_in_percent():
    frame = panel(np.random.default_rng(5), 12, 8, [4] * 6)
    frame["y"] = (10 + frame.shop) * 1.1**frame.period * (1 + 0.25 * frame.on)
    found = answer(frame, "log=y")
    assert (found.found.share, found.effect.value) == pytest.approx((0.25, frame.y[frame.on == 1].mean() / 5))


def test_a_series_with_a_trend_and_a_season_gives_its_step():
    months = pd.date_range("2018-01-01", periods=72, freq="MS")
    sales = 500 + 4 * np.arange(72) + 150 * (months.month == 12) + 60 * (months >= "2022-09-01") + RNG.normal(0, 5, 72)
    found = answer(
        pd.DataFrame({"month": months, "sales": sales}), target="sales", asked="change-at=2022-09&time=month"
    )
    assert found.effect.low < 60 < found.effect.high < 80 and status(found, "earlier_date") is Status.OK
    assert "in all so far" in sentences.headline(found) and "counts too" in sentences.method(found)


@pytest.mark.parametrize("name", ["12 of 24, at four times", "2 of 30"])
def test_intervals_hold_with_errors_that_persist_and_effects_that_grow(name):
    rng = np.random.default_rng(0)
    assert 0.89 <= np.mean([holds(DESIGNS[name](rng)) for _ in range(120)]) < 1


def test_a_drift_is_judged_by_its_size_against_the_effect():
    frame = panel(np.random.default_rng(6), 400, 12, [8] * 200)
    drifting = (frame.shop < 200) * frame.period
    small, large = (
        answer(frame.assign(y=frame.y + 0.1 * drifting + 8 * frame.on)),
        answer(frame.assign(y=frame.y + drifting)),
    )
    assert small.found.drift.slope.p < 0.01 and status(small, "drift") is Status.OK
    assert status(large, "drift") is Status.PROBLEM and status(large, "earlier_date").raised


def test_one_group_that_carries_the_result_is_named():
    frame = panel(np.random.default_rng(7), 20, 8, [4] * 8)
    found = answer(frame.assign(y=frame.y - frame.effect + 30 * frame.on * (frame.shop == 3)))
    assert "without shop “3”" in next(
        each.message for each in findings(found) if each.status.raised and each.name == "one_group"
    )


@pytest.mark.parametrize("words", [("before", "after"), ("Pre", "Post"), (0, 1)])
def test_a_column_of_before_and_after_serves_as_the_time(words):
    rng = np.random.default_rng(3)
    frame = pd.DataFrame({"later": rng.integers(2, size=300), "tested": rng.integers(2, size=300)})
    frame["y"] = frame.eval("2 * later + tested + 3 * later * tested") + rng.normal(size=300)
    table = table_of(frame.assign(later=frame["later"].map(dict(enumerate(words)))))
    spec = asking.asking_change(table, Spec("y"))
    found = change(table, asking.given_to(with_computed(table, spec), spec, "tested"))
    expected = smf.ols("y ~ later * tested", frame).fit(cov_type="HC3")
    assert found.effect.value == pytest.approx(expected.params["later:tested"])
    assert found.effect.error == pytest.approx(expected.bse["later:tested"], rel=0.01)


def test_no_column_of_two_values_is_taken_for_the_time_unless_its_name_says_so():
    frame = pd.DataFrame({"married": [0, 0, 1, 1] * 5, "treated": [0, 1] * 10, "y": np.arange(20.0)})
    assert asking.asking_change(table := table_of(frame), Spec("y")).time is None
    assert "married" in asking.times(table)


def test_a_change_within_the_first_period_has_no_periods_before_it():
    days = pd.date_range("2024-01-01", periods=90)
    frame = pd.DataFrame([(shop, day) for shop in range(8) for day in days], columns=["shop", "day"])
    frame["on"] = 1 * ((frame["shop"] < 4) & (frame["day"] >= "2024-01-15"))
    frame["y"] = 5.0 * frame["on"] + np.random.default_rng(0).normal(0, 0.1, len(frame))
    found = answer(frame, asked="change=on&time=day&group=shop&period=month")
    assert found.effect.value == pytest.approx(5, abs=0.1)
    assert status(found, "drift") is Status.NOT_APPLICABLE


def test_no_date_is_made_up_for_a_change():
    table = table_of(SHOPS[["shop", "period", "y"]])
    with pytest.raises(UnansweredError, match="Say when"):
        change(table, asking.asking_change(table, Spec("y")))


@pytest.mark.parametrize(("name", "how"), [("burglary", "mean"), ("sales", "sum")])
def test_places_that_all_changed_are_added_up_only_if_the_name_says_so(name, how):
    frame = panel(np.random.default_rng(2), 12, 20, [12] * 12).rename(columns={"y": name})
    found = answer(frame[["shop", "period", name]], target=name, asked="change-at=12&time=period")
    np.testing.assert_allclose(found.found.paths["actual"], frame.groupby("period")[name].agg(how))


def test_a_large_drift_that_could_be_chance_is_not_called_a_pass():
    rng = np.random.default_rng(0)
    slopes = np.append(0.6, rng.normal(size=29))  # every shop has a trend of its own, and the first is not unusual
    frame = pd.DataFrame([(shop, period) for shop in range(30) for period in range(12)], columns=["shop", "period"])
    frame["y"] = slopes[frame["shop"]] * frame["period"] + rng.normal(0, 0.1, len(frame))
    found = answer(frame.assign(on=1 * ((frame["shop"] == 0) & (frame["period"] >= 8))))
    assert status(found, "drift") is status(found, "earlier_date") is Status.NOT_APPLICABLE


def test_groups_that_always_had_it_or_changed_back_play_no_part_from_then_on():
    frame = panel(np.random.default_rng(8), 12, 8, [0, 3, 3, 4, 4])
    frame.loc[(undone := (frame.shop == 1) & (frame.period > 5)), "on"] = 0
    found = answer(frame)
    assert found.effect.value == pytest.approx(answer(frame[(frame.shop > 0) & ~undone]).effect.value)
    assert (found.panel.always, found.panel.undone, status(found, "switching")) == (("0",), ("1",), Status.CAUTION)


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ("change-at=0&time=period", "nothing shows how things stood before"),
        ("change-at=99&time=period", "No row in use has the change"),
        ("change-at=May&time=period", "write a number"),
        ("change-at=4&treated=shop:99&time=period", "has no level “99”"),
        ("change=on&time=period", "which shop, place or person"),
        ("change=x&time=period", "does not have just two values"),
        ("change-at=1&time=period", "tell the change from a trend"),
    ],
)
def test_where_no_honest_answer_exists_it_says_why(asked, reason):
    with pytest.raises(SpecError, match=reason):
        answer(asked=asked)


def test_the_change_the_time_and_the_groups_are_proposed():
    table = table_of(SHOPS.assign(shop="shop " + SHOPS.shop.astype(str), on=SHOPS.on.map({0: "old", 1: "new"})))
    expected = spec_of("y", "", ASKED)
    assert (
        asking.asking_change(table, Spec("y").adding("x", "on"))
        == expected
        == parse(Link(spec=expected).query())[0].spec
    )
    assert resolve(table, Wishes(stated=(("target", "y"), ("change", "on")))).spec == expected
    assert change(table, expected).effect.value == pytest.approx(answer().effect.value)


@pytest.mark.parametrize(
    "options",
    [
        "--target y --change on --group shop --features x --weights w --log y",
        "--target visits --change on --group shop --family poisson --exposure w",
        "--target y --change-at 4 --treated shop=0",
        "--target y --change-at 6 --features x",
    ],
)
def test_the_reports_and_the_script(options, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SHOPS.to_csv("shops.csv", index=False)
    outputs = "--report r.html --workbook w.xlsx --script s.py --json"
    assert command(["fit", "shops.csv", "--time", "period", *options.split(), *outputs.split()]) == 0
    found = json.loads(capsys.readouterr().out)["change"]
    assert found["low"] < found["estimate"] < found["high"] and found["by_period"][0]["since"] < 0
    assert "what was to be expected without it" in (tmp_path / "r.html").read_text()
    assert ("only come close" if found["method"] == "series" else "matches Slopewise") in run(tmp_path / "s.py")[1]


def test_the_rows_of_a_yes_no_in_one_series_are_averaged_however_many_a_period_has():
    sizes = np.repeat([10, 40], 12)
    frame = pd.DataFrame({"period": np.repeat(np.arange(24), sizes), "y": np.resize([0, 1], sizes.sum())})
    assert answer(frame, asked="change-at=12&time=period").effect.value == pytest.approx(0, abs=1e-6)


def test_a_shared_table_gives_the_same_answer_and_holds_no_other_column_or_hidden_row():
    table = table_of(SHOPS.assign(secret=1.5))
    spec = spec_of("y", "", f"{ASKED}&range=w:1.2:")
    entry, _ = Store().put(table, least_contents(table, spec), ())
    opened = open_shared(entry.id).table
    assert set(opened.names) == {"shop", "period", "on", "y", "w"}
    assert opened["y"].values.count() == (SHOPS.w >= 1.2).sum()
    assert change(opened, spec).effect == change(table, spec).effect


@pytest.mark.parametrize("chosen", ["built", "near"])
def test_house_sales_are_compared_by_either_the_change_or_who_got_it(chosen):
    sales = pd.DataFrame({"year": np.repeat([1978, 1981], 60), "near": RNG.integers(0, 2, 120)})
    sales = sales.assign(built=sales.near * (sales.year == 1981), y=RNG.normal(size=120))
    table, means = table_of(sales), sales.groupby(["near", "year"]).y.mean()
    found = change(table, asking.marked_by(table, asking.asking_change(table, Spec("y")), chosen))
    assert found.effect.value == pytest.approx(means[1, 1981] - means[1, 1978] - means[0, 1981] + means[0, 1978])


def test_nobody_is_guessed_to_have_got_the_change():
    table = table_of(SHOPS)
    with pytest.raises(SpecError, match="Say which of “shop” got the change"):
        change(table, asking.given_to(table, spec_of("y", "", "change-at=5&time=period"), "shop"))
