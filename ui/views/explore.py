"""The parts of the Explore page."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.data.read import Dataset
from core.data.table import Column, Table
from core.data.write import to_csv
from core.data.yes_no import one_against_rest
from core.errors import SlopewiseError
from core.explore import pictures, relations
from core.explore.correlations import heat_map
from core.explore.modelling import model_settings
from core.explore.relations import Exploration
from core.explore.summary import summary
from core.explore.view import View, groupings, has_levels, view_of
from core.resolve import Wishes, resolve
from core.roles.columns import is_year
from core.spec.link import Explored, Link
from core.spec.reading import Kind
from core.spec.spec import Spec
from core.words import count, readable
from ui import analyses, cache, controls, download, draw, frame, layout, state, text

_AT_ONCE, _WIDTH = 6, 174
_NOTHING = "Nothing\u2060"  # the joiner keeps it apart from a column of that name
Choice = tuple[Spec, Explored, frozenset[str]]  # the rows, the columns, and the log axes


def _for_target(table: Table) -> Table:
    """A target of many levels is set against the others as the model has it: one level against the rest."""
    spec = state.link().spec
    many = spec.yes and len(table[spec.target].levels.labels) > 2
    return cache.result(one_against_rest, table, spec.target, spec.yes) if many else table


def exploration(table: Table) -> Exploration | None:
    try:
        return cache.result(relations.explore, _for_target(table), relations.scope(state.link().spec))
    except SlopewiseError:  # any two columns can still be drawn
        return None


def _view(table: Table, scope: Spec, chosen: Explored, log_axes: frozenset[str]) -> View:
    return view_of(table, relations.rows_in_view(table, scope), chosen, log_axes)


def _drawn(table: Table, scope: Spec, chosen: Explored, log_axes: frozenset[str]) -> tuple[pictures.Drawn, str | None]:
    view = _view(table, scope, chosen, log_axes)
    return pictures.drawn(view), pictures.hidden_reversal(view, cache.result(groupings, table))


def any_two(table: Table, found: Exploration | None) -> None:
    if not (ups := table.named(Kind.NUMBER, Kind.CATEGORY)):
        st.info("No column holds numbers or categories, so there is nothing to draw. See the Data page.")
        return
    ranked, link = found.clear if found else [], state.link()
    ranked.sort(key=lambda name: name not in link.spec.feature_names)  # one that the model shuns may be a leak
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        up = _pick("Show", "up", ups, [link.spec.target])
        others = [name for name in table.named(Kind.NUMBER, Kind.CATEGORY, Kind.DATE) if name != up]
        across = _pick("against", "across", ["", *others], [link.spec.target, *ranked])
        groups = ["", *(name for name in cache.result(groupings, table) if name not in (up, across))]
        can_colour = groups[1:] and across and not (has_levels(table, table[up]) and len(table[up].levels.labels) > 2)
        colour = _pick("in the colours of", "colour", groups, []) if can_colour else ""
        panels = _pick("with a panel for each", "panels", groups, []) if groups[1:] else ""
    chosen = Explored(across, up, colour, panels)
    choice: Choice = relations.scope(link.spec), chosen, link.log_axes
    drawn, reversing = cache.result(_drawn, table, *choice)
    text.lead(drawn.sentence)
    if reversing:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(text.literal(f"But among rows with the same {reversing}, the slope reverses."), width="content")
            coloured = link.but(explored=replace(chosen, colour=reversing))
            st.button(text.literal(f"Colour by {reversing}"), on_click=state.change, args=(coloured,))
    charts = list(drawn.panels.values())
    for cell, chart in (
        layout.grid(charts, len(charts), across=2) if charts[1:] else ((st.container(), each) for each in charts)
    ):
        with cell:
            draw.show(draw.prepared(chart))
    text.aside(drawn.caption)
    _actions(table, choice, bool(charts))
    if charts:
        _summary(table, choice)


def _pick(label: str, role: str, options: list[str], preferred: list[str]) -> str:
    """Draws the chooser of one field of the link's `explored`. The empty option stands for no column."""
    wanted = [getattr(state.link().explored, role), *filter(None, preferred)]
    chosen = next((name for name in wanted if name in options), options[0])
    controls.on_link(
        st.selectbox,
        label,
        f"explore {role}",
        chosen,
        lambda link, name: link.but(explored=replace(link.explored, **{role: name})),
        options=options,
        format_func=lambda name: name or _NOTHING,
        width=_WIDTH,
    )
    return chosen


def _actions(table: Table, choice: Choice, is_drawn: bool) -> None:
    _, chosen, log_axes = choice
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_drawn and chosen.across and st.button("Model this", type="primary"):
            start = replace(choice[0], target="", computed=state.link().spec.computed)
            wishes = Wishes(start, model_settings(_view(table, *choice)))
            state.change_spec(resolve(table.base or table, wishes).spec)
            frame.switch_page("Model")
        if is_drawn:
            download.of_table("Save the picture", "picture.png", partial(_as_png, state.link().spec, choice))
        for role, name in (("up", chosen.up), ("across", chosen.across)):
            if name and _is_amount(table, table[name]):
                label = text.literal(f"Log axis for {name}")
                controls.on_link(st.toggle, label, f"log {role}", role in log_axes, partial(_with_log_axis, role))


def _is_amount(table: Table, column: Column) -> bool:
    return column.kind is Kind.NUMBER and not has_levels(table, column) and not is_year(column)


def _with_log_axis(role: str, link: Link, on: bool) -> Link:
    return link.but(log_axes=link.log_axes | {role} if on else link.log_axes - {role})


def _as_png(spec: Spec, choice: Choice, dataset: Dataset) -> bytes:
    from core.share.report.pictures import WHOLE, as_png  # most visits never need these

    return as_png(pictures.as_one(cache.result(_drawn, analyses.table_for(dataset.table, spec), *choice)[0], WHOLE))


def _summary(table: Table, choice: Choice) -> None:
    spec = state.link().spec

    def as_csv(dataset: Dataset) -> bytes:
        return to_csv(summary(_view(analyses.table_for(dataset.table, spec), *choice)), for_excel=True)

    with (expander := st.expander("Summary by group", key="summary", on_change="rerun")):
        if expander.open:
            lines = cache.cached(cache.key_of(table, summary, *choice), lambda: summary(_view(table, *choice)))
            shown = lines.head(1_000)
            draw.sortable(shown.assign(**{name: readable(own) for name, own in shown.select_dtypes("float").items()}))
            text.aside(*[f"These are the first 1,000 of {len(lines):,} groups."] * (len(lines) > len(shown)))
            download.of_table("Download the summary", "summary.csv", as_csv)


def against_target(table: Table, found: Exploration) -> None:
    if not found.relations:
        return
    link, table = state.link(), _for_target(table)
    text.heading(f"What goes with {found.target}, strongest first")
    if not found.clear:
        text.say(f"No column on its own clearly goes with {found.target}. The best of many can look good by chance.")
    for cell, relation in layout.grid(found.relations, _AT_ONCE):
        chosen = Explored(relation.column, found.target)
        with cell, st.container(gap="xsmall"):
            draw.show(
                cache.cached(
                    cache.key_of(table, _small, relations.scope(link.spec), chosen),
                    partial(_small, table, found, chosen),
                )
            )
            text.aside(relations.strength(relation))
            with st.container(horizontal=True):
                name, closer = relation.column, link.but(explored=chosen, log_axes=frozenset())
                st.button(":primary[Show above]", f"show {name}", type="tertiary", on_click=state.change, args=[closer])
                if name not in link.spec.feature_names:
                    added = link.spec.adding(name)
                    st.button(
                        ":primary[Add to the model]",
                        f"add {name}",
                        type="tertiary",
                        on_click=state.change_spec,
                        args=[added],
                    )
    sampled = [f"The figures come from a sample of {count(len(found.measured), 'row')}."]
    text.aside(
        "Each column is taken alone; the Model page holds the others fixed.",
        *sampled * (len(found.measured) < len(found.rows)),
    )


def _small(table: Table, found: Exploration, chosen: Explored) -> dict[str, object]:
    return draw.prepared(pictures.drawn(view_of(table, found.measured, chosen), pictures.SMALL).panels[""])


def correlations(table: Table, found: Exploration) -> None:
    numbers, most = sum(relation.correlation is not None for relation in found.relations), relations.MOST_CORRELATED - 1
    if not numbers:
        return
    with (expander := st.expander("Which columns move together", key="correlations", on_change="rerun")):
        if expander.open:
            key = cache.key_of(table := _for_target(table), heat_map, relations.scope(state.link().spec))
            draw.show(cache.cached(key, lambda: draw.prepared(heat_map(table, found))))
            text.aside(
                "Correlations: near 1 two columns rise together, and near −1 one falls as the other rises.",
                *([f"Shown are the {most} of {numbers} closest to the target."] if numbers > most else []),
            )
