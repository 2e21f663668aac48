"""From one level to another, with a bar for each thing that moves it."""

from __future__ import annotations

import math
from collections.abc import Sequence

import pandas as pd

from core.charts import base
from core.charts.altair import alt
from core.charts.filled import Filled, described, in_order, named
from core.words import count, decimals, number


def waterfall_chart(
    first: tuple[str, float],
    changes: Sequence[tuple[str, float]],
    last: str,
    title: str,
    digits: int = 4,
    most: int = 15,
) -> base.Chart:
    """`first` is the starting level with its name, and `last` names the level that the changes lead to."""
    largest = max(1e-8 * abs(first[1]), *(abs(change) for _, change in changes), 1e-300)
    places, steps = 2 - math.floor(math.log10(largest)), list(changes)
    if len(steps) > most:
        rest = steps[most - 1 :]
        steps[most - 1 :] = [(count(len(rest), "other feature"), sum(change for _, change in rest))]
    level = first[1]
    rows = [(first[0], level, level, number(level, digits), base.GREY)]
    for name, change in steps:
        rounded = round(abs(change), places)  # all to the same decimal place
        size = decimals(rounded, max(0, places)) if abs(places) < 9 else number(rounded)
        text, colour = (f"+{size}", base.BLUE) if change >= 0 else (f"−{size}", base.ORANGE)
        text, colour = (text, colour) if rounded else ("0", base.GREY)
        rows.append((name, level, level := level + change, text, colour))
    rows.append((last, level, level, number(level, digits), base.GREY))
    frame = pd.DataFrame(rows, columns=["step", "start", "end", "text", "colour"])
    frame["right"] = frame[["start", "end"]].max(axis=1)

    flat = not any(round(change, places) for _, change in steps)  # an axis around one value would have no ticks
    return Filled(_waterfall(title, flat), {"steps": in_order(dict(frame.items()))}, {"height": 70 + 30 * len(frame)})


@described
def _waterfall(title: str, zero: bool) -> alt.LayerChart:
    chart = named("steps").encode(base.names_y("step"))
    x, paint = base.x("start", title, zero=zero, padding=55, nice=False), alt.Color("colour:N", scale=None)
    bars = chart.mark_bar(size=18).encode(x, x2="end:Q", color=paint)
    ends = chart.mark_tick(thickness=3, size=22, opacity=1).encode(base.x("end", title), color=paint)
    labels = chart.mark_text(align="left", dx=7, color=base.GREY, fontSize=13, fontWeight="bold")
    return bars + ends + labels.encode(base.x("right", title), text="text:N")
