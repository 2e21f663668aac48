"""One prediction, for values that the user sets."""

from datetime import date
from functools import partial

import streamlit as st

from core.analysis import Analysis
from core.charts.base import Chart
from core.charts.waterfall import waterfall_chart
from core.data.table import as_date, label
from core.explain.averages import Averages
from core.predict import sentences
from core.predict.predictor import Predictor, coverage
from core.predict.what_if import Field, complete_inputs, input_fields, one_row, values_of_row, waterfall
from core.spec.link import Link
from core.spec.reading import Kind
from core.words import short
from ui import cache, controls, draw, state, text

_MOST_OFFERED = 1_000


def one_prediction(analysis: Analysis) -> None:
    inputs = cache.result(input_fields, analysis)
    values, problems = complete_inputs(inputs, dict(state.link().inputs))
    found = cache.result(Predictor, analysis).predict(one_row(inputs, values))
    answer, *average = sentences.one_prediction(analysis, found)
    text.lead(answer)
    if average:
        text.say(*average, help=text.tip("prediction interval", "average interval"))
    problems += sentences.extrapolation(analysis, found)
    with st.container():
        if problems:
            st.warning(text.literal(" ".join(problems)))

    form, picture = st.columns([2, 3], gap="large")
    with form:
        for field in inputs:
            _input(field, values[field.column])
        _start_from(analysis)
    if found.extrapolated[0] or not found.notes[0]:
        with picture:
            draw.chart(_waterfall, analysis, tuple(values.items()))
            text.aside("Each bar is what one feature's value adds to the average prediction, or takes from it.")


def _waterfall(analysis: Analysis, pairs: tuple[tuple[str, str], ...]) -> Chart:
    row = one_row(cache.result(input_fields, analysis), dict(pairs))
    return waterfall_chart(
        waterfall(analysis, cache.result(Averages, analysis), row), dict(pairs), analysis.design.target.name
    )


def _set(column: str, link: Link, value: object) -> Link:
    return link.but(inputs=tuple((dict(link.inputs) | {column: label(value)}).items()))


def _input(field: Field, value: str) -> None:
    name, key, edit = text.literal(field.column), f"at {field.column}", partial(_set, field.column)
    if field.kind is Kind.CATEGORY:
        controls.on_link(
            st.selectbox, name, key, value, edit, options=controls.including(list(field.levels[:_MOST_OFFERED]), value)
        )
    elif field.kind is Kind.DATE:
        seen = f"Seen from {as_date(field.low).date()} to {as_date(field.high).date()}."
        controls.on_link(
            st.date_input,
            name,
            key,
            field.parse(value).date(),
            edit,
            min_value=date.min,
            max_value=date.max,
            format="YYYY-MM-DD",
            help=seen,
        )
    else:
        seen = f"Seen from {short(field.low)} to {short(field.high)}."
        controls.on_link(st.number_input, name, key, float(value), edit, step=field.step, format="%g", help=seen)


def _start_from(analysis: Analysis) -> None:
    def copy_row(link: Link, row: int | None) -> Link:
        return link.but(inputs=tuple(values_of_row(analysis, row - 1).items())) if row else link

    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.on_link(
            st.number_input,
            "Start from row",
            "from row",
            None,
            copy_row,
            value=None,
            min_value=1,
            max_value=len(analysis.table),
            placeholder="Row number",
        )
        st.button("Typical values", on_click=lambda: state.change(state.link().but(inputs=())))


def honesty(analysis: Analysis) -> None:
    if not analysis.in_sample.exact and analysis.in_sample.dof:
        method = f"Prediction intervals come from {cache.result(Predictor, analysis).margins.method}."
        text.aside(method, cache.result(coverage, analysis) or "There are no test rows to check them on.")
