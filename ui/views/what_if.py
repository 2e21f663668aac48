"""One prediction, for values that the user sets."""

from datetime import date
from functools import partial
from typing import cast

import pandas as pd
import streamlit as st

from core.analysis import Analysis
from core.charts.base import Chart
from core.charts.profile import profile_chart
from core.charts.waterfall import waterfall_chart
from core.data.table import label
from core.explain.averages import Averages
from core.explain.effects import Effects
from core.predict import sentences
from core.predict.nested import following
from core.predict.predictor import Predictor, coverage
from core.predict.profile import profile
from core.predict.solve import solvable, solved_sentence
from core.predict.start import starting_values
from core.predict.what_if import Field, complete_inputs, input_fields, one_row, values_of_row, waterfall
from core.sections.line import is_one_line
from core.spec.link import Link
from core.spec.reading import Kind
from core.spec.setting import Pair
from core.words import count, listing, quoted
from ui import cache, controls, current, draw, state, text

_MOST_OFFERED, _LEADING = 1_000, 6


def _starting(analysis: Analysis) -> tuple[Pair, ...]:
    return starting_values(cache.result(Predictor, analysis), cache.result(input_fields, analysis))


def _given(analysis: Analysis, link: Link) -> tuple[Pair, ...]:
    """A link that sets or solves for anything has typical values for the rest, so the first edit writes these in."""
    return link.inputs if link.inputs or link.solve else cache.result(_starting, analysis)


def one_prediction(analysis: Analysis, leading: bool) -> None:
    inputs = cache.result(input_fields, analysis)
    values, problems = complete_inputs(inputs, dict(_given(analysis, state.link())))
    found = cache.result(Predictor, analysis).predict(one_row(inputs, values))
    answer, *average = sentences.one_prediction(analysis, found)
    (text.lead if leading else text.say)(answer)
    if average:
        chance = analysis.design.target.family.predicts_chance
        text.say(
            *average, help=text.tip("threshold") if chance else text.tip("prediction interval", "average interval")
        )
    problems += sentences.cautions(analysis, found)
    with st.container():
        if problems:
            st.warning(text.literal(" ".join(problems)))

    features = cache.result(Effects, analysis).largest_first
    order = {
        source: place
        for place, name in reversed([*enumerate(features)])
        for source in analysis.spec.with_sources([name])
    }
    ranked, pairs = sorted(inputs, key=lambda field: order.get(field.column, -1)), tuple(values.items())
    form, picture = st.columns([6, 5], gap="large")
    with form:
        for field in ranked[:_LEADING]:
            box, curve = st.columns([2, 3], vertical_alignment="center")
            with box:
                _input(field, values[field.column])
            with curve:
                draw.chart(_profile, analysis, pairs, tuple(each.column for each in ranked[:_LEADING]), field.column)
        if rest := ranked[_LEADING:]:
            with (expander := st.expander(f"{count(len(rest), 'more input')}", key="more inputs", on_change="rerun")):
                for field in rest if expander.open else ():
                    _input(field, values[field.column])
        _start_from(analysis)
    if found.extrapolated[0] or not found.notes[0]:
        with picture:
            draw.chart(_waterfall, analysis, pairs)
            text.aside(
                "Each bar is what one feature's value adds to the average row's prediction, or takes from it. The "
                "small curves show how the prediction would change with that input alone."
            )


def _profiles(analysis: Analysis, pairs: tuple[Pair, ...], names: tuple[str, ...]) -> dict[str, pd.DataFrame]:
    predictor, inputs = cache.result(Predictor, analysis), cache.result(input_fields, analysis)
    return {name: profile(predictor, inputs, dict(pairs), name) for name in names}


def _profile(analysis: Analysis, pairs: tuple[Pair, ...], names: tuple[str, ...], name: str) -> Chart:
    frames = cache.result(_profiles, analysis, pairs, names)
    every = pd.concat([frame["y"] for frame in frames.values()]).dropna()
    kind = next(field.kind for field in cache.result(input_fields, analysis) if field.column == name)
    span = (float(every.min()), float(every.max())) if len(every) else (0, 1)
    return profile_chart(frames[name], kind, span, analysis.design.target.family.predicts_chance)


def solving(analysis: Analysis) -> None:
    """The other way round: which value of one feature gives a wanted target."""
    names = solvable(analysis)
    if not names:
        return
    target, link = analysis.design.target, state.link()
    feature, wanted = link.solve if link.solve and link.solve[0] in names else (None, "")
    what = f"a chance (0 to 1) of {target.name}" if target.family.predicts_chance else target.name

    usual = float(f"{target.actual(analysis.table, analysis.in_sample.rows[:100_000]).mean():.3g}")

    start = _given(analysis, link)

    def ask(link: Link, name: str | None, value: float | None) -> Link:
        link = link.but(inputs=link.inputs or start)
        return link.but(solve=(name, label(usual if value is None else float(value))) if name else None)

    text.heading("What would it take?")
    with st.container(horizontal=True):
        value = float(wanted) if feature else None
        controls.on_link(
            st.selectbox,
            "Find the value of",
            "solve",
            feature,
            lambda link, name: ask(link, name, value),
            options=names,
            index=None,
            width=260,
        )
        if feature:
            controls.on_link(
                st.number_input,
                text.literal(f"that gives {what} of"),
                "wanted",
                value,
                lambda link, new: ask(link, feature, new),
                value=None,
                format="%g",
                width=260,
            )
    if feature:
        text.say(
            cache.result(solved_sentence, analysis, link.inputs, feature, float(wanted)),
            "The other inputs stay as set above." if analysis.spec.features[1:] else "",
        )


def solving_a_line(analysis: Analysis) -> None:
    """For the Model page: with one feature, a reading is all that it takes."""
    if not is_one_line(analysis) or not (names := solvable(analysis)):
        return
    feature, asked = names[0], state.link().solve
    wanted = float(asked[1]) if asked and asked[0] == feature else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.on_link(
            st.number_input,
            text.literal(f"Find {feature} where {analysis.design.target.name} is"),
            "reading",
            wanted,
            lambda link, new: link.but(solve=None if new is None else (feature, label(float(new)))),
            value=None,
            format="%g",
            width=260,
        )
        if wanted is not None:
            text.say(cache.result(solved_sentence, analysis, (), feature, wanted))


def _waterfall(analysis: Analysis, pairs: tuple[tuple[str, str], ...]) -> Chart:
    row = one_row(cache.result(input_fields, analysis), dict(pairs))
    found, values = waterfall(analysis, cache.result(Averages, analysis), row), dict(pairs)
    target = analysis.design.target
    unit, title, digits = (
        (100, f"Chance of {target.name} (%)", 2) if target.family.predicts_chance else (1, target.name, 4)
    )
    steps = [(f"{name} = {values[name]}" if name in values else name, unit * change) for name, change in found.steps]
    return waterfall_chart(("The average row", unit * found.start), steps, "This prediction", title, digits)


def _set(column: str, link: Link, value: object) -> Link:
    if value is None:
        state.tell(f"The box for {quoted(column)} was emptied, so a typical value stands in it.")
        return link.but(inputs=tuple(pair for pair in link.inputs if pair[0] != column))
    analysis = current.result()
    assert isinstance(analysis, Analysis)
    given, inputs = dict(_given(analysis, link)) | {column: label(value)}, cache.result(input_fields, analysis)
    if moved := following(analysis, inputs, complete_inputs(inputs, given)[0], column):
        now = listing(f"{name} is now {quoted(level)}" for name, level in moved.items())
        state.tell(f"To go with {quoted(given[column])}, {now}.")
    return link.but(inputs=tuple((given | moved).items()))


def _input(field: Field, value: str) -> None:
    name, key, edit = text.literal(field.column), f"at {field.column}", partial(_set, field.column)
    seen = f"Seen from {field.seen}."
    if field.kind is Kind.CATEGORY:
        controls.on_link(
            st.selectbox, name, key, value, edit, options=controls.including(list(field.levels[:_MOST_OFFERED]), value)
        )
    elif field.kind is Kind.DATE:
        controls.on_link(
            st.date_input,
            name,
            key,
            field.parse(value).date(),
            edit,
            value=None,
            min_value=date.min,
            max_value=date.max,
            format="YYYY-MM-DD",
            help=seen,
        )
    else:
        # Without `value=None`, Streamlit turns an emptied box into 0.
        controls.on_link(
            st.number_input, name, key, float(value), edit, value=None, step=field.step, format="%g", help=seen
        )


def _start_from(analysis: Analysis) -> None:
    def copy_row(link: Link, row: int | None) -> Link:
        return link.but(inputs=tuple(values_of_row(cast(Analysis, current.result()), row - 1).items())) if row else link

    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.on_link(
            st.number_input,
            "Start from row",
            "from row",
            None,
            copy_row,
            value=None,
            min_value=1,
            max_value=len(analysis.table.base or analysis.table),
            placeholder="Row number",
        )
        st.button("Typical values", on_click=lambda: state.change(state.link().but(inputs=())))


def honesty(analysis: Analysis) -> None:
    if not analysis.in_sample.exact and analysis.in_sample.dof and not analysis.design.target.family.predicts_chance:
        margins = cache.result(Predictor, analysis).margins
        method = f"Prediction intervals come from {margins.method if margins else 'how far these rows spread'}."
        text.aside(method, cache.result(coverage, analysis) or "There are no test rows to check them on.")
