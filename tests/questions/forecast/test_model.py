"""The forecast's numbers."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import block_diag

from benchmarks.forecast import judged
from core.questions.forecast.backtest import LAST_VALUE, MODEL
from core.questions.forecast.components import patterns
from core.questions.forecast.forecast import forecast
from core.questions.forecast.sentences import against_naive, notes, season_sentences
from core.questions.forecast.state_space import loadings
from tests.making import monthly_frame, spec_of, table_of

LAGGED = spec_of("sales", "before", "time=month&ahead=6&compute=before:lag:ads:1")


def of(frame, more="ahead=12", features=""):
    return forecast(table_of(frame), spec_of("sales", features, f"time=month&{more}"))


def test_the_band_and_the_totals_equal_conditioning_one_large_normal_distribution():
    frame = monthly_frame(30, ahead=4).assign(sales=lambda f: f.sales.mask(f.index == 9) - 1_000)
    (own,) = of(frame, "ahead=4", "ads").outlooks
    (member,), size = own.ensemble.members, len(frame)
    (prior, steps), rows = member.model.variances(), loadings(own.columns)
    powers = [np.linalg.matrix_power(member.model.transition, k) for k in range(size)]
    mixing = np.block([[rows[t] @ powers[t - s] * (s <= t) for s in range(size)] for t in range(size)])
    joint = mixing @ block_diag(
        np.diag(prior), *[np.diag(steps)] * (size - 1)
    ) @ mixing.T + member.model.noise * np.eye(size)
    seen, ahead, scale = np.flatnonzero(frame.sales.notna()), np.arange(30, size), member.scale
    weights = np.linalg.solve(joint[np.ix_(seen, seen)], joint[np.ix_(seen, ahead)]).T
    left = joint[np.ix_(ahead, ahead)] - weights @ joint[np.ix_(seen, ahead)]
    band = member.forecast(30, own.columns[30:], 1)
    assert_allclose(band.estimate[:-1], scale.centre + weights @ (frame.sales[seen] - scale.centre), rtol=1e-7)
    assert_allclose(band.high - band.estimate, scale.step * np.sqrt([*np.diag(left), left.sum()]), rtol=1e-6)


def test_a_planted_lag_and_december_are_recovered():
    frame = monthly_frame(ahead=6)
    found = forecast(table_of(frame), LAGGED)
    (own,) = found.outlooks
    assert own.coefficients[0].raw.low < 4 < own.coefficients[0].raw.high
    truth = 800 + 3 * frame.index + 300 * (frame.month.dt.month == 12) + 4 * frame.ads.shift()
    assert_allclose(found.band.estimate[:-1], truth[-6:], atol=30)
    levels = patterns(own)[0].levels
    assert levels["December"] - levels.drop("December").mean() == pytest.approx(300, abs=45)
    assert next(season_sentences(own)).startswith("December runs 2")


def test_a_steady_daily_season_gets_a_band_as_wide_as_its_noise(case):
    table = case("daily_season.csv")
    days, y = np.arange(len(table)), table["sales"].numbers
    angles = 2 * np.pi * days / 365.25
    columns = np.column_stack([days**0, days, np.sin(angles), np.cos(angles)])
    noise = np.std(y - columns @ np.linalg.lstsq(columns, y)[0])
    band = forecast(table, spec_of("sales", "", "time=date&ahead=90")).band
    assert_allclose((band.high - band.low)[:-1] / 2, 1.96 * noise, rtol=0.1)


def test_some_competition_series_are_forecast_about_as_well_as_by_autoets(shared):
    series = json.loads((shared / "tables/series.json").read_text())[::9]
    mase, held, _ = np.mean([judged(each["past"], each["future"]) for each in series], axis=0)
    assert mase < 1.1 * np.mean([each["ets_mase"] for each in series]) and held > 0.88


def test_no_forecast_from_an_earlier_date_sees_what_came_after_it():
    frame = monthly_frame()
    before = of(frame, features="ads").backtest.trials
    start = before["start"].min()
    later = frame.index >= start - (2018 - 1970) * 12
    after = of(
        frame.assign(sales=frame.sales + 5_000 * later, ads=frame.ads * (1 + later)), features="ads"
    ).backtest.trials
    names = [MODEL, LAST_VALUE, "The same month a year before"]
    assert_allclose(after.loc[after["start"] == start, names], before.loc[before["start"] == start, names], rtol=2e-3)


def test_the_naive_forecasts_are_made_at_the_same_horizon():
    frame = monthly_frame()
    trials = of(frame, "ahead=18").backtest.trials.tail(18)
    past = frame.sales[:-18].to_numpy()
    assert (trials[LAST_VALUE] == past[-1]).all()
    assert_allclose(trials["The same month a year before"], np.resize(past[-12:], 18))


def test_a_naive_forecast_that_wins_is_said_to():
    sales = np.r_[100 + 10 * np.arange(30), [390] * 12] + np.sin(np.arange(42))
    found = of(monthly_frame(42).assign(sales=sales))
    assert against_naive(found, found.backtest).endswith(  # twelve times the last value, 390
        "That simple rule did better. Take its answer as a second opinion: about 4,680 for the next 12 months."
    )


@pytest.mark.parametrize(("months", "seasons"), [(23, 0), (24, 1)])
def test_a_season_needs_two_full_cycles(months, seasons):
    found = of(monthly_frame(months))
    assert (
        len(found.outlooks[0].seasons) == seasons and any("two full years" in note for note in notes(found)) != seasons
    )


def test_the_forecast_starts_from_where_the_series_is_now():
    frame = monthly_frame().assign(
        sales=lambda f: 500 + 400 * (f.index >= 62) + np.random.default_rng(0).normal(0, 10, 72)
    )
    assert of(frame).band.estimate[0] == pytest.approx(900, abs=40)


@pytest.mark.parametrize(
    "sales",
    [[7.0] * 30, [0.0] * 30, 2.0 * np.arange(30), [0, 0, 3] * 10, 1e-9 * np.arange(1, 31), 3.0 ** np.arange(30)],
)
def test_odd_series_get_finite_bands_that_are_never_negative(sales):
    band = of(monthly_frame(30).assign(sales=sales)).band
    assert np.isfinite(band.high).all() and (band.low >= 0).all() and (band.low <= band.estimate).all()


def test_groups_that_move_together_get_a_wider_total_than_groups_that_do_not():
    def width(seeds):
        frames = [monthly_frame(48, seed).assign(shop=f"shop {k}") for k, seed in enumerate(seeds)]
        found = of(pd.concat(frames), "ahead=3&group=shop")
        assert found.band.estimate[-1] == pytest.approx(sum(each.band.estimate[-1] for each in found.outlooks))
        return (found.band.high - found.band.low)[-1] / sum((o.band.high - o.band.low)[-1] for o in found.outlooks)

    assert width([1, 1]) == pytest.approx(1) and width([1, 2]) == pytest.approx(0.5**0.5, abs=0.1)
