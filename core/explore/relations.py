"""How closely each column, taken alone, goes with the target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from core import limits, words
from core.data.hints import is_row_number
from core.data.table import Column, Table
from core.data.yes_no import as_zero_one, yes_level
from core.design.validate import can_be_target
from core.errors import SpecError
from core.rows.sampling import sample
from core.rows.select import eligible_rows
from core.spec.reading import Kind
from core.spec.spec import Spec

MOST_CORRELATED = 14
_MOST_ROWS, _MOST_CELLS, _MOST_CASES = 20_000, 1_000_000, 2_000_000
_MOST_STEPS, _ROWS_A_STEP = 10, 15


@dataclass(frozen=True)
class Relation:
    column: str
    share: float  # of the target's variance, adjusted for the terms spent
    correlation: float | None  # None for a category
    bends: bool
    p_value: float


@dataclass(frozen=True, eq=False)
class Exploration:
    target: str
    rows: np.ndarray
    measured: np.ndarray  # the rows behind the figures: all of them, or a sample
    relations: tuple[Relation, ...]  # the strongest first

    @property
    def clear(self) -> list[str]:
        """The columns whose pattern is no chance, although the best of many looks good by chance alone (Bonferroni)."""
        return [each.column for each in self.relations if each.p_value * len(self.relations) < 0.05]


def scope(spec: Spec) -> Spec:
    """The part of a Spec that exploring depends on."""
    return Spec(spec.target, filters=spec.filters, left_out=spec.left_out, counts=spec.counts)


def rows_in_view(table: Table, spec: Spec) -> np.ndarray:
    """Returns the rows that pass the filters. One that stands for many cases is repeated, up to a limit."""
    shown = eligible_rows(table, spec)
    shown[np.isin(table.in_file(np.arange(len(table))), list(spec.left_out)) if spec.left_out else []] = False
    rows = np.flatnonzero(shown)
    if table.frequencies is None:
        return rows
    cases = table.frequencies[rows]
    return rows.repeat(np.ceil(cases * min(1, _MOST_CASES / max(1, cases.sum()))).astype(int))


def as_numbers(column: Column, rows: np.ndarray) -> np.ndarray:
    """Returns 1 and 0 for yes and no, and a level's index for other categories. NaN is a gap or an infinity."""
    if yes := yes_level(column):
        return as_zero_one(column, yes, rows)
    if column.kind is Kind.CATEGORY:
        codes = column.levels.codes[rows]
        return np.where(codes < 0, np.nan, codes)
    values = column.numbers[rows]
    return np.where(np.isinf(values), np.nan, values)


def explore(table: Table, spec: Spec) -> Exploration:
    if not spec.target or not can_be_target(target := table[spec.target]):
        raise SpecError(
            "There is no target of numbers to explore; choose one on the Model page, or check the Data page."
        )
    rows = rows_in_view(table, spec)
    rows = rows[~np.isnan(as_numbers(target, rows))]
    if not len(rows):
        raise SpecError(f"{words.quoted(target.name)} has no finite value; choose another target.")
    others = [column for column in table.columns if column is not target and _can_relate(column)]
    others = [column for column in others if not is_row_number(column)] or others
    measured = rows[sample(len(rows), min(_MOST_ROWS, _MOST_CELLS // (len(others) + 1)))]
    y = as_numbers(target, measured)
    found = filter(None, (_relation(column, as_numbers(column, measured), y) for column in others))
    # A high share on a handful of rows is no strength.
    relations = sorted(found, key=lambda relation: (relation.p_value > 0.05, -relation.share))
    return Exploration(target.name, rows, measured, tuple(relations))


def _can_relate(column: Column) -> bool:
    if column.kind is Kind.CATEGORY:
        return len(column.levels.labels) <= limits.MAX_LEVELS
    return column.kind in (Kind.NUMBER, Kind.DATE)


def standardized(values: np.ndarray) -> np.ndarray:
    """Scaled first, so that no square overflows."""
    values = values / np.abs(values).max()
    return (values - values.mean()) / values.std()


def _relation(column: Column, x: np.ndarray, y: np.ndarray) -> Relation | None:
    known = ~np.isnan(x)
    x, y = x[known], y[known]
    if len(x) < 3 or x.min() == x.max() or y.min() == y.max():
        return None
    y = standardized(y)
    if column.kind is Kind.CATEGORY:
        share, p_value = of_means(x.astype(int), y)
        return Relation(column.name, share, None, False, p_value)
    correlation = float(np.clip(np.mean(standardized(x) * y), -1, 1))
    line = _adjusted(correlation**2, 1, len(x))
    steps = min(_MOST_STEPS, len(x) // _ROWS_A_STEP)
    cuts = np.quantile(x, np.arange(1, steps) / steps, method="lower") if steps > 2 else []
    stairs = of_means(np.searchsorted(cuts, x), y)
    bends = stairs[0] > line[0] + 0.05 and stairs[1] < 0.01
    share, p_value = stairs if bends else line
    return Relation(column.name, share, correlation, bends, p_value)


def of_means(groups: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Returns the share of a standardized y that its groups' means account for, and its p-value."""
    sizes, sums = np.bincount(groups), np.bincount(groups, y)
    used = sizes > 0
    return _adjusted(float((sums[used] ** 2 / sizes[used]).sum()) / len(y), int(used.sum()) - 1, len(y))


def _adjusted(r2: float, terms: int, rows: int) -> tuple[float, float]:
    """Adjusted R², and the p-value of its F test."""
    spare = rows - terms - 1
    if not terms or spare < 1:
        return 0.0, 1.0
    left = max(1 - r2, 1e-16)
    return max(0.0, 1 - left * (rows - 1) / spare), float(fdtrc(terms, spare, r2 / terms / (left / spare)))


def strength(relation: Relation) -> str:
    if relation.p_value > 0.05:
        return "No clear pattern."
    share = words.percent(relation.share) if relation.share >= 0.005 else "under 1%"
    return f"Explains {share} of the variation{', as a curve' * relation.bends}."


def correlations(table: Table, found: Exploration) -> pd.DataFrame:
    """Pearson's, each over the rows that have both values: the target and its closest number columns."""
    names = [found.target, *(r.column for r in found.relations if r.correlation is not None)][:MOST_CORRELATED]
    frame = pd.DataFrame({name: as_numbers(table[name], found.measured) for name in names})
    return (frame / frame.abs().max()).corr(min_periods=3)
