"""One column alone: how many rows have each of its values."""

import numpy as np
import pandas as pd

from core.explain.contents import histogram
from core.explore import drawing
from core.explore.drawing import Layer, Picture
from core.explore.view import Variable, View, levels_of
from core.words import count, percent, quoted

_ROWS = {
    "type": "quantitative",
    "title": "Rows",
    "axis": {"tickCount": 5, "tickMinStep": 1, "format": ",d"},
    "scale": {"zero": True},
}


def _counted(view: View) -> Variable:
    return levels_of(view.up.column, view.rows) if view.up.yes else view.up


class Spread(Picture):
    caption = "Each bar counts rows."
    has_colour = False

    def suits(self, view: View) -> bool:
        return view.across is None

    def sentence(self, view: View) -> str:
        up, rows = _counted(view), count(len(view.rows), "row")
        if up.levels:
            sizes = np.bincount(up.values)
            commonest, share = quoted(up.levels[sizes.argmax()]), percent(sizes.max() / sizes.sum())
            return f"Of {rows}, the commonest {up.name} is {commonest}, with {share}."
        low, first, middle, third, high = (up.shown(v, 4) for v in np.quantile(up.values, [0, 0.25, 0.5, 0.75, 1]))
        return (
            f"Over {rows}, {up.name} runs from {low} to {high}. The median is {middle}, and half lie between {first} "
            f"and {third}."
        )

    def layers(self, view: View, marks: int) -> list[Layer]:
        up = _counted(view)
        if up.levels:
            frame = pd.DataFrame({"y": up.levels, "x": np.bincount(up.values, minlength=len(up.levels))})
            encoding = {"y": drawing.axis(up, "y"), "x": _ROWS | {"field": "x"}, "tooltip": drawing.tips(x="Rows")}
            return [Layer(frame, {"type": "bar"}, encoding | drawing.coloured(view))]
        counts, edges = histogram(up.positions, int(np.clip(1.5 * np.sqrt(len(up.values)), 5, 50)))
        frame = pd.DataFrame({"x": up.at(edges[:-1]), "x2": up.at(edges[1:]), "y": counts, "y2": 0})
        encoding = {
            "x": drawing.axis(up, "x"),
            "y": _ROWS | {"field": "y"},
            "x2": {"field": "x2"},
            "y2": {"field": "y2"},
        }
        tips = {"tooltip": drawing.tips(x="From", x2="To", y="Rows")}
        return [Layer(frame, {"type": "rect", "x2Offset": -1}, encoding | drawing.coloured(view) | tips)]
