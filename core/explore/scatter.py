"""A number against a number: the rows, and a smooth through them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.charts import base
from core.explore import drawing, trend
from core.explore.drawing import Layer, Picture
from core.explore.view import View
from core.rows.sampling import sample

_MOST_ROWS = 20_000


def along(view: View, what: str) -> str:
    """Returns how what is shown runs along the column across: over all rows, and within any groups."""
    view = view.some(_MOST_ROWS)
    x, y, groups = view.x.positions, view.up.positions, view.colour or view.panels
    whole = trend.trend(x, y)
    if groups and trend.reverses(x, y, whole.direction, groups):
        whole = replace(whole, bends=False)  # the bends come from the groups, and would hide the point
        return f"{trend.in_words(whole, view.x, what)} on the whole. {trend.within(x, y, whole, groups)}"
    return f"{trend.in_words(whole, view.x, what)}. {trend.within(x, y, whole, groups) if groups else ''}".strip()


class Scatter(Picture):
    caption = "Each point is a row, and the line follows the local average."
    with_colour = "Each colour has its own line, and the dashed one is that of all rows."

    def suits(self, view: View) -> bool:
        return True

    def sentence(self, view: View) -> str:
        return along(view, view.up.name)

    def layers(self, view: View, marks: int) -> list[Layer]:
        ends = [end(each.values) for each in (view.x, view.up) for end in (np.argmin, np.argmax)]
        some = view.some(_MOST_ROWS)
        shown = view.where(np.union1d(sample(len(view.rows), marks), ends))
        axes = {"x": drawing.axis(view.x, "x"), "y": drawing.axis(view.up, "y")}
        points = pd.DataFrame({"x": shown.x.values, "y": shown.up.values, "row": view.table.row_names(shown.rows)})
        tips = [base.ROW_TIP, *drawing.tips(x=view.x.column.name, y=view.up.column.name)]
        layers = [
            Layer(
                points.assign(group=drawing.group_names(view, shown.groups)),
                drawing.dots(len(points)),
                axes | drawing.coloured(view, shapes=True) | {"tooltip": tips},
            )
        ]
        line = {"type": "line", "strokeWidth": 2.5}
        if not view.colour:
            return [*layers, Layer(_smooth(some), line, axes | drawing.coloured(view, base.ORANGE))]
        own = ((name, some.where(some.groups == k)) for k, name in enumerate(view.colour.levels))
        curves = [_smooth(part).assign(group=name) for name, part in own if len(part.rows) > 2]
        layers.append(Layer(_smooth(some), line | {"strokeDash": [6, 4], "color": base.GREY}, axes))
        return layers + ([Layer(pd.concat(curves), line, axes | drawing.coloured(view))] if curves else [])


def _smooth(view: View) -> pd.DataFrame:
    x, y = trend.smooth(view.x.positions, view.up.positions)
    return pd.DataFrame({"x": view.x.at(x), "y": view.up.at(y)})
