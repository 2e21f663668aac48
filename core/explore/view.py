"""The columns of one picture, as numbers or as levels, on the rows that it can show."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from core.data.level_order import reading_order
from core.data.table import Column, Table, as_date
from core.data.units import measure_of
from core.data.yes_no import as_zero_one, is_an_answer, likely_event
from core.roles.columns import is_year
from core.roles.roles import roles_of
from core.rows.sampling import sample
from core.spec.link import Explored
from core.spec.reading import Kind
from core.words import short

MOST_GROUPS, _MOST_LEVELS = 6, 14
OTHERS, NO_VALUE = "All others", "No value"


@dataclass(frozen=True, eq=False)
class Variable:
    column: Column
    values: np.ndarray  # numbers, days since 1970, 1 and 0 for a yes/no, or places in `levels`
    levels: tuple[str, ...] = ()
    yes: str = ""  # of a yes/no whose share is shown
    log: bool = False
    banded: bool = False  # its levels are bands of a number or a date

    @property
    def name(self) -> str:
        return measure_of(self.column).name

    @property
    def is_date(self) -> bool:
        return self.column.kind is Kind.DATE and not self.levels

    @property
    def is_time(self) -> bool:
        return self.is_date or (not self.levels and is_year(self.column))

    @property
    def positions(self) -> np.ndarray:
        """Where its values lie on the axis."""
        return np.log10(self.values) if self.log else self.values

    def at(self, positions: np.ndarray) -> np.ndarray:
        return 10**positions if self.log else positions

    def shown(self, value: float, digits: int = 3) -> str:
        if self.is_date:
            return str(as_date(value).date())
        return (
            str(round(value)) if self.is_time else measure_of(self.column).amount(short(float(f"{value:.{digits}g}")))
        )

    def as_levels(self, most: int) -> Self:
        """A number or a date is cut into bands that hold about as many rows each."""
        if self.levels:
            return self
        cuts = np.unique(
            np.quantile(self.values[sample(len(self.values), 20_000)], np.arange(most) / most, method="lower")
        )
        cuts[0] = self.values.min()
        firsts = {f"from {self.shown(cut, 6)}": cut for cut in cuts[::-1]}  # of cuts that read the same, the lowest
        places = np.searchsorted([*firsts.values()][::-1], self.values, "right") - 1
        return replace(self, values=places, levels=tuple(firsts)[::-1], log=False, banded=True)


@dataclass(frozen=True, eq=False)
class View:
    table: Table
    rows: np.ndarray
    up: Variable
    across: Variable | None
    colour: Variable | None
    panels: Variable | None
    dropped: int = 0  # rows at or below zero on a log axis

    def where(self, places: np.ndarray) -> "View":
        """Returns the view of some of its rows."""
        up, *rest = (each and replace(each, values=each.values[places]) for each in self.variables)
        assert up
        return View(self.table, self.rows[places], up, rest[0], rest[1], rest[2], self.dropped)

    def some(self, most: int) -> "View":
        return self.where(sample(len(self.rows), most)) if len(self.rows) > most else self

    @property
    def variables(self) -> tuple[Variable | None, ...]:
        return self.up, self.across, self.colour, self.panels

    @property
    def x(self) -> Variable:
        """For a picture that is known to have a column across."""
        assert self.across
        return self.across

    @property
    def groups(self) -> np.ndarray:
        return self.colour.values if self.colour else np.zeros(len(self.rows), int)


def has_levels(table: Table, column: Column) -> bool:
    return column.kind is Kind.CATEGORY or column.name in roles_of(table).codes or _is_zero_one(column)


def _is_zero_one(column: Column) -> bool:
    if column.kind is not Kind.NUMBER:
        return False
    return all(np.isin(some[~np.isnan(some)], (0, 1)).all() for some in (column.numbers[:50], column.numbers[:100_000]))


def groupings(table: Table) -> list[str]:
    """Returns the categories, and the numbers that seem to take only a few values."""
    numbers = (c for c in table.columns if c.kind is Kind.NUMBER and c.values[:50].nunique() <= MOST_GROUPS)
    return table.named(Kind.CATEGORY) + [c.name for c in numbers if 1 < c.values[:5_000].nunique() <= MOST_GROUPS]


def levels_of(column: Column, rows: np.ndarray, most: int = MOST_GROUPS) -> Variable:
    """The rarer levels become one, and so do the gaps."""
    codes, labels = column.levels.codes[rows], np.append(column.levels.labels, NO_VALUE)
    sizes = np.roll(np.bincount(codes + 1, minlength=len(labels)), -1)
    present = int(np.count_nonzero(sizes))
    kept = np.sort(np.argsort(-sizes, kind="stable")[: present if present <= most else most - 1])
    kept = kept[reading_order(labels[kept].tolist())]
    places = np.full(len(labels), len(kept))
    places[kept] = np.arange(len(kept))
    names = pd.Series([*labels[kept], *([OTHERS] if present > most else [])])
    names += (
        names.groupby(names).cumcount().map(lambda repeats: "\u2060" * repeats)
    )  # a real level may have such a name
    return Variable(column, places[codes], tuple(names))


def view_of(table: Table, rows: np.ndarray, chosen: Explored, log_axes: frozenset[str] = frozenset()) -> View:
    """A category against a number is turned round, so that the number is always what is shown."""
    names = {"up": chosen.up or "", "across": chosen.across or ""}
    axes = {role: table[name] for role, name in names.items() if name}
    amounts = {role for role, column in axes.items() if not has_levels(table, column)}
    logged = {role for role in amounts & log_axes if axes[role].kind is Kind.NUMBER}
    known, positive = np.ones(len(table), bool), np.ones(len(table), bool)
    for role, column in axes.items():
        known &= np.isfinite(column.numbers) if role in amounts else ~column.missing
        positive &= column.numbers > 0 if role in logged else True
    rows = rows if known.all() else rows[known[rows]]
    dropped = int(np.count_nonzero(~positive[rows])) if logged else 0
    rows = rows[positive[rows]] if dropped else rows

    def variable(role: str) -> Variable:
        column = axes[role]
        if role in amounts:
            return Variable(column, column.numbers[rows], log=role in logged)
        if role == "up" and len(column.levels.labels) == 2 and ("across" not in amounts or is_an_answer(column)):
            return Variable(column, as_zero_one(column, yes := likely_event(column), rows), yes=yes)
        return levels_of(column, rows, _MOST_LEVELS)

    up, across = variable("up"), variable("across") if "across" in axes else None
    if up.levels and across and not across.levels and len(rows):
        up, across = (up, across.as_levels(10)) if across.is_time else (across, up)
    colour, panels = (levels_of(table[name], rows) if name else None for name in (chosen.colour, chosen.panels))
    return View(table, rows, up, across, colour, panels, dropped)
