"""One made-up row: its inputs, and how its prediction builds up from the average."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.computed.table import with_computed
from core.data.table import Column, Table, as_date, label
from core.errors import SpecError
from core.explain.averages import Averages
from core.predict.new_rows import conformed
from core.spec import fields
from core.spec.reading import Kind
from core.words import count, quoted, short


@dataclass(frozen=True)
class Field:
    """One input. Values are text, as they are in the link."""

    column: str
    kind: Kind  # a number, a date or a category
    typical: str
    levels: tuple[str, ...] = ()
    low: float = 0.0
    high: float = 0.0

    @property
    def step(self) -> float:
        """A round tenth to hundredth of the range, and no fraction of a count."""
        step = 10.0 ** np.floor(np.log10((self.high - self.low) or 10) - 1)
        return float(step if self.low % 1 or self.high % 1 or float(self.typical) % 1 else max(step, 1))

    @property
    def seen(self) -> str:
        """The values that the model learnt from, in words."""
        if self.kind is Kind.CATEGORY:
            return count(len(self.levels), "level")
        return " to ".join(
            str(as_date(end).date()) if self.kind is Kind.DATE else short(end) for end in (self.low, self.high)
        )

    def parse(self, text: str) -> Any:
        try:
            if self.kind is Kind.CATEGORY:
                return self.levels[self.levels.index(text)]
            return fields.finite(text) if self.kind is Kind.NUMBER else pd.Timestamp(datetime.fromisoformat(text))
        except ValueError as error:
            raise SpecError(f"{quoted(text)} is not a value that {quoted(self.column)} can take.") from error


def input_fields(analysis: Analysis) -> tuple[Field, ...]:
    return tuple(_field(analysis, name) for name in analysis.spec.inputs)


def _field(analysis: Analysis, name: str) -> Field:
    design, column, rows = analysis.design, analysis.table[name], analysis.in_sample.rows
    if category := design.categories.get(name):
        return Field(name, Kind.CATEGORY, category.levels[category.shares.argmax()], category.choices())
    if name in design.numbers:
        return _number_field(name, column.kind, design.numbers[name].actual(analysis.table, rows))
    rows = rows[~column.missing[rows]] if not column.missing[rows].all() else np.flatnonzero(~column.missing)
    if column.kind in (Kind.NUMBER, Kind.DATE) and name not in design.intercepts.names:
        return _number_field(name, column.kind, column.numbers[rows])
    counts, labels = np.bincount(column.levels.codes[rows]), column.levels.labels
    return Field(name, Kind.CATEGORY, labels[counts.argmax()], tuple(labels[np.flatnonzero(counts)]))


def _number_field(name: str, kind: Kind, values: np.ndarray) -> Field:
    middle = float(np.quantile(values, 0.5, method="nearest"))
    # A value that was worked out, and not typed, has more digits than anyone wants to read.
    rounded = float(f"{middle:.6g}") if len(repr(middle)) > 12 and np.ptp(values) > 1e-3 * abs(middle) else middle
    typical = label(as_date(middle) if kind is Kind.DATE else float(np.clip(rounded, values.min(), values.max())))
    return Field(name, kind, typical, (), float(values.min()), float(values.max()))


def values_of_row(analysis: Analysis, row: int) -> dict[str, str]:
    """The features that a row of the file has."""
    table = with_computed(analysis.table, analysis.spec.but(counts=None, out_of=None))
    columns = (table[name] for name in analysis.spec.inputs)
    values = {column.name: label(column.values.iloc[row]) for column in columns if not column.missing[row]}
    gaps = (
        each for name, each in analysis.design.categories.items() if table[name].missing[row] and each.fill is not None
    )
    return values | {each.column: each.levels[each.positions(table, np.array([row]))[0]] for each in gaps}


def complete_inputs(inputs: tuple[Field, ...], given: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """A value for every field, typical where none or a bad one was given; and a sentence for each bad one."""
    values, problems = {}, []
    for field in inputs:
        values[field.column] = given.get(field.column, field.typical)
        try:
            field.parse(values[field.column])
        except SpecError as error:
            values[field.column] = field.typical
            problems.append(f"{error} A typical value stands in for it.")
    return values, problems


def one_row(inputs: tuple[Field, ...], values: Mapping[str, str]) -> Table:
    return Table(tuple(Column(f.column, pd.Series([f.parse(values[f.column])])) for f in inputs))


@dataclass(frozen=True)
class Waterfall:
    start: float
    steps: tuple[tuple[str, float], ...]  # (feature, its change), the largest first
    end: float


def waterfall(analysis: Analysis, averages: Averages, row: Table) -> Waterfall:
    """With a log target the features multiply, and the whole change is shared in proportion to their logs."""
    model, row = analysis.model, conformed(analysis, row)
    terms = analysis.design.matrix(row, np.arange(1))[0]
    shares = averages.contributions(terms, model.coefficients)
    ends = np.array([averages.mean, terms]) @ model.coefficients
    offsets = {name: own[0] for name, own in analysis.design.offsets(row, np.arange(1), model.coefficients).items()}
    if analysis.design.exposure:  # the average row is given this row's exposure
        ends += offsets.pop(analysis.design.exposure)
    shares |= offsets
    ends[1] += sum(offsets.values())
    start, end = model.back_transform(ends)
    rate, gap = 1.0, ends[1] - ends[0]
    if not analysis.design.target.family.identity_link:
        rate = (end - start) / gap if abs(gap) > 1e-8 else (start + end) / 2
    steps = sorted(((name, float(share * rate)) for name, share in shares.items()), key=lambda s: -abs(s[1]))
    return Waterfall(float(start), tuple(steps), float(end))
