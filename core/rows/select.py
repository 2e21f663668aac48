"""Which rows of a table an analysis uses, and why the others are not."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.data.table import Column, Table, is_category
from core.errors import SpecError
from core.spec.reading import Kind
from core.spec.spec import Filter, LevelFilter, Spec
from core.words import count, listing, quoted

FEWEST_ROWS = 3


@dataclass(frozen=True, eq=False)
class Selection:
    rows: np.ndarray  # positions in the table, rising
    eligible: np.ndarray  # a mask over the table: passes the filters
    left_out: np.ndarray  # positions that would be used but for the user's choice
    filtered: int
    incomplete: int
    gaps: tuple[tuple[str, int], ...]  # (column, eligible rows that lack it), the costliest first
    weightless: int
    awaiting: int = 0  # rows at the end that lack only the target: they are there to be predicted, and are not lost


def eligible_rows(table: Table, spec: Spec) -> np.ndarray:
    """Returns a mask of the rows that no filter hides."""
    eligible = np.ones(len(table), bool) if table.withheld is None else ~table.withheld
    for rule in spec.filters:
        eligible &= _passes(table[rule.column], rule)
    return eligible


def required_columns(table: Table, spec: Spec) -> list[str]:
    """Returns the columns in which a gap costs the row."""
    roles = [spec.target, *spec.offsets, spec.weights, spec.counts, spec.time, spec.group, spec.cluster_column]
    features = (f.column for f in spec.features if not (spec.blank_level and is_category(table[f.column], f)))
    return list(dict.fromkeys(filter(None, [*roles, *(() if spec.fill else features)])))


def selection_of(table: Table, spec: Spec) -> Selection:
    eligible = eligible_rows(table, spec)
    awaiting = _awaiting(table, spec) & eligible
    gappy = [table[name] for name in required_columns(table, spec) if table[name].count < len(table)]
    gaps = [(column.name, int(np.count_nonzero(column.missing & eligible & ~awaiting))) for column in gappy]
    complete = eligible.copy()
    for column in gappy:
        complete &= ~column.missing
    usable = complete & (table[spec.weights].numbers != 0) if spec.weights else complete.copy()
    weightless = int(complete.sum() - usable.sum())

    chosen = np.array(sorted(row for row in spec.left_out if row < len(table)), dtype=np.intp)
    if table.origin is not None:
        chosen = np.flatnonzero(np.isin(table.origin, list(spec.left_out)))
    left_out = chosen[usable[chosen]]
    usable[left_out] = False
    # A shared table lacks the rows that its owner's model lost, and says why.
    earlier, incomplete = table.losses, int(eligible.sum() - complete.sum() - awaiting.sum())
    unshared = earlier.incomplete + earlier.weightless + earlier.awaiting + len(earlier.left_out)
    return Selection(
        rows=np.flatnonzero(usable),
        eligible=eligible,
        left_out=np.union1d(left_out, earlier.left_out).astype(np.intp),
        filtered=len(table) - int(eligible.sum()) - unshared,
        incomplete=incomplete + earlier.incomplete,
        awaiting=int(awaiting.sum()) + earlier.awaiting,
        gaps=tuple((Counter(dict(gaps)) + Counter(dict(earlier.gaps))).most_common()),
        weightless=weightless + earlier.weightless,
    )


def select(table: Table, spec: Spec) -> Selection:
    """Returns `selection_of`, or raises if that leaves too few rows for any model."""
    if len((selection := selection_of(table, spec)).rows) < FEWEST_ROWS:
        causes = losses(selection)
        way_out = f" ({listing(causes)}); loosen that" if causes else "; add more rows"
        raise SpecError(f"A model needs at least {FEWEST_ROWS} rows, and {len(selection.rows)} can be used{way_out}.")
    return selection


def _awaiting(table: Table, spec: Spec) -> np.ndarray:
    """Returns a mask of the rows without a target that come after all those with one, in time or in the file."""
    blank = table[spec.target].missing
    if not blank.any() or blank.all():
        return np.zeros(len(table), bool)
    order = table[spec.time].numbers if spec.time else np.arange(len(table))
    return blank & (order > np.fmax.reduce(order[~blank]))


def losses(selection: Selection) -> list[str]:
    """A phrase for each reason that cost rows."""
    phrases = []
    if selection.filtered:
        phrases.append(f"{count(selection.filtered, 'row')} outside the filters")
    if selection.incomplete:
        name, lacking = selection.gaps[0]
        where = f"in {quoted(name)}" if lacking == selection.incomplete else f"({lacking:,} in {quoted(name)})"
        phrases.append(f"{count(selection.incomplete, 'row')} with a missing value {where}")
    if selection.awaiting:
        phrases.append(f"{count(selection.awaiting, 'last row')} whose target is still to come")
    if selection.weightless:
        phrases.append(f"{count(selection.weightless, 'row')} of zero weight")
    if len(selection.left_out):
        phrases.append(f"{count(len(selection.left_out), 'row')} left out by hand")
    return phrases


def _passes(column: Column, rule: Filter) -> np.ndarray:
    if isinstance(rule, LevelFilter):
        if not rule.levels:
            return np.ones(len(column.values), bool)
        wanted = column.levels.labels.isin(rule.levels)
        return np.append(wanted, False)[column.levels.codes]
    if column.kind is Kind.EMPTY:
        return np.full(len(column.values), rule.low is None and rule.high is None)
    dated = column.kind is Kind.DATE
    bounds = [bound for bound in (rule.low, rule.high) if bound is not None]
    if column.kind not in (Kind.NUMBER, Kind.DATE) or any(isinstance(b, date) != dated for b in bounds):
        raise SpecError(f"The range set on {quoted(column.name)} does not suit its values; remove that filter.")
    # A date bound takes in its whole day.
    values = np.floor(column.numbers) if dated else column.numbers
    passes = np.ones(len(values), bool)
    if rule.low is not None:
        passes &= values >= _as_number(rule.low)
    if rule.high is not None:
        passes &= values <= _as_number(rule.high)
    return passes


def _as_number(bound: float | date) -> float:
    return (bound - date(1970, 1, 1)).days if isinstance(bound, date) else bound
