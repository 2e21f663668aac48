import numpy as np
import pandas as pd
import pytest

from core.analysis import analyse
from core.checks.run import findings
from core.explain.effects import Effects
from core.explain.notes import model_notes
from core.explain.sentences import describe
from tests.making import spec_of, table_of


def said(analysis):
    effects = (describe(analysis, Effects(analysis).of(name)) for name in analysis.spec.feature_names)
    return " ".join([*model_notes(analysis), *effects, *(finding.message for finding in findings(analysis))])


@pytest.mark.parametrize("more", ["", "time=date"])
def test_a_steady_season_is_not_called_a_shared_trend(case, more):
    words = said(analyse(case("daily_season.csv"), spec_of("sales", "date", more)))
    assert "share a trend" not in words and "differs by the month" in words


@pytest.mark.parametrize(("times", "period"), [(np.arange(96), 12), (np.arange(400) / 4, 11.3)])
def test_a_season_in_numbered_times_is_found_with_its_period(times, period):
    rng = np.random.default_rng(0)
    x = rng.normal(size=len(times))
    y = x + 5 * np.sin(2 * np.pi * times / period) + 0.5 * rng.normal(size=len(times))
    analysis = analyse(table_of(t=times, x=x, y=y), spec_of("y", "x", "time=t"))
    assert analysis.time_pattern.period == pytest.approx(period, rel=0.01) and "a steady season" in said(analysis)


def test_unrelated_random_walks_are_still_said_to_share_only_a_trend():
    def drifts(seed):
        x, y = np.random.default_rng(seed).normal(size=(2, 60)).cumsum(axis=1)
        table = table_of(t=pd.date_range("2020", periods=60, freq="MS"), x=x, y=y)
        return analyse(table, spec_of("y", "x", "time=t")).nonstationary

    assert sum(map(drifts, range(40))) >= 38


def test_a_correlation_of_yearly_averages_is_called_that(case):
    table = case("model_year_runs.csv")
    analysis = analyse(table, spec_of("price", "year km"))
    means = pd.Series(analysis.in_sample.residuals).groupby(table["year"].numbers).mean().to_numpy(copy=True)
    means -= means.mean()
    expected = means[1:] @ means[:-1] / (means @ means)
    assert f"the average miss of each “year” goes with the next, at a correlation of {expected:.2f}" in said(analysis)
