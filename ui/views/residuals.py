"""The diagnostic plots, and the rows that a user picks from them."""

from collections.abc import Collection

import numpy as np
import streamlit as st

from core.analysis import Analysis
from core.charts import diagnostics
from core.charts.diagnostics import STANDARD, how_to_read, picture, shows_rows
from core.charts.scatter import scatter_data, selected_rows
from core.checks.finding import Plot, View
from core.checks.fixes import can_be_fitted
from core.checks.inspection import MOST_LISTED, listed
from core.words import count
from ui import cache, draw, layout, state, text

_FEATURES_AT_ONCE = 6
_MOST_COLUMNS = 40
_MOST_LEFT_OUT = 10_000


def show(analysis: Analysis, plot: Plot, marked: tuple[int, ...] = (), explained: bool = True) -> None:
    rows = np.empty(0, int)
    if shows_rows(analysis, plot):
        # A new model gets a new widget, and so starts with nothing picked.
        key = f"plot {hash((analysis.table.digest, analysis.spec, plot))}"
        event = draw.chart(picture, analysis, plot, marked, True, on_select="rerun", key=key)
        if any(event.selection.values()):
            rows = selected_rows(cache.result(scatter_data, analysis, plot), event.selection)
    else:
        draw.chart(picture, analysis, plot)
    if explained:
        text.aside(how_to_read(analysis, plot))
    if len(rows):
        table(analysis, rows)
        _leave_out(analysis, rows, key)


def table(analysis: Analysis, rows: np.ndarray) -> None:
    frame = listed(analysis, rows).iloc[:, :_MOST_COLUMNS]
    draw.rows(frame, height="content" if len(frame) <= 6 else 250)
    if len(rows) > MOST_LISTED:
        text.aside(f"These are the {MOST_LISTED} worst missed of {len(rows):,} rows.")


def _leave_out(analysis: Analysis, rows: np.ndarray, key: str) -> None:
    rows = np.unique(analysis.table.in_file(rows))
    spec = analysis.spec.leaving_out(rows[: _MOST_LEFT_OUT + 1])
    if len(spec.left_out) > _MOST_LEFT_OUT or state.too_long(state.link().but(spec=spec)):
        text.aside("These are too many rows for a link to list; pick fewer, or use a filter under Rows.")
        return
    if not can_be_fitted(analysis, spec):
        text.aside("The model cannot be fitted without these rows; pick fewer.")
        return
    label = f"Leave out row {rows[0] + 1:,}" if len(rows) == 1 else f"Leave out these {count(len(rows), 'row')}"
    st.button(label, key=f"leave {key}", on_click=state.change_spec, args=(spec,))


def standard_plots(analysis: Analysis, drawn: Collection[Plot | None]) -> None:
    """Those that no finding has shown."""
    plots = diagnostics.standard_plots(analysis)
    text.heading("The standard plots")
    above = ["Those shown with a finding above are not repeated."] if any(plot in drawn for plot in plots) else []
    text.aside("Hover over a point to name its row. Click it, or drag a box, to list rows and leave them out.", *above)
    plots = [plot for plot in plots if plot not in drawn]
    for first in range(0, len(plots), 2):
        for cell, plot in zip(st.columns(2, gap="medium"), plots[first : first + 2], strict=False):
            with cell:
                heading, *terms = STANDARD[plot]
                st.markdown(f"**{text.literal(heading)}**", help=text.tip(*terms))
                show(analysis, plot)


def against_features(analysis: Analysis, drawn: Collection[Plot | None]) -> None:
    names = [name for name in analysis.spec.feature_names if Plot(View.FEATURE, (name,)) not in drawn]
    if not names:
        return
    text.heading("Misses against each feature", help=text.tip("residual"))
    text.aside(how_to_read(analysis, Plot(View.FEATURE)))
    for cell, name in layout.grid(names, _FEATURES_AT_ONCE):
        with cell:
            show(analysis, Plot(View.FEATURE, (name,)), explained=False)
