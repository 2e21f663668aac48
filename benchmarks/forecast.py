"""Forecasts of the monthly competition series in ../shared/tables/series.json, against AutoETS's."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.markdown import header, row
from core.data.table import Table
from core.questions.forecast.forecast import forecast
from core.questions.forecast.question import ForecastQuestion
from core.spec.spec import Spec
from core.threads import use_one_thread

TABLES = Path(__file__).parents[2] / "shared/tables"


def judged(past: list[float], future: list[float], months: int = 1) -> tuple[float, float, bool]:
    """Returns the MASE, the share of the periods inside the band, and whether their total is inside its own."""
    dates = pd.date_range("1980-01-01", periods=len(past), freq=f"{months}MS")
    table = Table.from_frame(pd.DataFrame({"date": dates, "sales": past}))
    band, year = forecast(table, Spec("sales", time="date", question=ForecastQuestion(len(future)))).band, 12 // months
    inside = (band.low <= (actual := np.append(future, sum(future)))) & (actual <= band.high)
    scale = np.abs(np.subtract(past[year:], past[:-year])).mean()
    return np.abs(band.estimate - actual)[:-1].mean() / scale, inside[:-1].mean(), inside[-1]


def judged_daily(frame: pd.DataFrame, ahead: int, holidays: str) -> tuple[float, float]:
    """Returns the mean absolute error over the last days of `y`, and the share of them inside the band."""
    table, actual = Table.from_frame(frame[:-ahead]), frame["y"].to_numpy()[-ahead:]
    band = forecast(table, Spec("y", time="day", holidays=holidays, question=ForecastQuestion(ahead))).band
    return np.abs(band.estimate[:-1] - actual).mean(), ((band.low[:-1] <= actual) & (actual <= band.high[:-1])).mean()


def run() -> None:
    use_one_thread()
    series = pd.DataFrame(json.loads((TABLES / "series.json").read_text()))
    header("set", "series", "MASE", "AutoETS", "ratio", "95% bands hold", "the total's holds")
    for name, own in series.groupby("set"):
        mase, periods, totals = np.mean(list(map(judged, own["past"], own["future"])), axis=0)
        peer = own["ets_mase"].mean()
        row(name, len(own), f"{mase:.3f}", f"{peer:.3f}", f"{mase / peer:.3f}", f"{periods:.1%}", f"{totals:.1%}")

    header("daily series", "mean error", "without holidays", "Prophet", "ratio", "95% bands hold")
    for name, about in json.loads((TABLES / "daily/daily.json").read_text()).items():
        frame = pd.read_csv(TABLES / f"daily/{name}.csv", parse_dates=["day"])
        (error, held), (plain, _) = (judged_daily(frame, about["ahead"], each) for each in (about["holidays"], ""))
        peer = about["prophet_mae"]
        row(name, f"{error:.4g}", f"{plain:.4g}", f"{peer:.4g}", f"{error / peer:.3f}", f"{held:.1%}")
