"""Absorbed columns, also called fixed effects: each of their levels gets an intercept that is never listed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from core import limits
from core.data.table import Column, Table
from core.design.intercepts import Intercepts
from core.design.moments import moments
from core.design.terms.base import Fault
from core.expression import ByLevel, Sum
from core.fit.within import GroupDummies
from core.roles.columns import tells_time
from core.words import listing

_MOST_ROWS, _FEWEST_UNITS = 30_000, 8  # that the choice of a unit looks at


@dataclass(frozen=True, eq=False)
class Absorbed(Intercepts):
    """What the groups' intercepts explain of each column of [X y]. The fit is that of what they leave."""

    varies_by_fold, keeps_dummies = True, False
    level_is_known = False  # the groups' own uncertainty is not worked out

    # Once learnt, for each of the columns:
    columns: tuple[Column, ...] = ()
    effects: tuple[np.ndarray, ...] = ()  # the columns of [X y] by its levels, and one more for an unseen level
    totals: tuple[np.ndarray, ...] = ()  # each level's weight
    rank: int = 1
    left: np.ndarray = field(default_factory=lambda: np.ones(0))  # the share of each column of [X y]'s variance

    @property
    def parameters(self) -> int:
        return self.rank - 1

    @property
    def scope(self) -> str:
        return f"within each {listing(self.names)}"

    def learn(
        self, table: Table, rows: np.ndarray, terms: int, system: Callable[[], np.ndarray], weights: np.ndarray | None
    ) -> Self:
        limits.require_matrix(len(rows), terms, "absorbed columns")
        return self._learnt(table, rows, system(), weights)

    def _learnt(self, table: Table, rows: np.ndarray, system: np.ndarray, weights: np.ndarray | None) -> Self:
        columns = tuple(table[name] for name in self.names)
        codes = [column.levels.codes.take(rows) for column in columns]
        dummies = GroupDummies(codes, [len(column.levels.labels) for column in columns], weights)
        found, explained = dummies.effects(system[1:])
        effects = tuple(np.pad(each.T, ((1, 0), (0, 1))) for each in found)
        shares = np.ones(len(system))
        for place, column in enumerate(system[1:], 1):
            mean, deviation = moments(column, weights)
            shares[place] = 1 - explained[place - 1] / deviation**2 if deviation else 0
            if deviation and shares[place] < 1e-4:  # the difference has lost the digits that matter
                left = column - mean - sum(each[place].take(own) for each, own in zip(effects, codes, strict=True))
                shares[place] = np.average(left**2, weights=weights) / deviation**2
        totals = tuple(dummies.totals)
        return replace(self, columns=columns, effects=effects, totals=totals, rank=dummies.rank, left=shares)

    def _codes(self, table: Table, rows: np.ndarray) -> list[np.ndarray]:
        """Returns each row's level in each column, or -1 for one that the fit's table lacks."""

        def of(column: Column) -> np.ndarray:
            if column.name not in table:
                return np.full(len(rows), -1)
            levels = table[column.name].levels
            if levels is column.levels:
                return levels.codes.take(rows)
            return np.append(column.levels.labels.get_indexer(levels.labels), -1)[levels.codes.take(rows)]

        return list(map(of, self.columns))

    def take_out(self, table: Table, rows: np.ndarray, system: np.ndarray) -> None:
        """A term that does not vary within the groups becomes zero, so that it is dropped."""
        for effects, codes in zip(self.effects, self._codes(table, rows), strict=True):
            system -= effects[: len(system)].take(codes, axis=1)
        system[np.flatnonzero(self.left[:-1] < 1e-14)] = 0

    def residualized(
        self, table: Table, rows: np.ndarray, columns: np.ndarray, weights: np.ndarray | None
    ) -> np.ndarray:
        learnt = self._learnt(table, rows, np.vstack([np.ones(len(rows)), columns]), weights)
        pairs = zip(learnt.effects, learnt._codes(table, rows), strict=True)
        return columns - sum(effects[1:].take(codes, axis=1) for effects, codes in pairs)

    def variance_left(self, term: int) -> float:
        return float(self.left[term])

    def added(self, table: Table, rows: np.ndarray, coefficients: np.ndarray) -> dict[str, np.ndarray]:
        """An unseen level adds nothing."""
        each = zip(self.names, self.effects, self._codes(table, rows), strict=True)
        return {name: (np.append(-coefficients, 1) @ effects).take(codes) for name, effects, codes in each}

    def expression(self, coefficients: np.ndarray) -> Sum:
        total: Sum = {}
        for column, effects, totals in zip(self.columns, self.effects, self.totals, strict=True):
            values = (np.append(-coefficients, 1) @ effects)[:-1][totals > 0]
            total[ByLevel(column.name, tuple(column.levels.labels[totals > 0]), tuple(values.tolist())),] = 1.0
        return total

    def faults(self, table: Table, rows: np.ndarray) -> list[Fault]:
        return [
            (np.append(totals == 0, True)[codes], f"{name} is missing, or has a level that the model never saw")
            for name, totals, codes in zip(self.names, self.totals, self._codes(table, rows), strict=True)
        ]

    def leverage(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """It is exact for a single column."""
        pairs = zip(self.totals, self._codes(table, rows), strict=True)
        return sum((1 / totals.take(codes) - 1 / totals.sum() for totals, codes in pairs), np.zeros(()))

    def informative(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """A row that is alone in a group only sets its intercept. Without it, another may be alone (Correia 2015)."""
        kept, groupings = np.ones(len(rows), bool), self._codes(table, rows)
        while True:
            alone = np.logical_or.reduce([np.bincount(codes, kept)[codes] == 1 for codes in groupings])
            if not (alone & kept).any():
                return kept
            kept &= ~alone

    def nested_in(self, clusters: np.ndarray, table: Table, rows: np.ndarray) -> int:
        nested = (codes for codes in self._codes(table, rows) if _lies_within(codes, clusters))
        return sum(int(np.count_nonzero(np.bincount(codes))) - 1 for codes in nested)

    def unit(self, table: Table, rows: np.ndarray, time: str | None, features: Sequence[np.ndarray]) -> str:
        """It is the column within which the features persist most, whatever the order of the columns.

        Errors must be clustered where the treatment is assigned (Abadie, Athey, Imbens and Wooldridge 2023): a state's
        law stays from year to year. So the time is never the unit, and of two nested columns the coarser is.
        """
        names = sorted(self.names)
        units = [name for name in names if name != time and not tells_time(table[name])] or names
        if len(units) == 1:
            return units[0]
        groups = {name: table[name].levels.codes.take(rows).astype(np.intp) for name in names}
        sizes = {name: np.count_nonzero(np.bincount(codes)) for name, codes in groups.items()}
        units = [a for a in units if not any(sizes[b] < sizes[a] and _lies_within(groups[a], groups[b]) for b in units)]
        return max(units, key=lambda unit: _persistence(features, groups, unit))


def _lies_within(inner: np.ndarray, outer: np.ndarray) -> bool:
    """Returns whether the rows of each inner code all have one outer code."""
    outer_of = np.zeros(inner.max() + 1, outer.dtype)
    outer_of[inner] = outer
    return bool((outer_of[inner] == outer).all())


def _persistence(features: Sequence[np.ndarray], groups: dict[str, np.ndarray], unit: str) -> float:
    """Returns how like its neighbour a value is within one unit, going along the levels of the other columns."""
    others = [codes for name, codes in groups.items() if name != unit and not _lies_within(codes, groups[unit])]
    # Whole units are sampled, since a sample of rows would part each from its neighbours.
    own = groups[unit]
    some = np.flatnonzero(own % max(1, min(len(own) // _MOST_ROWS, own.max() // _FEWEST_UNITS)) == 0)
    keys = pd.MultiIndex.from_arrays([codes[some] for codes in (own, *others)])
    cell = pd.Series(0, keys).groupby(level=list(range(keys.nlevels))).ngroup().to_numpy()
    sizes, unit_of = np.bincount(cell), np.zeros(cell.max() + 1, int)
    unit_of[cell] = own[some]
    total = 0.0
    for values in features:
        values = values - values.mean()
        for codes in others:
            values -= (np.bincount(codes, values) / np.maximum(np.bincount(codes), 1)).take(codes)
        means = np.bincount(cell, values[some]) / sizes
        total += (means[1:] * means[:-1]) @ (np.diff(unit_of) == 0) / (means @ means or np.inf)
    return total
