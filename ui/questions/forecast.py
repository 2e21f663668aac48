"""The controls of a forecast, and its own forms of the pages."""

import pandas as pd
import streamlit as st

from core import limits
from core.data.table import Table, label
from core.data.write import to_csv
from core.questions.forecast import asking, tables
from core.questions.forecast import sections as own
from core.questions.forecast.decisions import decisions
from core.questions.forecast.forecast import Forecast
from core.questions.forecast.question import ForecastQuestion, Future, changing, with_future
from core.questions.forecast.series import input_columns
from core.resolve import Wishes, resolve
from core.roles.columns import time_choices
from core.sections import checks
from core.shape.run import step_to_a_time
from core.spec.reading import Kind
from core.spec.spec import PeriodName, Spec
from core.spec.steps import ShapingStep
from core.words import readable
from ui import cache, controls, current, download, state, text
from ui.questions import WIDTH, Controls
from ui.views import findings, model_controls, sections, special_days

_MOST_OFFERED, _NARROW = 200, 120


def save(forecast: Forecast) -> None:
    download.button(
        "Download the forecast",
        "forecast-ahead.csv",
        lambda _, found: to_csv(tables.for_download(found), for_excel=True),
    )


def other_ways(forecast: Forecast) -> None:
    with st.container(gap=None, key="decisions"):
        for place, decision in enumerate(cache.result(decisions, forecast)):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption(text.literal(decision.sentence), width="content")
                st.button(
                    f":small[:primary[{decision.other_way}]]",
                    f"other way {place}",
                    type="tertiary",
                    on_click=state.change_spec,
                    args=(decision.spec,),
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
        [": ".join(filter(None, [o.group, forecast.period.name(k)])) for o in forecast.outlooks for k in forecast.ahead]
    )
    groups = [each.group for each in forecast.outlooks]
    config = {
        name: st.column_config.SelectboxColumn(options=list(forecast.table[name].levels.labels[:_MOST_OFFERED]))
        for name in names
        if forecast.table[name].kind in (Kind.CATEGORY, Kind.TEXT)
    }
    text.heading("The features in the periods ahead", help=text.tip("future"))
    st.data_editor(
        values.apply(_rounded).astype(dict.fromkeys(config, "str")).set_axis(pd.Index(when, name=" ")),
        key=(key := f"future {hash(spec)}"),  # a new grid for each Spec, or its edits would outlive Back
        column_config=config,
        width="content",
        disabled=["_index"],
        height="content" if len(values) <= 12 else 300,
        on_change=lambda: _take_edits(groups, st.session_state[key]["edited_rows"]),
    )
    if ForecastQuestion.of(spec).future:
        st.button("Undo what I typed", on_click=state.change_spec, args=(changing(spec, future=()),))


def _rounded(values: pd.Series) -> pd.Series:
    """A guess has more digits than it deserves."""
    return pd.Series(readable(values)) if values.dtype.kind == "f" else values


def _take_edits(groups: list[str], edits: dict[int, dict[str, object]]) -> None:
    spec = state.link().spec
    for row, cells in edits.items():
        place, step = divmod(int(row), ForecastQuestion.of(spec).ahead)
        for name, value in cells.items():
            typed = {(each.column, each.group): each.values for each in ForecastQuestion.of(spec).future}
            values = list(typed.get((name, group := groups[place]), ()))
            values += [""] * (step + 1 - len(values))
            values[step] = "" if value is None else label(value)
            spec = with_future(spec, Future(name, group, tuple(values)))
    state.change_spec(spec)


def _diagnostics_page(forecast: Forecast) -> None:
    findings.plain_page(forecast)
    sections.one(forecast, own.surprises, "The misses over time")


def _predict_page(forecast: Forecast) -> None:
    sections.one(forecast, own.headline)
    future_values(forecast)
    sections.one(forecast, own.by_period, "The forecast as a table")
    save(forecast)


def _compare_page(forecast: Forecast) -> None:
    sections.one(forecast, own.scores, "The forecast against simple rules")


class ForecastControls(Controls):
    label = "forecast"
    below_sections = {
        own.headline: [other_ways],
        own.groups: [save, future_values],
        checks.one_line: [model_controls.to_diagnostics],
    }
    pages = {"Diagnostics": _diagnostics_page, "Predict": _predict_page, "Compare": _compare_page}

    def offered(self, table: Table, spec: Spec) -> bool:
        return bool(spec.time or cache.result(time_choices, table) or self.shaping(table))

    def shaping(self, table: Table) -> ShapingStep | None:
        return cache.result(step_to_a_time, table)

    def ask(self, table: Table, spec: Spec) -> Spec:
        spec = asking.asking_forecast(table, spec)
        country = special_days.browsers_country()
        return asking.with_helpful_holidays(table, spec, country) if country else spec

    def below_question(self, table: Table, spec: Spec) -> None:
        if cache.result(asking.own_period, table, spec).days < 100:
            special_days.sentence(spec)

    def leave(self, table: Table, spec: Spec) -> Spec:
        spec = super().leave(table, spec).but(holidays="")
        if not spec.over_time:
            spec = spec.but(group=None, period=None)
        return spec if spec.features else resolve(table, Wishes(spec)).spec

    def after_target(self, table: Table, spec: Spec) -> None:
        question = ForecastQuestion.of(spec)
        noun = cache.result(asking.own_period, table, spec).noun
        controls.on_spec(
            st.number_input,
            "for",
            "ahead",
            question.ahead,
            lambda spec, ahead: changing(spec, ahead=ahead),
            min_value=1,
            max_value=limits.MAX_PERIODS,
            width=_NARROW,
        )
        controls.on_spec(
            st.selectbox,
            "periods of",
            "period",
            spec.period or "",
            current.editing(
                lambda table, spec, name: asking.with_period(table, spec, PeriodName(name) if name else None)
            ),
            options=["", *controls.including(cache.result(asking.period_choices, table, spec), spec.period)],
            format_func=lambda name: f"{name}s" if name else f"{noun}s\u2060",  # no two labels may be the same
            label_visibility="hidden",
            width=_NARROW + 20,
        )
        if len(times := controls.including(cache.result(time_choices, table), spec.time)) != 1 or not spec.time:
            along = current.editing(asking.with_time)
            controls.on_spec(st.selectbox, "along", "time", spec.time, along, options=times, index=None, width=WIDTH)
        if groups := controls.including(cache.result(asking.group_choices, table), spec.group):
            controls.on_field(
                st.selectbox, "for each", "group", options=groups, index=None, placeholder="All together", width=WIDTH
            )


CONTROLS = ForecastControls()
