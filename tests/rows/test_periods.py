import numpy as np
import pandas as pd
import pytest

from core.data.read import read
from core.rows.periods import find_period, times_of
from tests.making import table_of


def period_of(values):
    times, dated = times_of(table_of(when=values)["when"])
    return find_period(times, dated), times


@pytest.mark.parametrize(
    ("frequency", "noun"),
    [
        ("h", "hour"),
        ("bh", "hour"),
        ("D", "day"),
        ("B", "working day"),
        ("W-FRI", "week"),
        ("2W", "period"),
        ("MS", "month"),
        ("ME", "month"),
        ("QS", "quarter"),
        ("QE", "quarter"),
        ("QS-FEB", "quarter"),
        ("YE", "year"),
        ("YS-APR", "year"),
        ("5YS", "period"),
    ],
)
def test_the_period_is_found_despite_gaps_and_its_dates_go_on_as_pandas_has_them(frequency, noun):
    dates = pd.date_range(
        "1700-01-05" if "Y" in frequency else "2020-01-06", periods=205 if "h" in frequency else 45, freq=frequency
    )
    period, times = period_of(dates[:-5].delete([3, 17]))
    assert period.noun == noun
    assert list(pd.to_datetime(period.stamps(period.index(times)[-1] + np.arange(1, 6)), format="ISO8601")) == list(
        dates[-5:]
    )


def test_a_day_of_the_week_that_never_has_a_row_is_skipped():
    dates = pd.bdate_range("2024-01-01", periods=40, freq="C", weekmask="Tue Wed Thu Fri Sat")
    period, times = period_of(dates)
    assert (np.diff(period.index(times)) == 1).all()


@pytest.mark.parametrize(("a_day", "noun"), [(200, "hour"), (5, "day"), (0.5, "week"), (0.1, "month")])
def test_irregular_times_get_the_shortest_period_that_they_fill(a_day, noun):
    waits = np.random.default_rng(0).exponential(86_400 / a_day, 2_000).cumsum().round()
    assert period_of(pd.Timestamp("2001-01-01") + pd.to_timedelta(waits, "s"))[0].noun == noun


def test_years_with_fractions_are_dates_and_other_numbers_are_steps():
    period, times = period_of((1949 + np.arange(30) / 12).round(3))
    assert period.name(period.index(times)[-1]) == "June 1951"
    period, times = period_of([0.5, 1, 1.5, 2.5])
    assert list(period.index(times)) == [0, 1, 2, 4] and period.name(5) == "3"


def test_numbered_weeks_are_read_as_their_mondays():
    table = read(b"week,sales\n2020-W52,1\n2020-W53,2\n2021 W01,3\n2021W2,4\n").table
    assert list(table["week"].values) == list(pd.date_range("2020-12-21", periods=4, freq="7D"))
