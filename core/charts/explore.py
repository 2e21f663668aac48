"""The charts of the Explore page."""

from __future__ import annotations

import numpy as np
import pandas as pd

from core import words
from core.charts import base
from core.charts.altair import alt
from core.data.table import SECONDS_A_DAY, Column, Table
from core.explain.contents import histogram
from core.explain.groups import Scatter
from core.explain.relations import Exploration, as_numbers, correlations
from core.rows.sampling import sample, thin
from core.spec.reading import Kind

_PANEL_HEIGHT, _PANEL_MARKS = 260, 800
_MOST_BOXES = 12
_SMOOTHED_ROWS, _LINE_POINTS = 5_000, 50


def target_distribution(table: Table, found: Exploration) -> base.Chart:
    values = as_numbers(table[found.target], found.rows)
    counts, edges = histogram(values, int(np.clip(1.5 * np.sqrt(len(values)), 5, 50)))
    frame = pd.DataFrame({"from": edges[:-1], "to": edges[1:], "count": counts})
    bars = base.on(frame).mark_bar(color=base.BLUE, binSpacing=1, orient="vertical")
    return bars.encode(
        base.x("from", found.target_title, edges, nice=False).bin("binned"),
        base.y("count", "Rows", zero=True),
        x2="to:Q",
        tooltip=[base.tip(field, field.capitalize()) for field in frame],
    ).properties(height=200)


def against_target(table: Table, found: Exploration, name: str) -> base.Chart:
    column = table[name]
    x, y = as_numbers(column, found.rows), as_numbers(table[found.target], found.rows)
    known = ~np.isnan(x)
    x, y, rows = x[known], y[known], found.rows[known]
    if column.kind is Kind.CATEGORY:
        return _boxes(column, x.astype(int), y, found.target_title)
    shown = thin([x, y], _PANEL_MARKS)
    frame = pd.DataFrame({"x": _placed(column, x[shown]), "y": y[shown], "row": table.row_names(rows[shown])})
    axes = _across(column, frame["x"]), base.y("y", found.target_title, frame["y"])
    points = base.dots(frame).encode(*axes, tooltip=_tips(column, found.target))
    along, level = _smoothed(x, y)
    line = base.on(pd.DataFrame({"x": _placed(column, along), "y": level})).mark_line(
        color=base.ORANGE, strokeWidth=2.5
    )
    return base.sampled((points + line.encode(*axes)).properties(height=_PANEL_HEIGHT), len(shown), len(rows))


def _placed(column: Column, values: np.ndarray) -> np.ndarray:
    return values * (SECONDS_A_DAY * 1000) if column.kind is Kind.DATE else values


def _across(column: Column, values: pd.Series) -> alt.X:
    if column.kind is Kind.DATE:
        return base.date_x("x", column.name)
    return base.x("x", column.name, values, nice=False, padding=10)


def _tips(column: Column, up: str) -> list[alt.Tooltip]:
    dated = alt.Tooltip("x:T", title=base.title(column.name), timeUnit="utcyearmonthdate")
    return [base.ROW_TIP, dated if column.kind is Kind.DATE else base.tip("x", column.name), base.tip("y", up)]


def _smoothed(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lowess; or the mean at each value of x, where x takes only a few."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    some = sample(len(x), _SMOOTHED_ROWS)
    x, y = x[some], y[some]
    distinct, places = np.unique(x, return_inverse=True)
    if len(distinct) <= min(12, max(2, len(x) // 5)):
        return distinct, np.bincount(places, y) / np.bincount(places)
    along = np.unique(np.quantile(x, np.linspace(0.005, 0.995, _LINE_POINTS), method="nearest"))
    # The window must reach past the largest run of ties.
    window = min(1.0, max(0.5, 8 / len(x), 1.3 * np.bincount(places).max() / len(x)))
    with np.errstate(all="ignore"):
        return along, lowess(y, x, window, it=0, xvals=along)


def _boxes(column: Column, codes: np.ndarray, y: np.ndarray, target: str) -> base.Chart:
    """Whiskers reach the extremes, so a box is six figures however many rows it has."""
    sizes = np.bincount(codes)
    kept = np.argsort(-sizes, kind="stable")[: min(_MOST_BOXES, np.count_nonzero(sizes))]
    figures = ["lowest", "first", "median", "third", "highest"]
    frame = pd.DataFrame([np.quantile(y[codes == code], [0, 0.25, 0.5, 0.75, 1]) for code in kept], columns=figures)
    frame = frame.assign(level=column.levels.labels[kept], rows=sizes[kept], mean=[y[codes == k].mean() for k in kept])
    name = column.name + ("" if len(kept) == np.count_nonzero(sizes) else f" (the {len(kept)} commonest)")
    axis = alt.Axis(labelAngle=-45 if len(kept) > 3 else 0, labelLimit=80, labelOverlap=False, labelFlush=False)
    tips = [base.tip(field, field.capitalize()) for field in ("rows", "lowest", "median", "mean", "highest")]
    chart = base.on(frame.sort_values("mean")).encode(
        alt.X("level:N", title=base.title(name), sort=base.AS_GIVEN, axis=axis),
        tooltip=[alt.Tooltip("level:N", title="Level"), *tips],
    )

    def up(field: str) -> alt.Y:
        return base.y(field, target, [y.min(), y.max()])

    width = min(36, 150 // len(kept))
    return alt.LayerChart(
        layer=[
            chart.mark_rule(color=base.BLUE).encode(up("lowest"), y2="highest:Q"),
            chart.mark_bar(color=base.BLUE, size=width, opacity=0.6).encode(up("first"), y2="third:Q"),
            chart.mark_tick(color=base.BLUE, size=width, thickness=3, opacity=1).encode(up("median")),
            chart.mark_point(color=base.ORANGE, shape="diamond", filled=True, size=70, opacity=1).encode(up("mean")),
        ]
    ).properties(height=_PANEL_HEIGHT)


def heat_map(table: Table, found: Exploration) -> base.Chart:
    matrix = correlations(table, found)
    cells = [(a, b, r, words.decimals(r, 2).replace("0.", ".")) for (a, b), r in matrix.stack().items()]
    frame = pd.DataFrame(cells, columns=["first", "second", "r", "figure"])
    axis = alt.Axis(labelAngle=-45, labelLimit=110, labelOverlap=False)
    chart = base.on(frame).encode(
        alt.X("second:N", title=None, sort=base.AS_GIVEN, axis=axis),
        base.names_y("first"),
        tooltip=[
            alt.Tooltip("first:N", title="Column"),
            alt.Tooltip("second:N", title="With"),
            alt.Tooltip("r:Q", title="Correlation", format=".3f"),
        ],
    )
    scale = alt.Scale(domain=[-1, 0, 1], range=[base.ORANGE, "#f2f2f2", "#5a9fe3"], interpolate="rgb")
    colours = chart.mark_rect().encode(alt.Color("r:Q", scale=scale, legend=None))
    # On a narrow screen the figures shrink with their cells.
    size = alt.expr(f"clamp(width / {len(matrix)} / 2.6, 5, 12)")
    figures = chart.mark_text(color="#15181d", fontSize=size).encode(text="figure:N")
    return (colours + figures).properties(height=110 + 30 * len(matrix))


def free_scatter(table: Table, found: Scatter) -> base.Chart:
    across, up, by = table[found.names[0]], found.names[1], found.names[2]
    shown = thin([found.x, found.y])
    frame = pd.DataFrame(
        {"x": _placed(across, found.x[shown]), "y": found.y[shown], "row": table.row_names(found.rows[shown])}
    )
    axes = _across(across, frame["x"]), base.y("y", up, frame["y"])
    lines = pd.DataFrame(
        [(line.group, *end) for line in found.lines for end in zip(line.x, line.y, strict=True)],
        columns=["group", "x", "y"],
    )
    lines["x"] = _placed(across, lines["x"].to_numpy())
    whole = base.on(lines[:2][["x", "y"]]).mark_line(color=base.GREY, strokeDash=[6, 4], strokeWidth=2.5).encode(*axes)
    if not by:
        layers = [base.dots(frame).encode(*axes, tooltip=_tips(across, up)), whole]
    else:
        frame["group"] = np.array([*found.labels, ""], object)[found.groups[shown]]
        coloured = found.groups[shown] >= 0
        labels, name = list(found.labels), base.title(by)
        legend = alt.Legend(title=name, orient="bottom", columns=3, symbolOpacity=1)
        colour = alt.Color("group:N", scale=alt.Scale(domain=labels, range=base.PALETTE), legend=legend)
        shapes = alt.Scale(
            domain=labels, range=["circle", "triangle-up", "square", "diamond", "cross", "triangle-down"]
        )
        tips = [*_tips(across, up), alt.Tooltip("group:N", title=name)]
        layers = [
            base.dots(frame[coloured]).encode(
                *axes, colour, alt.Shape("group:N", scale=shapes, legend=legend), tooltip=tips
            ),
            whole,
            base.on(lines[2:])
            .mark_line(strokeWidth=3)
            .encode(*axes, alt.Stroke("group:N", scale=colour["scale"], legend=None)),
        ]
        if not coloured.all():
            layers.insert(0, base.dots(frame[~coloured], color=base.GREY).encode(*axes, tooltip=tips[:-1]))
    return base.sampled(alt.LayerChart(layer=layers).properties(height=420), len(shown), len(found.rows))
