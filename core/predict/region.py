"""Where there are data: the convex hull of the rows, for one combination of the categories at a time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.table import Column, Table
from core.errors import SpecError
from core.predict.new_rows import conformed
from core.predict.what_if import Field, complete_inputs, input_fields, one_row
from core.roles.experiment import is_block
from core.rows.sampling import thin
from core.spec.goal import Goal
from core.spec.reading import Kind
from core.words import quoted

_MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Region:
    """Numbers are in their own units, in the order of `Space.numbers`."""

    levels: Mapping[str, str]
    points: np.ndarray  # the rows that have those levels


class Space:
    """The inputs that a search may move, and the rows that show how far."""

    def __init__(self, analysis: Analysis, goal: Goal, given: Mapping[str, str]) -> None:
        table, self.analysis, self.inputs = analysis.table, analysis, input_fields(analysis)
        self.values = complete_inputs(self.inputs, given)[0]
        # Nobody can set a date, a block or a size of group, so those stay as they are.
        settable = [
            field
            for field in self.inputs
            if field.kind is not Kind.DATE and not is_block(table[field.column])
            if field.column not in analysis.spec.offsets
        ]
        self.numbers = [f for f in settable if f.kind is Kind.NUMBER and not self._is_yes_no(f)]
        self.categories = [field for field in settable if field not in self.numbers]
        self.held = [name for name in goal.held if name in self.values]
        if not (self.free_fields()):
            raise SpecError("No feature is left that could be set; hold fewer, or add one that is no date or block.")
        self.seen = np.array([(field.low, field.high) for field in self.numbers]).reshape(-1, 2).T
        self.widths = np.where(self.seen[1] > self.seen[0], self.seen[1] - self.seen[0], 1.0)
        self.limits = np.array([self._limits(field, goal) for field in self.numbers]).reshape(-1, 2).T
        rows = analysis.in_sample.rows[thin([analysis.in_sample.fitted], _MOST_ROWS)]
        cells = {field.column: table[field.column].numbers[rows] for field in self.numbers}
        self.rows = pd.DataFrame(
            cells | {field.column: self._labels(field, rows) for field in self.categories}
        ).dropna()

    def free_fields(self) -> list[Field]:
        return [field for field in [*self.numbers, *self.categories] if field.column not in self.held]

    def _is_yes_no(self, field: Field) -> bool:
        values = self.analysis.table[field.column].numbers[self.analysis.in_sample.rows[:_MOST_ROWS]]
        return (field.low, field.high) == (0, 1) and not np.nansum(values % 1)

    def _labels(self, field: Field, rows: np.ndarray) -> pd.Series:
        levels = self.analysis.table[field.column].levels
        labels = pd.Series(np.append(levels.labels, np.array([None]))[levels.codes[rows]])
        return labels.where(labels.isin(field.levels)) if field.levels else labels

    def _limits(self, field: Field, goal: Goal) -> tuple[float, float]:
        low, high = field.low, field.high
        if field.column in self.held:
            low, high = max(low, value := float(self.values[field.column])), min(high, value)
        for bound in (each for each in goal.bounds if each.column == field.column):
            low, high = (
                max(low, low if bound.low is None else bound.low),
                min(high, high if bound.high is None else bound.high),
            )
        if low > high:
            raise SpecError(f"There are data for {quoted(field.column)} only from {field.seen}; keep it within those.")
        return low, high

    def table(self, points: np.ndarray, levels: Mapping[str, object]) -> Table:
        """Returns a row for each point. A level is one text for all of them, or one for each."""
        row, columns = one_row(self.inputs, self.values), {}
        for field in self.inputs:
            name = field.column
            if field in self.numbers:
                cells = pd.Series(points[:, self.numbers.index(field)])
            elif name in levels:
                cells = pd.Series(np.broadcast_to(np.asarray(levels[name], object), len(points)))
                cells = cells.astype(float if field.kind is Kind.NUMBER else "str")
            else:
                cells = row[name].values.repeat(len(points)).reset_index(drop=True)
            columns[name] = Column(name, cells)
        return Table(tuple(columns.values()))

    def predict(self, points: np.ndarray, levels: Mapping[str, object]) -> np.ndarray:
        table, rows = conformed(self.analysis, self.table(points, levels)), np.arange(len(points))
        with np.errstate(all="ignore"):
            return self.analysis.model.predict(table, rows)

    def regions(self, loss: Callable[[np.ndarray], np.ndarray]) -> Iterator[Region]:
        """Yields those that have the held levels, first the one whose best row has the least `loss`."""
        rows, names = self.rows, [field.column for field in self.categories]
        for name in set(names) & set(self.held):
            rows = rows[rows[name] == self.values[name]]
        if not len(rows):
            return
        points = rows[[field.column for field in self.numbers]].to_numpy(float)
        losses = loss(self.predict(points.clip(*self.limits), {name: rows[name] for name in names}))
        order = np.argsort(losses, kind="stable")
        rows, points = rows.iloc[order].reset_index(drop=True), points[order]
        if not names:
            yield Region({}, points)
            return
        for levels, own in rows.groupby(names, sort=False):
            yield Region(dict(zip(names, levels, strict=True)), points[own.index])
