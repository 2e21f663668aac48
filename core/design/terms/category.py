"""Dummy coding: a 0/1 column for each level but the reference."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from core import limits
from core.data.table import Column, Table
from core.design.terms.base import Encoder, Fault, is_category
from core.errors import LimitError
from core.expression import Expression, IfMissing, Indicator, IsLevel, Sum
from core.spec.spec import Feature, Spec
from core.words import quoted


@dataclass(frozen=True, eq=False)
class Categorical(Encoder):
    """The base of all terms that have levels. A row's position, and a column's `k`, is an index into `levels`."""

    levels: tuple[str, ...]
    reference: int
    fill: int | None  # the level that a gap gets; `None` if rows with a gap are not used
    shares: np.ndarray  # each level's share of the rows learnt from; one with none is unknown to the model
    _lookups: WeakKeyDictionary[Column, np.ndarray] = field(default_factory=WeakKeyDictionary, repr=False)

    @classmethod
    @abstractmethod
    def labels_of(cls, column: Column) -> list[str]:
        """Returns every level that this kind can find in the column."""

    @classmethod
    @abstractmethod
    def codes_of(cls, column: Column, rows: np.ndarray) -> np.ndarray:
        """Returns each row's index into `labels_of`, or -1 for a gap."""

    @abstractmethod
    def indicator(self, k: int) -> Indicator:
        """Returns the test for a level."""

    @classmethod
    def learn(cls, table: Table, feature: Feature, spec: Spec, rows: np.ndarray) -> Self:
        """The reference is the commonest level."""
        column = table[feature.column]
        counts = np.bincount(cls.codes_of(column, rows) + 1)[1:]
        present = np.flatnonzero(counts)
        if len(present) > limits.MAX_LEVELS:
            raise LimitError(
                f"{quoted(column.name)} has {len(present):,} levels, past the limit of {limits.MAX_LEVELS} for a "
                "category; take it out, or filter it down."
            )
        labels = cls.labels_of(column)
        levels = tuple(labels[code] for code in present) or ("",)
        commonest = int(counts[present].argmax()) if len(present) else 0
        return cls(column.name, levels, commonest, commonest if spec.fill else None, np.ones(len(levels)))

    def refit(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        """The reference stays: under a penalty or a constraint it is part of the model."""
        encoder = self
        if self.fill is not None:
            present = self.positions(table, rows[~table[self.column].missing[rows]])
            encoder = replace(self, fill=int(np.bincount(present, minlength=1).argmax()))
        totals = np.bincount(encoder.positions(table, rows), weights, len(self.levels))
        return replace(encoder, shares=totals / totals.sum())

    def varies_by_fold(self, table: Table, rows: np.ndarray) -> bool:
        return self.fill is not None and bool(table[self.column].missing[rows].any())

    @property
    def label(self) -> str:
        return self.column

    @property
    def noun(self) -> str:
        """What one of its levels is called."""
        return "level"

    @property
    def can_span_intercept(self) -> bool:
        return True

    def indices(self, spanning: bool = False) -> list[int]:
        # A single level stays as a term, so that it is named as redundant rather than lost.
        return list(range(len(self.levels))) if spanning or len(self.levels) == 1 else self.interacting()

    def interacting(self) -> list[int]:
        return [k for k in range(len(self.levels)) if k != self.reference]

    def name(self, k: int) -> str:
        return f"{self.label} = {self.levels[k]}"

    def commonest(self, most: int) -> np.ndarray:
        """Returns up to `most` of the known levels: those with the most rows, in their own order."""
        return np.sort(np.argsort(-self.shares, kind="stable")[: min(most, np.count_nonzero(self.shares))])

    def positions(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """A level that is not among `levels` gives -1."""
        column = table[self.column]
        if column not in self._lookups:
            places = {level: place for place, level in enumerate(self.levels)}
            self._lookups[column] = np.array([places.get(label, -1) for label in self.labels_of(column)], np.int16)
        gap = np.int16(-1 if self.fill is None else self.fill)
        return np.append(self._lookups[column], gap)[self.codes_of(column, rows)]

    def unknown(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns a mask of the rows whose level the model did not learn from."""
        return np.append(self.shares == 0, True)[self.positions(table, rows)]

    def column_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        return 1.0 * (positions == k)

    def write(self, table: Table, rows: np.ndarray, indices: list[int], out: np.ndarray) -> None:
        """A row of an unknown level gets the levels' shares, and so the average level's effect."""
        codes = self.positions(table, rows)
        np.equal(np.array(indices, np.int16)[:, None], codes, out=out, casting="unsafe")
        if (unknown := np.append(self.shares == 0, True)[codes]).any():
            out[:, unknown] = self.shares[indices, None]

    def faults(self, table: Table, rows: np.ndarray) -> list[Fault]:
        return [
            (self.unknown(table, rows), f"{self.label} has a level that the model never saw"),
            (table[self.column].missing[rows] & (self.fill is None), f"{self.column} is missing"),
        ]

    def expression(self, k: int, raw: bool = False) -> Sum:
        if not self.shares[k]:
            return {}
        unknown = np.flatnonzero(self.shares == 0).tolist()
        return {(self._filled(k),): 1.0} | {(self._filled(j),): float(self.shares[k]) for j in unknown}

    def _filled(self, k: int) -> Expression:
        test = self.indicator(k)
        return test if self.fill is None else IfMissing(self.column, float(k == self.fill), test)


class Levels(Categorical):
    """A column's own levels."""

    @classmethod
    def applies(cls, column: Column, feature: Feature, spec: Spec, rows: np.ndarray) -> bool:
        return is_category(column, feature)

    @classmethod
    def learn(cls, table: Table, feature: Feature, spec: Spec, rows: np.ndarray) -> Self:
        learnt = super().learn(table, feature, spec, rows)
        if feature.reference in learnt.levels:
            return replace(learnt, reference=learnt.levels.index(feature.reference))
        return learnt

    @classmethod
    def labels_of(cls, column: Column) -> list[str]:
        return list(column.levels.labels)

    @classmethod
    def codes_of(cls, column: Column, rows: np.ndarray) -> np.ndarray:
        return column.levels.codes.take(rows)

    def indicator(self, k: int) -> Indicator:
        return IsLevel(self.column, self.name(k), self.levels[k])
