"""Learning a design from rows: levels, references, filled values and the basis."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from core import limits
from core.data.table import Column, Table
from core.design.design import Design, Part, Term
from core.design.inputs import Aspect, Category, Input, Number, anchor, aspect_codes, aspect_labels
from core.design.target import Target
from core.errors import LimitError
from core.spec.reading import Kind
from core.spec.spec import Feature, Spec
from core.words import quoted

_AFFIRMATIVE = {"yes", "y", "true", "t", "ja", "oui", "si", "sí", "sim", "да", "pass", "success"}


def is_category(column: Column, feature: Feature) -> bool:
    return feature.category or column.kind in (Kind.CATEGORY, Kind.TEXT)


def learn(table: Table, spec: Spec, rows: np.ndarray) -> Design:
    """`rows` must have passed `validate`, or be some of those that have."""
    inputs = [source for feature in spec.features for source in _inputs(table, spec, feature, rows)]
    design = Design(_target(table, spec, rows), tuple(inputs), _terms(spec, inputs), spec.weights)
    return design.restricted_to_levels_in(table, rows)


def with_references(spec: Spec, design: Design) -> Spec:
    """Under a penalty or a constraint the reference level is part of the model, so every fold must have the same."""
    for category in design.categories:
        if category.aspect is Aspect.LEVEL:
            spec = spec.with_feature(category.column, reference=category.levels[category.reference])
    return spec


def _target(table: Table, spec: Spec, rows: np.ndarray) -> Target:
    column, yes = table[spec.target], None
    if column.kind is not Kind.NUMBER:
        labels = list(column.levels.labels)
        yes = next((label for label in labels if label.lower() in _AFFIRMATIVE), labels[-1])
    target = Target(spec.target, spec.log_target, yes)
    return replace(target, centre=anchor(target.raw(table, rows))) if spec.intercept else target


def _inputs(table: Table, spec: Spec, feature: Feature, rows: np.ndarray) -> Iterator[Input]:
    column = table[feature.column]
    if is_category(column, feature):
        yield _category(column, Aspect.LEVEL, rows, spec.fill, feature.reference)
    else:
        fill = None
        if spec.fill:
            present = column.numbers[rows[~column.missing[rows]]]
            # With none present the column is constant whatever fills it, and is dropped.
            fill = float(np.median(present)) if len(present) else 1.0
        yield Number(column.name, feature.degree, feature.log, fill).placed(table, rows, spec.intercept)
        for aspect, wanted in ((Aspect.MONTH, feature.month), (Aspect.WEEKDAY, feature.weekday)):
            if wanted:
                yield _category(column, aspect, rows, spec.fill, None)
    if spec.fill and column.missing[rows].any():
        yield Category(column.name, Aspect.MISSING, ("present", "missing"), 0, None, np.ones(2))


def _category(column: Column, aspect: Aspect, rows: np.ndarray, fill: bool, reference: str | None) -> Category:
    counts = np.bincount(aspect_codes(column, aspect, rows) + 1)[1:]
    present = np.flatnonzero(counts)
    if len(present) > limits.MAX_LEVELS:
        raise LimitError(
            f"{quoted(column.name)} has {len(present):,} levels, past the limit of {limits.MAX_LEVELS} for a "
            "category; take it out, or filter it down."
        )
    labels = aspect_labels(column, aspect)
    levels = tuple(labels[code] for code in present) or ("",)
    commonest = int(counts[present].argmax()) if len(present) else 0
    chosen = levels.index(reference) if reference in levels else commonest
    return Category(column.name, aspect, levels, chosen, commonest if fill else None, np.ones(len(levels)))


def _terms(spec: Spec, inputs: list[Input]) -> tuple[Term, ...]:
    def parts(place: int, degree: int | None = None) -> list[Part]:
        source = inputs[place]
        if isinstance(source, Number):
            return [(place, power) for power in range(1, (degree or source.degree) + 1)]
        return [(place, level) for level in range(len(source.levels)) if level != source.reference]

    # As in R, without an intercept the first category keeps its reference too.
    categories = [i for i, s in enumerate(inputs) if isinstance(s, Category) and s.aspect is not Aspect.MISSING]
    whole = categories[0] if categories and not spec.intercept else None
    terms: list[tuple[Part, ...]] = [()] if spec.intercept else []
    for place, source in enumerate(inputs):
        own = parts(place)
        if isinstance(source, Category) and (place == whole or not own):
            # A lone level stays as a term, so that it is named as redundant rather than lost.
            own = sorted([*own, (place, source.reference)])
        terms += [(part,) for part in own]
    columns = [source.column for source in inputs]
    for first, second in spec.interactions:
        pairs = product(parts(columns.index(second), 1), parts(columns.index(first), 1))
        terms += [(a, b) for b, a in pairs]
    if len(terms) > limits.MAX_TERMS:
        raise LimitError(
            f"This model has {len(terms):,} terms, past the limit of {limits.MAX_TERMS}; use fewer features, "
            "levels or interactions."
        )
    return tuple(
        Term(
            " × ".join(inputs[place].name(k) for place, k in term) or "Intercept",
            term,
            tuple(columns[place] for place, _ in term),
        )
        for term in terms
    )
