"""A yes/no against anything: the share of yeses in each level, or in each slice of a number."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from core.explore import drawing
from core.explore.boxes import banded_height, extremes
from core.explore.drawing import Layer, Picture
from core.explore.scatter import along
from core.explore.view import Variable, View
from core.words import percent, quoted

_MOST_SLICES, _ROWS_A_SLICE, _MOST_ROWS = 12, 25, 200_000


def _slices(across: Variable, colours: int) -> np.ndarray:
    """Returns each row's slice. A count keeps a slice for each value, but for the rare ones."""
    least = _ROWS_A_SLICE * colours
    if across.levels or len(np.unique(across.values[:5_000])) > _MOST_SLICES:
        return across.as_levels(int(np.clip(len(across.values) // least, 3, _MOST_SLICES))).values
    _, places, sizes = np.unique(across.values, return_inverse=True, return_counts=True)
    least, slices, current, held = min(least, len(places) // 4), np.zeros(len(sizes), int), 0, 0
    for place, size in enumerate(sizes):
        if held >= least and sizes[place:].sum() >= least:
            current, held = current + 1, 0
        slices[place], held = current, held + size
    return slices[places]


class Shares(Picture):
    caption = "Each point is the share among some rows, and its line the range that they leave plausible."

    def suits(self, view: View) -> bool:
        return bool(view.up.yes)

    def sentence(self, view: View) -> str:
        what, view = f"the share with {view.up.name} = {view.up.yes}", view.some(_MOST_ROWS)
        if not view.x.levels:
            # It speaks of the points that are drawn, and not of the single rows beyond the last of them.
            means = pd.Series(view.x.values).groupby(_slices(view.x, 1)).transform("mean").to_numpy()
            return along(
                view if view.colour or view.panels else replace(view, across=replace(view.x, values=means)), what
            )
        if not (found := extremes(view.x, view.up.values, "mean")):
            return f"By {view.x.name}, {what} does not clearly differ."
        (top, high), (bottom, low) = found
        return (
            f"By {view.x.name}, {what} is highest for {quoted(top)} ({percent(high)}) and lowest for "
            f"{quoted(bottom)} ({percent(low)})."
        )

    def height(self, view: View, usual: int) -> int:
        return banded_height(view, usual) if view.x.levels else usual

    def layers(self, view: View, marks: int) -> list[Layer]:
        view, colours = view.some(_MOST_ROWS), len(view.colour.levels) if view.colour else 1
        slices = _slices(view.x, colours)
        cells = pd.DataFrame({"at": view.x.values, "yes": view.up.values}).groupby([slices, view.groups])
        means, rows = cells.mean(), cells.size().to_numpy()
        share, groups = means["yes"].to_numpy(), means.index.get_level_values(1).to_numpy()
        low, high = special.betaincinv(rows * share + 0.5, rows * (1 - share) + 0.5, [[0.025], [0.975]])  # Jeffreys'
        place, value = ("y", "x") if view.x.levels else ("x", "y")
        at = drawing.placed(view.x, means["at"].to_numpy(int if view.x.levels else float))
        frame = pd.DataFrame({place: at, value: share, "rows": rows, "offset": drawing.band_offsets(view, groups)})
        frame["group"] = drawing.group_names(view, groups)
        encoding = {place: drawing.axis(view.x, place), value: drawing.share_axis(view.up, value)}
        encoding |= drawing.coloured(view) | (drawing.BAND_OFFSET if view.x.levels else {})
        ranges = frame.assign(**{value: np.minimum(low, share), f"{value}2": np.maximum(high, share)})
        tips = {"tooltip": drawing.tips(**{value: "Share", "rows": "Rows"})}
        return [
            Layer(
                ranges,
                {"type": "rule", "strokeWidth": 2, "opacity": 0.6},
                encoding | {f"{value}2": {"field": f"{value}2"}},
            ),
            *([] if view.x.levels else [Layer(frame, {"type": "line", "strokeWidth": 2}, encoding)]),
            Layer(frame, drawing.dots(1), encoding | drawing.coloured(view, shapes=True) | tips),
        ]
