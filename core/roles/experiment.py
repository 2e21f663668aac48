"""Columns that an experimenter set: the factors and blocks of a design, and the doses of a small table."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from core.data.table import Column, Table
from core.roles.columns import is_calendar_part, is_id
from core.roles.units import Unit
from core.roles.vocabulary import level_named, named, named_only
from core.spec.reading import Kind

MOST_RUNS, _MOST_OFFERED = 256, 1_000
_MOST_COLUMNS, _MOST_SETTINGS, _MOST_LEVELS = 40, 7, 12  # the last two are of a number, and of a category
_MOST_RESPONSES = 4  # or as many as there are factors
_SMALL = 45  # rows


@dataclass(frozen=True)
class Experiment:
    factors: tuple[str, ...]
    blocks: tuple[str, ...]
    sure: bool  # if not, it is only offered

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.blocks, *self.factors)


def is_block(column: Column) -> bool:
    return named(column, "block") and named_only(column, "block", "tag")


def find_experiment(table: Table, units: Collection[Unit]) -> Experiment | None:
    """Returns the design, if two or more columns have a few levels in a balanced pattern. One run may be lost."""
    if not 4 <= len(table) <= _MOST_OFFERED or len(table.columns) > _MOST_COLUMNS:
        return None
    varying = [column for column in table.columns if len(column.levels.labels) > 1]
    # Where a factor stands both in its own units and coded from −1 to 1, the first is taken.
    candidates = sorted(filter(_has_few_levels, varying), key=lambda column: bool((column.numbers < 0).any()))
    chosen = _balanced({column: column.levels.codes for column in candidates})
    if len(table) > 10 and len(mended := _balanced({c: _with_lost_run(c) for c in candidates})) > max(2, len(chosen)):
        chosen = mended
    factors = [column for column in table.columns if column in chosen and not is_block(column)]
    others = [column for column in varying if column not in chosen and not _is_label(column, chosen)]
    if sum(not named(column, "trait") for column in factors) < 2:
        return None
    if not 0 < len(others) <= max(_MOST_RESPONSES, len(factors)):
        return None
    # The same subjects, or the same years, under each setting are no separate runs.
    repeated = {unit.column for unit in units if unit.sure} | {c.name for c in others if _tells_the_day(c)}
    repeated -= {column.name for column in chosen if is_block(column) or len(column.levels.labels) <= 4}
    blocks = tuple(column.name for column in chosen if is_block(column) or column.name in repeated)
    names = tuple(column.name for column in factors if column.name not in blocks)
    if not (names and repeated <= set(blocks)):
        return None
    return Experiment(names, blocks, sure=not repeated and len(table) <= MOST_RUNS)


def has_settings(table: Table, design: Experiment) -> bool:
    """Returns whether half of the factors have levels such as 160 and 180, − and +, or low and high.

    A table of frequencies has kinds of people or things, by name or numbered from 0 or 1.
    """

    def is_set(column: Column) -> bool:
        if column.kind is not Kind.NUMBER:
            return bool(level_named(column, "setting"))
        values = np.unique(column.numbers)
        return not named(column, "trait") and not (values[0] in (0, 1) and (np.diff(values) == 1).all())

    return 2 * sum(is_set(table[name]) for name in design.factors) >= len(design.factors)


def _tells_the_day(column: Column) -> bool:
    return is_calendar_part(column) and named(column, "year", "quarter", "month")


def _has_few_levels(column: Column) -> bool:
    if column.kind not in (Kind.NUMBER, Kind.CATEGORY) or column.missing.any() or _tells_the_day(column):
        return False
    most = _MOST_SETTINGS if column.kind is Kind.NUMBER and not is_block(column) else _MOST_LEVELS
    return len(column.levels.labels) <= min(most, len(column.values) - 2)


def _is_label(column: Column, factors: list[Column]) -> bool:
    """Whether it numbers the runs, or only repeats a factor."""
    if column.kind is Kind.TEXT or is_id(column) or (column.kind is Kind.NUMBER and _is_stepped(column.numbers)):
        return True
    codes = column.levels.codes
    return any(len({*zip(codes, each.levels.codes, strict=True)}) == len(each.levels.labels) for each in factors)


def _is_even(column: Column, sizes: np.ndarray) -> bool:
    """Whether its levels are equally common, or lie evenly about a centre point."""
    if sizes.min() == sizes.max() or is_block(column):
        return bool(sizes.min() > 1)
    if column.kind is not Kind.NUMBER or len(sizes) not in (3, 5) or (sizes != sizes[::-1]).any():
        return False
    values = np.unique(column.numbers)
    return bool(sizes[len(sizes) // 2 - 1] > 1 and np.ptp(values + values[::-1]) < 0.02 * np.ptp(values))


def _with_lost_run(column: Column) -> np.ndarray:
    """Returns its codes with one more, that of the level which seems to lack a run."""
    sizes = np.bincount(column.levels.codes)
    lacking = (k for k in np.argsort(sizes, kind="stable") if _is_even(column, sizes + (np.arange(len(sizes)) == k)))
    return np.append(column.levels.codes, next(lacking, 0))


def _balanced(codes: dict[Column, np.ndarray]) -> list[Column]:
    """Returns the largest set of even columns of which any two are exactly uncorrelated."""
    contrasts = {}
    for column, own in codes.items():
        if _is_even(column, np.bincount(own)):
            by_level = column.kind is not Kind.NUMBER or is_block(column)
            values = np.eye(own.max() + 1)[own] if by_level else own[:, None]
            contrasts[column] = values - values.mean(axis=0)

    def starting_with(first: Column) -> list[Column]:
        chosen = [first]
        for column, own in contrasts.items():
            if all(np.abs(own.T @ contrasts[other]).max() < 1e-9 for other in chosen):
                chosen.append(column)
        return chosen

    return max(map(starting_with, contrasts), key=len, default=[])


def _is_stepped(values: np.ndarray) -> bool:
    steps = np.diff(np.sort(values[np.isfinite(values)]))
    return len(steps) > 2 and bool(steps.min() > 0 and np.ptp(steps) < 1e-3 * steps.min())


def _looks_set(column: Column) -> bool:
    """Whether its values are equally replicated, evenly stepped, or round and either in order or run twice."""
    known = column.numbers[np.isfinite(column.numbers)]
    values, sizes = np.unique(known, return_counts=True)
    equal = len(values) > 2 and sizes.min() == sizes.max()
    if equal and (sizes.min() > 1 or _is_stepped(values) or _is_stepped(np.log(values[values > 0]))):
        return True
    is_a_count = not (values % 1).any() and np.abs(values).max(initial=0) < 20
    digits = (f"{abs(value):.5e}"[2:7] for value in values)  # those after the first
    if len(values) <= 3 or is_a_count or any(each not in ("00000", "50000") for each in digits):
        return False
    return bool(sizes.min() > 1 or (np.diff(known) >= 0).all() or (np.diff(known) <= 0).all())


def set_columns(table: Table, experiment: Experiment | None) -> frozenset[str]:
    """Returns the columns that were set, in a small or designed table that also has one which was measured."""
    if not experiment and len(table) > _SMALL:
        return frozenset()
    numbers = [table[name] for name in table.named(Kind.NUMBER)]
    found = {column.name for column in numbers if _looks_set(column)} | set(experiment.columns if experiment else ())
    measured = (c for c in numbers if c.name not in found and c.values.nunique() > 2 and not is_id(c))
    return frozenset(found) if any(not is_calendar_part(column) for column in measured) else frozenset()
