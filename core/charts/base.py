"""What all charts share. Data fields have fixed names; a user's column name appears only as a title."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from core.charts.altair import alt
from core.charts.filled import Filled, records

Chart: TypeAlias = (
    "alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart | alt.ConcatChart | Filled"
)

# Mid-tones that read on both light and dark pages, and to colour-blind eyes.
BLUE, ORANGE, GREY = "#3585d6", "#e8812a", "#8b919b"
PALETTE = [BLUE, ORANGE, "#1fa187", "#c566ad", "#b8a01c", GREY]
FAINT_ORANGE = {"value": f"{ORANGE}38"}
HEIGHT = 300
# A long name of an interaction gets a line for each part.
_TWO_LINES = "length(datum.label) < 26 ? datum.label : split(replace(datum.label, ' × ', '\\u001f× '), '\\u001f')"
# Long levels often start alike, so both their ends are kept.
BOTH_ENDS = "length(datum.label) > 15 ? slice(datum.label, 0, 6) + '…' + slice(datum.label, -8) : datum.label"
# The order of the data. With no sort at all, a chart that is redrawn in place puts changed names last.
AS_GIVEN = {"field": "place", "op": "min"}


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
    return alt.Chart({"values": records(frame.assign(place=range(len(frame))))})


def years(values: Any) -> tuple[int, ...]:
    """Returns a stand-in for an axis's values that keeps only what matters to it: whether they may be years."""
    return (2000,) if values is not None and len(values) and np.min(values) >= 1800 and np.max(values) <= 2100 else ()


def _format(values: Any) -> str:
    """Years get no thousands mark."""
    return "~f" if years(values) else ",.12~g"


def x(field: str, name: str, values: Any = None, zero: bool = False, **scale: Any) -> alt.X:
    axis = alt.Axis(format=_format(values), tickCount=6, labelOverlap=True, labelSeparation=6)
    return alt.X(f"{field}:Q", title=title(name), scale=alt.Scale(zero=zero, **scale), axis=axis)


def y(field: str, name: str, values: Any = None, zero: bool = False, **scale: Any) -> alt.Y:
    axis = alt.Axis(format=_format(values), tickCount=6)
    return alt.Y(f"{field}:Q", title=title(name), scale=alt.Scale(zero=zero, **scale), axis=axis)


def date_x(field: str, name: str) -> alt.X:
    """For milliseconds since 1970."""
    axis = alt.Axis(tickCount=5, format=dict.fromkeys(("month", "quarter"), "%b %Y"), labelOverlap=True)
    return alt.X(f"{field}:T", title=title(name), scale=alt.Scale(type="utc"), axis=axis)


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


ROW_TIP: Any = {"field": "row", "type": "nominal", "title": "Which"}


def dot_style(points: int) -> tuple[int, float]:
    """Returns a size and an opacity: points grow fainter and smaller as they grow in number."""
    return (70, 0.85) if points < 60 else (36, 0.55) if points < 600 else (18, 0.35)


def dots(frame: pd.DataFrame, **mark: Any) -> alt.Chart:
    return as_dots(on(frame), dot_style(len(frame)), **mark)


def as_dots(chart: alt.Chart, style: tuple[int, float], **mark: Any) -> alt.Chart:
    usual: dict[str, Any] = {"filled": True, "size": style[0], "opacity": style[1], "color": BLUE}
    return chart.mark_point(**usual | mark)


def zero_rule(channel: str) -> alt.Chart:
    return on(pd.DataFrame({"zero": [0]})).mark_rule(color=GREY, strokeDash=[4, 3]).encode(**{channel: "zero:Q"})


def sample_note(shown: int, total: int) -> dict[str, Any]:
    """Returns the properties of a chart that say so if only some rows are drawn."""
    text = f"{shown:,} of {total:,} rows, extremes kept"
    style = {"fontSize": 11, "fontWeight": "normal", "color": GREY, "anchor": "end"}
    return {"title": {"text": text, **style}} if shown < total else {}


def sampled(chart: alt.Chart | alt.LayerChart, shown: int, total: int) -> Chart:
    return chart.properties(**note) if (note := sample_note(shown, total)) else chart
