"""The forecast's numbers."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, norm
from statsmodels.tsa.statespace.kalman_filter import KalmanFilter

from benchmarks.forecast import judged
from core.questions.forecast.backtest import LAST_VALUE, MODEL
from core.questions.forecast.ensemble import Member, Scale
from core.questions.forecast.forecast import forecast
from core.questions.forecast.model import Calendar, sources
from core.questions.forecast.process import covariance, tuned
from core.questions.forecast.seasons import seasons_of
from core.questions.forecast.sentences import against_naive, notes, season_sentences
from core.questions.forecast.special_days import SpecialDays
from core.rows.periods import Period
from tests.making import monthly_frame, spec_of, table_of

LAGGED = spec_of("sales", "before", "time=month&ahead=6&compute=before:lag:ads:1")


def of(frame, more="ahead=12", features=""):
    return forecast(table_of(frame), spec_of("sales", features, f"time=month&{more}"))


def test_the_forecast_equals_the_kalman_filters():
    """statsmodels is given the same model in state-space form, with the same variances."""
    frame, months = monthly_frame(30, ahead=4), Period("M", 1)
    y = frame.sales.mask(frame.index == 9).to_numpy()
    x, index = ((frame.ads - frame.ads.mean()) / frame.ads.std()).to_numpy()[:, None], np.arange(34)
    calendar = Calendar.of(months, index, tuple(seasons_of(months)), SpecialDays())
    member = Member.of(y[:30], calendar, [30], 4, features=x)
    noise, vague, level, slope, steady, swing, size, drift, _ = (s.variance for s in member.posterior.sources)

    design = np.column_stack([np.tile([1, 0, 0, 1], (34, 1)), calendar.seasons["year"], x])
    kalman = KalmanFilter(1, 16, 16, tolerance=0)
    kalman.bind(member.scale.fitted(y)[:, None])
    transition = np.diag([1, 0.9, 1, 0.7, *[1.0] * 12])
    transition[0, 1:3] = 1
    kalman["design"], kalman["transition"], kalman["selection"] = (
        np.asfortranarray(design.T[None]),
        transition,
        np.eye(16),
    )
    kalman["state_cov"], kalman["obs_cov"] = np.diag([level, slope, 0, swing, *[drift] * 11, 0]), [[noise]]
    kalman.initialize_known(np.zeros(16), np.diag([vague, slope / 0.19, steady, swing / 0.51, *[size] * 11, vague]))
    theirs, ours = kalman.filter(), member.forecast(30, x[30:])
    assert_allclose(ours.mean, theirs.forecasts[0, 30:], rtol=1e-5)
    assert_allclose(ours.errors**2, theirs.forecasts_error_cov[0, 0, 30:], rtol=1e-5)
    assert_allclose(member.posterior.errors, theirs.standardized_forecasts_error[0, member.posterior.seen], atol=1e-5)


def test_the_tuned_variances_are_those_that_a_plain_search_finds():
    y = Scale.learn(sales := monthly_frame(48).sales.to_numpy(), False).fitted(sales)
    calendar = Calendar.of(Period("M", 1), np.arange(48), tuple(seasons_of(Period("M", 1))), SpecialDays())
    model, places = sources(calendar, np.empty((48, 0)), False), np.arange(48)
    free, level = [each for each in model if each.tuned], [each for each in model if not each.tuned]

    def loss(log_sds):
        matrix = covariance(level, places, places)
        matrix += sum(np.exp(2 * sd) * each.shape(places, places) for sd, each in zip(log_sds, free, strict=True))
        prior = norm.logpdf(log_sds, [each.log_sd for each in free], 2).sum()
        return -multivariate_normal.logpdf(y, cov=matrix) - prior

    best = minimize(loss, [each.log_sd for each in free], method="Powell").fun
    assert loss([each.log_sd for each in tuned(model, y) if each.tuned]) < best + 0.2


def test_a_planted_lag_and_december_are_recovered():
    frame = monthly_frame(ahead=6)
    found = forecast(table_of(frame), LAGGED)
    (own,) = found.outlooks
    assert own.coefficients[0].raw.low < 4 < own.coefficients[0].raw.high
    truth = 800 + 3 * frame.index + 300 * (frame.month.dt.month == 12) + 4 * frame.ads.shift()
    assert_allclose(found.band.estimate[:-1], truth[-6:], atol=30)
    levels = own.patterns[0].levels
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
