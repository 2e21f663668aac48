"""The charts of the Model page."""

import altair as alt
import numpy as np
import pandas as pd

from core import limits
from core.analysis import Analysis
from core.charts import base
from core.explain.ranking import Ranking
from core.rows.sampling import thin

_MOST_POINTS = 2_000


def predicted_against_actual(analysis: Analysis) -> base.Chart:
    """For the test rows; without any, for the fitted rows."""
    if test := analysis.test:
        rows, actual, predicted = test.rows, test.actual, test.actual - test.residuals
    else:
        rows, target = analysis.in_sample.rows, analysis.design.target
        actual = target.actual(analysis.table, rows)
        predicted = analysis.model.back_transform(analysis.in_sample.fitted - target.centre)
    shown, name = thin([actual, predicted, actual - predicted], _MOST_POINTS), analysis.design.target.name
    frame = pd.DataFrame({"x": predicted[shown], "y": actual[shown], "row": analysis.table.row_names(rows[shown])})
    ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
    x, y = base.x("x", f"Predicted {name}", ends), base.y("y", f"Actual {name}", ends)
    diagonal = base.on(pd.DataFrame({"x": ends, "y": ends})).mark_line(color=base.GREY, strokeDash=[4, 3])
    points = base.dots(frame).encode(x, y, tooltip=[base.ROW_TIP, base.tip("y", "Actual"), base.tip("x", "Predicted")])
    return base.sampled((diagonal.encode(x, y) + points).properties(height=base.HEIGHT), len(shown), len(rows))


def coefficient_plot(analysis: Analysis, standardized: bool) -> base.Chart:
    """The terms with the largest standardized coefficients, in the table's order."""
    terms = [c for c in analysis.coefficients if c.term.parts and c.repeats is None]
    largest = np.sort(np.argsort([-abs(c.standardized.value) for c in terms])[: limits.MAX_BARS])
    picked = [(terms[i].term.name, terms[i].standardized if standardized else terms[i].raw) for i in largest]
    frame = pd.DataFrame(
        [(name, e.value, e.low, e.high) for name, e in picked], columns=["term", "value", "low", "high"]
    )
    name = "Standardized: per standard deviation" if standardized else "Raw: per unit of each term"
    tips = [
        alt.Tooltip("term:N", title="Term"),
        *(base.tip(f, f.capitalize()) for f in ("value", "low", "high")),
    ]
    chart = base.on(frame).encode(base.names_y("term"), tooltip=tips)
    points = chart.mark_point(filled=True, size=70, opacity=1, color=base.BLUE).encode(base.x("value", name, padding=8))
    ranges = chart.mark_rule(color=base.BLUE, strokeWidth=2).encode(base.x("low", name), x2="high:Q")
    step = 36 if analysis.spec.interactions else 26
    return (points + ranges + base.zero_rule("x")).properties(height=70 + step * len(frame))


def ranking_bars(ranking: Ranking) -> base.Chart:
    frame = pd.DataFrame(ranking.rises[: limits.MAX_BARS], columns=["feature", "rise"])
    bars = base.on(frame).mark_bar(color=base.BLUE, size=16)
    x = base.x("rise", "Rise in the typical miss without it", zero=True)
    tips = [alt.Tooltip("feature:N", title="Feature"), base.tip("rise", "Rise")]
    return bars.encode(x, base.names_y("feature"), tooltip=tips).properties(height=70 + 26 * len(frame))
