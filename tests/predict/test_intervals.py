"""Prediction intervals hold as many new rows as they say, in the cases where that is hardest."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.intervals import PLAIN, draw
from core.analysis import analyse
from core.predict.predictor import Predictor
from tests.making import spec_of, table_of


def test_fifty_rows_whose_spread_grows_are_covered_in_each_third():
    rng, thirds = np.random.default_rng(1), []
    for _ in range(40):
        predictor, new = Predictor(analyse(draw(rng, 50, "growing"), PLAIN)), draw(rng, 600, "growing")
        found = predictor.predict(new)
        inside = (found.low <= new["y"].numbers) & (new["y"].numbers <= found.high)
        thirds.append(inside[np.argsort(found.estimate)].reshape(3, -1).mean(axis=1))
    assert np.mean(thirds, axis=0).min() >= 0.92


def test_a_month_ahead_is_as_sure_as_that_month_has_been(case):
    table = case("daily_season.csv")
    analysis = analyse(table, spec_of("sales", "date", "month=date&time=date"))
    found = Predictor(analysis).predict(case("daily_season_new.csv"))
    spreads = pd.Series(analysis.in_sample.residuals).groupby(table["date"].values.dt.month).std()
    ratios = (found.high - found.low) / 2 / (1.96 * spreads[[1, 6]])
    assert ratios.between(0.9, 1.6).all()


def homes(rng, rows):
    frame = pd.DataFrame({"area": rng.normal(120, 40, rows), "age": rng.uniform(0, 80, rows)})
    frame["town"] = rng.choice(["a", "b", "c"], rows)
    return frame.assign(price=3 * frame.area - frame.age + 60 * (frame.town == "c") + rng.normal(0, 15, rows))


@pytest.mark.parametrize("more", ["", "se=classical", "estimator=ridge"])
@pytest.mark.parametrize("blank", [[], ["area"], ["age"], ["town"], ["area", "age"]])
def test_a_filled_gap_is_said_and_its_interval_is_as_wide_as_not_knowing_makes_it(blank, more):
    """The model has met gaps in age, and none in the other features."""
    rng = np.random.default_rng(0)
    frame, new = homes(rng, 600), homes(rng, 3_000)
    frame.loc[::8, "age"] = np.nan
    analysis = analyse(table_of(frame), spec_of("price", "area age town", f"fill=yes&{more}"))
    found = Predictor(analysis).predict(table_of(new.assign(**dict.fromkeys(blank, np.nan))))
    assert np.mean((found.low < new.price) & (new.price < found.high)) >= 0.93
    assert np.mean(found.high - found.low) / 2 < 2.4 * np.sqrt(np.mean((new.price - found.estimate) ** 2))
    assert all(name in found.notes[0] for name in blank) and found.filled.all() == bool(blank)
    assert found.extrapolated.mean() < 0.05
