"""The tables that businesses really have. Each expected value follows from how its table was made."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core.questions.forecast import tables
from core.questions.forecast.asking import asking_forecast
from core.questions.forecast.decisions import decisions
from core.questions.forecast.forecast import forecast
from core.questions.forecast.record import forecast_record
from core.questions.forecast.sentences import headline, notes, season_sentences, trend_sentence
from core.roles.amounts import is_flow
from core.share.contents import least_contents
from tests.making import monthly_frame, spec_of, table_of

MONTHS = pd.date_range("2021-01-01", periods=48, freq="MS")


def of(frame, more="", features="", target="sales", ahead=6):
    return forecast(table_of(frame), spec_of(target, features, f"time=day&ahead={ahead}&{more}"))


def noisy(size, level=1_000, sd=10, seed=0):
    return np.random.default_rng(seed).normal(level, sd, size).round(2)


def steady(days=MONTHS, level=1_000, seed=0, **more):
    return pd.DataFrame({"day": days, "sales": noisy(len(days), level, level / 100, seed), **more})


def same_for_a_colleague(found):
    shared = least_contents(found.table, found.spec).handed_on(found.table)
    assert_allclose(tables.ahead(forecast(shared, found.spec))["estimate"], tables.ahead(found)["estimate"])
    return shared


@pytest.mark.parametrize("name", ["Umsatz", "ventas", "total price", "units sold", "net change", "chiffre d'affaires"])
def test_flows_are_added_up(name):
    assert is_flow(table_of(**{name: noisy(5)})[name])


@pytest.mark.parametrize("name", ["Preis", "preço", "wage", "Kontostand", "sales per visit", "margin %", "temperatuur"])
def test_levels_are_not(name):
    assert not is_flow(table_of(**{name: noisy(5)})[name])


@pytest.mark.parametrize("newest_first", [False, True])
def test_a_running_total_is_found_by_its_values(newest_first):
    rng = np.random.default_rng(0)
    moves = rng.normal(0, 20, 200).round(2)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(rng.integers(0, 80, 200)), "D")
    frame = pd.DataFrame({"day": days, "in": moves.clip(0), "out": -moves.clip(max=0), "z": 900 + moves.cumsum()})
    table = table_of(frame[:: -1 if newest_first else 1])
    found = forecast(table, asking_forecast(table, spec_of("z", "")))
    assert_allclose(found.history, frame.resample("D", on="day")["z"].last().ffill())
    assert "at the end of" in headline(found)


def test_a_column_of_changes_does_not_make_sales_a_balance():
    table = table_of(steady().assign(change=lambda f: f.sales.diff()))
    assert forecast(table, asking_forecast(table, spec_of("sales", ""))).adds_up


def test_features_are_added_up_by_the_same_rule():
    days = pd.date_range("2022-01-01", "2024-12-31")
    national, frames = noisy(len(days), 50, 9), []
    for seed in (1, 2):
        own = {"ads": noisy(len(days), 80, 25, seed), "tv": national, "price": noisy(len(days), 9, 1, seed + 2)}
        frames.append(pd.DataFrame({"day": days, "sales": noisy(len(days), sd=1) + 3 * own["ads"], **own}))
    found = of(frame := pd.concat(frames), "period=month", "ads tv price")
    by_month = frame.resample("MS", on="day").agg({"ads": "sum", "tv": "sum", "price": "mean"})
    assert_allclose(found.outlooks[0].given.frame[["ads", "tv", "price"]][:36], by_month / [1, 2, 1])
    assert found.outlooks[0].coefficients[0].raw.value == pytest.approx(3, abs=0.2)
    other = next(each for each in decisions(found) if each.sentence.startswith("ads"))
    assert_allclose(
        forecast(found.table, other.spec).outlooks[0].given.frame["ads"][0:1], frame.ads[frame.day < "2022-02"].mean()
    )


@pytest.mark.parametrize(
    ("column", "labels"), [("Währung", ["Euro", "Franken"]), ("c", ["EUR", "JPY"]), ("u", ["kg", "pcs"])]
)
@pytest.mark.parametrize("more", ["", "group=shop"])
def test_different_units_are_never_added(column, labels, more):
    frames = (steady(level=10 ** (k + 2), shop="Leeds", **{column: label}) for k, label in enumerate(labels))
    found = of(pd.concat([*frames, steady(level=100, seed=1, shop="York", **{column: labels[0]})]), more)
    record = forecast_record(found)
    expected = [600, 6_000, 600] if more else [1_200, 6_000]
    assert "total" not in record and [g["estimate"] for g in record["groups"]] == pytest.approx(expected, rel=0.02)
    assert column in same_for_a_colleague(found)
    assert forecast(found.table, decisions(found)[-1].spec).has_total


def test_a_quantity_has_no_currency():
    frame = pd.concat([steady(currency="EUR"), steady(seed=1, currency="USD")]).rename(columns={"sales": "quantity"})
    assert of(frame, target="quantity").has_total


def test_exports_that_overlap_count_once_and_the_later_one_holds():
    whole = pd.concat([steady(shop="a"), steady(seed=1, shop="b")], ignore_index=True)
    first = whole[whole.day < "2023-04"].assign(file="old")
    first.loc[first.day == "2023-03-01", "sales"] /= 2  # the month was not over yet
    found = of(pd.concat([first, whole[whole.day >= "2022-12"].assign(file="new")]))
    assert_allclose(found.history, whole.groupby("day")["sales"].sum())
    same_for_a_colleague(found)
    assert forecast(found.table, decisions(found)[-1].spec).history.max() > 3_900


def test_identical_transactions_are_real_unless_their_id_repeats():
    counts = np.random.default_rng(0).poisson(4, 60) + 1
    orders = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=60).repeat(counts), "sales": 20.0})
    assert_allclose(of(orders).history, 20 * counts)
    orders["order_id"] = 7_000 + np.arange(len(orders))
    found = of(pd.concat([orders[:200], orders[150:]]))
    assert_allclose(found.history, 20 * counts)
    assert "order_id" not in same_for_a_colleague(found)


def test_the_hour_that_the_clocks_repeat_counts_once_for_each_meter():
    hours = pd.date_range("2024-10-28", "2024-11-05", freq="h", tz="America/New_York").tz_localize(None)
    found = of(pd.concat([steady(hours, meter="a"), steady(hours, seed=1, meter="b")]))
    assert found.history.max() < 2_100 and "clocks go back" in decisions(found)[-1].sentence
    assert trend_sentence(found, found.outlooks[0]).count(" an hour") == 1


def test_a_group_is_not_filled_in_before_it_opens():
    days = pd.date_range("2024-01-01", periods=200)
    rng = np.random.default_rng(0)
    frames = [steady(own[rng.random(len(own)) < 0.7], 5, shop=name) for name, own in (("a", days), ("b", days[100:]))]
    found = of(pd.concat(frames), "group=shop&period=day")
    assert found.of("b").past <= 100 and (found.of("b").actual == 0).mean() == pytest.approx(0.3, abs=0.1)


def test_a_winter_without_rows_is_zero_also_when_days_become_months():
    days = pd.date_range("2021-05-15", "2024-09-30")
    days = days[(days.month * 100 + days.day >= 515) & (days.month <= 9)]
    found = of(steady(days, 100), "period=month", ahead=12)
    assert_allclose(found.band.estimate[:-1], [0] * 7 + [1_700, 3_000, 3_100, 3_100, 3_000], rtol=0.1)


def test_days_that_are_missing_from_a_month_do_not_lower_its_level():
    days = pd.date_range("2022-01-01", "2024-12-31")
    found = of(steady(days[(days < "2024-12-10") | (days > "2024-12-18")], 100), "period=month", ahead=2)
    assert_allclose(found.band.estimate[:-1], [3_100, 2_800], rtol=0.01)


@pytest.mark.parametrize("wrong", ["2220-03-01", "2002-03-01", "1970-01-01"])
def test_a_mistyped_year_is_named_and_left_out(wrong):
    frame = steady()
    frame.loc[14, "day"] = pd.Timestamp(wrong)
    found = of(frame)
    assert f"{wrong} (row 15)" in notes(found)[0]
    assert_allclose(found.band.estimate, of(frame.drop(14)).band.estimate)


@pytest.mark.parametrize("weeks", [(4, 4, 5), (4, 5, 4), (5, 4, 4)])
@pytest.mark.parametrize("dated_by", ["start", "end"])
def test_fiscal_months_are_forecast_by_their_length(weeks, dated_by):
    lengths = np.resize(weeks, 22)
    ends = pd.Timestamp("2022-01-01") + pd.to_timedelta(7 * lengths.cumsum(), "D")
    days = ends if dated_by == "end" else ends - pd.to_timedelta(7 * lengths - 1, "D")
    found = of(pd.DataFrame({"day": days, "sales": lengths * noisy(22, sd=3)})[:16].drop(7 if weeks[0] == 5 else []))
    assert_allclose(found.band.estimate[:-1], 1_000 * lengths[16:], rtol=0.01)
    assert tables.ahead(found)["time"].tolist() == days[16:].strftime("%Y-%m-%d").tolist()


def seasonal(months, level, seed, shop):
    days = MONTHS[-months:]
    return steady(days, level, seed, shop=shop).assign(sales=lambda f: f.sales * np.where(days.month == 12, 2, 1))


def test_a_young_group_borrows_the_season_and_is_judged_by_the_rules_that_it_has():
    found = of(
        pd.concat([seasonal(48, 900, 0, "a"), seasonal(48, 500, 1, "b"), seasonal(9, 200, 2, "new")]),
        "group=shop",
        ahead=12,
    )
    assert_allclose(found.of("new").band.estimate[:-1], [200] * 11 + [400], rtol=0.06)
    rules = tables.group_rows(found).set_index("Group")["Best simple rule"]
    assert rules.to_dict() == {
        "a": "The same month a year before",
        "b": "The same month a year before",
        "new": "The last value",
    }
    assert found.backtest.best_naive == rules["a"]


def test_shops_that_miss_months_are_forecast_one_by_one_unasked():
    table = table_of(pd.concat([steady(shop="a"), steady(seed=1, shop="b")[:-2]]))
    found = forecast(table, asking_forecast(table, spec_of("sales", "")))
    assert found.band.estimate[0] == pytest.approx(2_000, rel=0.02)


def with_ads(more="", frame=None):
    return of((monthly_frame(60) if frame is None else frame).rename(columns={"month": "day"}), more, "ads")


def test_a_typed_value_changes_its_own_month_alone_and_a_far_one_is_named():
    before, after = with_ads(), with_ads("future=ads:::9000")
    assert (np.abs(after.band.estimate - before.band.estimate)[:-1] > 1e-6).tolist() == [0, 1, 0, 0, 0, 0]
    assert any("9,000 in February 2023, far outside" in note for note in notes(after))
    assert not any("far outside" in note for note in notes(before))


def test_the_band_allows_for_a_feature_whose_future_is_unknown():
    held, held_when_given = [], []
    for seed in range(25):
        ads = noisy(54, 100, 30, seed)
        frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=54, freq="MS"), "ads": ads})
        actual = (frame := frame.assign(sales=noisy(54, seed=seed + 99) + 3 * ads)).sales[48:]
        unknown, given = (with_ads(frame=f).band for f in (frame[:48], frame.assign(sales=frame.sales[:48])))
        held += list(actual.between(unknown.low[:-1], unknown.high[:-1]))
        held_when_given += list(actual.between(given.low[:-1], given.high[:-1]))
        assert (given.high - given.low)[0] < (unknown.high - unknown.low)[0] / 4
    assert 0.9 < np.mean(held) <= 0.99 and np.mean(held_when_given) > 0.9


def test_a_series_of_zeros_is_forecast_as_zero():
    assert headline(of(steady().assign(sales=0.0))).endswith("about 0.")


def test_sparse_random_counts_get_no_season():
    for seed in range(30):
        found = of(steady().assign(sales=np.random.default_rng(seed).poisson(0.15, 48).astype(float)))
        assert all("no clear" in each for each in season_sentences(found.outlooks[0]))
