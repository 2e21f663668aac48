import json

import numpy as np
import pytest

from core.cli.main import run
from core.data.read import read
from core.search.guess.ranking import WEIGHTS, clues, target_guesses
from core.search.guess.vocabulary import senses
from tests.making import RNG, noise, table_of


def guess_target(table, file_name=""):
    return target_guesses(table, file_name)[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", 2000 + np.arange(100) % 25),
        ("built", 1950 + np.arange(100) % 60),
        ("customerID", RNG.permutation(9000)[:100]),
        ("Order No", RNG.permutation(9000)[:100]),
        ("zip_code", RNG.integers(10_000, 99_999, 100)),
        ("Month Number", 1 + np.arange(100) % 12),
        ("n", np.arange(100)),
        ("stars", np.arange(100) % 5),
        ("latitude", RNG.uniform(41, 42, 100)),
        ("same", np.ones(100)),
        ("rare", np.where(np.arange(100) < 20, noise(), np.nan)),
    ],
)
def test_an_id_a_year_or_a_short_scale_is_not_the_target(name, values):
    assert guess_target(table_of(size=noise(), price=noise(), **{name: values})) == "price"


@pytest.mark.parametrize("name", ["Number of visits", "price index", "paid", "sales per year"])
def test_a_measurement_is_not_taken_for_an_id_or_a_year(name):
    assert guess_target(table_of(age=noise(), **{name: RNG.permutation(9000)[:100]})) == name


@pytest.mark.parametrize(
    ("names", "target"),
    [
        ("x y", "y"),
        ("discount sales price", "sales"),
        ("a b y", "y"),
        ("price target size", "target"),
        ("pretest posttest age", "posttest"),
        ("predicted_price size price", "price"),
        ("Fläche Miete Zimmer", "Miete"),
        ("rooms rent floor", "rent"),
        ("luas harga umur", "harga"),
        ("tratamento produtividade chuva", "produtividade"),
        ("edad calificación ciudad", "calificación"),
        ("age dose uptake", "uptake"),
        ("ozone a b", "ozone"),
        ("a sales price b", "sales"),
        ("min_price price max_price", "price"),
        ("salary a b Y", "Y"),
    ],
)
def test_the_target_is_told_by_its_name_or_its_place(names, target):
    assert guess_target(table_of(**{name: noise() for name in names.split()})) == target


def test_hr_is_an_hour_only_if_it_fits_in_a_day():
    assert guess_target(table_of(age=noise(), HR=RNG.integers(60, 120, 100))) == "HR"
    assert guess_target(table_of(age=noise(), HR=RNG.integers(0, 24, 100))) == "age"


def test_an_event_can_be_the_target():
    assert guess_target(table_of(income=noise(), Churned=["no", "no", "yes", "no"] * 25, calls=noise())) == "Churned"


def test_the_usual_target_of_published_tables_is_guessed(shared):
    folder = shared / "tables/targets"
    usual = json.loads((folder / "targets.json").read_text())
    assert sum(guess_target(read((folder / name).read_bytes()).table) in usual[name] for name in usual) >= 14


@pytest.mark.parametrize("names", ["axyzb", "XYabcd", "abcdxy"])
def test_coordinates_come_last(names):
    guesses, places = target_guesses(table_of(**{name: noise() for name in names})), set(names) & set("xyzXY")
    assert set(guesses[-len(places) :]) == places


def test_y_is_no_coordinate_beside_row_numbers_or_apart_from_x():
    others = {name: noise() for name in "abcd"}
    assert guess_target(table_of(X=1 + np.arange(100), y=noise(), **others)) == "y"
    assert guess_target(table_of(y=noise(), x=noise(), **others)) == "y"


def test_a_column_comes_before_its_log():
    fare = np.exp(noise())
    assert (
        guess_target(table_of(a=noise(), b=noise(), passengers=noise(), fare=fare, c=noise(), lfare=np.log(fare)))
        == "fare"
    )


@pytest.mark.parametrize(
    ("file_name", "target"), [("Algae 2024.csv", "algae"), ("foam_tests.xlsx", "foam"), ("algae/foam.csv", "foam")]
)
def test_the_files_name_tells_among_names_that_say_nothing(file_name, target):
    assert guess_target(table_of(silt=noise(), algae=noise(), foam=noise(), reeds=noise()), file_name) == target


def test_a_name_that_any_file_could_have_tells_nothing():
    table = table_of(silt=noise(), training=noise(), foam=noise(), reeds=noise())
    assert target_guesses(table, "train data (copy).csv") == target_guesses(table)


def test_the_command_line_goes_by_the_files_name(tmp_path, capsys):
    table = table_of(silt=noise(), algae=noise(), foam=noise(), reeds=noise())
    table.frame().to_csv(tmp_path / "algae.csv", index=False)
    assert run(["fit", str(tmp_path / "algae.csv")]) == 0
    assert "The target is a guess: “algae”" in capsys.readouterr().err


@pytest.mark.parametrize("hub", ["silt", "reeds"])
def test_the_end_that_the_other_columns_bear_on_is_the_target(hub):
    columns = {name: noise(300) for name in ("silt", "algae", "foam", "reeds")}
    assert guess_target(table_of(**columns | {hub: sum(columns.values())})) == hub


def test_the_time_of_a_reading_is_a_feature_and_the_time_taken_a_target():
    assert guess_target(table_of(time=np.tile([0.0, 5, 15, 30, 60], 20), foam=noise(), age=noise())) == "foam"
    assert guess_target(table_of(time=np.exp(noise()), foam=noise(), age=noise())) == "time"


@pytest.mark.parametrize(
    ("word", "sense", "sure"),
    [("wages", "price", True), ("lwage", "price", True), ("houseprice", "price", False), ("popul", "condition", False)],
)
def test_a_word_is_known_in_its_other_forms(word, sense, sure):
    assert (senses(word)[sense] == 1) == sure


@pytest.mark.parametrize(
    "columns",
    [
        {"a": [1.0, 2.0]},
        {"a": [1.0, 1.0], "year": [2001, 2002]},
        {"a": [np.inf, 1, 2, np.inf, np.inf, 3] * 5, "": [np.nan, 1, 5] * 10},
        {"a": [1e300, -1e300, 0] * 9, "7": ["p", "q", None] * 9},
        {"a": np.r_[np.full(3_000, np.nan), np.arange(3_000) % 7], "b": np.r_[np.zeros(5_999), 1]},
        {f"c{k}": np.arange(9.0) ** 2 % (k + 2) for k in range(250)},
    ],
    ids=["one column", "no candidate", "infinite", "huge", "late values", "wide"],
)
def test_every_column_of_an_odd_table_is_ranked(columns):
    table = table_of(**columns)
    assert sorted(target_guesses(table)) == sorted(columns) and np.isfinite(clues(table)).all(axis=None)


def test_every_clue_has_a_weight():
    assert set(clues(table_of(a=noise()))) == set(json.loads(WEIGHTS.read_text()))


def test_round_values_were_set_only_if_they_stand_in_order():
    prices, weights = [1.5, 2.5, 3.5, 6.0, 20.0], [1.25, 2.51, 3.17, 4.75, 5.23]
    assert target_guesses(table_of(price=prices, mass=weights))[0] == "mass"
    assert target_guesses(table_of(price=np.roll(prices, 2), mass=weights))[0] == "price"
