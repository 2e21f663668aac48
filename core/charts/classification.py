"""The pictures of a model of chances."""

from __future__ import annotations

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.charts import base
from core.charts.altair import alt
from core.explain.classification import outcomes


def _over_diagonal(top: float, layers: list[alt.Chart], x: alt.X, y: alt.Y) -> base.Chart:
    diagonal = base.on(pd.DataFrame({"x": [0, top], "y": [0, top]})).mark_line(color=base.GREY, strokeDash=[4, 3])
    return alt.LayerChart(layer=[diagonal.encode(x, y), *layers]).properties(height=base.HEIGHT - 50)


def gains_curve(analysis: Analysis) -> base.Chart:
    found, shares = outcomes(analysis), np.linspace(0, 1, 101)
    assert found
    x, y = base.x("x", "Rows taken, likeliest first (%)"), base.y("y", f"{analysis.design.target.name} found (%)")
    line = base.on(pd.DataFrame({"x": 100 * shares, "y": 100 * found.gains(shares)})).mark_line(color=base.BLUE)
    return _over_diagonal(100, [line.encode(x, y, tooltip=[base.tip("x", "Rows, %"), base.tip("y", "Found, %")])], x, y)


def calibration_plot(analysis: Analysis, cross_validated: bool = False) -> base.Chart:
    found = outcomes(analysis, cross_validated)
    assert found
    frame = found.calibration().rename(columns={"predicted": "x", "actual": "y"})
    frame[["x", "y", "low", "high"]] *= 100
    x, y = base.x("x", "Chance given (%)"), base.y("y", title := "How often it happened (%)")
    chart = base.on(frame).encode(
        x, tooltip=[base.tip("x", "Given"), base.tip("y", "Happened"), base.tip("rows", "Rows")]
    )
    ranges = chart.mark_rule(color=base.BLUE).encode(base.y("low", title), y2="high:Q")
    dots = chart.mark_point(filled=True, size=70, opacity=1, color=base.BLUE).encode(y)
    return _over_diagonal(float(frame[["x", "high"]].max(axis=None)), [ranges, dots], x, y)
