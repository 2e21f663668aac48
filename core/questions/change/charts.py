"""The pictures of a change."""

from __future__ import annotations

import numpy as np
import pandas as pd

from core.charts import base
from core.charts.altair import alt
from core.data.table import SECONDS_A_DAY
from core.questions.change import sentences, tables
from core.questions.change.answer import Change
from core.spec.reading import Kind

_LINES = {"actual": "What happened", "without": "Without it"}
_MOST_MARKED, _LEAST_BEFORE = 40, 60


def _since(change: Change) -> str:
    return f"{change.panel.noun.capitalize()}s since the change"


def _steps(name: str, values: np.ndarray) -> alt.X:
    """An axis of whole periods has no tick between them."""
    return base.x("x", name, values, nice=False, padding=10).axis(format="d", tickMinStep=1, labelOverlap=True)


def _mark(x: alt.X, at: float) -> alt.LayerChart:
    chart = base.on(pd.DataFrame({"x": [at]})).encode(x)
    label = chart.mark_text(
        text="The change", align="left", baseline="bottom", dx=5, y={"expr": "height - 3"}, color=base.GREY
    )
    return chart.mark_rule(color=base.GREY, strokeDash=[4, 3]) + label


def happened(change: Change) -> base.Chart:
    """What happened to the changed groups, beside what would have."""
    panel, paths, name = change.panel, change.found.paths, change.spec.time or ""
    start = 0 if change.staggered else int(panel.starts.min())
    paths = paths.loc[start - max(_LEAST_BEFORE, 3 * (paths.index.max() - start)) :]
    numbers = np.append(paths.index, [start - 1, start])
    if change.staggered:
        times, x = numbers, _steps(_since(change), numbers)
    elif panel.period and change.table[name].kind is Kind.DATE:
        times, x = panel.period.time(numbers) * 1000 * SECONDS_A_DAY, base.date_x("x", name)
    else:
        times = np.interp(numbers, panel.index, panel.moments)
        x = base.x("x", name, times, nice=False, padding=10) if (times % 1).any() else _steps(name, times)
    points = sentences.in_points(change)
    frame = (paths * (100 if points else 1)).assign(x=times[:-2]).melt("x", var_name="line", value_name="y")
    legend = alt.Legend(title=None, orient="top", symbolType="stroke", symbolSize=400, symbolStrokeWidth=2.5)
    domain = list(_LINES.values())
    lines = base.on(frame.replace({"line": _LINES})).encode(
        x,
        base.y("y", f"{change.target} (%)" if points else change.target),
        alt.Color("line:N", scale=alt.Scale(domain=domain, range=[base.BLUE, base.ORANGE]), legend=legend),
        tooltip=[alt.Tooltip("line:N", title="Line"), base.tip("y", "Value")],
    )
    dashes = alt.StrokeDash("line:N", scale=alt.Scale(domain=domain, range=[[1, 0], [6, 3]]), legend=legend)
    layers = [lines.mark_line(strokeWidth=2.5 if len(paths) < 150 else 1.2).encode(dashes), _mark(x, times[-2:].mean())]
    return alt.LayerChart(layer=layers).properties(height=base.HEIGHT + 20)


def by_period(change: Change) -> base.Chart:
    frame, points = tables.by_period(change), sentences.in_points(change)
    if frame["low"].notna().any():  # a lone point, which rests on one group, would look like the surest
        frame = frame.dropna(subset="low")
    frame = (frame.drop(columns="since") * (100 if points else 1)).assign(x=frame["since"])
    name, x = f"Difference in {change.target}" + ", in points" * points, _steps(_since(change), frame["x"].to_numpy())
    tips = [
        base.tip("x", _since(change)),
        *(base.tip(field, field.capitalize()) for field in ("estimate", "low", "high")),
    ]
    layers = [base.zero_rule("y"), _mark(x, -0.5)]
    for own, colour in ((frame[frame["x"] < 0], base.GREY), (frame[frame["x"] >= 0], base.BLUE)):
        chart = base.on(own).encode(x, tooltip=tips)
        few = len(own) <= _MOST_MARKED
        ranges = chart.mark_rule(color=colour, strokeWidth=2) if few else chart.mark_area(color=colour, opacity=0.2)
        middle = (
            chart.mark_point(filled=True, size=55, opacity=1, color=colour) if few else chart.mark_line(color=colour)
        )
        layers += [ranges.encode(base.y("low", name), y2="high:Q"), middle.encode(base.y("estimate", name))]
    return alt.LayerChart(layer=layers).properties(height=base.HEIGHT - 30)
