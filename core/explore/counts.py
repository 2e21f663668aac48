"""A category against a category: a table of counts."""

import numpy as np
import pandas as pd
from scipy import special

from core.explore import drawing
from core.explore.drawing import Layer, Picture
from core.explore.view import View
from core.words import percent, quoted


def _counts(view: View) -> np.ndarray:
    """Returns a row for each level that is shown, and a column for each level across."""
    shape = len(view.up.levels), len(view.x.levels)
    return np.bincount(view.up.values * shape[1] + view.x.values, minlength=shape[0] * shape[1]).reshape(shape)


class Counts(Picture):
    caption = "Each cell counts rows. The darker it is, the larger its share of its column."
    has_colour = False

    def suits(self, view: View) -> bool:
        return bool(view.up.levels)

    def sentence(self, view: View) -> str:
        counts, up, across = _counts(view), view.up, view.x
        by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        surprises = (counts - by_chance) / np.sqrt(np.maximum(by_chance, 1))
        spare = (len(up.levels) - 1) * (len(across.levels) - 1)
        if not spare or special.chdtrc(spare, np.sum(surprises**2)) > 0.05:
            return f"The mix of {up.name} does not clearly differ by {across.name}."
        row, column = np.unravel_index(surprises.argmax(), counts.shape)
        return (
            f"The mix of {up.name} differs by {across.name}: {quoted(up.levels[row])} makes up "
            f"{percent(counts[row, column] / counts[:, column].sum())} of {quoted(across.levels[column])}, against "
            f"{percent(counts[row].sum() / counts.sum())} of all rows."
        )

    def height(self, view: View, usual: int) -> int:
        return 130 + 32 * len(view.up.levels) if usual > 300 else usual

    def layers(self, view: View, marks: int) -> list[Layer]:
        counts = _counts(view)
        rows, columns = np.indices(counts.shape).reshape(2, -1)
        frame = pd.DataFrame({"x": drawing.placed(view.x, columns), "y": drawing.placed(view.up, rows)})
        frame = frame.assign(rows=counts.ravel(), share=(counts / np.maximum(counts.sum(axis=0), 1)).ravel())
        axes = {
            "x": drawing.axis(view.x, "x"),
            "y": drawing.axis(view.up, "y"),
            "tooltip": drawing.tips(rows="Rows", share="Share"),
        }
        scale = {"domain": [0, 1], "range": ["#f2f5f9", "#4a95e0"], "interpolate": "rgb"}
        shade = {"color": {"field": "share", "type": "quantitative", "scale": scale, "legend": None}}
        figures = {
            "type": "text",
            "color": "#15181d",
            "fontSize": {"expr": f"clamp(width / {counts.shape[1]} / 4, 6, 13)"},
        }
        return [
            Layer(frame, {"type": "rect", "stroke": "white"}, axes | shade),
            Layer(frame, figures, axes | {"text": {"field": "rows", "type": "quantitative", "format": ",d"}}),
        ]
