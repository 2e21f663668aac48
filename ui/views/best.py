"""The search for the best settings, on the Predict page."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.analysis import Analysis
from core.charts.base import Chart
from core.charts.contour import axes_of, contour_chart
from core.data.table import label
from core.predict import best_sentences
from core.predict.best import best_settings
from core.predict.what_if import Field, input_fields
from core.spec.goal import HIGHEST, LOWEST, Bound, Goal
from core.spec.link import Link
from core.spec.reading import Kind
from core.spec.setting import Pair
from ui import cache, controls, draw, state, text

_EQUAL = "equal"
_AIMS = {HIGHEST: "as high as possible", LOWEST: "as low as possible", _EQUAL: "equal to"}


def show(analysis: Analysis) -> None:
    link, inputs = state.link(), cache.result(input_fields, analysis)
    goal = link.goal.for_columns([field.column for field in inputs])
    text.heading("The best settings")
    _aim(analysis, goal)
    if not goal.aim:
        return
    with st.expander("Hold or limit a feature", expanded=bool(goal.held or goal.bounds)):
        _limits(inputs, goal)
    with text.plain_errors():
        found = cache.result(best_settings, analysis, goal, link.inputs)
        text.lead(best_sentences.headline(found))
        drawn = axes_of(found)
        words, picture = st.columns(2, gap="large") if drawn else (st.container(), None)
        with words:
            for sentence in best_sentences.details(found):
                text.say(sentence)
            text.aside(*best_sentences.caveats(found))
            chosen = link.but(inputs=tuple(found.settings.items()))
            st.button("Use these settings", on_click=state.change, args=(chosen,))
        if picture:
            with picture:
                draw.chart(_contour, analysis, goal, link.inputs)
                others = " The other features stay at their best." if inputs[2:] else ""
                text.aside(f"The diamond is the best, and the dots are the rows.{others}")


def _contour(analysis: Analysis, goal: Goal, given: tuple[Pair, ...]) -> Chart:
    return contour_chart(cache.result(best_settings, analysis, goal, given))


def _aim(analysis: Analysis, goal: Goal) -> None:
    target = analysis.design.target
    what = f"the chance of {target.name}" if target.family.predicts_chance else target.name
    usual = float(f"{target.actual(analysis.table, analysis.in_sample.rows[:100_000]).mean():.3g}")

    def aiming(link: Link, aim: str | float | None) -> Link:
        return link.but(goal=replace(link.goal, aim=label(usual if aim == _EQUAL else "" if aim is None else aim)))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.on_link(
            st.selectbox,
            text.literal(f"Find the settings that make {what}"),
            "aim",
            (goal.aim or None) if goal.value is None else _EQUAL,
            aiming,
            options=list(_AIMS),
            format_func=_AIMS.get,
            index=None,
            width=320,
        )
        if goal.value is not None:
            controls.on_link(
                st.number_input, "this value", "aimed at", goal.value, aiming, value=None, format="%g", width=200
            )


def _limits(inputs: tuple[Field, ...], goal: Goal) -> None:
    numbers = {field.column: field for field in inputs if field.kind is Kind.NUMBER and field.low < field.high}
    controls.on_link(
        st.multiselect,
        "Hold at the value set under the prediction",
        "held",
        list(goal.held),
        lambda link, names: link.but(goal=replace(link.goal, held=tuple(names))),
        options=[field.column for field in inputs],
        select_all=False,
    )
    bounds = [bound for bound in goal.bounds if bound.column in numbers]
    chosen = [bound.column for bound in bounds]
    controls.on_link(
        st.multiselect, "Keep within a range", "bounded", chosen, _with_bounds, options=list(numbers), select_all=False
    )
    for bound in bounds:
        with st.container(horizontal=True):
            for side, word in (("low", "from"), ("high", "up to")):
                controls.on_link(
                    st.number_input,
                    text.literal(f"{bound.column} {word}"),
                    f"bound {side} {bound.column}",
                    getattr(bound, side),
                    partial(_with_end, bound, side),
                    value=None,
                    step=numbers[bound.column].step,
                    format="%g",
                    placeholder="No limit",
                    width=200,
                )


def _with_bounds(link: Link, names: list[str]) -> Link:
    known = {bound.column: bound for bound in link.goal.bounds}
    return link.but(goal=replace(link.goal, bounds=tuple(known.get(name) or Bound(name) for name in names)))


def _with_end(bound: Bound, side: str, link: Link, value: float | None) -> Link:
    return link.but(goal=link.goal.bounded(replace(bound, low=value) if side == "low" else replace(bound, high=value)))
