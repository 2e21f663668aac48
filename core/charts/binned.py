"""Binned residuals (Gelman and Hill 2007), for targets whose single residuals show nothing but their own few values."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.charts import base
from core.charts.residuals import x_encoding
from core.charts.scatter import scatter_data
from core.checks.finding import Plot

_MOST_BINS = 40


def binned_residuals(analysis: Analysis, plot: Plot) -> base.Chart:
    analysis, plot = plot.subject(analysis), replace(plot, without=())
    data = scatter_data(analysis, plot)
    places, title = np.searchsorted(analysis.in_sample.rows, data.rows), "Average miss (actual − predicted)"
    family = analysis.design.target.generalised
    assert family
    # A count's spread is learnt from its residuals. That of a yes or no follows from its chance.
    variances = family.variance(family.inverse_link(analysis.in_sample.fitted[places]))
    variances *= 1 if family.predicts_chance else analysis.in_sample.residual_sd**2
    frame = pd.DataFrame({"x": data.x.values, "y": data.y.values, "variance": variances})
    bins = (
        frame["x"] if data.x.labels else frame["x"].rank() * min(_MOST_BINS, int(len(frame) ** 0.5)) // (len(frame) + 1)
    )
    groups = frame.groupby(bins.to_numpy())
    means = groups.mean().assign(rows=groups.size())
    means["high"] = 1.96 * np.sqrt(means["variance"] / means["rows"])
    means["low"] = -means["high"]
    if data.x.labels:
        means["x"] = [data.x.labels[round(k)] for k in means["x"]]
    chart = base.on(means).encode(x_encoding(data))
    band = chart.mark_rule(strokeWidth=14) if data.x.labels else chart.mark_area()
    band = band.encode(base.y("low", title), y2="high:Q", color=base.FAINT_ORANGE)
    dots = base.dots(means).encode(
        x_encoding(data), base.y("y", title), tooltip=[base.tip("y", "Miss"), base.tip("rows", "Rows")]
    )
    return (band + dots + base.zero_rule("y")).properties(height=base.HEIGHT)
