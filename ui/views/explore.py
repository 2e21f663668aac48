"""The parts of the Explore page."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import streamlit as st

from core.charts import explore as charts
from core.charts.base import Chart
from core.data.read import Dataset
from core.data.table import Table
from core.data.yes_no import one_against_rest
from core.explain import groups, relations
from core.explain.relations import Exploration, Relation
from core.spec.reading import Kind
from core.words import count
from ui import analyses, cache, controls, draw, layout, state, text

_AT_ONCE = 6
_NO_COLOUR = "No colour\u2060"  # the joiner keeps it apart from a column of that name


def table_of(dataset: Dataset) -> Table:
    spec = state.link().spec
    table = analyses.table_for(dataset.table, spec)
    return cache.result(one_against_rest, table, spec.target, spec.yes) if spec.yes else table


def exploration(table: Table) -> Exploration:
    return cache.result(relations.explore, table, relations.scope(state.link().spec))


def _draw(table: Table, build: Callable[..., Chart], found: object, *args: Hashable, about: Hashable = None) -> None:
    key = cache.key_of(table, build, relations.scope(state.link().spec), about, *args)
    draw.show(cache.cached(key, lambda: draw.prepared(build(table, found, *args))))


def target(table: Table, found: Exploration) -> None:
    text.lead(relations.headline(found))
    text.heading(f"How {found.target} is spread")
    _draw(table, charts.target_distribution, found)
    text.aside(relations.distribution(table, found))


def features(table: Table, found: Exploration) -> None:
    if not found.relations:
        return
    text.heading(f"{found.target} against each column, strongest first", text.tip("correlation"))
    for cell, relation in layout.grid(found.relations, _AT_ONCE):
        with cell, st.container(gap="xsmall"):
            _panel(table, found, relation)
    sampled = len(found.measured) < len(found.rows)
    text.aside(
        "Each column is taken alone; the Model page holds the others fixed. A line follows the local average.",
        "A box holds the middle half of the rows, with a diamond at their average.",
        *([f"The figures come from a sample of {count(len(found.measured), 'row')}."] if sampled else []),
    )


def _panel(table: Table, found: Exploration, relation: Relation) -> None:
    name, spec = relation.column, state.link().spec
    _draw(table, charts.against_target, found, name)
    text.aside(relations.strength(relation))
    used = name in spec.feature_names
    label = "In the model" if used else "Add to the model"
    st.button(label, f"add {name}", disabled=used, on_click=state.change_spec, args=[spec.adding(name)])


def correlations(table: Table, found: Exploration) -> None:
    numbers = sum(relation.correlation is not None for relation in found.relations)
    if not numbers:
        return
    text.heading("Which columns move together", text.tip("correlation"))
    _draw(table, charts.heat_map, found)
    most = relations.MOST_CORRELATED - 1
    text.aside(
        "Correlations: near 1 two columns rise together, and near −1 one falls as the other rises.",
        *([f"Shown are the {most} of {numbers} closest to the target."] if numbers > most else []),
    )


def any_two(table: Table, found: Exploration) -> None:
    ups, acrosses = table.named(Kind.NUMBER), table.named(Kind.NUMBER, Kind.DATE)
    if not ups or len(acrosses) < 2:
        return
    text.heading("Any two columns")
    ranked = [relation.column for relation in found.relations]
    colours = ["", *cache.result(groups.groupings, table)]
    first, second, third = st.columns(3)
    with first:
        across = _pick("Across", "across", acrosses, ranked)
    with second:
        up = _pick("Up", "up", ups, [found.target, *(name for name in ranked if name != across)])
    with third:
        by = _pick("Colour by", "colour", colours, [name for name in ranked if table[name].kind is Kind.CATEGORY])
    choice = across, up, by or None
    key = cache.key_of(table, groups.scatter, relations.scope(state.link().spec), *choice)
    scatter = cache.cached(key, lambda: groups.scatter(table, found.rows, *choice))
    text.say(groups.sentence(scatter))
    if len(scatter.rows):
        _draw(table, charts.free_scatter, scatter, about=choice)
        text.aside("The dashed line fits all rows" + (", and each solid line one group." if choice[2] else "."))


def _pick(label: str, role: str, options: list[str], preferred: list[str]) -> str:
    """Draws the chooser of one field of the link's `scatter`. The empty option stands for no colour."""
    wanted = [getattr(state.link().scatter, role), *preferred]
    chosen = next((name for name in wanted if name in options), options[0])
    controls.on_link(
        st.selectbox,
        label,
        f"scatter {role}",
        chosen,
        lambda link, name: link.but(scatter=replace(link.scatter, **{role: name})),
        options=options,
        format_func=lambda name: name or _NO_COLOUR,
    )
    return chosen
