"""The prediction over the two numbers that matter most, with the rows and the best settings on it."""

from __future__ import annotations

import numpy as np
import pandas as pd

from core.charts import base
from core.charts.altair import alt
from core.charts.filled import Filled, described, named
from core.explain.effects import Effects
from core.predict.best import Best
from core.rows.sampling import sample

_CELLS, _BANDS, _MOST_RUNS = 56, 9, 300


def axes_of(best: Best) -> list[str]:
    """Returns the two numbers that move the predictions most, free ones first; or none, if there are not two."""
    analysis, numbers = best.space.analysis, [field.column for field in best.space.numbers if field.low < field.high]
    ranked = (source for name in Effects(analysis).largest_first for source in analysis.spec.with_sources([name]))
    names = sorted((name for name in dict.fromkeys(ranked) if name in numbers), key=best.space.held.__contains__)
    return names[:2] if names[1:] else []


def contour_chart(best: Best) -> base.Chart:
    """The other inputs are at their best. Nothing is drawn outside the rows' hull."""
    from scipy.spatial import Delaunay  # slow to import

    space, names = best.space, axes_of(best)
    places = [[field.column for field in space.numbers].index(name) for name in names]
    low, widths, runs = space.seen[0, places], space.widths[places], space.rows[names].drop_duplicates().to_numpy()
    corners = np.stack(np.meshgrid(*[np.arange(_CELLS) / _CELLS] * 2), axis=-1).reshape(-1, 2)
    if len(runs) > 3:
        corners = corners[Delaunay((runs - low) / widths, qhull_options="QJ").find_simplex(corners + 0.5 / _CELLS) >= 0]
    points = np.tile(best.point, (len(corners), 1))
    points[:, places] = low + widths * (corners + 0.5 / _CELLS)
    cells = pd.DataFrame(
        np.hstack([low + widths * corners, low + widths * (corners + 1 / _CELLS)]), columns=["x", "y", "x2", "y2"]
    )
    frames = {
        "cells": cells.assign(value=space.predict(points, best.region.levels)),
        "runs": pd.DataFrame(runs[sample(len(runs), _MOST_RUNS)], columns=["x", "y"]),
        "best": pd.DataFrame([best.point[places]], columns=["x", "y"]),
    }
    return Filled(_contour(names[0], names[1], space.analysis.design.target.name, len(runs) < 60), frames)


@described
def _contour(across: str, up: str, target: str, few: bool) -> alt.LayerChart:
    x, y = base.x("x", across, nice=False, padding=12), base.y("y", up, nice=False, padding=12)
    scale = alt.Scale(type="quantize", scheme={"name": "blues", "count": _BANDS}, zero=False, nice=True)
    legend = alt.Legend(title=base.title(target), format=",.3~r")
    tips = [base.tip("x", across), base.tip("y", up)]
    cells = named("cells").mark_rect(strokeWidth=0.8)
    cells = cells.encode(
        x,
        y,
        alt.Fill("value:Q", scale=scale, legend=legend),
        alt.Stroke("value:Q", scale=scale, legend=None),
        x2="x2:Q",
        y2="y2:Q",
        tooltip=[base.tip("value", target)],
    )
    runs = named("runs").mark_point(
        filled=True, fill="white", stroke="#15181d", strokeWidth=1, size=45 if few else 14, opacity=1
    )
    best = named("best").mark_point(shape="diamond", fill=base.ORANGE, stroke="white", size=260, opacity=1)
    return (cells + runs.encode(x, y, tooltip=tips) + best.encode(x, y, tooltip=tips)).properties(
        height=base.HEIGHT + 60
    )
