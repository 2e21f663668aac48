"""Which numbers move together, as a heat map."""

import pandas as pd

from core import words
from core.charts import base
from core.charts.altair import alt
from core.data.table import Table
from core.explore.relations import Exploration, correlations


def heat_map(table: Table, found: Exploration) -> base.Chart:
    matrix = correlations(table, found)
    cells = [(a, b, r, words.decimals(r, 2).replace("0.", ".")) for (a, b), r in matrix.stack().items()]
    frame = pd.DataFrame(cells, columns=["first", "second", "r", "figure"])
    axis = alt.Axis(labelAngle=-45, labelLimit=110, labelOverlap=False)
    chart = base.on(frame).encode(
        alt.X("second:N", title=None, sort=base.AS_GIVEN, axis=axis),
        base.names_y("first"),
        tooltip=[
            alt.Tooltip("first:N", title="Column"),
            alt.Tooltip("second:N", title="With"),
            alt.Tooltip("r:Q", title="Correlation", format=".3f"),
        ],
    )
    scale = alt.Scale(domain=[-1, 0, 1], range=[base.ORANGE, "#f2f2f2", "#5a9fe3"], interpolate="rgb")
    colours = chart.mark_rect().encode(alt.Color("r:Q", scale=scale, legend=None))
    # On a narrow screen the figures shrink with their cells.
    size = alt.expr(f"clamp(width / {len(matrix)} / 2.6, 5, 12)")
    figures = chart.mark_text(color="#15181d", fontSize=size).encode(text="figure:N")
    return (colours + figures).properties(height=110 + 30 * len(matrix))
