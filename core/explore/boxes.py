"""A number against a category: a box for each level, with its rows."""

import numpy as np
import pandas as pd

from core.charts import base
from core.explore import drawing
from core.explore.drawing import Layer, Picture
from core.explore.relations import of_means, standardized
from core.explore.view import OTHERS, Variable, View
from core.words import quoted

_MOST_ROWS, _FEWEST_ROWS = 50_000, 3


def extremes(levels: Variable, values: np.ndarray, how: str) -> tuple[tuple[str, float], tuple[str, float]] | None:
    """Returns the highest and the lowest level, each with its mean or median, if the levels clearly differ."""
    ranks = pd.Series(values).rank().to_numpy()
    if ranks.min() == ranks.max() or of_means(levels.values, standardized(ranks))[1] > 0.05:
        return None
    found = pd.Series(values).groupby(levels.values).agg([how, "size"]).rename(dict(enumerate(levels.levels)))
    named = found[(found["size"] >= _FEWEST_ROWS) & (found.index != OTHERS)]
    own = (named if len(named) > 1 else found)[how]
    return None if own.min() == own.max() else ((own.idxmax(), own.max()), (own.idxmin(), own.min()))


def banded_height(view: View, usual: int) -> int:
    colours = len(view.colour.levels) if view.colour else 1
    wanted = 80 + 70 * bool(view.colour) + len(view.x.levels) * max(18 * colours + 10, 180 // len(view.x.levels), 30)
    return wanted if usual > 300 else usual


class Boxes(Picture):
    caption = "Each point is a row. A box holds the middle half of the rows, and its line is their median."

    def suits(self, view: View) -> bool:
        return bool(view.x.levels)

    def sentence(self, view: View) -> str:
        view = view.some(_MOST_ROWS)
        if not (found := extremes(view.x, view.up.values, "median")):
            return f"The typical {view.up.name} does not clearly differ by {view.x.name}."
        (top, high), (bottom, low) = found
        return (
            f"By {view.x.name}, the typical {view.up.name} is highest for {quoted(top)} ({view.up.shown(high)}) and "
            f"lowest for {quoted(bottom)} ({view.up.shown(low)})."
        )

    def height(self, view: View, usual: int) -> int:
        return max(banded_height(view, usual), min(usual, 280))

    def layers(self, view: View, marks: int) -> list[Layer]:
        some, shown = view.some(_MOST_ROWS), view.some(marks // 2)
        axes = {"x": drawing.axis(view.up, "x"), "y": drawing.axis(view.x, "y")} | drawing.BAND_OFFSET
        colours = len(view.colour.levels) if view.colour else 1
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(shown.rows)) / colours
        points = _frame(view, shown.x.values, shown.groups, jitter).assign(
            x=shown.up.values, row=view.table.row_names(shown.rows)
        )
        grouped = pd.Series(some.up.values).groupby([some.x.values, some.groups])
        quartiles = grouped.quantile(np.array([0.25, 0.5, 0.75])).unstack().set_axis(["x", "median", "x2"], axis=1)
        levels, groups = (quartiles.index.get_level_values(k).to_numpy() for k in (0, 1))
        boxes = _frame(view, levels, groups, 0).assign(
            **quartiles.reset_index(drop=True), rows=grouped.size().to_numpy()
        )
        thick = {"expr": f"min(32, 0.62 * height / {len(view.x.levels) * colours})"}
        tips = drawing.tips(x="First quartile", median="Median", x2="Third quartile")
        return [
            Layer(
                points,
                drawing.dots(2 * len(points)),
                axes
                | drawing.coloured(view, shapes=True)
                | {"tooltip": [base.ROW_TIP, *drawing.tips(x=view.up.column.name)]},
            ),
            Layer(
                boxes,
                {"type": "rule", "strokeWidth": thick, "opacity": 0.3},
                axes | drawing.coloured(view, base.ORANGE) | {"x2": {"field": "x2"}, "tooltip": tips},
            ),
            Layer(
                boxes.assign(x=boxes["median"]),
                {"type": "tick", "orient": "vertical", "size": thick, "thickness": 3, "opacity": 1},
                axes | drawing.coloured(view, base.ORANGE),
            ),
        ]


def _frame(view: View, levels: np.ndarray, groups: np.ndarray, jitter: np.ndarray | float) -> pd.DataFrame:
    offsets = drawing.band_offsets(view, groups) + jitter
    return pd.DataFrame(
        {"y": drawing.placed(view.x, levels), "offset": offsets, "group": drawing.group_names(view, groups)}
    )
