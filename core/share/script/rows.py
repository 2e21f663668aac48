"""The script's lines that draw the split and choose the rows, as `core.rows` does."""

from collections.abc import Iterator

import numpy as np

from core.analysis import Analysis
from core.data.table import Table
from core.rows.select import required_columns
from core.rows.split import split_key
from core.share.script.literals import among, cell, items, names, real
from core.spec.reading import Kind
from core.spec.spec import LevelFilter, Spec


def choosing(analysis: Analysis) -> Iterator[str]:
    """They leave the rows in use in `data`, and the mask `test` if there is a test set."""
    spec, tested = analysis.spec, len(analysis.split.test) > 0
    if tested and split_key(spec) in analysis.table.splits:
        yield "# The split was drawn over rows that were not shared too, so its test rows are listed; counted from 0."
        yield f"test_rows = {items(map(str, analysis.split.test), filled=True)}"
    elif tested and not spec.time:
        yield "# The split is drawn over all the file's rows, before any is left out."
        yield from _by_chance(analysis)
    yield from (f"data = data[{condition}]" for condition in conditions(analysis.table, spec))
    if tested and spec.time:
        yield from _by_time(analysis, spec.time)
    yield f"data = data.dropna(subset={names(required_columns(analysis.table, spec))})"
    if spec.weights:
        yield f"data = data[{cell(spec.weights)} != 0]"
    if len(left_out := analysis.selection.left_out):
        yield f"data = data.drop(index={items(map(str, left_out), filled=True)})  # left out by hand; counted from 0"
    if tested:
        yield "test = data.index.isin(test_rows)"


def conditions(table: Table, spec: Spec) -> Iterator[str]:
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
    if not spec.group and not spec.together:
        order = f"random_state={spec.seed}" if spec.shuffle else "shuffle=False"
        yield f"_, test_rows = train_test_split(data.index, {share}, {order})"
        return
    if not spec.group:
        yield f"cells = data[{names([spec.target, *spec.feature_names])}]  # identical rows stay together"
        yield "groups = pd.factorize(pd.util.hash_pandas_object(cells, index=False))[0]"
    elif analysis.table[spec.group].kind in (Kind.NUMBER, Kind.DATE):
        yield f"groups = pd.factorize({cell(spec.group)}, sort=True)[0]"
    elif analysis.table[spec.group].ordered:
        yield f"groups = pd.Index({names(analysis.table[spec.group].levels.labels)}).get_indexer({cell(spec.group)})"
    else:
        yield f"alphabetical = sorted(sorted({cell(spec.group)}.dropna().unique()), key=str.lower)"
        yield f"groups = pd.Index(alphabetical).get_indexer({cell(spec.group)})"
    if spec.shuffle:
        yield f"_, test_rows = next(GroupShuffleSplit(1, {share}, random_state={spec.seed}).split(data, groups=groups))"
    else:
        yield f"_, test_groups = train_test_split(pd.unique(groups), {share}, shuffle=False)"
        yield "test_rows = data.index[np.isin(groups, test_groups)]"


def _by_time(analysis: Analysis, time: str) -> Iterator[str]:
    spec, table = analysis.spec, analysis.table
    times = table[time].numbers[analysis.selection.eligible & ~table[time].missing & ~table[spec.target].missing]
    yield "# The latest rows are the test set; rows of one moment stay together."
    yield f"times = data.dropna(subset={names(dict.fromkeys([time, spec.target]))})[{time!r}].sort_values()"
    if np.count_nonzero(times > times.min()) < np.ceil(spec.test_size * len(times)):
        yield "test_rows = times.index[times > times.min()]"
    else:
        yield f"test_rows = times.index[times >= times.iloc[-int(np.ceil({real(spec.test_size)} * len(times)))]]"
