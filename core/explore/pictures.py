"""The picture that suits some columns, in one panel or several."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import limits
from core.charts import base
from core.charts.filled import Filled
from core.data.table import Table
from core.explore import trend
from core.explore.boxes import Boxes
from core.explore.counts import Counts
from core.explore.drawing import Json, Layer, Picture
from core.explore.scatter import Scatter
from core.explore.shares import Shares
from core.explore.spread import Spread
from core.explore.timeline import Timeline
from core.explore.view import Variable, View, levels_of
from core.words import count

PICTURES: tuple[Picture, ...] = (Spread(), Counts(), Timeline(), Shares(), Boxes(), Scatter())  # the first that suits
LARGE, SMALL = 420, 260  # heights
_SMALL_MARKS, _MOST_MARKS = 500, min(2_000, limits.MAX_MARKS)
_MOST_TRIED, _ROWS_TRIED = 12, 4_000


@dataclass(frozen=True, eq=False)
class Drawn:
    sentence: str
    caption: str
    panels: dict[str, Filled]  # by title


def picture_for(view: View) -> Picture:
    return next(picture for picture in PICTURES if picture.suits(view))


def drawn(view: View, height: int = LARGE) -> Drawn:
    """A small one gets no words."""
    if not len(view.rows):
        return Drawn("No row has a value that could be drawn.", "", {})
    picture = picture_for(view)
    view = view if picture.has_colour else replace(view, colour=None)
    parts = {"": view}
    if panels := view.panels:
        parts = {f"{panels.name}: {name}": view.where(panels.values == k) for k, name in enumerate(panels.levels)}
    marks = _MOST_MARKS // len(parts) if height == LARGE else _SMALL_MARKS
    layers = {title: picture.layers(part, marks) for title, part in parts.items()}
    every = [layer for own in layers.values() for layer in own]
    shared = _domains(every) if panels else {}
    tall = picture.height(view, height)
    if panels:  # levels need their room, and a title takes some
        tall = tall + 40 if view.across and view.x.levels else 340
    charts = {title: _chart(own, f"{place}.", title, tall, shared) for place, (title, own) in enumerate(layers.items())}
    if height != LARGE:
        return Drawn("", "", charts)
    notes = [picture.caption, picture.with_colour] if view.colour and picture.with_colour else [picture.caption]
    if (points := sum(len(layer.frame) for layer in every if "row" in layer.frame)) and points < len(view.rows):
        notes.append(f"It shows {points:,} of the {len(view.rows):,} rows.")
    if view.dropped:
        notes.append(f"A log axis cannot show the {count(view.dropped, 'row')} at or below zero.")
    return Drawn(picture.sentence(view), " ".join(notes), charts)


def _domains(layers: list[Layer]) -> dict[str, list[float]]:
    """Returns the range of each axis of numbers, so that panels can be compared."""
    found = {}
    for channel in "xy":
        if layers[0].encoding[channel]["type"] != "nominal":
            values = pd.concat(
                [layer.frame[name] for layer in layers for name in (channel, f"{channel}2") if name in layer.frame]
            )
            from_zero = layers[0].encoding[channel]["scale"].get("zero")
            found[channel] = [0.0 if from_zero else float(values.min()), float(values.max())]
    return found


def _chart(layers: list[Layer], prefix: str, title: str, height: int, domains: dict[str, list[float]]) -> Filled:
    def described(place: int, layer: Layer) -> Json:
        encoding = dict(layer.encoding)
        for channel, domain in domains.items():
            encoding[channel] = encoding[channel] | {"scale": encoding[channel]["scale"] | {"domain": domain}}
        return {"data": {"name": f"{prefix}{place}"}, "mark": layer.mark, "encoding": encoding}

    description: Json = {"layer": [described(*pair) for pair in enumerate(layers)], "height": height}
    if title:
        description["title"] = {"text": base.title(title), "fontSize": 13, "anchor": "start"}
    return Filled(description, {f"{prefix}{place}": layer.frame for place, layer in enumerate(layers)})


def as_one(found: Drawn, width: int) -> Filled:
    """Returns all the panels in one chart, to be saved."""
    across = min(2, len(found.panels))
    charts = [{**chart.description, "width": width // across} for chart in found.panels.values()]
    frames = {name: frame for chart in found.panels.values() for name, frame in chart.frames.items()}
    return Filled({"concat": charts, "columns": across}, frames)


def hidden_reversal(view: View, groupings: list[str]) -> str | None:
    """Returns a column within whose groups the slope of an ungrouped picture reverses."""
    if view.colour or view.panels or not view.across or view.x.levels or view.up.levels or not len(view.rows):
        return None
    view = view.some(_ROWS_TRIED)
    x, y, table = view.x.positions, view.up.positions, view.table
    direction, shown = trend.trend(x, y).direction, (view.x.column.name, view.up.column.name)
    tried = (name for name in groupings[:_MOST_TRIED] if name not in shown)
    return next((name for name in tried if trend.reverses(x, y, direction, _groups(table, name, view.rows))), None)


def _groups(table: Table, name: str, rows: np.ndarray) -> Variable:
    """Only these rows' levels are worked out, which is quicker than the whole column's."""
    column = replace(table[name], values=table[name].values.iloc[rows].reset_index(drop=True))
    return levels_of(column, np.arange(len(rows)))
