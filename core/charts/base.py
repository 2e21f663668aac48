"""What all charts share. Data fields have fixed names; a user's column name appears only as a title."""

import math
from typing import Any

import altair as alt
import pandas as pd

Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart | alt.ConcatChart

# Mid-tones that read on both light and dark pages, and to colour-blind eyes.
BLUE, ORANGE, GREY = "#3585d6", "#e8812a", "#8b919b"
PALETTE = [BLUE, ORANGE, "#1fa187", "#c566ad", "#b8a01c", GREY]
FAINT_ORANGE = alt.value(f"{ORANGE}38")
HEIGHT = 300
_TWO_LINES = "split(replace(datum.label, ' × ', '\\u001f× '), '\\u001f')"  # an interaction's name
# The order of the data. With no sort at all, a chart that is redrawn in place puts changed names last.
AS_GIVEN = alt.EncodingSortField("place", op="min")
_INFINITE = (math.inf, -math.inf)


def title(text: str) -> str:
    """A user's text as an axis, legend or tooltip title.

    A line break or backslash would blank the chart, and a tooltip titled "image" would be fetched as one.
    """
    text = " ".join(text.split()).replace("\\", "∖")
    return (text if len(text) <= 60 else text[:59] + "…") + ("\u2060" if text in ("image", "title") else "")


def on(frame: pd.DataFrame) -> alt.Chart:
    """A chart of this frame, which callers thin with `core.rows.sampling`. Dates go in as milliseconds.

    Inline values bypass Altair's data transformer, which is one global for all visitors' threads. As a tuple they
    are not copied by every call on the chart.
    """
    frame = frame.assign(place=range(len(frame)))
    columns = ([None if v != v or v in _INFINITE else v for v in values.tolist()] for _, values in frame.items())
    return alt.Chart(
        {"values": tuple(dict(zip(frame.columns, row, strict=True)) for row in zip(*columns, strict=True))}
    )


def _format(values: Any) -> str:
    """Years get no thousands mark."""
    years = values is not None and len(values) and min(values) >= 1800 and max(values) <= 2100
    return "~f" if years else ",.12~g"


def x(field: str, name: str, values: Any = None, zero: bool = False, **scale: Any) -> alt.X:
    axis = alt.Axis(format=_format(values), tickCount=6, labelOverlap=True, labelSeparation=6)
    return alt.X(f"{field}:Q", title=title(name), scale=alt.Scale(zero=zero, **scale), axis=axis)


def y(field: str, name: str, values: Any = None, zero: bool = False, **scale: Any) -> alt.Y:
    axis = alt.Axis(format=_format(values), tickCount=6)
    return alt.Y(f"{field}:Q", title=title(name), scale=alt.Scale(zero=zero, **scale), axis=axis)


def date_x(field: str, name: str) -> alt.X:
    """For milliseconds since 1970."""
    return alt.X(f"{field}:T", title=title(name), scale=alt.Scale(type="utc"), axis=alt.Axis(tickCount=5))


def names_y(field: str) -> alt.Y:
    """Names down the side, in the order of the data."""
    return alt.Y(
        f"{field}:N",
        title=None,
        sort=AS_GIVEN,
        axis=alt.Axis(labelLimit=190, labelOverlap=False, labelFlush=False, labelExpr=_TWO_LINES),
    )


def tip(field: str, name: str) -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", title=title(name), format=",.5~g")


ROW_TIP = alt.Tooltip("row:N", title="Which")


def dots(frame: pd.DataFrame, **mark: Any) -> alt.Chart:
    """Points that grow fainter and smaller as they grow in number."""
    size, opacity = (70, 0.85) if len(frame) < 60 else (36, 0.55) if len(frame) < 600 else (18, 0.35)
    style: dict[str, Any] = {"filled": True, "size": size, "opacity": opacity, "color": BLUE}
    return on(frame).mark_point(**style | mark)


def zero_rule(channel: str) -> alt.Chart:
    return on(pd.DataFrame({"zero": [0]})).mark_rule(color=GREY, strokeDash=[4, 3]).encode(**{channel: "zero:Q"})


def sampled(chart: Chart, shown: int, total: int) -> Chart:
    """Says so on the chart if only some rows are drawn."""
    if shown >= total:
        return chart
    text = f"{shown:,} of {total:,} rows, extremes kept"
    return chart.properties(title=alt.Title(text, fontSize=11, fontWeight="normal", color=GREY, anchor="end"))
