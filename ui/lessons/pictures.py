"""The lessons on why to look: Anscombe and the Datasaurus."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import streamlit as st

from core.charts.fixed_axes import TALL
from core.checks.run import findings, summary
from core.lessons import lookalikes
from core.lessons.data import equation
from core.words import decimals
from ui import cache, draw, text
from ui.lessons import stage

_STATISTICS = {"Mean of x": 1, "Mean of y": 1, "SD of x": 1, "SD of y": 1, "Correlation": 2, "Intercept": 1, "Slope": 2}


def anscombe() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(*lookalikes.ANSCOMBE)
        residuals = st.toggle("Show the residuals")
    for cell, name in zip(st.columns(4), lookalikes.QUARTET, strict=True):
        example = lookalikes.anscombe(name)
        found, checked = lookalikes.statistics(example), cache.result(findings, example.analysis)
        with cell, st.container(gap="xsmall"):
            st.markdown(
                f"**{name}: {equation(found.intercept, found.slope, 3)}, r = {found.r:.2f}**  \n"
                f"Means {found.mean_x:.1f}, {found.mean_y:.2f}; SDs {found.sd_x:.2f}, {found.sd_y:.2f}"
            )
            stage.picture(
                lookalikes.picture(example, residuals, 230, named=checked[0].rows if checked[0].status.raised else ())
            )
            text.say(summary(checked))
            stage.to_dashboard(example, "Diagnostics")


def datasaurus() -> None:
    knobs, picture, words = stage.sides()
    shapes = lookalikes.shapes()
    with knobs:
        slider = st.container()
        together = st.toggle("All thirteen at once")
        shape = slider.select_slider("Shape", shapes, format_func=lambda s: s.replace("_", " "), disabled=together)
    with words:
        text.say(*lookalikes.DATASAURUS)
        draw.table(_statistics(shapes if together else [shape]))
    with picture:
        example = lookalikes.datasaurus(shape)
        if together:
            with st.container(horizontal=True, gap="xsmall"):
                for each in map(lookalikes.datasaurus, shapes):
                    stage.picture(lookalikes.picture(each, False, 112, small=True), width=128)
        else:
            for cell, residuals in zip(st.columns(2), (False, True), strict=True):
                with cell:
                    stage.picture(lookalikes.picture(example, residuals, TALL - 80))
        stage.to_dashboard(example)


def _statistics(shapes: list[str]) -> pd.DataFrame:
    values = np.array([astuple(lookalikes.statistics(lookalikes.datasaurus(shape))) for shape in shapes])
    columns = {"Lowest": values.min(axis=0), "Highest": values.max(axis=0)} if shapes[1:] else {"Value": values[0]}
    rounded = {name: list(map(decimals, column, _STATISTICS.values())) for name, column in columns.items()}
    return pd.DataFrame({"Statistic": list(_STATISTICS)} | rounded)
