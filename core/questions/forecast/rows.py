"""The rows that a forecast rests on, and the series that they belong to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.table import Table
from core.data.yes_no import yes_level
from core.design.target import Target
from core.errors import SpecError
from core.questions.forecast.question import ForecastQuestion
from core.questions.forecast.repeats import repeated_rows
from core.roles.amounts import unit_column
from core.rows.periods import times_of
from core.rows.select import eligible_rows
from core.spec.spec import Spec
from core.words import quoted


@dataclass(frozen=True, eq=False)
class Groups:
    by: str  # what tells the series apart, in words; empty if there is only one
    labels: pd.Index
    codes: np.ndarray  # for each row of the table; -1 where it has none
    unit: str | None  # a column of currencies or units, across which nothing may be added


@dataclass(frozen=True, eq=False)
class Rows:
    positions: np.ndarray  # in the table; the other arrays follow these
    times: np.ndarray
    dated: bool
    targets: pd.DataFrame
    has_target: np.ndarray
    groups: Groups
    # Those that are not among them
    placeless: int  # for lack of a time or a group
    strays: np.ndarray  # their time is far from all the others
    repeats: np.ndarray  # another row says the same. With `keep_repeats` they are used after all


def target_columns(spec: Spec) -> list[str]:
    """Returns the target or, if it looks back, the columns that it is computed from once there are periods."""
    names = {spec.target}
    for each in reversed(spec.computed):
        if each.name in names & spec.over_time:
            names = (names - {each.name}) | set(each.sources)
    return sorted(names)


def rows_of(table: Table, spec: Spec) -> Rows:
    times, dated = times_of(table[spec.time or ""])
    eligible = eligible_rows(table, spec)
    groups = groups_of(table, spec)
    rows = np.flatnonzero(eligible & ~np.isnan(times) & (groups.codes >= 0))
    placeless = int(eligible.sum()) - len(rows)
    targets = pd.DataFrame({name: _numbers(table, spec, name, rows) for name in target_columns(spec)}, rows)
    has_target = targets.notna().all(axis=1).to_numpy()
    if table.withheld is not None:  # a shared table has no target in the rows that were left out
        has_target = has_target | np.isin(rows, list(spec.left_out))

    first, last = _body(np.sort(times[rows[has_target]]), dated)
    stray = has_target & ((times[rows] < first) | (times[rows] > last))
    repeats = repeated_rows(table, spec, rows[has_target & ~stray], times, dated, groups.codes)
    kept = ~stray if ForecastQuestion.of(spec).keep_repeats else ~stray & ~np.isin(rows, repeats)
    return Rows(
        rows[kept], times[rows[kept]], dated, targets[kept], has_target[kept], groups, placeless, rows[stray], repeats
    )


def groups_of(table: Table, spec: Spec) -> Groups:
    rows = np.flatnonzero(eligible_rows(table, spec))
    unit = unit_column(table, table[target_columns(spec)[0]], rows)
    if ForecastQuestion.of(spec).one_unit:
        unit = None
    if not (name := spec.group or unit):
        return Groups("", pd.Index([""]), np.zeros(len(table), int), None)
    levels = table[name].levels
    if not unit or unit == name:
        return Groups(name, levels.labels, levels.codes, unit)
    units = table[unit].levels
    known = (levels.codes >= 0) & (units.codes >= 0)
    pairs, codes = np.unique(levels.codes[known] * len(units.labels) + units.codes[known], return_inverse=True)
    own, own_unit = np.divmod(pairs, len(units.labels))
    every = np.full(len(table), -1)
    every[known] = codes
    return Groups(f"{name} and {unit}", levels.labels[own] + " in " + units.labels[own_unit], every, unit)


def _numbers(table: Table, spec: Spec, name: str, rows: np.ndarray) -> np.ndarray:
    """A yes counts as 1."""
    values = Target(name, (spec.yes if name == spec.target else None) or yes_level(table[name])).actual(table, rows)
    if np.isinf(values).any():
        row = rows[np.isinf(values).argmax()] + 1
        raise SpecError(f"{quoted(name)} is infinite in row {row:,}; mend the file, or filter that row out.")
    return values


def _body(times: np.ndarray, dated: bool) -> tuple[float, float]:
    """Returns the first and the last of the sorted times, but for a few that lie far off, as a mistyped year does."""
    distinct = pd.unique(times)
    while len(distinct) >= 8:
        gaps = np.diff(distinct)
        widest = int(gaps.argmax())
        few, body = sorted([distinct[: widest + 1], distinct[widest + 1 :]], key=len)
        usual = np.quantile(np.diff(body), 0.9)
        far = gaps[widest] > max(10 * usual, np.ptp(body) / 4, 180 if dated else 0)
        if not far or len(few) > max(2, 0.02 * len(distinct)):
            break
        distinct = body
    return (distinct[0], distinct[-1]) if len(distinct) else (-np.inf, np.inf)
