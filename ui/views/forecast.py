"""What the pages add when the question is a forecast."""

import pandas as pd
import streamlit as st

from core.checks.run import summary
from core.data.table import label
from core.data.write import to_csv
from core.forecast import tables
from core.forecast.forecast import Forecast
from core.forecast.series import input_columns
from core.spec.reading import Kind
from core.spec.spec import Future
from ui import cache, download, state, text
from ui.views import findings

_MOST_OFFERED = 200


def save(forecast: Forecast) -> None:
    download.button(
        "Download the forecast",
        "forecast-ahead.csv",
        lambda _, found: to_csv(tables.for_download(found), for_excel=True),
    )


def future_values(forecast: Forecast) -> None:
    """A grid of the values that the features have in the periods ahead."""
    if not (names := input_columns(forecast.outlooks[0].inputs.spec)):
        text.aside(
            "To bring in another column, add it under Features in the sidebar. For its earlier value, such as last "
            "month's advertising, press New column there."
        )
        return
    spec, values = forecast.spec, cache.result(tables.input_values, forecast)
    when = pd.Series(
        [f"{o.group}: " * bool(o.group) + forecast.period.name(k) for o in forecast.outlooks for k in forecast.ahead]
    )
    groups = [each.group for each in forecast.outlooks]
    config = {
        name: st.column_config.SelectboxColumn(options=list(forecast.table[name].levels.labels[:_MOST_OFFERED]))
        for name in names
        if forecast.table[name].kind in (Kind.CATEGORY, Kind.TEXT)
    }
    text.heading("The features in the periods ahead", help=text.tip("future"))
    st.data_editor(
        values.astype(dict.fromkeys(config, "str")).set_axis(pd.Index(when, name=" ")),
        key=(key := f"future {hash(spec)}"),  # a new grid for each Spec, or its edits would outlive Back
        column_config=config,
        width="content",
        disabled=["_index"],
        height="content" if len(values) <= 12 else 300,
        on_change=lambda: _take_edits(groups, st.session_state[key]["edited_rows"]),
    )
    if spec.future:
        st.button("Undo what I typed", on_click=state.change_spec, args=(spec.but(future=()),))


def _take_edits(groups: list[str], edits: dict[int, dict[str, object]]) -> None:
    spec = state.link().spec
    for row, cells in edits.items():
        place, step = divmod(int(row), spec.ahead)
        for name, value in cells.items():
            typed = {(each.column, each.group): each.values for each in spec.future}
            values = list(typed.get((name, group := groups[place]), ()))
            values += [""] * (step + 1 - len(values))
            values[step] = "" if value is None else label(value)
            spec = spec.with_future(Future(name, group, tuple(values)))
    state.change_spec(spec)


def checks(forecast: Forecast) -> None:
    text.lead(summary(found := findings.of(forecast)))
    findings.put_back(forecast)
    for finding in (finding for finding in found if finding.status.raised):
        with st.container(border=True):
            findings.verdict(finding)
            for fix in finding.fixes:
                st.button(text.literal(fix.label), on_click=state.change_spec, args=(fix.spec,))
                text.aside(fix.reason)
    findings.passed(forecast)
