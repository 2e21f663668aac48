"""Estimates with their intervals: one for each of some labels, or along a number."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from core.charts import base
from core.charts.altair import alt
from core.charts.filled import Filled, described, in_order, named

Point = tuple[str | float, float, float, float]  # the label or position, the estimate, and its interval's ends


def interval_plot(points: Sequence[Point], title: str, zero: bool = True, step: int = 26) -> base.Chart:
    frame = in_order({name: [point[k] for point in points] for k, name in enumerate(["name", "value", "low", "high"])})
    return Filled(_intervals(title, zero), {"points": frame}, {"height": 70 + step * len(frame)})


@described
def _intervals(title: str, zero: bool) -> alt.LayerChart:
    tips = [alt.Tooltip("name:N", title="Of"), *(base.tip(f, f.capitalize()) for f in ("value", "low", "high"))]
    chart = named("points").encode(base.names_y("name"), tooltip=tips)
    dots = chart.mark_point(filled=True, size=70, opacity=1, color=base.BLUE).encode(base.x("value", title, padding=8))
    ranges = chart.mark_rule(color=base.BLUE, strokeWidth=2).encode(base.x("low", title), x2="high:Q")
    layers = [dots, ranges, *([base.zero_rule("x")] if zero else [])]
    return alt.LayerChart(layer=layers)


def band_plot(points: Sequence[Point], across: str, up: str) -> base.Chart:
    return Filled(_band(across, up), {"points": pd.DataFrame(points, columns=["x", "value", "low", "high"])})


@described
def _band(across: str, up: str) -> alt.LayerChart:
    chart = named("points").encode(base.x("x", across))
    band = chart.mark_area(color=base.BLUE, opacity=0.2).encode(base.y("low", up), y2="high:Q")
    line = chart.mark_line(color=base.BLUE, point={"color": base.BLUE}).encode(base.y("value", up))
    return (band + line + base.zero_rule("y")).properties(height=base.HEIGHT - 80)
