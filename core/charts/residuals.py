"""The diagnostic scatter plots: the points, and the guide that each is read against."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from scipy import stats

from core.analysis import Analysis
from core.charts import base
from core.charts.scatter import ScatterData, scatter_data
from core.checks.finding import Plot, View
from core.checks.influence import CAUTION, PROBLEM
from core.rows.sampling import sample, thin

_MARKS = 1_200  # a page has a dozen of these
_SMOOTHED_ROWS, _LINE_POINTS = 4_000, 120
_MOST_LABELS = 5


def scatter(analysis: Analysis, plot: Plot, marked: tuple[int, ...] = (), pickable: bool = False) -> base.Chart:
    """`marked` rows are ringed and named. A pickable chart has the selections `click` and `brush`."""
    whole = scatter_data(analysis, plot)
    is_marked = np.isin(whole.rows, marked)
    shown = np.union1d(thin([whole.x.values, whole.y.values], _MARKS), np.flatnonzero(is_marked))
    some = whole.only(shown)
    frame = _frame(some).assign(at=some.rows, row=analysis.table.row_names(some.rows))
    x, y, colour = _x(whole), base.y("y", whole.y.title, whole.y.values[shown], padding=8), _colour(whole)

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
        layers += [layer.encode(x, y) for layer in _rings(whole, is_marked)]
    chart = alt.LayerChart(layer=layers).properties(height=base.HEIGHT + (70 if whole.series else 0))
    return base.sampled(chart, len(shown), len(whole.rows))


def _frame(of: ScatterData) -> pd.DataFrame:
    axes = {"x": of.x, "y": of.y} | ({"series": of.series} if of.series else {})
    return pd.DataFrame(
        {
            name: [axis.labels[int(k)] for k in axis.values] if axis.labels else axis.values
            for name, axis in axes.items()
        }
    )


def _x(of: ScatterData) -> alt.X:
    if of.x.labels:
        axis = alt.Axis(labelAngle=-45 if len(of.x.labels) > 5 else 0, labelLimit=70, labelOverlap=True)
        return alt.X("x:N", title=base.title(of.x.title), scale=alt.Scale(domain=list(of.x.labels)), axis=axis)
    if of.x.dated:
        return base.date_x("x", of.x.title)
    ends = [of.x.values.min(), of.x.values.max()] if len(of.rows) else None
    x = base.x("x", of.x.title, ends, padding=10, nice=False)
    return x.scale(type="log", padding=10, nice=False) if of.x.log else x


def _x_tip(of: ScatterData) -> alt.Tooltip:
    if of.x.dated:
        return alt.Tooltip("x:T", title=base.title(of.x.title), timeUnit="utcyearmonthdate")
    return alt.Tooltip("x:N", title=base.title(of.x.title)) if of.x.labels else base.tip("x", of.x.title)


def _legend(of: ScatterData) -> alt.Legend:
    assert of.series
    return alt.Legend(
        title=base.title(of.series.title), orient="bottom", columns=4, symbolOpacity=1, symbolStrokeWidth=0
    )


def _colour(of: ScatterData) -> dict[str, Any]:
    return (
        {"color": alt.Color("series:N", scale=alt.Scale(range=base.PALETTE), legend=_legend(of))} if of.series else {}
    )


def _trend(of: ScatterData, span: float) -> alt.Chart:
    """Each level's mean, or a smoother; one for each series."""
    members = [of.series.values == k for k in np.unique(of.series.values)] if of.series else [slice(None)]
    lines = [_frame(_smoothed(of.only(np.arange(len(of.rows))[own]), span)) for own in members]
    chart = base.on(pd.concat(lines))
    if of.x.labels and not of.series:
        return chart.mark_tick(color=base.ORANGE, thickness=3, size=18, opacity=1)
    line = chart.mark_line(color=base.ORANGE, strokeWidth=2.5)
    return line.encode(strokeDash=alt.StrokeDash("series:N", legend=_legend(of))) if of.series else line


def _smoothed(of: ScatterData, span: float) -> ScatterData:
    """Lowess, with a window of `span` times the root of the rows; or each value's mean, if there are few."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    some = of.only(sample(len(of.rows), _SMOOTHED_ROWS))
    some = some.only(np.argsort(some.x.values, kind="stable"))
    count, levels = len(some.rows), some.y.values
    _, firsts, codes = np.unique(some.x.values, return_index=True, return_inverse=True)
    few_values = len(firsts) <= 5 or (len(firsts) <= 15 and count > 4 * len(firsts))
    if not of.x.labels and not few_values:
        frac = min(1.0, max(min(0.6, span / count**0.5), 6 / count))
        x = np.log(some.x.values) if of.x.log else some.x.values
        middle = np.ptp(np.percentile(x, [1, 99])) or np.ptp(x)
        # Ties are parted by a hair, since a window of one value has no slope.
        x = (x - np.median(x)) / middle + np.linspace(0, 1e-4, count)
        levels = lowess(levels, x, frac, it=0, delta=0.003, return_sorted=False)
    means = np.bincount(codes, levels) / np.bincount(codes)
    kept = np.arange(len(firsts))
    if len(firsts) > _LINE_POINTS:
        # Beyond the outermost hundredth of the rows, a line would only guess.
        kept = np.unique(codes[np.linspace(0.01 * count, 0.99 * count, _LINE_POINTS).astype(int)])
    line = some.only(firsts[kept])
    line.y.values[:] = means[kept]
    return line


def _guides(analysis: Analysis, plot: Plot, of: ScatterData) -> list[alt.Chart]:
    if not len(of.rows) or plot.view not in (View.QUANTILES, View.LEVERAGE):
        return []
    return _band(of) if plot.view is View.QUANTILES else _contours(of, analysis.in_sample.rank)


def _band(of: ScatterData) -> list[alt.Chart]:
    """Where each order statistic of a normal sample falls 95 times in 100."""
    count = len(of.rows)
    grid = np.linspace(of.x.values.min(), of.x.values.max(), _LINE_POINTS)
    ranks = np.unique(np.clip(np.round(stats.norm.cdf(grid) * count + 0.5), 1, count))
    low, high = (stats.norm.ppf(stats.beta.ppf(q, ranks, count + 1 - ranks)) for q in (0.025, 0.975))
    x = stats.norm.ppf((ranks - 0.5) / count)
    band = base.on(pd.DataFrame({"x": x, "y": low, "high": high})).mark_area(color=base.ORANGE, opacity=0.2)
    diagonal = base.on(pd.DataFrame({"x": x[[0, -1]], "y": x[[0, -1]]})).mark_line(color=base.GREY, strokeDash=[4, 3])
    return [band.encode(y2="high:Q"), diagonal]


def _contours(of: ScatterData, terms: int) -> list[alt.Chart]:
    """Curves of equal Cook's distance, as far as they come near the points."""
    top, right = max(3.0, 1.1 * float(np.abs(of.y.values).max())), min(0.99, 1.1 * float(of.x.values.max()))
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


def _rings(of: ScatterData, is_marked: np.ndarray) -> list[alt.Chart]:
    frame = _frame(of.only(is_marked)).assign(label=[f"Row {row + 1}" for row in of.rows[is_marked]])
    on_right = frame["x"] > (of.x.values.min() + of.x.values.max()) / 2
    named = frame.drop_duplicates(["x", "y"]).iloc[:_MOST_LABELS]
    # No fill, so that the point inside a ring can still be hovered and clicked.
    layers = [base.on(frame).mark_point(size=260, color=base.ORANGE, strokeWidth=2, opacity=1, filled=False, fill=None)]
    for right, part in named.groupby(on_right):
        style: dict[str, Any] = {"align": "right", "dx": -6} if right else {"align": "left", "dx": 6}
        layers.append(
            base.on(part).mark_text(color=base.ORANGE, fontWeight="bold", dy=-14, **style).encode(text="label:N")
        )
    return layers
