"""Holidays and the user's own events."""

import json

import holidays
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.forecast import judged_daily
from core.cli.main import run
from core.errors import SpecError
from core.questions.forecast.asking import with_helpful_holidays
from core.questions.forecast.forecast import forecast
from core.questions.forecast.sentences import holiday_sentences, notes
from tests.making import spec_of, table_of

DAYS = pd.date_range("2022-01-01", "2024-06-30")
PAST = DAYS < "2024-03-15"


def shop(on_holidays=0.4):
    """Bavaria's holidays cut a working day's sales, and leave a weekend's alone."""
    off = DAYS.isin(pd.to_datetime(list(holidays.country_holidays("DE", "BY", range(2022, 2025)))))
    mean = np.where(DAYS.day_of_week > 4, 300, np.where(off, 1_000 * on_holidays, 1_000))
    return pd.DataFrame(
        {"day": DAYS, "sales": mean * np.random.default_rng(0).normal(1, 0.03, len(DAYS)), "mean": mean}
    )


def spec(more=""):
    return spec_of("sales", "", f"time=day&ahead={(~PAST).sum()}&{more}")


def test_holidays_that_move_are_forecast_and_the_parts_add_up():
    found = forecast(table_of(shop()[PAST]), spec("holidays=de-by"))
    assert_allclose(found.band.estimate[:-1], shop()["mean"][~PAST], rtol=0.06)
    parts = found.outlooks[0].parts.loc[found.ahead]
    assert list(parts) == ["trend", "week", "year", "holidays"]
    assert_allclose(parts.sum(axis=1), found.band.estimate[:-1])
    assert "takes off 6" in holiday_sentences(found, found.outlooks[0])[0]


def test_a_holiday_on_which_the_shop_is_always_shut_stays_zero():
    frame = shop()[PAST]
    easter_monday = pd.to_datetime(["2022-04-18", "2023-04-10", "2024-04-01"])
    found = forecast(table_of(frame[~frame.day.isin(easter_monday)]), spec("holidays=DE-BY"))
    assert DAYS[~PAST][found.band.high[:-1] == 0].tolist() == [easter_monday[-1]]


@pytest.mark.parametrize(("on_holidays", "country", "kept"), [(0.4, "DE", "DE"), (1, "DE", ""), (1, "US", "")])
def test_a_country_is_kept_only_if_its_holidays_help(on_holidays, country, kept):
    assert with_helpful_holidays(table_of(shop(on_holidays)[PAST]), spec(), country).holidays == kept


def test_an_event_is_learnt_from_its_past_dates(tmp_path, capsys):
    frame = shop(1)[PAST][-200:]
    frame.loc[frame.day.isin(pd.to_datetime(["2023-10-10", "2023-10-11", "2024-01-23"])), "sales"] *= 2
    frame[["day", "sales"]].to_csv(file := tmp_path / "shop.csv", index=False)
    event = "Sale: all=2023-10-10..2023-10-11,2024-01-23,2024-03-19"
    assert run(["fit", str(file), "--ahead", "7", "--event", event, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert_allclose([each["estimate"] for each in found["forecast"]], [1e3, 300, 300, 1e3, 2e3, 1e3, 1e3], rtol=0.06)


def test_an_event_without_a_past_is_said_to_have_none():
    found = forecast(table_of(shop(1)[PAST][-60:]), spec("event=fair:2024-04-02:2024-04-03"))
    assert any("“fair” has no past dates" in note for note in notes(found))


@pytest.mark.parametrize(("code", "cause"), [("XX", "no calendar"), ("AU-XYZ", "VIC"), ("utils", "no calendar")])
def test_an_unknown_calendar_is_refused(code, cause):
    with pytest.raises(SpecError, match=cause):
        forecast(table_of(shop()[:60]), spec(f"holidays={code}"))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["births", "riders"])
def test_daily_series_beat_prophet(shared, name):
    about = json.loads((shared / "tables/daily/daily.json").read_text())[name]
    frame = pd.read_csv(shared / f"tables/daily/{name}.csv", parse_dates=["day"])
    error, held = judged_daily(frame, about["ahead"], about["holidays"])
    assert error < 0.95 * about["prophet_mae"] and 0.9 < held < 0.98
