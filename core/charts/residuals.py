"""The diagnostic scatter plots: the points, and the guide that each is read against."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from core.analysis import Analysis
from core.charts import base
from core.charts.altair import alt
from core.charts.scatter import ScatterData, scatter_data
from core.checks.finding import Plot, View
from core.checks.influence import CAUTION, PROBLEM
from core.data.table import Table
from core.rows.sampling import sample, thin

_MARKS = 1_200  # a page has a dozen of these
_SMOOTHED_ROWS, _LINE_POINTS = 4_000, 120
_MOST_LABELS = 5
_LABEL_ROOM = (0.25, 0.07)  # shares of the plot's width and height


def scatter(analysis: Analysis, plot: Plot, marked: tuple[int, ...] = (), pickable: bool = False) -> base.Chart:
    """Returns a diagnostic scatter plot, with the `marked` rows ringed and named.

    A pickable chart has the selections `click` and `brush`, which `scatter.selected_rows` turns into rows.
    """
    whole = scatter_data(analysis, plot)
    is_marked = np.isin(whole.rows, marked)
    shown = np.union1d(thin([whole.x.values, whole.y.values], _MARKS), np.flatnonzero(is_marked))
    some = whole.subset(shown)
    frame = _frame(some).assign(at=some.rows, row=analysis.table.row_names(some.rows))
    y = base.y("y", whole.y.title, whole.y.values[shown], padding=8, **_domain_if_constant(whole.y.values))
    x, colour = x_encoding(whole), _colour(whole)

    tips = [base.ROW_TIP, _x_tip(whole), base.tip("y", whole.y.title)]
    if plot.view is View.LEVERAGE:
        frame["cooks"] = analysis.in_sample.cooks[np.searchsorted(analysis.in_sample.rows, some.rows)]
        tips.append(base.tip("cooks", "Cook's distance"))
    shape: dict[str, Any] = {"shape": alt.Shape("series:N", legend=_legend(whole))} if whole.series else {}
    points = base.dots(frame).encode(x, y, tooltip=tips, **colour, **shape)
    if pickable:
        click = alt.selection_point(name="click", fields=["at"], empty=False)
        brush = alt.selection_interval(name="brush", encodings=["x", "y"], empty=False, zoom=False)
        points = points.add_params(click, brush).encode(
            stroke=alt.when(click | brush).then(alt.value(base.ORANGE)).otherwise(alt.value(None))
        )

    layers = [points, *(guide.encode(x, y) for guide in _guides(analysis, plot, whole))]
    if plot.view not in (View.QUANTILES, View.LEVERAGE, View.TARGET):
        layers.append(_trend(whole, 2 if plot.view is View.ORDER else 8).encode(x, y, **colour))
    if plot.view not in (View.QUANTILES, View.SPREAD, View.TARGET):
        layers.append(base.zero_rule("y"))
    if is_marked.any():
        layers += [layer.encode(x, y) for layer in _rings(analysis.table, whole, is_marked)]
    chart = alt.LayerChart(layer=layers).properties(height=base.HEIGHT + (70 if whole.series else 0))
    return base.sampled(chart, len(shown), len(whole.rows))


def _frame(data: ScatterData) -> pd.DataFrame:
    axes = {"x": data.x, "y": data.y} | ({"series": data.series} if data.series else {})
    return pd.DataFrame(
        {
            name: [axis.labels[int(k)] for k in axis.values] if axis.labels else axis.values
            for name, axis in axes.items()
        }
    )


def x_encoding(data: ScatterData) -> alt.X:
    if data.x.labels:
        axis = alt.Axis(
            labelAngle=-45 if len(data.x.labels) > 5 else 0,
            labelLimit=110,
            labelExpr=base.BOTH_ENDS,
            labelOverlap=True,
            labelFlush=False,
        )
        # On a band scale, which the ticks would bring, a brush takes every level whose band it touches.
        scale = alt.Scale(type="point", padding=0.5, domain=list(data.x.labels))
        return alt.X("x:N", title=base.title(data.x.title), scale=scale, axis=axis)
    if data.x.dated:
        return base.date_x("x", data.x.title)
    ends = [data.x.values.min(), data.x.values.max()] if len(data.rows) else None
    kind = "log" if data.x.log else "linear"
    return base.x("x", data.x.title, ends, type=kind, padding=10, nice=False, **_domain_if_constant(data.x.values))


def _domain_if_constant(values: np.ndarray) -> dict[str, Any]:
    """Returns a scale's domain for values that differ by rounding at most, such as a balanced design's leverages.

    Left to itself, such an axis has no length, and a brush anywhere along it takes the points.
    """
    if not len(values) or np.ptp(values) > 1e-14 * np.abs(values).max():
        return {}
    value = float(values[0])
    margin = abs(value) / 2 or 1
    return {"domain": [value - margin, value + margin]}


def _x_tip(data: ScatterData) -> alt.Tooltip:
    if data.x.dated:
        return alt.Tooltip("x:T", title=base.title(data.x.title), timeUnit="utcyearmonthdate")
    return alt.Tooltip("x:N", title=base.title(data.x.title)) if data.x.labels else base.tip("x", data.x.title)


def _legend(data: ScatterData) -> alt.Legend:
    assert data.series
    return alt.Legend(
        title=base.title(data.series.title), orient="bottom", columns=4, symbolOpacity=1, symbolStrokeWidth=0
    )


def _colour(data: ScatterData) -> dict[str, Any]:
    return (
        {"color": alt.Color("series:N", scale=alt.Scale(range=base.PALETTE), legend=_legend(data))}
        if data.series
        else {}
    )


def _trend(data: ScatterData, span: float) -> alt.Chart:
    """Returns the layer that shows each level's mean or a smoother, for each series."""
    members = [data.series.values == k for k in np.unique(data.series.values)] if data.series else [slice(None)]
    lines = [_frame(_smoothed(data.subset(np.arange(len(data.rows))[own]), span)) for own in members]
    chart = base.on(pd.concat(lines))
    if data.x.labels and not data.series:
        return chart.mark_tick(color=base.ORANGE, thickness=3, size=18, opacity=1)
    line = chart.mark_line(color=base.ORANGE, strokeWidth=2.5)
    return line.encode(strokeDash=alt.StrokeDash("series:N", legend=_legend(data))) if data.series else line


def _smoothed(data: ScatterData, span: float) -> ScatterData:
    """Returns a lowess line with a window of `span` × √n rows, or the mean at each x if x takes few values."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    some = data.subset(sample(len(data.rows), _SMOOTHED_ROWS))
    some = some.subset(np.argsort(some.x.values, kind="stable"))
    count, smooth = len(some.rows), some.y.values
    _, firsts, codes = np.unique(some.x.values, return_index=True, return_inverse=True)
    few_values = len(firsts) <= 5 or (len(firsts) <= 15 and count > 4 * len(firsts))
    if not data.x.labels and not few_values:
        frac = min(1.0, max(min(0.6, span / count**0.5), 6 / count))
        x = np.log(some.x.values) if data.x.log else some.x.values
        width = np.ptp(np.percentile(x, [1, 99])) or np.ptp(x)
        # Ties are broken by a tiny offset, since a window with a single x has no slope.
        x = (x - np.median(x)) / width + np.linspace(0, 1e-4, count)
        smooth = lowess(smooth, x, frac, it=0, delta=0.003, return_sorted=False)
    means = np.bincount(codes, smooth) / np.bincount(codes)
    kept = np.arange(len(firsts))
    if len(firsts) > _LINE_POINTS:
        # Beyond the outermost hundredth of the rows, a line would only guess.
        kept = np.unique(codes[np.linspace(0.01 * count, 0.99 * count, _LINE_POINTS).astype(int)])
    line = some.subset(firsts[kept])
    line.y.values[:] = means[kept]
    return line


def _guides(analysis: Analysis, plot: Plot, data: ScatterData) -> list[alt.Chart]:
    if not len(data.rows) or plot.view not in (View.QUANTILES, View.LEVERAGE):
        return []
    return _qq_band(data) if plot.view is View.QUANTILES else _cooks_contours(data, analysis.in_sample.rank)


def _qq_band(data: ScatterData) -> list[alt.Chart]:
    """Returns the Q-Q plot's diagonal, and the pointwise 95% band of a normal sample's order statistics."""
    count = len(data.rows)
    grid = np.linspace(data.x.values.min(), data.x.values.max(), _LINE_POINTS)
    ranks = np.unique(np.clip(np.round(special.ndtr(grid) * count + 0.5), 1, count))
    low, high = (special.ndtri(special.betaincinv(ranks, count + 1 - ranks, q)) for q in (0.025, 0.975))
    x = special.ndtri((ranks - 0.5) / count)
    band = base.on(pd.DataFrame({"x": x, "y": low, "high": high})).mark_area(color=base.ORANGE, opacity=0.2)
    diagonal = base.on(pd.DataFrame({"x": x[[0, -1]], "y": x[[0, -1]]})).mark_line(color=base.GREY, strokeDash=[4, 3])
    return [band.encode(y2="high:Q"), diagonal]


def _cooks_contours(data: ScatterData, terms: int) -> list[alt.Chart]:
    """Returns the labelled contours of Cook's distance that come near the points."""
    top, right = max(3.0, 1.1 * float(np.abs(data.y.values).max())), min(0.99, 1.1 * float(data.x.values.max()))
    curves = []
    for distance in (CAUTION, PROBLEM):
        left = distance * terms / (top**2 + distance * terms)
        if terms and left < right:
            leverage = np.geomspace(left, right, 40)
            height = np.sqrt(distance * terms * (1 - leverage) / leverage)
            label = f"Cook's {distance:g}"
            curves += [
                pd.DataFrame({"x": leverage, "y": side * height, "curve": f"{label} {side}", "label": label})
                for side in (1, -1)
            ]
    if not curves:
        return []
    lines = base.on(pd.concat(curves)).mark_line(color=base.ORANGE, strokeDash=[5, 4], strokeWidth=1.5)
    starts = pd.concat([curves[1].iloc[[0]], *([curves[2].iloc[[0]]] if curves[2:] else [])])
    names = base.on(starts).mark_text(color=base.GREY, align="left", dx=12, fontSize=11)
    return [lines.encode(detail="curve:N"), names.encode(text="label:N")]


def _rings(table: Table, data: ScatterData, is_marked: np.ndarray) -> list[alt.Chart]:
    """Returns a ring around each marked point, and labels for the first few."""
    frame = _frame(data.subset(is_marked)).assign(
        label=[f"Row {row + 1}" for row in table.in_file(data.rows[is_marked])]
    )
    on_right = pd.Series(data.x.values[is_marked] > (data.x.values.min() + data.x.values.max()) / 2)
    named = frame.iloc[_apart(data, is_marked)]
    # No fill, so that the point inside a ring can still be hovered and clicked.
    layers = [base.on(frame).mark_point(size=260, color=base.ORANGE, strokeWidth=2, opacity=1, filled=False, fill=None)]
    for right, part in named.groupby(on_right):
        style: dict[str, Any] = {"align": "right", "dx": -6} if right else {"align": "left", "dx": 6}
        layers.append(
            base.on(part).mark_text(color=base.ORANGE, fontWeight="bold", dy=-14, **style).encode(text="label:N")
        )
    return layers


def _apart(data: ScatterData, is_marked: np.ndarray) -> list[int]:
    """Returns the first few marked points whose labels would not overprint each other."""
    x = np.log(data.x.values) if data.x.log else data.x.values
    spots = np.column_stack([values[is_marked] / (np.ptp(values) or 1) for values in (x, data.y.values)])
    kept: list[int] = []
    for place, spot in enumerate(spots):
        if len(kept) < _MOST_LABELS and (np.abs(spots[kept] - spot) > _LABEL_ROOM).any(axis=1).all():
            kept.append(place)
    return kept
