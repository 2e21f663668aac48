"""Bar charts, most of them for Diagnostics."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core import limits
from core.analysis import Analysis
from core.charts import base
from core.charts.altair import alt
from core.charts.filled import Filled, described, in_order, named
from core.checks import collinearity
from core.checks.duplicates import duplicates
from core.checks.overfit import errors
from core.checks.overlap import group_scores
from core.words import number, short

_BINS = 40


def bar_chart(bars: Sequence[tuple[str, float, str]], title: str, lines: Sequence[float] = ()) -> base.Chart:
    """Each is a name, a length and the figure written at its end."""
    frame = in_order(
        {name: [bar[k] for bar in bars[: limits.MAX_BARS]] for k, name in enumerate(["name", "value", "figure"])}
    )
    room = pd.DataFrame({"value": [1.25 * (max([*frame["value"], *lines, 0]) or 1)]})  # for the longest bar's figure
    return Filled(_bars(title, tuple(lines)), {"bars": frame, "room": room}, {"height": 80 + 26 * len(frame)})


@described
def _bars(title: str, lines: tuple[float, ...]) -> alt.LayerChart:
    x = base.x("value", title, zero=True, nice=False)
    tips = [alt.Tooltip("name:N", title="Of"), alt.Tooltip("figure:N", title=base.title(title))]
    chart = named("bars").encode(x, base.names_y("name"), tooltip=tips)
    layers = [chart.mark_bar(color=base.BLUE, size=16), named("room").mark_rule(opacity=0).encode(x)]
    if lines:
        layers.append(base.on(pd.DataFrame({"value": lines})).mark_rule(color=base.ORANGE, strokeDash=[5, 4]).encode(x))
    layers.append(chart.mark_text(align="left", dx=4, color=base.GREY).encode(text="figure:N"))
    return alt.LayerChart(layer=layers)


def inflation_bars(analysis: Analysis) -> base.Chart:
    found = collinearity.overlaps(analysis)
    longest = 1.2 * max([collinearity.PROBLEM, *(each.vif for each in found if np.isfinite(each.vif))])
    bars = [(e.feature, e.vif, number(e.vif, 2)) if np.isfinite(e.vif) else (e.feature, longest, "∞") for e in found]
    title = "VIF" if len(bars) <= limits.MAX_BARS else f"VIF (the {limits.MAX_BARS} highest)"
    return bar_chart(bars, title, (collinearity.CAUTION, collinearity.PROBLEM))


def error_bars(analysis: Analysis) -> base.Chart:
    sizes = zip(("Rows it learnt from", "Rows it had not seen"), errors(analysis) or (), strict=False)
    return bar_chart(
        [(name, size, number(size)) for name, size in sizes], f"Typical miss in {analysis.design.target.label}"
    )


def gap_bars(analysis: Analysis) -> base.Chart:
    return bar_chart([(name, gaps, f"{gaps:,}") for name, gaps in analysis.selection.gaps], "Rows that lack a value")


def duplicate_bars(analysis: Analysis) -> base.Chart:
    counted = duplicates(analysis)
    assert counted
    counts = {"Found": counted.found, "Expected by chance": round(counted.by_chance, 1)}
    return bar_chart(
        [(name, rows, short(rows)) for name, rows in counts.items()], "Scored rows with a copy in training"
    )


def target_histogram(analysis: Analysis) -> base.Chart:
    target = analysis.design.target
    counts, edges = np.histogram(target.actual(analysis.table, analysis.split.rows), _BINS)
    frame = pd.DataFrame({"low": edges[:-1], "high": edges[1:], "rows": counts, "zero": 0})
    tips = [base.tip("low", "From"), base.tip("high", "To"), base.tip("rows", "Rows")]
    bars = base.on(frame).mark_rect(color=base.BLUE)
    x, y = base.x("low", target.name, edges), base.y("rows", "Rows", zero=True)
    return bars.encode(x, y, x2="high:Q", y2="zero:Q", tooltip=tips).properties(height=base.HEIGHT - 50)


def overlap_histogram(analysis: Analysis) -> base.Chart:
    found = group_scores(analysis)
    assert found
    edges = np.histogram_bin_edges(np.concatenate(list(found.values())), _BINS)
    parts = (
        pd.DataFrame(
            {"x": (edges[1:] + edges[:-1]) / 2, "y": 100 * np.histogram(own, edges)[0] / len(own), "group": name}
        )
        for name, own in found.items()
    )
    legend = alt.Legend(title=base.title(analysis.spec.question.features[0]), orient="bottom")
    colour = alt.Color("group:N", scale=alt.Scale(range=base.PALETTE), legend=legend)
    x, y = (
        base.x("x", "Which group the controls point to"),
        base.y("y", "Share of the group (%)", zero=True).stack(None),
    )
    areas = base.on(pd.concat(parts)).mark_area(opacity=0.5, interpolate="step")
    return areas.encode(x, y, colour).properties(height=base.HEIGHT)
