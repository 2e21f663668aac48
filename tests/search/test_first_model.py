import numpy as np
import pandas as pd
import pytest

from core.analysis import analyse
from core.resolve import Wishes, resolve
from core.search.first_model import first_model
from core.spec.spec import Spec
from tests.making import RNG, noise, table_of


def test_unusable_columns_are_left_out_with_their_reasons():
    table = table_of(
        row=np.arange(1, 101),
        user_id=RNG.permutation(9000)[:100],
        remark=[f"note {i}" for i in range(100)],
        same=np.ones(100),
        town=[chr(97 + i % 50 // 2) * (1 + i % 2) for i in range(100)],
        patchy=np.where(np.arange(100) < 95, np.nan, noise()),
        order=np.repeat(np.arange(5001, 5051), 2),
        lot=RNG.integers(526_000_000, 924_000_000, 100),
        colour=["red", "blue"] * 50,
        y=noise(),
    )
    first = resolve(table, Wishes(choose_rows=False))
    assert first.spec.feature_names == ["colour"]
    expected = [
        "numbers the rows",
        "ID",
        "free text",
        "same in every row",
        "50 levels",
        "nearly empty",
        "ID",
        "ID",
    ]
    assert all(part in reason for part, (_, reason) in zip(expected, first.left_out, strict=True))


def test_an_order_number_stays_out_and_a_repeating_month_is_no_id(case):
    assert "Name" not in first_model(case("order_number_feature.csv"), Spec("Lineitem price")).spec.feature_names
    assert "mm" in first_model(case("month_called_id.csv"), Spec("sun")).spec.feature_names


@pytest.mark.parametrize(("gaps", "used"), [(5, 95), (6, 100), (60, 100)])
def test_gaps_cost_at_most_a_twentieth_of_the_rows(gaps, used):
    lacking = np.arange(100) < gaps
    table = table_of(a=np.where(lacking, np.nan, noise()), b=np.where(lacking, None, ["p", "q"] * 50), y=noise())
    analysis = analyse(table, resolve(table, Wishes()).spec)
    assert len(analysis.split.rows) == used
    assert ("b = (blank)" in [term.name for term in analysis.design.terms]) == (gaps == 6)


def test_a_category_of_many_levels_stays_with_its_rare_ones_pooled():
    towns = np.repeat([f"t{k}" for k in range(40)], [30] * 25 + [2] * 15)
    table = table_of(town=towns, y=noise(len(towns)))
    assert len(analyse(table, resolve(table, Wishes()).spec).design.terms) == 25 + 1


@pytest.mark.parametrize("copy", [lambda y: 1.2 * y + 0.01 * noise(), np.log, np.round])
def test_a_near_copy_of_the_target_stays_out(copy):
    price = np.exp(3 + noise())
    first = first_model(table_of(size=noise(), price_with_tax=copy(price), price=price), Spec("price"))
    assert first.spec.feature_names == ["size"]
    assert "“price” in another form" in dict(first.left_out)["price_with_tax"]


def test_a_dose_that_the_reading_follows_closely_is_no_copy():
    dose = np.tile(np.arange(2.0, 42, 2), 5)
    table = table_of(dose=dose, warmth=noise(), reading=3 * dose + 0.01 * noise())
    assert first_model(table, Spec("reading")).spec.feature_names == ["dose", "warmth"]


def test_with_too_few_rows_the_most_useful_columns_are_kept():
    x = {f"x{i}": noise(36) for i in range(40)}
    first = resolve(table_of(**x, y=3 * x["x37"] - 2 * x["x25"] + 2 * x["x31"] + 0.3 * noise(36)), Wishes())
    assert {"x25", "x31", "x37"} <= set(first.spec.feature_names)
    assert len(first.spec.features) == 12 and len(first.left_out) == 28


def test_a_yes_no_column_named_like_a_code_is_no_id():
    table = table_of(phone=RNG.integers(0, 2, 100), y=noise())
    assert resolve(table, Wishes()).spec.feature_names == ["phone"]


def test_a_feature_in_other_units_is_left_out_but_two_readings_of_a_meter_stay():
    minutes, start, trip = RNG.uniform(0, 300, 100), RNG.uniform(0, 1e5, 100), RNG.uniform(0, 99, 100)
    table = table_of(
        minutes=minutes, charge=(0.17 * minutes).round(2), start=start, end=start + trip, y=trip + 9 * noise()
    )
    assert first_model(table, Spec("y")).left_out == (("charge", "it repeats “minutes”"),)


def test_the_target_at_another_years_prices_is_no_feature():
    price, year = RNG.uniform(5e4, 9e4, 100).round(), np.repeat([1978, 1981], 50)
    real = (price / np.where(year == 1981, 1.3, 1)).round()
    table = table_of(
        year=year, rprice=real, lrprice=np.log(real), old_price=price * RNG.uniform(0.7, 1, 100), price=price
    )
    assert first_model(table, Spec("price")).spec.feature_names == ["year", "old_price"]


def test_a_date_and_a_value_are_split_by_time():
    table = table_of(month=np.datetime64("2010-01-01") + 30 * np.arange(100), sales=noise())
    assert resolve(table, Wishes()).spec.time == "month"


def test_a_yearly_series_opens_on_its_trend_and_is_tested_on_its_latest_years():
    frame = pd.DataFrame({"time": range(1801, 1881), "flow": np.random.default_rng(0).normal(900, 100, 80)})
    spec = resolve(table_of(frame), Wishes()).spec
    assert (spec.target, list(spec.feature_names), spec.time) == ("flow", ["time"], "time")
