"""A blackboard: axes that stand still while a control moves what is drawn on them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.charts import base
from core.charts.altair import alt

TALL = 410
DASHES = [[1, 0], [8, 4], [2, 3]]
_SHAPES = ["circle", "triangle-up", "square"]
_LEGEND: dict[str, Any] = {"orient": "top", "title": None, "labelLimit": 260, "labelFontSize": 14}


def _frame(x: ArrayLike, y: ArrayLike) -> pd.DataFrame:
    return pd.DataFrame({"x": np.asarray(x, float), "y": np.asarray(y, float)})


@dataclass(frozen=True)
class FixedAxes:
    """Whatever leaves the axes is cut off."""

    x_name: str
    y_name: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    bare: bool = False  # no axes are drawn

    @property
    def _axes(self) -> tuple[alt.X, alt.Y]:
        x = base.x("x", self.x_name, self.x_range, domain=self.x_range, nice=False)
        y = base.y("y", self.y_name, domain=self.y_range, nice=False)
        return (x.axis(None), y.axis(None)) if self.bare else (x, y)

    def points(self, x: ArrayLike, y: ArrayLike, **mark: Any) -> alt.Chart:
        tips = [base.tip("x", self.x_name), base.tip("y", self.y_name)]
        return base.dots(_frame(x, y), clip=True, **mark).encode(*self._axes, tooltip=tips)

    def groups(self, x: ArrayLike, y: ArrayLike, names: ArrayLike) -> alt.Chart:
        """Points of up to three groups, told apart by shape and colour."""
        legend = alt.Legend(**_LEGEND)
        return base.dots(_frame(x, y).assign(group=names), clip=True, size=55, opacity=0.75).encode(
            *self._axes,
            alt.Fill("group:N", scale=alt.Scale(range=base.PALETTE), legend=legend),
            alt.Shape("group:N", scale=alt.Scale(range=_SHAPES), legend=legend),
        )

    def line(self, x: ArrayLike, y: ArrayLike, **mark: Any) -> alt.Chart:
        """Through the points in the order given."""
        style: dict[str, Any] = {"color": base.ORANGE, "strokeWidth": 2.5, "clip": True, "strokeJoin": "round"}
        return base.on(_frame(x, y).reset_index()).mark_line(**style | mark).encode(*self._axes, order="index:Q")

    def straight(self, intercept: float, slope: float) -> tuple[np.ndarray, np.ndarray]:
        """A straight line's two ends."""
        x = np.array(self.x_range)
        return x, intercept + slope * x

    def lines(self, named: dict[str, tuple[np.ndarray, np.ndarray]]) -> alt.Chart:
        """Up to three lines with a legend, told apart by dashes and colour."""
        frame = pd.concat(_frame(*xy).assign(line=name) for name, xy in named.items())
        legend = alt.Legend(symbolType="stroke", symbolSize=600, symbolStrokeWidth=2.5, columns=2, **_LEGEND)
        colours = [base.ORANGE, base.PALETTE[2], base.PALETTE[3]]
        chart = base.on(frame).mark_line(strokeWidth=2.5, clip=True)
        return chart.encode(
            *self._axes,
            alt.Color("line:N", scale=alt.Scale(domain=list(named), range=colours), legend=legend),
            alt.StrokeDash("line:N", scale=alt.Scale(domain=list(named), range=DASHES), legend=legend),
        )

    def squares(self, x: ArrayLike, y: ArrayLike, predicted: ArrayLike, rival: bool = False) -> alt.Chart:
        """A square on each miss. Its width is worked out in pixels, so it is square at any size of chart.

        A rival's squares are grey, and lie to the left."""
        colour, way = (base.GREY, "-") if rival else (base.BLUE, "+")
        side = "abs(scale('y', datum.y) - scale('y', datum.predicted))"
        chart = base.on(_frame(x, y).assign(predicted=predicted)).mark_rect(
            x2=alt.ExprRef(f"scale('x', datum.x) {way} {side}"),
            fill=colour,
            fillOpacity=0.18,
            stroke=colour,
            clip=True,
        )
        return chart.encode(*self._axes, y2="predicted:Q")

    def label(self, x: float, y: float, words: str, **mark: Any) -> alt.Chart:
        style: dict[str, Any] = {"dy": -18, "color": base.GREY, "fontSize": 14, "fontWeight": "bold"}
        return base.on(_frame([x], [y])).mark_text(text=words, **style | mark).encode(*self._axes)

    def shade(self, low: float, high: float) -> alt.Chart:
        """The stretch of x from `low` to `high`."""
        chart = base.on(pd.DataFrame({"x": [low], "to": [high]})).mark_rect(color=base.GREY, opacity=0.16)
        return chart.encode(self._axes[0], x2="to:Q")


def stack(*layers: alt.Chart, height: int = TALL) -> base.Chart:
    return alt.LayerChart(layer=list(layers), height=height)
