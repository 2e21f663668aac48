"""One made-up row: its inputs, and how its prediction builds up from the average."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.table import Column, Table, as_date, label
from core.errors import SpecError
from core.explain.averages import Averages
from core.spec import fields
from core.spec.reading import Kind
from core.words import quoted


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

    def parse(self, text: str) -> Any:
        try:
            if self.kind is Kind.CATEGORY:
                return self.levels[self.levels.index(text)]
            return fields.finite(text) if self.kind is Kind.NUMBER else pd.Timestamp(datetime.fromisoformat(text))
        except ValueError as error:
            raise SpecError(f"{quoted(text)} is not a value that {quoted(self.column)} can take.") from error


def input_fields(analysis: Analysis) -> tuple[Field, ...]:
    found = []
    for name in analysis.spec.feature_names:
        if category := analysis.design.categories.get(name):
            found.append(Field(name, Kind.CATEGORY, category.levels[category.shares.argmax()], category.choices()))
            continue
        values = analysis.design.numbers[name].actual(analysis.table, analysis.in_sample.rows)
        found.append(_number_field(name, analysis.table[name].kind, values))
    if (exposure := analysis.spec.exposure) and exposure not in analysis.spec.feature_names:
        found.append(_number_field(exposure, Kind.NUMBER, analysis.table[exposure].numbers[analysis.in_sample.rows]))
    if absorbed := analysis.design.absorbed:
        for column, totals in zip(absorbed.columns, absorbed.totals, strict=True):
            labels, offered = column.levels.labels, np.flatnonzero(totals)
            found.append(Field(column.name, Kind.CATEGORY, labels[totals.argmax()], tuple(labels[offered])))
    return tuple(found)


def _number_field(name: str, kind: Kind, values: np.ndarray) -> Field:
    middle = float(np.quantile(values, 0.5, method="nearest"))
    typical = label(as_date(middle) if kind is Kind.DATE else middle)
    return Field(name, kind, typical, (), float(values.min()), float(values.max()))


def values_of_row(analysis: Analysis, row: int) -> dict[str, str]:
    """The features that a row of the table has."""
    columns = (analysis.table[name] for name in analysis.spec.inputs)
    values = {column.name: label(column.values.iloc[row]) for column in columns if not column.missing[row]}
    gaps = (each for name, each in analysis.design.categories.items() if name not in values and each.fill is not None)
    return values | {each.column: each.levels[each.positions(analysis.table, np.array([row]))[0]] for each in gaps}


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
    model = analysis.model
    terms = analysis.design.matrix(row, np.arange(1))[0]
    shares = averages.contributions(terms, model.coefficients)
    ends = np.array([averages.mean, terms]) @ model.coefficients
    if absorbed := analysis.design.absorbed:
        own = np.concatenate(absorbed.intercepts(row, np.arange(1), model.coefficients))
        shares |= dict(zip(analysis.spec.absorb, own, strict=True))
        ends[1] += own.sum()
    ends += analysis.design.offset(row, np.arange(1))
    start, end = model.back_transform(ends)
    rate, gap = 1.0, ends[1] - ends[0]
    if not analysis.design.target.family.identity_link:
        rate = (end - start) / gap if abs(gap) > 1e-8 else (start + end) / 2
    steps = sorted(((name, float(share * rate)) for name, share in shares.items()), key=lambda s: -abs(s[1]))
    return Waterfall(float(start), tuple(steps), float(end))
