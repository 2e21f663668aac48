"""A number or a yes/no against time: its average in each period."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.charts import base
from core.explore import drawing
from core.explore.drawing import Layer, Picture
from core.explore.scatter import along
from core.explore.view import View
from core.rows.sampling import sample

_MOST_POINTS, _ROWS_A_SHARE = 400, 30
_DAYS = {"h": 1 / 24, "D": 1, "W": 7, "M": 30.44, "Y": 365.25}  # NumPy's units


def _periods(view: View) -> tuple[np.ndarray, np.ndarray]:
    """Returns the starts of the periods, and each row's place among them."""
    times = view.x.values
    most = int(np.clip(len(times) // _ROWS_A_SHARE, 8, _MOST_POINTS)) if view.up.yes else _MOST_POINTS
    distinct = np.unique(times[sample(len(times), 20_000)])
    if len(distinct) > most and view.x.is_date:
        unit = next((unit for unit, days in _DAYS.items() if np.ptp(times) <= most * days), "Y")
        first, last = (
            np.datetime64(round(end * 24), "h").astype(f"datetime64[{unit}]")
            for end in (times.min() - 0.02, times.max())
        )
        distinct = np.arange(first, last + 1).astype("datetime64[h]").astype(float) / 24
    return distinct, np.maximum(np.searchsorted(distinct, times, "right") - 1, 0)


def _averaged(view: View) -> View:
    """Returns a view with a row for each period and colour."""
    starts, places = _periods(view)
    cells = view.groups * len(starts) + places
    sizes, sums = np.bincount(cells), np.bincount(cells, view.up.values)
    (filled,) = np.nonzero(sizes)
    up, across = (
        replace(view.up, values=sums[filled] / sizes[filled]),
        replace(view.x, values=starts[filled % len(starts)]),
    )
    return View(
        view.table, filled, up, across, view.colour and replace(view.colour, values=filled // len(starts)), None
    )


class Timeline(Picture):
    caption = "Each point is the average of the rows of one period."

    def suits(self, view: View) -> bool:
        return view.x.is_time

    def sentence(self, view: View) -> str:
        up = view.up
        what = f"the share with {up.name} = {up.yes}" if up.yes else up.name
        return along(_averaged(replace(view, colour=view.colour or view.panels)), what)

    def layers(self, view: View, marks: int) -> list[Layer]:
        means = _averaged(view)
        x = drawing.placed(view.x, means.x.values)
        frame = pd.DataFrame({"x": x, "y": means.up.values, "group": drawing.group_names(view, means.groups)})
        y = drawing.share_axis(view.up, "y") if view.up.yes else drawing.axis(view.up, "y")
        when = {"field": "x", "type": "temporal", "timeUnit": "utcyearmonthdate"} if view.x.is_date else {"field": "x"}
        tips = [when | {"title": base.title(view.x.column.name)}, *drawing.tips(y=view.up.column.name)]
        encoding = {"x": drawing.axis(view.x, "x"), "y": y, "tooltip": tips} | drawing.coloured(view)
        mark = {
            "type": "line",
            "strokeWidth": 2 if len(frame) < 200 else 1.4,
            "point": {"size": 28 if len(frame) < 80 else 1},
        }
        return [Layer(frame, mark, encoding)]
