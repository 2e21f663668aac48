"""Layouts that real exports have, beside look-alikes that must be left alone."""

import numpy as np
import pytest

from core.data.read import read
from core.spec.reading import Reading, Rule

VALUES = np.random.default_rng(0).uniform(10, 99, (12, 3)).round(1)
ROWS = [f"P{place},{a},{b},{c}" for place, (a, b, c) in enumerate(VALUES)]
SUMS, MEANS = VALUES.sum(axis=0).round(1), VALUES.mean(axis=0).round(2)


def opened(*lines, **overrides):
    return read("\n".join(lines).encode(), Reading(**overrides))


def row(label, *values):
    return ",".join(map(str, [label, *values]))


@pytest.mark.parametrize(
    "last",
    [
        [row("Yhteensä", *SUMS)],
        [row("Σύνολο", SUMS[0], MEANS[1], SUMS[2])],
        [row("Keskiarvo", *MEANS)],
        [row("Ukupno", SUMS[0], SUMS[1], 0.97)],
        [row("Összesen", "", "", SUMS[2])],
        [row("Razom", SUMS[0], 51.3, 0.97)],
        [row("Yhteensä", *SUMS), row("Keskiarvo", *MEANS)],
    ],
)
def test_summary_rows_are_known_by_their_arithmetic(last):
    dataset = opened("shop,a,b,c", *ROWS, *last)
    assert dataset.table["a"].numbers.tolist() == VALUES[:, 0].tolist()
    assert len(read("\n".join(["shop,a,b,c", *ROWS, *last]).encode(), dataset.notes[0].offer.reading).table) > 12


@pytest.mark.parametrize("last", [row("P12", MEANS[0], MEANS[1], 71.3), row("P12", SUMS[0], 55.1, 13.2)])
def test_a_row_that_only_partly_looks_like_a_summary_stays(last):
    assert len(opened("shop,a,b,c", *ROWS, last).table) == 13


@pytest.mark.parametrize("between", [[""], ["# Next"], ["", "Visits by country"]])
def test_of_tables_with_different_shapes_the_first_is_read_and_the_others_offered(between):
    first, second = ["day,users,views", *(f"{d},{d + 5},{3 * d}" for d in range(6))], ["shop,a,b,c", *ROWS]
    lines = [*first, *between, *second, *between, "n,m", *(f"{n},{n * n}" for n in range(30))]
    dataset = opened(*lines)
    tables = [dataset.table, *(read("\n".join(lines).encode(), doubt.offer.reading).table for doubt in dataset.doubts)]
    assert [(table.names[0], len(table)) for table in tables] == [("day", 6), ("shop", 12), ("n", 30)]


def test_the_same_header_after_a_comment_starts_another_table_and_otherwise_another_page():
    lines = ["shop,a,b,c", *ROWS, "# Last year", "shop,a,b,c", *ROWS]
    assert [len(opened(*lines, without=off).table) for off in ((), (Rule.STACKED,))] == [12, 24]
    assert len(opened("shop,a,b,c", *ROWS, "", "shop,a,b,c", *ROWS).table) == 24


def test_rows_with_something_added_are_kept_and_shifted_rows_are_not():
    assert opened("shop,a,b,c", *ROWS[:3], *(f"{r},7" for r in ROWS[3:])).table["c"].numbers.tolist() == [*VALUES[:, 2]]
    assert len(opened("shop,a,b,c", *ROWS[:3], ROWS[3] + ",estimated", *ROWS[4:]).table) == 12
    assert len(opened("shop,a,b,c", *ROWS, "Smith, John,1,2,3").table) == 12
    assert len(opened("shop,a,b,c", *ROWS, "P12,1,250,2,3", "P13,1,300,2,3").table) == 12


def test_a_backslash_before_a_closing_quote_may_end_a_path():
    table = opened("path,n", '"C:\\a\\",1', '"say \\"hi\\", twice",2', '"b",3').table
    assert list(table["path"].values) == ["C:\\a\\", 'say "hi", twice', "b"]


@pytest.mark.parametrize("names", ["sample,400,412.5,450", "dose,0.001,0.5,1000", "who,age,1,2"])
def test_numbers_can_be_names(names):
    assert opened(names, *ROWS).table.names == names.split(",")


def test_a_first_row_of_data_is_no_second_header():
    answers = [f"{n},{'ab'[n % 2]},{'xy'[n % 3 > 0]}" for n in range(20)]
    assert len(opened("id,team,shift", ",a,x", *answers).table) == 21
    assert opened("id,Rate us,", ",Taste,Price", *answers).table.names == ["id", "Rate us Taste", "Rate us Price"]


@pytest.mark.parametrize(
    ("names", "first"),
    [
        ("day,a", "2024-01-01,about 90"),
        ("day,a", "2024-01-01,closed"),
        ("day,a,b", "2024-01-01,closed,not counted"),
        ("a,b", "about 90,7"),
        ("a,b", "7,about 90"),
        ("a", "about 90"),
    ],
)
@pytest.mark.parametrize("gap", [[], [""]])
def test_an_odd_first_row_is_still_data(names, first, gap):
    rows = [
        ",".join(f"2024-01-{n:02d}" if name == "day" else str(n * n % 37) for name in names.split(","))
        for n in range(2, 29)
    ]
    table = opened(names, *gap, first, *rows).table
    assert (table.names, len(table)) == (names.split(","), 28)


@pytest.mark.parametrize(
    ("names", "units"),
    [("x-axis,1,2", "second,Volt,Volt"), ("1,2,3", "Aika,Jännite,Jännite"), ("400,450,520", "nm,nm,nm")],
)
def test_numbers_can_be_names_above_a_row_of_units(names, units):
    table = opened(names, units, *(row(*values) for values in VALUES)).table
    assert (table.names, table.frame().to_numpy().tolist()) == (names.split(","), VALUES.tolist())


@pytest.mark.parametrize("between", [["", "Süd,,,"], ["Süd"], ["Süd,,,"], [",,,", "Süd,,,", "shop,a,b,c"]])
@pytest.mark.parametrize("first", [[], ["Nord,,,"]])
def test_the_titles_of_sections_are_no_rows(first, between):
    dataset = opened("shop,a,b,c", *first, *ROWS[:6], *between, *ROWS[6:])
    assert dataset.table["a"].numbers.tolist() == VALUES[:, 0].tolist()
    assert any("between the rows" in note.text for note in dataset.notes)


def test_a_word_alone_among_numbers_is_a_title_and_a_name_or_a_date_alone_is_a_row():
    numbers = [row(*values) for values in VALUES]
    assert len(opened("a,b,c", *numbers[:6], "Second run,,", *numbers[6:]).table) == 12
    assert len(opened("shop,a,b,c", *ROWS[:6], "P99,,,", *ROWS[6:]).table) == 13
    assert len(opened("day,a", "2024-01-01,4", "", "2024-01-02,", "2024-01-03,7", "2024-01-04,9").table) == 4
