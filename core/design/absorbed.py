"""Absorbed columns, also called fixed effects: each of their levels gets an intercept that is never listed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.data.table import Column, Table
from core.fit.within import GroupDummies


@dataclass(frozen=True, eq=False)
class Absorbed:
    """What the groups' intercepts explain of each column of [X y]. The fit is that of what they leave."""

    columns: tuple[Column, ...]
    effects: tuple[
        np.ndarray, ...
    ]  # for each of those: the columns of [X y] by its levels, and one for an unseen level
    totals: tuple[np.ndarray, ...]  # each level's weight
    parameters: int  # the intercepts, less the model's own
    within: np.ndarray  # for each column of [X y], the share of its variance that is left

    @classmethod
    def learn(
        cls, columns: tuple[Column, ...], rows: np.ndarray, system: np.ndarray, weights: np.ndarray | None
    ) -> Self:
        """`system` is the transpose of [X y] on `rows`, unweighted. Its first column is the intercept."""
        codes = [column.levels.codes.take(rows) for column in columns]
        dummies = GroupDummies(codes, [len(column.levels.labels) for column in columns], weights)
        effects = [np.pad(each.T, ((1, 0), (0, 1))) for each in dummies.effects(system[1:])]
        within = np.ones(len(system))
        for place in range(1, len(system)):
            whole = system[place] - np.average(system[place], weights=weights)
            left = whole - sum(each[place].take(own) for each, own in zip(effects, codes, strict=True))
            within[place] = np.average(left**2, weights=weights) / (np.average(whole**2, weights=weights) or np.inf)
        return cls(columns, tuple(effects), tuple(dummies.totals), dummies.rank - 1, within)

    @property
    def taken_whole(self) -> np.ndarray:
        """A mask of the terms that do not vary within the groups, so that nothing can be said of them."""
        return self.within[:-1] < 1e-14

    def codes(self, table: Table, rows: np.ndarray) -> list[np.ndarray]:
        """Returns each row's level in each column, or -1 for one that the fit's table lacks."""

        def of(column: Column) -> np.ndarray:
            if column.name not in table:
                return np.full(len(rows), -1)
            levels = table[column.name].levels
            if levels is column.levels:
                return levels.codes.take(rows)
            return np.append(column.levels.labels.get_indexer(levels.labels), -1)[levels.codes.take(rows)]

        return list(map(of, self.columns))

    def unseen(self, table: Table, rows: np.ndarray) -> list[np.ndarray]:
        """Returns, for each column, a mask of the rows whose level was not among those fitted."""
        return [np.append(t == 0, True)[codes] for t, codes in zip(self.totals, self.codes(table, rows), strict=True)]

    def explained(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns the groups' part of the transpose of [X y]."""
        pairs = zip(self.effects, self.codes(table, rows), strict=True)
        return sum((effects.take(codes, axis=1) for effects, codes in pairs), np.zeros(()))

    def intercepts(self, table: Table, rows: np.ndarray, coefficients: np.ndarray) -> list[np.ndarray]:
        """Returns, for each column, what each row's level adds to its prediction. An unseen level adds nothing."""
        pairs = zip(self.effects, self.codes(table, rows), strict=True)
        return [(np.append(-coefficients, 1) @ effects).take(codes) for effects, codes in pairs]

    def leverage(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns what the intercepts add to the leverage of a fitted row of weight 1: exactly, for a single column."""
        pairs = zip(self.totals, self.codes(table, rows), strict=True)
        return sum((1 / totals.take(codes) - 1 / totals.sum() for totals, codes in pairs), np.zeros(()))

    def informative(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns a mask of the rows that are not singletons (Correia 2015).

        A row that is alone in a group only sets that group's intercept. Without it, another may be alone in turn.
        """
        kept, groupings = np.ones(len(rows), bool), self.codes(table, rows)
        while True:
            alone = np.logical_or.reduce([np.bincount(codes, kept)[codes] == 1 for codes in groupings])
            if not (alone & kept).any():
                return kept
            kept &= ~alone

    def nested_in(self, groups: np.ndarray, table: Table, rows: np.ndarray) -> int:
        """Returns the number of intercepts that belong to columns whose levels each lie within one of `groups`."""
        nested = 0
        for totals, codes in zip(self.totals, self.codes(table, rows), strict=True):
            group_of = np.zeros(len(totals), groups.dtype)
            group_of[codes] = groups
            if (group_of[codes] == groups).all():
                nested += int(np.count_nonzero(np.bincount(codes))) - 1
        return nested
