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

SERIES = Path(__file__).parents[2] / "shared/tables/series.json"


def judged(past: list[float], future: list[float], months: int = 1) -> tuple[float, float, bool]:
    """Returns the MASE, the share of the periods inside the band, and whether their total is inside its own."""
    dates = pd.date_range("1980-01-01", periods=len(past), freq=f"{months}MS")
    table = Table.from_frame(pd.DataFrame({"date": dates, "sales": past}))
    band, year = forecast(table, Spec("sales", time="date", question=ForecastQuestion(len(future)))).band, 12 // months
    inside = (band.low <= (actual := np.append(future, sum(future)))) & (actual <= band.high)
    scale = np.abs(np.subtract(past[year:], past[:-year])).mean()
    return np.abs(band.estimate - actual)[:-1].mean() / scale, inside[:-1].mean(), inside[-1]


def run() -> None:
    use_one_thread()
    series = pd.DataFrame(json.loads(SERIES.read_text()))
    header("set", "series", "MASE", "AutoETS", "ratio", "95% bands hold", "the total's holds")
    for name, own in series.groupby("set"):
        mase, periods, totals = np.mean(list(map(judged, own["past"], own["future"])), axis=0)
        peer = own["ets_mase"].mean()
        row(name, len(own), f"{mase:.3f}", f"{peer:.3f}", f"{mase / peer:.3f}", f"{periods:.1%}", f"{totals:.1%}")
