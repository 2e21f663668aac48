"""A small curve to stand beside an input."""

from __future__ import annotations

import pandas as pd

from core.charts import base
from core.charts.altair import alt
from core.charts.filled import Filled, described, in_order, named
from core.spec.reading import Kind


def profile_chart(frame: pd.DataFrame, kind: Kind, span: tuple[float, float], chances: bool) -> base.Chart:
    """All inputs share the vertical `span`, so a steeper curve is an input that matters more."""
    values = () if kind is Kind.CATEGORY else base.years(frame["x"].to_numpy())
    frames = {"curve": in_order(dict(frame.items())), "span": pd.DataFrame({"y": (0, span[1]) if chances else span})}
    return Filled(_profile(kind, values, "~%" if chances else "~s" if span[1] > 1e4 else ",.12~g"), frames)


@described
def _profile(kind: Kind, values: tuple[int, ...], y_format: str) -> alt.LayerChart:
    if kind is Kind.CATEGORY:
        x = alt.X(
            "x:N",
            sort=base.AS_GIVEN,
            title=None,
            axis=alt.Axis(labelAngle=0, labelLimit=110, labelExpr=base.BOTH_ENDS, labelSeparation=6, labelOverlap=True),
        )
    else:
        x = (base.date_x("x", "") if kind is Kind.DATE else base.x("x", "", values, nice=False)).title(None)
    y = alt.Y(
        "y:Q",
        title=None,
        scale=alt.Scale(zero=False, nice=False),
        axis=alt.Axis(tickCount=3, format=y_format, minExtent=34),
    )
    chart = named("curve").encode(x, y, tooltip=[base.tip("y", "Prediction")])
    line = chart.mark_point(filled=True, color=base.BLUE) if kind is Kind.CATEGORY else chart.mark_line(color=base.BLUE)
    now = chart.transform_filter("datum.now").mark_point(filled=True, size=80, opacity=1, color=base.ORANGE)
    return (line + now + named("span").mark_rule(opacity=0).encode(y)).properties(height=92)
