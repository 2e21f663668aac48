"""The script's lines that add computed columns, draw the split and choose the rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.computed.base import constant
from core.computed.table import calculation
from core.data.table import Table
from core.rows.select import required_columns
from core.share.script.data import marker
from core.share.script.literals import among, cell, items, names, number, real
from core.spec.computed import Operand
from core.spec.reading import Kind
from core.spec.spec import LevelFilter, Spec


@dataclass(frozen=True)
class _Printer:
    table: Table

    def value(self, operand: Operand) -> str:
        return number(self.table[operand]) if isinstance(operand, str) else real(constant(operand))

    def among(self, column: str, levels: tuple[str, ...]) -> str:
        return among(self.table[column], levels)

    def cells(self, column: str) -> str:
        return cell(column)


def as_marked(analysis: Analysis) -> Iterator[str]:
    """For the table that comes with the script, which has the rows in use and marks the test rows."""
    if len(analysis.split.test):
        mark = cell(marker(analysis))
        yield f"train, test = data.index[{mark} == 0], data.index[{mark} == 1]"


def choosing(analysis: Analysis) -> Iterator[str]:
    """For the user's own file. The lines leave the rows in use in `data`, and the indexes `train` and `test`."""
    table, spec, tested = analysis.table, analysis.spec.without_unused(), len(analysis.split.test) > 0
    for each in spec.computed:
        yield f"{cell(each.name)} = {calculation(each).python(_Printer(table))}"
    if tested and not spec.time:
        yield "# The split is drawn over all the file's rows, before any is left out."
        yield from _by_chance(analysis)
    yield from (f"data = data[{condition}]" for condition in _conditions(table, spec))
    if tested and spec.time:
        yield from _by_time(analysis, spec.time)
    yield f"data = data.dropna(subset={names(required_columns(table, spec))})"
    if spec.weights:
        yield f"data = data[{cell(spec.weights)} != 0]"
    if len(left_out := analysis.selection.left_out):
        yield f"data = data.drop(index={items(map(str, left_out), filled=True)})  # left out by hand; counted from 0"
    if tested:
        yield "train, test = data.index.difference(test), data.index.intersection(test)"


def _conditions(table: Table, spec: Spec) -> Iterator[str]:
    """Yields the filters, each as a mask."""
    for rule in spec.filters:
        column, values = table[rule.column], cell(rule.column)
        if isinstance(rule, LevelFilter):
            if rule.levels:
                yield among(column, rule.levels)
            continue
        for sign, bound in ((">=", rule.low), ("<=", rule.high)):
            if isinstance(bound, int | float):
                yield f"{values} {sign} {real(bound)}"
            elif bound is not None:
                yield f"{values}.dt.normalize() {sign} {bound.isoformat()!r}"


def _by_chance(analysis: Analysis) -> Iterator[str]:
    spec = analysis.spec
    share = f"test_size={real(spec.test_size)}"
    if not spec.group:
        order = f"random_state={spec.seed}" if spec.shuffle else "shuffle=False"
        yield f"_, test = train_test_split(data.index, {share}, {order})"
        return
    if analysis.table[spec.group].kind in (Kind.NUMBER, Kind.DATE):
        yield f"groups = pd.factorize({cell(spec.group)}, sort=True)[0]"
    else:
        yield f"alphabetical = sorted(sorted({cell(spec.group)}.dropna().unique()), key=str.lower)"
        yield f"groups = pd.Index(alphabetical).get_indexer({cell(spec.group)})"
    if spec.shuffle:
        yield f"_, test = next(GroupShuffleSplit(1, {share}, random_state={spec.seed}).split(data, groups=groups))"
    else:
        yield f"_, test_groups = train_test_split(pd.unique(groups), {share}, shuffle=False)"
        yield "test = data.index[np.isin(groups, test_groups)]"


def _by_time(analysis: Analysis, time: str) -> Iterator[str]:
    spec, table = analysis.spec, analysis.table
    times = table[time].numbers[analysis.selection.eligible & ~table[time].missing & ~table[spec.target].missing]
    yield "# The latest rows are the test set; rows of one moment stay together."
    yield f"times = data.dropna(subset={names(dict.fromkeys([time, spec.target]))})[{time!r}].sort_values()"
    if np.count_nonzero(times > times.min()) < np.ceil(spec.test_size * len(times)):
        yield "test = times.index[times > times.min()]"
    else:
        yield f"test = times.index[times >= times.iloc[-int(np.ceil({real(spec.test_size)} * len(times)))]]"
