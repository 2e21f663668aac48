"""A small curve to stand beside an input."""

import altair as alt
import pandas as pd

from core.charts import base
from core.spec.reading import Kind


def profile_chart(frame: pd.DataFrame, kind: Kind, span: tuple[float, float]) -> base.Chart:
    """All inputs share the vertical `span`, so a steeper curve is an input that matters more."""
    if kind is Kind.CATEGORY:
        x = alt.X("x:N", sort=base.AS_GIVEN, title=None, axis=alt.Axis(labelAngle=0, labelLimit=70, labelOverlap=True))
    else:
        x = (base.date_x("x", "") if kind is Kind.DATE else base.x("x", "", frame["x"], nice=False)).title(None)
    y = alt.Y(
        "y:Q",
        title=None,
        scale=alt.Scale(domain=span, zero=False),
        axis=alt.Axis(tickCount=3, format="~s" if span[1] > 1e4 else ",.12~g", minExtent=34),
    )
    chart = base.on(frame).encode(x, y, tooltip=[base.tip("y", "Prediction")])
    line = chart.mark_point(filled=True, color=base.BLUE) if kind is Kind.CATEGORY else chart.mark_line(color=base.BLUE)
    now = chart.transform_filter("datum.now").mark_point(filled=True, size=80, opacity=1, color=base.ORANGE)
    return (line + now).properties(height=92)
