"""The first choice of the unit that rows belong to, and of how the model allows for it."""

from contextlib import suppress

import numpy as np

from core.data.table import Table, is_category
from core.design.learn import learn
from core.design.validate import validate_columns, validate_rows
from core.errors import SlopewiseError
from core.evaluate.regression import Regression
from core.evaluate.scores import dense_codes
from core.fit.alike import Alike
from core.roles.roles import roles_of
from core.roles.units import Unit, whole_groups
from core.rows.select import selection_of
from core.search.guess.candidates import as_numbers
from core.spec.conflicts import conflict
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Spec

_MOST_ROWS, _MOST_DOUBTED = 3_000, 4
_CHANCE, _STRONG = 0.01, 0.001  # the p-values that settle a doubt: for the misses, and for the feature asked about
_WIDER = 1.2  # the design effect that matters
_VARIES = 0.2  # the share of the units within which a feature must change, to be compared within them


def is_open(spec: Spec) -> bool:
    """Returns whether nothing has been said yet on which rows go together."""
    return not (spec.independent or spec.group or spec.cluster or spec.errors or spec.together)


def with_unit(table: Table, spec: Spec, features_open: bool) -> Spec:
    """Returns the Spec with errors, and mostly the split, by the table's unit. With `features_open` it may use that."""
    roles = roles_of(table)
    taken = {spec.target, spec.time, spec.counts, spec.out_of, spec.weights, *spec.question.features}
    units = [each for each in roles.units if each.column not in taken]
    if not is_open(spec) or not spec.features or any(each.column in spec.offsets for each in units):
        return spec
    unit = next((each for each in units if each.sure), None) or _likeliest(table, spec, units, features_open)
    if unit is None:
        return spec
    name = unit.column
    if features_open and spec.question.features:
        return _for_comparing(table, spec, unit)
    if _has_levels(table, spec, name) and (unit.recurs or not features_open):
        return spec.by_known_units(name) if unit.many else spec
    if unit.recurs and not unit.many and not set(spec.question.features) & unit.constant:
        return spec
    return spec.by_new_units(name) if features_open else spec.but(group=name)


def _has_levels(table: Table, spec: Spec, name: str) -> bool:
    return name in spec.feature_names and is_category(table[name], spec.feature(name))


def _for_comparing(table: Table, spec: Spec, unit: Unit) -> Spec:
    """A feature that changes within the units is compared within them, which allows for all that sets them apart."""
    name, rows = unit.column, whole_groups(table[unit.column], _MOST_ROWS)
    within = table.frame([name, *spec.question.features]).iloc[rows].groupby(name, observed=True).nunique()
    if (within > 1).to_numpy().mean() < _VARIES:
        return spec.by_new_units(name)
    varying = spec.with_features(each for each in spec.feature_names if each not in unit.constant)
    if not unit.many:
        return varying if _has_levels(table, spec, name) else spec.by_new_units(name)
    if not conflict(spec, "absorb") and spec.intercept:
        return varying.absorbing([*spec.absorb, name])
    return varying.by_known_units(name) if _has_levels(table, spec, name) else spec.by_new_units(name)


def _likeliest(table: Table, spec: Spec, units: list[Unit], features_open: bool) -> Unit | None:
    """Returns the doubtful unit whose rows are clearly the most alike: in their misses, or in what is asked about."""
    doubted = [each for each in units if not _has_levels(table, spec, each.column)]
    doubted = [each for each in doubted if features_open or each.column not in spec.feature_names][:_MOST_DOUBTED]
    found: dict[Unit, float] = {}
    for unit in doubted:
        column = table[unit.column]
        rows = whole_groups(column, _MOST_ROWS)
        rows, residuals = _residuals(table, spec.without_feature(unit.column), rows[~column.missing[rows]])
        codes = dense_codes((column.numbers if column.kind is Kind.NUMBER else column.levels.codes)[rows])
        if not 1 < codes.max(initial=0) < len(codes) - 2:
            continue
        asked = (as_numbers([table[name]], rows)[0].to_numpy() for name in spec.question.features)
        tried = [(Alike.of(residuals, codes), _CHANCE), *((Alike.of(each, codes), _STRONG) for each in asked)]
        if column.kind is Kind.NUMBER and any(alike.smooth and alike.p < _CHANCE for alike, _ in tried):
            continue  # it is an amount
        for alike, most in tried:
            if alike.p < most / len(doubted) and alike.design_effect > _WIDER:
                found.setdefault(unit, alike.design_effect)
    return max(found, key=found.__getitem__, default=None)


def _residuals(table: Table, spec: Spec, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the usable ones of these rows, and what a plain line on them misses. It is none if none can be fitted."""
    line = spec.but(family=FamilyName.LINEAR, exposure=None, weights=None)
    with suppress(SlopewiseError):
        validate_columns(table, line)
        rows = rows[np.isin(rows, selection_of(table, line).rows, assume_unique=True, kind="table")]
        if len(rows) > 2:
            validate_rows(table, line, rows)
            regression = Regression.of(learn(table, line, rows).with_intercepts_of(table, rows), table, rows)
            residuals = regression.residuals(regression.solution.coefficients)
            if len(rows) > regression.solution.rank + 10 and residuals.std() > 1e-9 * np.abs(regression.r[:, -1]).max():
                return rows, residuals
    return rows[:0], np.empty(0)
