"""The features and their terms, and the chooser of the target."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core import limits
from core.data.table import Column, Table, is_category
from core.design.terms import SEASONS
from core.design.terms.spline import USUAL_SIZE, Spline
from core.design.validate import can_be_target
from core.resolve import revised
from core.spec.conflicts import conflict
from core.spec.reading import Kind
from core.spec.spec import Feature, Spec
from ui import controls, current, state, text
from ui.questions import controls_of
from ui.sidebar import computed
from ui.sidebar.folds import fold

_MOST_LISTED = 4
_WORDING = {
    "log": "the log of {}",
    "root": "the target's root",
    "interact": "{} × {}",
    "category": "{} as levels",
    "reference": "{} against {}",
    "pool": "rare levels of {} pooled",
    "month": "the month of {}",
    "weekday": "the weekday of {}",
}
_FEW_LEVELS, _MOST_TARGET_LEVELS = 4, 20


def retarget(table: Table, spec: Spec, name: str) -> Spec:
    """Features that were only a first choice are chosen again, so the old target can become one."""
    if name == spec.target:
        return spec
    return revised(table, spec, spec.question.answerer.targeting(table, spec, name))


def target_picker(table: Table, label: str, **options: Any) -> None:
    target = state.link().spec.target
    names = controls.including(
        [column.name for column in table.columns if can_be_target(column) or _has_few_levels(column)], target
    )
    controls.on_spec(st.selectbox, label, "target", target or None, current.editing(retarget), options=names, **options)


def _has_few_levels(column: Column) -> bool:
    return column.kind is Kind.CATEGORY and len(column.levels.labels) <= _MOST_TARGET_LEVELS


def show(table: Table) -> None:
    spec = state.link().spec
    options = [name for name in table.names if name != spec.target]
    controls.on_spec(
        st.multiselect,
        controls_of(spec.question).features_label,
        "features",
        spec.feature_names,
        Spec.with_features,
        options=options,
        help=text.tip("feature"),
    )
    _degrees(table, spec)
    computed.button()
    with fold("Logs, interactions and categories", _WORDING):
        _logs(table, spec)
        _interactions(spec)
        _categories(table, spec)
        if spec.question.by_regression:
            _dates(table, spec)


def _set(column: str, field: str, spec: Spec, value: object) -> Spec:
    return spec.with_feature(column, **{field: value})


def _some(names: list[str], always: list[str], label: str) -> list[str]:
    """All of a few features; of many, those already set and one that the user picks."""
    if len(names) <= _MOST_LISTED:
        return names
    return controls.including(always, st.selectbox(label, names, index=None))


def _degrees(table: Table, spec: Spec) -> None:
    curved = [f.column for f in spec.features if f.degree > 1]
    numbers = [f.column for f in spec.features if f.degree > 1 or not is_category(table[f.column], f)]
    for name in _some(numbers, curved, "Bend a feature"):
        feature = spec.feature(name)
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            controls.on_spec(
                st.number_input,
                text.literal(f"{'Degree of' if feature.basis == Feature.basis else 'Terms for'} {name}"),
                f"degree {name}",
                feature.degree,
                partial(_set_size, name),
                min_value=1,
                max_value=feature.most_terms,
                help=text.tip("degree"),
                width=140,
            )
            smooth = feature.basis == Spline.basis
            controls.on_spec(st.checkbox, "smooth", f"smooth {name}", smooth, partial(_set_smooth, name))


def _set_size(column: str, spec: Spec, size: int) -> Spec:
    return spec.with_curve(column, size, spec.feature(column).basis)


def _set_smooth(column: str, spec: Spec, smooth: bool) -> Spec:
    return spec.with_curve(column, USUAL_SIZE, Spline.basis) if smooth else spec.with_curve(column, 1)


def _logs(table: Table, spec: Spec) -> None:
    def set_logs(spec: Spec, names: list[str]) -> Spec:
        features = tuple(replace(f, log=f.column in names) for f in spec.features)
        return spec.but(features=features, log_target=spec.target in names)

    logged = spec.logged
    names = [f.column for f in spec.features if not f.category]
    if not conflict(spec.but(log_target=True), "log"):
        names.insert(0, spec.target)
    options = controls.including([name for name in names if name in table.named(Kind.NUMBER)], *logged)
    controls.on_spec(st.multiselect, "Take the log of", "logs", logged, set_logs, options=options, help=text.tip("log"))
    if spec.target in names and not conflict(spec, "root"):
        controls.on_field(st.checkbox, "Fit the target's square root", "root_target")


def _interactions(spec: Spec) -> None:
    first = st.selectbox("Let the effect of", spec.feature_names, help=text.tip("interaction"))
    controls.on_spec(
        st.selectbox,
        "depend on",
        "partner",
        None,
        lambda spec, second: spec.with_interaction(first, second) if second else spec,
        options=[name for name in spec.feature_names if name != first],
        index=None,
    )
    if spec.interactions:
        controls.on_spec(
            st.multiselect,
            "Interactions",
            "interactions",
            list(spec.interactions),
            lambda spec, pairs: spec.but(interactions=tuple(pairs)),
            options=spec.interactions,
            format_func=" × ".join,
        )


def _categories(table: Table, spec: Spec) -> None:
    def set_categories(spec: Spec, names: list[str]) -> Spec:
        def recast(feature: Feature) -> Feature:
            wanted = feature.column in names
            return feature if wanted == feature.category else Feature(feature.column, category=wanted)

        return spec.but(features=tuple(map(recast, spec.features)))

    chosen = [f.column for f in spec.features if f.category]
    numbers = [name for name in spec.feature_names if table[name].kind in (Kind.NUMBER, Kind.DATE)]
    options = controls.including(numbers, *chosen)
    controls.on_spec(
        st.multiselect, "Numbers to treat as categories", "categories", chosen, set_categories, options=options
    )

    categories = [f.column for f in spec.features if is_category(table[f.column], f)]
    for name in _some(categories, [n for n in categories if spec.feature(n).reference], "Set the levels of"):
        reference = spec.feature(name).reference
        controls.on_spec(
            st.selectbox,
            text.literal(f"Reference level of {name}"),
            f"reference {name}",
            reference,
            partial(_set, name, "reference"),
            options=controls.including(list(table[name].levels.labels[: limits.MAX_LEVELS]), reference),
            index=None,
            placeholder="The most frequent",
            help=text.tip("reference"),
        )
        if spec.feature(name).pool or len(table[name].levels.labels) > _FEW_LEVELS:
            controls.on_spec(
                st.number_input,
                text.literal(f"Pool levels of {name} with fewer rows than"),
                f"pool {name}",
                spec.feature(name).pool,
                partial(_set, name, "pool"),
                min_value=0,
                help=text.tip("pooling"),
            )


def _dates(table: Table, spec: Spec) -> None:
    for feature in spec.features:
        for part in SEASONS:
            name, chosen = feature.column, getattr(feature, part)
            if chosen or (table[name].kind is Kind.DATE and not feature.category):
                label = text.literal(f"Add the {part} of {name}")
                controls.on_spec(st.checkbox, label, f"{part} {name}", chosen, partial(_set, name, part))
