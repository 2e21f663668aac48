"""An effect curve with its band and the partial residuals."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from core.charts import base
from core.charts.altair import alt
from core.charts.filled import Filled, described, named
from core.explain.curves import Curve
from core.spec.reading import Kind


def effect_chart(curve: Curve, scale: tuple[float, float] | None = None, height: int | None = None) -> base.Chart:
    """`scale` is a range of the target to show. It widens to hold the lines. Points beyond it sit on its edge."""
    if scale:
        scale = min(scale[0], curve.lines["y"].min()), max(scale[1], curve.lines["y"].max())
        ends = {end: curve.lines[end].clip(*scale) for end in ("low", "high")}
        points = curve.points.assign(y=curve.points["y"].clip(*scale))
        curve = replace(curve, lines=curve.lines.assign(**ends), points=points, rows=0)
    categorical, lines = curve.kind is Kind.CATEGORY, curve.lines
    size, opacity = base.dot_style(len(curve.points))
    description = _effect(
        curve.feature,
        curve.target,
        curve.kind,
        tuple(lines["x"].unique()) if categorical else base.years(lines["x"].to_numpy()),
        curve.partner,
        tuple(lines["line"].unique()) if curve.partner else (),
        (size, 0.2 if (categorical or curve.partner) and len(curve.points) > 60 else opacity),
        bool(lines["low"].notna().any()),
        scale,
    )
    properties = base.sample_note(len(curve.points), curve.rows) | ({"height": height} if height else {})
    return Filled(description, {"points": curve.points, "lines": lines}, properties)


@described
def _effect(
    feature: str,
    target: str,
    kind: Kind,
    values: tuple[Any, ...],
    partner: str | None,
    names: tuple[str, ...],
    style: tuple[int, float],
    banded: bool,
    scale: tuple[float, float] | None,
) -> alt.LayerChart:
    """`values` are the feature's levels or a stand-in for its numbers, and `names` are those of the lines."""
    if categorical := kind is Kind.CATEGORY:
        upright = len(values) > 5
        axis = alt.Axis(labelAngle=-45 if upright else 0, labelLimit=150, labelOverlap=False, labelFlush=False)
        x = alt.X("x:N", title=base.title(feature), scale=alt.Scale(domain=list(values)), axis=axis)
    else:
        x = base.date_x("x", feature) if kind is Kind.DATE else base.x("x", feature, values)
    fixed: dict[str, Any] = {"domain": list(scale), "nice": False} if scale else {}
    y, low = base.y("y", target, **fixed), base.y("low", target, **fixed)

    # With an interaction, shape and dash repeat what colour says.
    colour: dict[str, Any] = {}
    shape: dict[str, Any] = {}
    dash: dict[str, Any] = {}
    if partner:
        domain = list(names)
        legend = alt.Legend(title=base.title(partner), orient="bottom", columns=2, symbolOpacity=1, symbolStrokeWidth=0)
        colour = {"color": alt.Color("line:N", scale=alt.Scale(domain=domain, range=base.PALETTE), legend=legend)}
        shape = {"shape": alt.Shape("line:N", scale=alt.Scale(domain=domain), legend=legend)}
        dash = {"strokeDash": alt.StrokeDash("line:N", scale=alt.Scale(domain=domain), legend=None)}
        if categorical:
            colour["xOffset"] = alt.XOffset("line:N", scale=alt.Scale(domain=domain))

    points = base.as_dots(named("points"), style).encode(x, y, tooltip=[base.ROW_TIP, base.tip("y", target)])
    lines = named("lines").encode(x, **colour)
    if categorical:
        band = lines.mark_rule(color=base.ORANGE, strokeWidth=3).encode(low, y2="high:Q")
        middle = lines.mark_tick(color=base.ORANGE, thickness=3, size=26, opacity=1).encode(y)
    else:
        band = lines.mark_area(color=base.ORANGE, opacity=0.22).encode(low, y2="high:Q")
        middle = lines.mark_line(color=base.ORANGE, strokeWidth=2.5).encode(y, **dash)
    layers = [points.encode(**colour, **shape), *([band] if banded else []), middle]
    if categorical and partner:  # lines that are not parallel are what shows an interaction
        layers.append(lines.mark_line(strokeWidth=1.5, opacity=0.7).encode(y))
    return alt.LayerChart(layer=layers).properties(height=base.HEIGHT + (50 if partner else -50))
