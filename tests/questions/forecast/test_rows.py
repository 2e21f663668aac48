"""From rows to periods, and the features' values in the periods ahead."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core.errors import SlopewiseError
from core.questions.forecast import tables
from core.questions.forecast.asking import asking_forecast, period_choices, with_period, with_time
from core.questions.forecast.checks import forecast_findings
from core.questions.forecast.decisions import decisions
from core.questions.forecast.forecast import forecast
from core.questions.forecast.sentences import against_naive, notes, scope
from core.spec.conflicts import reconcile
from tests.making import monthly_frame, spec_of, table_of


def of(frame, more="", features="", target="sales"):
    return forecast(table_of(frame), spec_of(target, features, f"time=month&ahead=3&{more}"))


def said(found):
    return " ".join([*scope(found), *notes(found), *(each.sentence for each in decisions(found))])


@pytest.mark.parametrize(
    ("name", "more", "how"), [("sales", "", "sum"), ("price", "", "mean"), ("sales", "combine=mean", "mean")]
)
def test_days_become_months_without_the_unfinished_ones(name, more, how):
    days = pd.bdate_range("2023-01-17", "2024-02-27")
    frame = pd.DataFrame({"month": days, name: np.random.default_rng(0).uniform(5, 9, len(days))})
    found = of(frame.sample(frac=1, random_state=0), f"period=month&{more}", target=name)
    assert_allclose(found.history, frame.resample("MS", on="month")[name].agg(how).iloc[1:-1])
    assert tables.ahead(found)["time"][0] == "2024-02-01" and "only part of February 2024, so it is forecast" in said(
        found
    )


def test_a_month_that_ends_on_a_weekend_is_finished_on_its_friday():
    days = pd.bdate_range("2023-10-02", "2024-03-29")
    assert not of(
        pd.DataFrame({"month": days, "sales": np.sin(np.arange(len(days))) + 2}), "period=month"
    ).periods.unfinished


def test_a_missing_month_is_a_gap_but_a_day_without_an_order_is_zero():
    found = of(monthly_frame(30).drop([4, 5]))
    assert found.history.isna().sum() == 2 and "2 months are taken as unknown" in said(found)
    counts = np.r_[1, np.random.default_rng(0).poisson(2.5, 80), 1]
    found = of(pd.DataFrame({"month": pd.date_range("2024-01-01", periods=82).repeat(counts), "sales": 10.0}))
    assert_allclose(found.history, 10 * counts)


def test_each_group_gets_the_forecast_that_it_would_alone():
    frames = {
        "a": monthly_frame(30),
        "b": monthly_frame(30, 1)[6:],
        "closed": monthly_frame(12),
        "new": monthly_frame(30)[-2:],
    }
    found = of(pd.concat(frame.assign(shop=name) for name, frame in frames.items()), "group=shop")
    assert (found.ended, found.too_short) == (("closed",), ("new",))
    assert_allclose(found.of("b").band.estimate, of(frames["b"]).band.estimate)


def test_asking_for_a_forecast_keeps_only_what_is_known_ahead():
    table = table_of(monthly_frame(30, ahead=4).assign(visits=lambda f: f.sales / 3))
    spec = asking_forecast(table, spec_of("sales", "month ads visits", "estimator=ridge"))
    assert reconcile(spec)[0] == spec_of("sales", "ads", "time=month&ahead=4")


def test_a_typing_slip_is_found_and_can_be_left_out():
    frame = monthly_frame(48)
    frame.loc[40, "sales"] *= 10
    finding = next(each for each in forecast_findings(of(frame)) if each.name == "unusual")
    assert finding.message.startswith("May 2021") and finding.fixes[0].spec.left_out == {40}
    assert_allclose(forecast(table_of(frame), finding.fixes[0].spec).band.estimate, of(frame.drop(40)).band.estimate)


@pytest.mark.parametrize(
    ("months", "more", "cause"),
    [
        (4, "", "at least 5 months"),
        (30, "future=ads::many", "not a value"),
        (30, "log=ads&future=ads::0", "no log"),
        (30, "group=month", "different columns"),
    ],
)
def test_what_cannot_be_forecast_says_why(months, more, cause):
    with pytest.raises(SlopewiseError, match=cause):
        of(monthly_frame(months), more, "ads")


def test_only_longer_periods_are_offered_and_each_brings_its_own_horizon():
    table = table_of(day=pd.date_range("2020-01-01", "2023-12-31"), sales=np.arange(1_461.0))
    spec = spec_of("sales", "", "time=day&ahead=28")
    week, month, *longer = period_choices(table, spec)
    assert [week, month, *longer] == ["week", "month", "quarter", "year"]
    assert (with_period(table, spec, week).question.ahead, with_period(table, spec, month).question.ahead) == (13, 12)


def test_the_finest_time_is_chosen_and_another_brings_its_own_horizon():
    months = np.arange(120)
    table = table_of(year=2000 + months // 12, date=2000 + months / 12, sales=50.0 + months % 12)
    spec = asking_forecast(table, spec_of("sales", ""))
    assert (spec.time, spec.question.ahead, with_time(table, spec, "year").question.ahead) == ("date", 12, 3)


def test_a_simple_rule_that_wins_gives_its_own_answer():
    year = np.array([3, 90, 7, 41, 66, 12, 98, 25, 54, 1, 77, 30])
    frame = pd.DataFrame({"month": pd.date_range("2020-01-01", periods=36, freq="MS"), "sales": np.tile(year, 3)})
    frame.loc[:9, "sales"] *= 3
    found = of(frame)
    assert "second opinion: about 100 for the next 3 months" in against_naive(found, found.backtest)
