import math

import pandas as pd
import pytest

from core.data.read import read
from core.spec.reading import Kind, Reading


def opened(cells, other=None, **overrides):
    """A tab-separated file whose column `v` has these cells."""
    lines = [f"{i}\t{cell}\t{other or i % 2}" for i, cell in enumerate(cells, 11)]
    return read("\n".join(["id\tv\tother", *lines]).encode(), Reading(**overrides))


def values(result):
    return [None if pd.isna(value) else value for value in result.table["v"].values]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([".11019", "760.", "1e-3", "+2E2"], [0.11019, 760, 0.001, 200]),
        (["0.30000000000000004", "2.2250738585072011e-308"], [0.30000000000000004, 2.2250738585072011e-308]),
        (["$0.30000000000000004", "$1,000.1"], [0.30000000000000004, 1000.1]),
        (["inf", "-Inf", "1"], [math.inf, -math.inf, 1]),
        (["inf", "$2", "$1"], [math.inf, 2, 1]),
        (["0,435", "1,250"], [0.435, 1.25]),
        (["1,250", "1,250,000"], [1250, 1250000]),
        (["1.250", "1.250,5"], [1250, 1250.5]),
        (["1 250,5", "2\u00a0000", "3\u202f000"], [1250.5, 2000, 3000]),
        (["1'250.5", "2’000"], [1250.5, 2000]),
        (["1,23,456", "12,345.5"], [123456, 12345.5]),
        (["$5", "-$6", "$-7", "($8.50)", "$(9)", " $-  "], [5, -6, -7, -8.5, -9, 0]),
        (["5,50 €", "1.200,00 €"], [5.5, 1200]),
        (["R$ 5", "R$ 6"], [5, 6]),
        (["12%", "-0.5 %", "(3%)"], [12, -0.5, -3]),
        (["−4", "5-", "１２"], [-4, -5, 12]),
        (["1.1K", "2.36B", "7"], [1100, 2360000000, 7]),
        (["5 kg", "6kg", "7"], [5, 6, 7]),
        (["36 months", "1 month"], [36, 1]),
        (["10 p", "11 ep", "12*", "13", ": c"], [10, 11, 12, 13, None]),
        (["1", "NA", "?", ".", ":", "#DIV/0!", "n.a.", "-", "None", "2"], [1, *[None] * 8, 2]),
        (["01", "02", "12"], [1, 2, 12]),
        (["1.5", "2,5", "3.5"], [1.5, 2.5, 3.5]),
        (["9007199254740992", "1"], [2**53, 1]),
    ],
)
def test_numbers(cells, expected):
    result = opened(cells)
    assert result.table["v"].kind is Kind.NUMBER
    assert values(result) == expected
    assert result.doubts == ()


@pytest.mark.parametrize(
    "cells",
    [
        ["02134", "10001", "94110"],
        ["9007199254740993", "9007199254740992", "1"],
        ["12A", "12B", "14B"],
        ["1st", "2nd", "3rd"],
        ["5 kg", "300 g", "2 lb", "4 oz"],
        ["$5", "€6", "£7"],
        ["1-5", "6-10", "11-20"],
        ["1.2.3", "1.2.10", "2.0.1"],
        ["2019-07", "2019-31", "2020-44", "2020-78", "2021-15"],
        ["12 Main St", "14 High St", "3 Elm Rd"],
        ["1", "2", "3"] * 10 + ["4+"] * 2,
        ["135", "136", "136A"] * 2 + ["1"] * 30,
        ["None", "Low", "None"],
        ["EU", "AS", "NA"],
        ["AA", "Aa", "aa"],
    ],
)
def test_cells_that_stay_as_written(cells):
    assert values(opened(cells)) == cells


@pytest.mark.parametrize(
    ("cell", "other", "taken", "left"),
    [
        ("1,250", "2,5", 1.25, 1250),
        ("1,250", "2.5", 1250, 1.25),
        ("1.250", "2,5", 1250, 1.25),
        ("1,250", "2", 1250, 1.25),
    ],
)
def test_the_rest_of_the_file_settles_a_mark_and_the_other_reading_is_offered(cell, other, taken, left):
    result = opened([cell, "17"], other)
    assert values(result) == [taken, 17]
    changed = opened([cell, "17"], other, decimal=result.doubts[0].offer.reading.decimal)
    assert (values(changed), changed.doubts) == ([left, 17], ())
    assert changed.table["other"].numbers[0] == float(other.replace(",", "."))


def test_infinity_beside_an_open_mark():
    assert "“1,250” was read as 1250" in opened(["inf", "1,250"]).doubts[0].text


def test_a_few_stray_words_become_missing_and_are_listed():
    result = opened([*range(20), "broken", "5-ish"])
    assert values(result) == [*range(20), None, None]
    assert all(part in result.doubts[0].text for part in ("“broken”", "“5-ish”", "line 22"))


def test_a_frequent_word_among_many_numbers_makes_no_category():
    assert opened(["refused"] * 30 + [*range(40)]).table["v"].count == 40


def test_levels_merge_across_case_and_padding():
    result = opened(["Male", " male", "Male ", "FEMALE", "Female", "Female", "NA", "Zoe\u0308", "Zoë"])
    assert values(result) == ["Male"] * 3 + ["Female"] * 3 + [None, "Zoë", "Zoë"]
    assert "“male” as “Male”" in " ".join(note.text for note in result.notes)


@pytest.mark.parametrize("cells", [["M", "F", "NA"], ["YES", "NO", "NA"]])
def test_na_is_missing_beside_initials_and_answers(cells):
    assert values(opened(cells))[-1] is None


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["TRUE", "FALSE", "true"], Kind.CATEGORY),
        (["a", "b", "a", "c"], Kind.CATEGORY),
        ([f"shop {i % 300}" for i in range(900)], Kind.CATEGORY),
        (["Ann", "Bob", "Cy", "Di", "Ed"], Kind.TEXT),
        ([f"P{i}" for i in range(100)], Kind.TEXT),
        (["", "NA", "-"], Kind.EMPTY),
    ],
)
def test_kinds(cells, kind):
    assert opened(cells).table["v"].kind is kind


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[
            (cell, "2021-03-25")
            for cell in [
                *("2021-03-25", "2021/3/25", "2021.03.25.", "25/03/2021", "3/25/21", "25.03.2021", "25-Mar-21"),
                *(
                    "March 25, 2021",
                    "25th March 2021",
                    "Thu, 25 Mar 2021",
                    "25MAR2021",
                    "25. März 2021",
                    "2021年3月25日",
                ),
            ]
        ],
        *[(cell, "2021-03-01") for cell in ["2021-03", "Mar 2021", "Mar-21", "2021M03", "03/2021"]],
        ("2021 Q2", "2021-04-01"),
        ("2021-03-25T14:05:06.5", "2021-03-25 14:05:06.5"),
        ("2021-03-25T14:05:06+02:00", "2021-03-25 14:05:06"),
        ("3/25/2021 2:05 PM", "2021-03-25 14:05"),
        ("3/25/2021 12:05 am", "2021-03-25 00:05"),
    ],
)
def test_dates(cell, expected):
    result = opened([cell, "NA", cell])
    assert values(result) == [pd.Timestamp(expected), None, pd.Timestamp(expected)]
    assert result.doubts == ()


def test_times_keep_their_wall_clock_whatever_their_offsets():
    found = values(opened(["2021-03-01T00:00+00:00", "2021-04-01T00:00+01:00", "2021-05-01 00:00 -0500"]))
    assert found == list(pd.date_range("2021-03-01", periods=3, freq="MS"))


def test_day_and_month_that_could_be_swapped_are_a_choice():
    cells = ["01/02/2021", "03/04/2021"]
    result = opened(cells)
    assert values(result)[0] == pd.Timestamp("2021-01-02")
    assert result.doubts[0].offer.label == "Read it as 1 February 2021"
    assert values(opened(cells, day_first=True))[0] == pd.Timestamp("2021-02-01")
    settled = opened(cells, "25/12/2021")
    assert (values(settled)[0], settled.doubts) == (pd.Timestamp("2021-02-01"), ())


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        (["4", "6"], Kind.CATEGORY, ["4", "6"]),
        (["NA"], Kind.CATEGORY, ["NA"]),
        (["02134", "x", "y"], Kind.NUMBER, [2134, None, None]),
        (["20210325", "1999", "44280"], Kind.DATE, [*map(pd.Timestamp, ["2021-03-25", "1999-01-01", "2021-03-25"])]),
        (["a", "A", "a"], Kind.TEXT, ["a", "A", "a"]),
    ],
)
def test_a_chosen_kind_wins(cells, kind, expected):
    result = opened(cells, kinds=(("v", kind), ("absent", Kind.DATE)))
    assert (result.table["v"].kind, values(result)) == (kind, expected)


def test_missing_codes_match_by_text_or_by_value():
    assert values(opened(["-99.0", "5", "-99"], missing=(("v", "-99"),))) == [None, 5, None]
    assert values(opened(["a", "refused", "a"], missing=(("", "refused"),))) == ["a", None, "a"]
    assert values(opened(["-99", "5"], missing=(("other", "-99"),))) == [-99, 5]


def test_a_long_column_of_names_is_text_with_its_gaps():
    cells = [f" P{i}" for i in range(100_000)] + ["NA", ""]
    column = opened(cells).table["v"]
    assert (column.kind, column.count, column.values[7]) == (Kind.TEXT, 100_000, "P7")
