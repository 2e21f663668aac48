"""Refusing, with the cause, a Spec that does not suit its table."""

import math

import numpy as np

from core.computed.table import fault_of
from core.data.table import Column, Table, is_category
from core.data.yes_no import as_zero_one, yes_level
from core.errors import LimitError, SpecError
from core.spec.reading import Kind
from core.spec.spec import Feature, Spec
from core.words import count, listing, number, quoted

_DECADES = 60  # fourth powers of terms, summed, must stay within a double's 308


def can_be_target(column: Column) -> bool:
    return column.kind is Kind.NUMBER or yes_level(column) is not None


def validate_columns(table: Table, spec: Spec) -> None:
    """What can be told before any rows are chosen."""
    if not spec.target:
        raise SpecError("No column holds numbers to predict; choose a target, or check how the file was read.")
    if table.fault:
        raise SpecError(table.fault)
    if table.frequencies is not None and spec.estimator.resists_outliers:
        raise LimitError(f"The rows stand for too many cases to fit by {spec.estimator.phrase}; use least squares.")
    for each in spec.computed:
        if not table[each.name].derivation:
            raise SpecError(f"The table has a column {quoted(each.name)} already; give the computed one another name.")
    for name in spec.columns:
        if fault := fault_of(table[name]):
            raise SpecError(fault)
        if table[name].kind is Kind.EMPTY:
            raise SpecError(f"{quoted(name)} is empty; choose another column.")
    target = table[spec.target]
    if spec.yes is not None and spec.yes not in target.levels.labels:
        raise SpecError(f"{quoted(spec.target)} has no level {quoted(spec.yes)}; choose another to count as yes.")
    if spec.yes is None and not can_be_target(target):
        if target.kind is Kind.CATEGORY and len(labels := target.levels.labels) > 2:
            raise SpecError(
                f"{quoted(spec.target)} has {len(labels):,} levels, not numbers. Choose one to count as yes, such as "
                f"{quoted(labels[0])}, to get its chance against all the others.",
                option="--yes",
            )
        held = "dates" if table[spec.target].kind is Kind.DATE else "text"
        raise SpecError(f"{quoted(spec.target)} holds {held}; choose a number or a yes/no column as the target.")
    if spec.log_target and (spec.yes or target.kind is not Kind.NUMBER):
        raise SpecError(f"{quoted(spec.target)} is yes/no and has no log; turn the log off.")
    if not spec.is_complete:
        raise SpecError("The model has no features; choose at least one column to predict from.")
    for feature in spec.features:
        _validate_feature(table[feature.column], feature)
    if spec.weights and table[spec.weights].kind is not Kind.NUMBER:
        raise SpecError(f"{quoted(spec.weights)} holds no numbers; choose a number column for the weights.")
    if spec.exposure and table[spec.exposure].kind is not Kind.NUMBER:
        raise SpecError(f"{quoted(spec.exposure)} holds no numbers; choose a number column for the exposure.")
    if spec.time and table[spec.time].kind not in (Kind.NUMBER, Kind.DATE):
        raise SpecError(f"{quoted(spec.time)} holds no dates or numbers; choose another time column.")


def _validate_feature(column: Column, feature: Feature) -> None:
    name, category = quoted(column.name), is_category(column, feature)
    if category and (feature.degree > 1 or feature.log):
        raise SpecError(f"{name} is a category, so it has no powers or log; turn those off.")
    if feature.pool and not category:
        raise SpecError(f"{name} is used as a number, so it has no levels to pool; make it a category first.")
    if feature.log and column.kind is Kind.DATE:
        raise SpecError(f"{name} holds dates, which have no log; turn the log off.")
    if (feature.month or feature.weekday) and (category or column.kind is not Kind.DATE):
        raise SpecError(f"{name} is not used as a date, so it has no month or weekday; turn those off.")


def validate_rows(table: Table, spec: Spec, rows: np.ndarray) -> None:
    """What depends on the rows in use."""
    validate_values(table, spec, rows)
    _validate_target(table[spec.target], spec.yes, rows)
    for feature in spec.features:
        if feature.reference is not None and is_category(table[feature.column], feature):
            validate_reference(table[feature.column], feature.reference, rows)


def validate_values(table: Table, spec: Spec, rows: np.ndarray) -> None:
    """What any one row can get wrong."""
    degrees = {f.column: f.degree for f in spec.features if not is_category(table[f.column], f)}
    logs = {*spec.logged, spec.exposure}
    for name in dict.fromkeys(filter(None, [spec.target, *degrees, spec.exposure, spec.weights, spec.time])):
        if table[name].kind not in (Kind.NUMBER, Kind.DATE):
            continue
        values = table[name].numbers if len(rows) == len(table) else table[name].numbers.take(rows)
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        if math.isinf(low) or math.isinf(high):
            raise SpecError(
                f"{quoted(name)} is infinite in {_where(table, rows[np.isinf(values)])}; mend the file, or filter "
                "those rows out."
            )
        if name in logs and low <= 0:
            raise SpecError(
                f"{quoted(name)} is zero or less in {_where(table, rows[values <= 0])}, which has no log; "
                f"{'' if name == spec.exposure else 'turn the log off, or '}filter those rows out."
            )
        if name == spec.weights and low < 0:
            where = _where(table, rows[values < 0])
            raise SpecError(f"The weights in {quoted(name)} are negative in {where}; mend those.")
        size = max(abs(low), abs(high))
        if size and name not in logs and abs(math.log10(size)) * max(1, degrees.get(name, 1) / 2.5) > _DECADES:
            raise LimitError(
                f"Values of {quoted(name)} such as {number(size)} are too extreme to compute with; change their units."
            )


def _validate_target(column: Column, yes: str | None, rows: np.ndarray) -> None:
    values = (column.numbers if column.kind is Kind.NUMBER else column.levels.codes).take(rows)
    values = values if yes is None else as_zero_one(column, yes, rows)
    if values.min() == values.max():
        raise SpecError(
            f"{quoted(column.name)} is the same in every row used, so there is nothing to predict; choose "
            "another target."
        )


def validate_reference(column: Column, reference: str, rows: np.ndarray) -> None:
    codes = np.unique(column.levels.codes.take(rows))
    present = column.levels.labels[codes[codes >= 0]]
    if reference not in present:
        raise SpecError(
            f"No row in use has {quoted(reference)} for {quoted(column.name)}; choose "
            f"{listing(map(quoted, present[:200]), last='or')} as the reference."
        )


def _where(table: Table, rows: np.ndarray) -> str:
    rows = np.unique(table.in_file(rows))
    return f"{count(len(rows), 'row')} (the first is row {rows[0] + 1:,})"
