"""The charts of the Compare page."""

from __future__ import annotations

import numpy as np
import pandas as pd

from core.charts import base
from core.charts.altair import alt
from core.compare.degrees import DegreeCurve
from core.compare.paths import CoefficientPath
from core.compare.run import Comparison
from core.compare.tables import label, score_names
from core.words import sentence_case

MOST_PATHS = 40
_OTHERS = "other terms"
_OFF_SCALE = 3


def error_plot(comparison: Comparison) -> base.Chart:
    """Each model's RMSE. Its bar is the interval of its difference from the current model, so a bar that
    crosses the dashed line is no clear difference."""
    ours = comparison.results[comparison.current].scores.rmse if comparison.differences else np.nan
    rows = []
    for name in comparison.names:
        rmse = comparison.results[name].scores.rmse if name in comparison.results else np.nan
        difference = comparison.difference(name)
        rows.append((label(comparison, name), rmse, max(ours + difference.low, 0), ours + difference.high))
    frame = pd.DataFrame(rows, columns=["model", "rmse", "low", "high"])
    axis = sentence_case(f"{(target := comparison.shared.design.target).family.error_name} of {target.name}")
    y = (
        base.names_y("model")
        .scale(domain=list(frame["model"]))
        .axis(labelLimit=220, labelOverlap=False, labelFlush=False)
    )
    chart = base.on(frame.dropna(subset="rmse")).encode(
        y, tooltip=[alt.Tooltip("model:N", title="Model"), base.tip("rmse", "Error")]
    )
    points = chart.mark_point(filled=True, size=90, opacity=1, color=base.BLUE).encode(base.x("rmse", axis, padding=8))
    bars = chart.mark_rule(color=base.BLUE, strokeWidth=2).encode(base.x("low", axis), x2="high:Q")
    rule = base.on(pd.DataFrame({"rmse": [ours]})).mark_rule(color=base.ORANGE, strokeDash=[4, 3], strokeWidth=2)
    return (points + bars + rule.encode(base.x("rmse", axis))).properties(height=330)


def error_by_degree(errors: pd.DataFrame, axis: str, marked: int, mark: str) -> alt.LayerChart:
    """`errors` has a row per degree and two columns: on the rows learnt from, and on other rows. An error that
    would flatten the rest is drawn as a triangle at the top."""
    unseen = errors.columns[1]
    top = min(errors.max(axis=None), _OFF_SCALE * max(errors.iloc[0, 0], errors[unseen].min()))
    frame = errors.rename_axis("degree").reset_index().melt("degree", var_name="rows", value_name="rmse")
    frame["shown"] = frame["rmse"].clip(upper=top)
    x = alt.X("degree:O", title="Degree", axis=alt.Axis(labelAngle=0))
    y = base.y("shown", axis, padding=18)
    names, legend = list(errors.columns), alt.Legend(orient="top", title=None, symbolType="stroke")
    colour = alt.Color("rows:N", scale=alt.Scale(domain=names, range=[base.GREY, base.BLUE]), legend=legend)
    dash = alt.StrokeDash("rows:N", scale=alt.Scale(domain=names, range=[[4, 3], [1, 0]]), legend=legend)
    tips = [base.tip("degree", "Degree"), alt.Tooltip("rows:N", title="Rows"), base.tip("rmse", axis)]
    lines = base.on(frame).mark_line().encode(x, y, colour, dash)
    frame = frame[frame["rows"] == unseen]
    points = base.dots(frame[frame["rmse"] <= top], opacity=1).encode(x, y, tooltip=tips)
    beyond = base.dots(frame[frame["rmse"] > top], shape="triangle-up", size=150).encode(x, y, tooltip=tips)
    values = beyond.mark_text(dy=20, dx=-6, color=base.GREY).encode(text=alt.Text("rmse:Q", format=".2~s"))
    spot = base.on(frame[frame["degree"] == marked]).encode(x, y)
    ring = spot.mark_point(size=260, color=base.ORANGE, strokeWidth=2.5, opacity=1)
    words = spot.mark_text(text=mark, dy=-18, color=base.ORANGE, fontWeight="bold")
    return (lines + points + beyond + values + ring + words).properties(height=base.HEIGHT + 40)


def degree_plot(curve: DegreeCurve) -> base.Chart:
    errors = {degree: (result.training_rmse, result.scores.rmse) for degree, result in curve.results.items()}
    frame = pd.DataFrame.from_dict(errors, orient="index", columns=["Training", "Cross-validated"])
    return error_by_degree(frame, score_names(curve.results[1])[0], curve.best, "best")


def path_plot(path: CoefficientPath) -> base.Chart:
    """The terms that are largest at the weakest penalty; the first few are named."""
    order = np.argsort(-np.abs(path.coefficients[:, -1]), kind="stable")[:MOST_PATHS]
    named = [base.title(path.terms[term]) for term in order[: len(base.PALETTE) - 1]]
    rows = [
        (int(term), path.terms[term], named[place] if place < len(named) else _OTHERS, penalty, value)
        for place, term in enumerate(order)
        for penalty, value in zip(path.penalties, path.coefficients[term], strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["line", "term", "key", "penalty", "value"])
    keys = list(dict.fromkeys(frame["key"]))
    x = alt.X("penalty:Q", title="Penalty", scale=alt.Scale(type="log"), axis=alt.Axis(format="~g", tickCount=4))
    legend = alt.Legend(orient="bottom", title=None, columns=2, symbolType="stroke", symbolSize=300, labelLimit=125)
    dashes = [[1, 0], [7, 3], [2, 2], [8, 3, 2, 3], [12, 4], [1, 0]]
    lines = (
        base.on(frame)
        .mark_line()
        .encode(
            x,
            base.y("value", "Standardized coefficient"),
            alt.Color("key:N", scale=alt.Scale(domain=keys, range=base.PALETTE), legend=legend),
            alt.StrokeDash("key:N", scale=alt.Scale(domain=keys, range=dashes), legend=legend),
            detail="line:N",
            tooltip=[alt.Tooltip("term:N", title="Term"), base.tip("penalty", "Penalty"), base.tip("value", "Value")],
        )
    )
    chosen = base.on(pd.DataFrame({"penalty": [path.chosen]})).encode(x)
    words = chosen.mark_text(text="chosen", y=0, dy=-7, color=base.GREY, fontWeight="bold")
    return (lines + chosen.mark_rule(color=base.GREY, strokeWidth=2) + words).properties(height=base.HEIGHT + 80)
