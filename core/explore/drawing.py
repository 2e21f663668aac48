"""The parts that the pictures of the Explore page are made of, as plain Vega-Lite: Altair would double their time.

Every frame calls its fields `x`, `y` and `group`, so a user's column name is only ever a title.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.charts import base
from core.data.table import SECONDS_A_DAY
from core.explore.view import Variable, View
from core.roles.columns import is_whole

Json = dict[str, Any]
_SHAPES = ["circle", "triangle-up", "square", "diamond", "cross", "triangle-down"]


@dataclass(frozen=True, eq=False)
class Layer:
    frame: pd.DataFrame
    mark: Json
    encoding: Json


class Picture(ABC):
    """One kind of picture. `pictures.py` lists them."""

    caption = with_colour = ""  # the second is added where there are colours
    has_colour = True

    @abstractmethod
    def suits(self, view: View) -> bool:
        """Returns whether it can show these columns."""

    @abstractmethod
    def sentence(self, view: View) -> str:
        """Returns what the picture shows."""

    @abstractmethod
    def layers(self, view: View, marks: int) -> list[Layer]:
        """Returns its layers, with at most so many single rows."""

    def height(self, view: View, usual: int) -> int:
        return usual + 70 * bool(view.colour)  # for the legend


def placed(variable: Variable, values: np.ndarray) -> Any:
    """Returns values as a chart takes them: levels by name, and dates in milliseconds."""
    if variable.levels:
        return np.array(variable.levels, object)[values]
    return values * (SECONDS_A_DAY * 1000) if variable.is_date else values


def axis(variable: Variable, field: str, title: str | None = None) -> Json:
    name = base.title(title or variable.column.name)
    if variable.levels:
        slanted = field == "x" and sum(map(len, variable.levels)) > 30
        labels = {"labelLimit": 130, "labelOverlap": False, "labelAngle": -40 if slanted else 0}
        return {"field": field, "type": "nominal", "title": name, "scale": {"domain": variable.levels}, "axis": labels}
    ticks: Json = {"tickCount": 6, "labelOverlap": True, "labelSeparation": 6}
    if variable.is_date:
        ticks["format"] = dict.fromkeys(("month", "quarter"), "%b %Y")
        return {"field": field, "type": "temporal", "title": name, "scale": {"type": "utc"}, "axis": ticks}
    scale: Json = {"zero": False, "nice": False, "padding": 10} | ({"type": "log"} if variable.log else {})
    ticks["format"] = "d" if variable.is_time else ",.12~g"
    if variable.is_time or is_whole(variable.column):
        ticks["tickMinStep"] = 1
    return {"field": field, "type": "quantitative", "title": name, "scale": scale, "axis": ticks}


def share_axis(variable: Variable, field: str) -> Json:
    title = base.title(f"Share with {variable.column.name} = {variable.yes}")
    return {
        "field": field,
        "type": "quantitative",
        "title": title,
        "axis": {"format": "~%", "tickCount": 5},
        "scale": {"zero": True},
    }


def coloured(view: View, otherwise: str = base.BLUE, shapes: bool = False) -> Json:
    """With `shapes`, points repeat what colour says."""
    if not view.colour:
        return {"color": {"value": otherwise}}
    legend = {
        "title": base.title(view.colour.column.name),
        "orient": "bottom",
        "columns": 3 if max(map(len, view.colour.levels)) < 11 else 2,
        "symbolOpacity": 1,
        "labelLimit": 110,
    }

    def channel(looks: list[str]) -> Json:
        assert view.colour
        return {
            "field": "group",
            "type": "nominal",
            "scale": {"domain": view.colour.levels, "range": looks},
            "legend": legend,
        }

    return {"color": channel(base.PALETTE)} | ({"shape": channel(_SHAPES)} if shapes else {})


def group_names(view: View, groups: np.ndarray) -> Any:
    return placed(view.colour, groups) if view.colour else ""


def tips(**titles: str) -> list[Json]:
    """Takes a title for each field of numbers."""
    return [{"field": f, "type": "quantitative", "title": base.title(t), "format": ",.5~g"} for f, t in titles.items()]


def dots(count: int) -> Json:
    size, opacity = base.dot_style(count)
    return {"type": "point", "filled": True, "size": size, "opacity": opacity}


def band_offsets(view: View, groups: np.ndarray) -> np.ndarray:
    """Returns the middle of each colour's part of a level's band, which runs from 0 to 1."""
    return 0.1 + 0.8 * (groups + 0.5) / (len(view.colour.levels) if view.colour else 1)


BAND_OFFSET: Json = {"yOffset": {"field": "offset", "type": "quantitative", "scale": {"domain": [0, 1]}}}
