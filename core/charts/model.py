"""The charts of the Model page."""

from __future__ import annotations

import numpy as np
import pandas as pd

from core import limits
from core.analysis import Analysis
from core.charts import base
from core.charts.altair import alt
from core.charts.filled import Filled, described, named
from core.charts.intervals import interval_plot
from core.design.terms.category import Categorical
from core.design.terms.missing import MissingIndicator
from core.evaluate.coefficients import Coefficient
from core.explain.folded import folded_coefficients
from core.rows.sampling import thin

_MOST_POINTS, _LEADING_LEVELS = 1_000, 3


def predicted_against_actual(analysis: Analysis) -> base.Chart:
    """For the test rows; without any, for the cross-validated rows; without those, for the fitted rows."""
    if test := analysis.test:
        rows, actual, predicted = test.rows, test.actual, test.actual - test.residuals
    elif cv := analysis.cv:
        rows, actual = cv.rows, analysis.design.target.actual(analysis.table, cv.rows)
        predicted = actual - cv.residuals
    else:
        rows, target = analysis.in_sample.rows, analysis.design.target
        actual = target.actual(analysis.table, rows)
        predicted = analysis.model.back_transform(analysis.in_sample.fitted - target.centre)
    shown, name = thin([actual, predicted, actual - predicted], _MOST_POINTS), analysis.design.target.name
    frame = pd.DataFrame({"x": predicted[shown], "y": actual[shown], "row": analysis.table.row_names(rows[shown])})
    ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
    description = _against_actual(name, base.years(ends), base.dot_style(len(frame)))
    frames = {"points": frame, "diagonal": pd.DataFrame({"x": ends, "y": ends})}
    return Filled(description, frames, base.sample_note(len(shown), len(rows)))


@described
def _against_actual(name: str, values: tuple[int, ...], style: tuple[int, float]) -> alt.LayerChart:
    x, y = base.x("x", f"Predicted {name}", values), base.y("y", f"Actual {name}", values)
    diagonal = named("diagonal").mark_line(color=base.GREY, strokeDash=[4, 3]).encode(x, y)
    tips = [base.ROW_TIP, base.tip("y", "Actual"), base.tip("x", "Predicted")]
    return (diagonal + base.as_dots(named("points"), style).encode(x, y, tooltip=tips)).properties(height=base.HEIGHT)


def coefficient_plot(analysis: Analysis) -> base.Chart:
    """The standardized terms that move the predictions most, and any that is asked about, in the table's order."""
    terms = folded_coefficients(analysis)
    drawn = [k for k in by_importance(analysis) if terms[k].term.parts and np.isfinite(terms[k].raw.value)]
    largest = sorted(drawn[: limits.MAX_BARS])
    picked = [(terms[i].term.name, terms[i].standardized) for i in largest]
    points = [(term, each.value, each.low, each.high) for term, each in picked]
    return interval_plot(points, "Standardized coefficient", step=36 if analysis.spec.interactions else 24)


def by_importance(analysis: Analysis) -> list[int]:
    """Returns the places of the folded coefficients: those asked about, and then those that move predictions most.

    One feature's many levels would crowd out all others, so after a few they go to the back, as the intercept does.
    """
    coefficients, asked = folded_coefficients(analysis), set(analysis.spec.question.features)
    sizes = pd.Series([np.nan_to_num(abs(c.standardized.value)) * _reach(analysis, c) for c in coefficients])
    ranks = sizes.groupby([str(c.term.features) for c in coefficients]).rank("first", ascending=False)
    order = [
        (asked.isdisjoint(c.term.features), not c.term.parts or not size, rank > _LEADING_LEVELS, -size)
        for c, size, rank in zip(coefficients, sizes, ranks, strict=True)
    ]
    return sorted(range(len(order)), key=order.__getitem__)


def _reach(analysis: Analysis, coefficient: Coefficient) -> float:
    """Returns the standard deviation of a term's indicators. A rare level's large coefficient moves few predictions."""
    encoders = [(analysis.design.encoders[place], k) for place, k in coefficient.term.parts]
    shares = [each.shares[k] for each, k in encoders if isinstance(each, Categorical)]
    shares += [analysis.table[each.column].missing.mean() for each, _ in encoders if isinstance(each, MissingIndicator)]
    return float(np.prod([np.sqrt(share * (1 - share)) for share in shares]))
