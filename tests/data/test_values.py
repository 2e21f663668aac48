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
from core.spec.reading import Kind, Reading, Rule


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


def test_a_second_unit_in_many_rows_leaves_a_number_column():
    dataset = opened([f"{10 + n}.5 {'kmpl' if n % 3 else 'km/kg'}" for n in range(30)])
    assert dataset.table["v"].count == 20 and "in “km/kg” rather than “kmpl”" in dataset.doubts[0].text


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


def test_a_change_to_utc_is_said():
    assert "UTC" in opened(["2024-03-30T12:00+01:00", "2024-03-31T12:00+02:00"]).notes[0].text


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
    assert list(column(without=(Rule.LEVEL_ORDER,), kept_codes=(("s", "8"),)).levels.labels) == sorted(
        labels.values(), key=str.lower
    )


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
