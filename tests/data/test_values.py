"""Missing codes, limits, durations and dates that a column's own values explain."""

import io
from datetime import date, datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from core.data.read import read
from core.spec.reading import Kind, Reading


def opened(cells, name="v", **overrides):
    lines = [f"{name}\tother", *(f"{cell}\t{row * 7 % 11}" for row, cell in enumerate(cells))]
    return read("\n".join(lines).encode(), Reading(**overrides))


def values(cells, name="v", **overrides):
    return opened(cells, name, **overrides).table[name].values


@pytest.mark.parametrize(
    ("rest", "code"),
    [(range(-20, 30, 3), -99), (range(1, 6), 99), (range(18, 90, 5), 999), (range(0, 90_000, 999), -999),
     (np.arange(1, 20) / 10, -9.99), (range(0, 2_000, 90), -200), (range(900, 1_100, 7), 9999)],
)  # fmt: skip
@pytest.mark.parametrize("kinds", [(), (("v", Kind.CATEGORY),)])
def test_a_conventional_code_that_repeats_far_outside_is_missing(rest, code, kinds):
    dataset = opened(cells := [*rest, code, code], kinds=kinds)
    assert dataset.table["v"].missing.tolist() == [cell == code for cell in cells]
    assert values(cells, kinds=kinds, kept_codes=dataset.notes[0].offer.reading.kept_codes).notna().all()


@pytest.mark.parametrize(
    "cells",
    [[0, 0, 0, 500, 510, 505, 520], [1, 2, 5, 10, 1000, 1000], [-99, -99, -80, -45, -10, 20, 60], [40, 61, 85, 99, 99],
     [19, 49, 99, 199, 999, 999], [3, 8, 5, 4, -99], [200, 200, 1, 2, 3, 4]],
)  # fmt: skip
def test_an_honest_extreme_stays(cells):
    assert values(cells).tolist() == cells


def test_a_limit_is_kept_among_measurements_and_is_a_level_in_a_scale():
    assert values([6.5, "<6", 8.1, "> 20", "≤6", 9.9, 7.2]).tolist() == [6.5, 6, 8.1, 20, 6, 9.9, 7.2]
    assert values([1, 2, 3, ">3"] * 5).dtype == values(["<=50K", ">50K"] * 5).dtype.name == "category"


@pytest.mark.parametrize("units", [("kmpl", "km/kg"), ("kg", "lb"), ("€", "$"), ("months", "years")])
def test_a_second_unit_leaves_a_few_gaps_but_never_many(units):
    few, many = (opened([f"{10 + n}.5 {units[n % every == 0]}" for n in range(30)]) for every in (15, 5))
    assert few.table["v"].count == 28 and f"in “{units[1]}” rather than “{units[0]}”" in few.doubts[0].text
    assert (many.table["v"].kind, many.table["v"].count) == (Kind.TEXT, 30) and "Kept “v”" in many.notes[0].text


@pytest.mark.parametrize("units", [("Zimmer", "Räume"), ("kg", "kilos"), ("hrs", "hours"), ("rooms", "Rooms")])
def test_two_words_for_one_unit_leave_no_gap(units):
    sizes = [n * 7 % 6 + 1 for n in range(40)]
    dataset = opened([f"{size} {units[n % 5 == 0]}" for n, size in enumerate(sizes)])
    assert dataset.table["v"].numbers.tolist() == sizes and "taken for one unit" in dataset.doubts[0].text


def test_a_word_for_values_of_another_size_is_another_unit():
    cells = [f"{n % 4 + 1} acres" if n % 5 == 0 else f"{900 + 30 * n} sqft" for n in range(40)]
    assert values(cells).tolist() == cells


def test_many_ranges_among_numbers_do_not_become_gaps():
    cells = [*map(str, range(100, 160)), *["160 - 200"] * 15]
    assert values(cells).tolist() == cells


def test_a_padded_counter_is_a_number_and_padded_codes_are_not():
    for counter in (list(range(28)), list(range(1, 200)), sorted(list(range(9)) * 2)):
        assert values([f"{n:04d}" for n in counter]).tolist() == counter
    for codes in (list(range(1, 9)) * 5, range(1_001, 1_030)):
        assert values([f"{n:05d}" for n in codes]).tolist() == [f"{n:05d}" for n in codes]


@pytest.mark.parametrize(
    ("second", "seconds"),
    [(["4:49", "5:11", "13:40"], 289), (["04:49", "05:11", "13:40"], 289), (["17:45", "08:05", "18:30"], 63_900)],
)
def test_like_columns_of_times_share_a_unit_and_a_time_of_day_keeps_its_own(second, seconds):
    rows = "".join(f"{a},{b}\n" for a, b in zip(["5:46", "5:31", "25:00"], second, strict=True))
    assert read(f"a,b\n{rows}".encode()).table.frame().iloc[0].tolist() == [346, seconds]


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["0:20:00", "26:00:01.5", "-0:00:30"], [1_200, 93_601.5, -30]),
        (["59:10", "1:02:03", "45:00"], [3_550, 3_723, 2_700]),
        (["08:30", "17:45", "00:05"], [30_600, 63_900, 300]),
        (["12:05 AM", "1:30 pm", "12:00 PM"], [300, 48_600, 43_200]),
        (["5:30", "6:01", "4:59"], [330, 361, 299]),
    ],
)
def test_durations_and_times_of_day_are_seconds(cells, seconds):
    column = opened(cells).table["v"]
    assert (column.numbers.tolist(), column.notation.unit) == (seconds, "seconds")


def test_the_other_reading_of_two_parts_is_offered():
    assert opened(["5:30", "6:01"]).doubts[0].offer.reading.minutes_first is False
    assert values(["5:30", "6:01"], minutes_first=False).tolist() == [19_800, 21_660]


@pytest.mark.parametrize(
    ("name", "years"),
    [("v", range(1935, 1965)), ("v", range(1930, 2021)), ("v", range(1985, 2025)), ("birth", range(1928, 1935))],
)
def test_two_digit_years_stay_in_one_run(name, years):
    dataset = opened([f"15/03/{year % 100:02d}" for year in years], name)
    assert dataset.table[name].values.dt.year.tolist() == list(years)
    assert f"read as {years[0]} to {years[-1]}" in dataset.remarks[-1].text


def test_dates_in_digits_are_dates_and_serial_numbers_are_not():
    hours = pd.date_range("2024-04-27 06:00", periods=30, freq="h")
    assert values(hours.strftime("%Y%m%d%H"), "MESS_DATUM").tolist() == hours.tolist()
    assert values(range(201501, 201513), "order id").dtype == values(range(201501, 201560), "Year").dtype == float
    assert values([201501, 201502], kinds=(("v", Kind.DATE),))[1] == pd.Timestamp("2015-02-01")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *((cell, "2021-02-01") for cell in ["2021-W05", "2021w5", "Week 5, 2021", "KW 05/2021", "2021-S05"]),
        *((cell, "2021-04-01") for cell in ["Q2'21", "2Q21", "Q2 FY21", "FY21 Q2", "2021-T2", "2. Quartal 2021"]),
        *((cell, "2021-07-01") for cell in ["2021 H2", "H2 2021", "2021-S2"]),
        *((cell, "2021-01-01") for cell in ["FY2021", "FY 21", "FY21/22", "2021-22", "2021/2022", "2021–22"]),
    ],
)
def test_a_period_is_its_first_day(cell, expected):
    assert values([cell, cell]).tolist() == [pd.Timestamp(expected)] * 2


@pytest.mark.parametrize(
    ("form", "frequency"),
    [("%G%V", "W-MON"), ("%G-%V", "W-MON"), ("%Y-%m", "MS"), ("%Y%m", "MS"), ("%Y{q}", "QS"), ("%Y0{q}", "QS"),
     ("%Y-{next}", "YS"), ("%Y{next}", "YS"), ("%Y/20{next}", "YS")],
)  # fmt: skip
def test_a_column_shows_what_the_number_after_its_years_counts(form, frequency):
    days = pd.date_range("2003-10-01", periods=20, freq=frequency)
    cells = [day.strftime(form).format(q=day.quarter, next=f"{(day.year + 1) % 100:02d}") for day in days]
    assert values(cells).tolist() == days.tolist()


def test_a_few_weeks_need_a_name_to_tell_them_from_months():
    assert values(range(202101, 202109), "Woche")[4] == pd.Timestamp("2021-02-01")


@pytest.mark.parametrize(
    ("name", "frequency"), [("v", "MS"), ("v", "ME"), ("v", "W"), ("v", "B"), ("day", "D"), ("OrderDate", "11D")]
)
def test_a_spreadsheets_day_counts_are_dates_where_they_leave_no_doubt(name, frequency):
    days = pd.date_range("2021-03-01", periods=30, freq=frequency)
    counts = (days - pd.Timestamp("1899-12-30")).days
    assert values(counts, name).tolist() == days.tolist()
    assert values(counts, name, kinds=opened(counts, name).notes[0].offer.reading.kinds).tolist() == counts.tolist()


@pytest.mark.parametrize(
    ("name", "cells"),
    [("invoice", range(44_000, 44_090)), ("time", range(36_000, 36_060)),
     ("salary", range(35_000, 49_000, 700)),
     ("sales per day", range(41_000, 41_030)), ("sales to date", range(31_000, 48_000, 913)),
     ("v", [20_011, 20_134, 19_992, 20_503, 19_871, 20_774])],
)  # fmt: skip
def test_amounts_and_serial_numbers_of_that_size_stay_numbers(name, cells):
    assert values(cells, name).tolist() == list(cells)


def test_a_day_count_among_dates_is_a_date():
    assert values(["2021-03-24", "44280", "2021-03-26"]).tolist() == pd.date_range("2021-03-24", periods=3).tolist()


def test_the_users_order_yields_only_to_a_column_plainly_written_the_other_way():
    assert values([f"03/{day}/2024" for day in range(10, 20)], day_first=True).dt.month.eq(3).all()


@pytest.mark.parametrize(
    ("write", "form", "number", "expected"),
    [
        (pyreadstat.write_dta, "%tq", 241, "2020-04-01"),
        (pyreadstat.write_dta, "%th", 121, "2020-07-01"),
        (pyreadstat.write_dta, "%tw", 3122, "2020-01-15"),
        (pyreadstat.write_dta, "%tdDD/NN/CCYY", 21_915, "2020-01-01"),
        (pyreadstat.write_dta, "%tc", 86_400_000 + 3_600_000, "1960-01-02 01:00"),
        *(
            (pyreadstat.write_sav, form, 86_400 * (date(2020, 4, 1) - date(1582, 10, 14)).days, "2020-04-01")
            for form in ("MOYR8", "QYR8", "EDATE10")
        ),
    ],
)
def test_stata_and_spss_date_formats(tmp_path, write, form, number, expected):
    write(pd.DataFrame({"t": [float(number), np.nan]}), tmp_path / "f", variable_format={"t": form})
    assert read((tmp_path / "f").read_bytes()).table["t"].values.tolist() == [pd.Timestamp(expected), pd.NaT]


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_a_labelled_scale_keeps_its_order_can_be_a_number_and_loses_its_dont_knows(tmp_path, write):
    labels = {1: "low", 2: "middle", 3: "high", 8: "Don't know"}
    write(pd.DataFrame({"s": [3, 1, 8, 2, 1, 3]}), tmp_path / "f", variable_value_labels={"s": labels})

    def column(**overrides):
        return read((tmp_path / "f").read_bytes(), Reading(**overrides)).table["s"]

    assert (
        list(column().levels.labels)
        == list(column(kinds=(("s", Kind.CATEGORY),)).levels.labels)
        == ["low", "middle", "high"]
    )
    assert np.nansum(column(kinds=(("s", Kind.NUMBER),)).numbers) == 10


def test_parquet_periods_intervals_and_far_int96_dates():
    days = pd.date_range("2020-01-01", periods=4)
    frame = pd.DataFrame(
        {
            "month": pd.PeriodIndex(["2020-02", None, "2021-01"], freq="M"),
            "span": pd.IntervalIndex.from_breaks(days),
            "band": pd.IntervalIndex.from_breaks([0, 5, 10, 100]),
        }
    )
    table = read(frame.to_parquet()).table
    assert table["month"].values.tolist() == [pd.Timestamp("2020-02-01"), pd.NaT, pd.Timestamp("2021-01-01")]
    assert table["span"].values.tolist() == days[:3].tolist()
    assert list(table["band"].levels.labels) == ["(0, 5]", "(5, 10]", "(10, 100]"]
    pq.write_table(
        pa.table({"end": [datetime(9999, 12, 31)]}),
        file := io.BytesIO(),
        use_deprecated_int96_timestamps=True,
        store_schema=False,
    )
    assert read(file.getvalue()).table["end"].values[0].year == 9999
