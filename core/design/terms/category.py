"""Dummy coding: a 0/1 column for each level but the reference."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from core import limits
from core.data.level_order import reading_order
from core.data.table import Column, Table
from core.design.terms.base import Encoder, Fault
from core.errors import LimitError
from core.expression import Expression, IfMissing, Indicator, Sum
from core.spec.spec import Feature, Spec
from core.words import quoted


class _Lookups(WeakKeyDictionary[Column, np.ndarray]):
    """For each column met, the position of each of its labels. A copy that is sent to a worker starts empty."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Lookups, ()


@dataclass(frozen=True, eq=False)
class Categorical(Encoder):
    """The base of all terms that have levels. A row's position, and a column's `k`, is an index into `levels`."""

    learns_from_counts = True

    levels: tuple[str, ...]
    reference: int
    fill: int | None  # the level that a gap gets; `None` if rows with a gap are not used
    shares: np.ndarray  # each level's share of the rows learnt from; one with none is unknown to the model
    takes_any: bool = False  # a level that the model never saw gets the average effect, as a random intercept does
    _lookups: _Lookups = field(default_factory=_Lookups, repr=False)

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
        counts = table.counts(rows, cls.codes_of(column, rows) + 1)[1:]
        labels = cls.labels_of(column)
        return cls.of_counts(column.name, {labels[code]: counts[code] for code in np.flatnonzero(counts)}, spec)

    @classmethod
    def of_counts(cls, column: str, counts: dict[str, int], spec: Spec) -> Self:
        """Returns the encoder of these levels, given how many rows each has."""
        if len(counts) > limits.MAX_LEVELS:
            raise LimitError(
                f"{quoted(column)} has {len(counts):,} levels, past the limit of {limits.MAX_LEVELS} for a "
                "category; pool its rare levels, filter it down, or take it out."
            )
        levels, commonest = tuple(counts) or ("",), int(np.argmax([*counts.values(), 0]))
        return cls(
            column, levels, commonest, commonest if spec.fill else None, np.ones(len(levels)), spec.estimator.by_block
        )

    def refit(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        """The reference stays: under a penalty or a constraint it is part of the model."""
        encoder = self
        if self.fills_gaps and table[self.column].count < len(table):
            present = rows[~table[self.column].missing[rows]]
            encoder = replace(self, fill=int(table.counts(present, self.positions(table, present), 1).argmax()))
        totals = np.bincount(encoder.positions(table, rows), weights, len(self.levels))
        return replace(encoder, shares=totals / totals.sum())

    @property
    def fills_gaps(self) -> bool:
        return self.fill is not None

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

    def bases(self, size: int) -> list[np.ndarray]:
        """Every level has an effect of the same spread, the reference too. A coefficient is a difference of two."""
        return [np.linalg.cholesky(np.eye(size) + 1)]

    def interacting_basis(self) -> np.ndarray:
        return self.bases(len(self.interacting()))[0]

    def name(self, k: int) -> str:
        return f"{self.label} = {self.levels[k]}"

    def in_words(self, level: str) -> str:
        """Returns a level as a sentence names it."""
        return quoted(level)

    def commonest(self, most: int) -> np.ndarray:
        """Returns up to `most` of the known levels: those with the most rows, in the order for reading."""
        found = np.sort(np.argsort(-self.shares, kind="stable")[: min(most, np.count_nonzero(self.shares))])
        return found[reading_order([self.levels[k] for k in found])]

    def positions(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """A level that is not among `levels` gives -1."""
        return self._by_code(table[self.column]).take(self.codes_of(table[self.column], rows))

    def _by_code(self, column: Column) -> np.ndarray:
        """Returns the position of each of the column's labels, and last that of a gap."""
        if column not in self._lookups:
            places = {level: place for place, level in enumerate(self.levels)}
            self._lookups[column] = np.array([places.get(label, -1) for label in self.labels_of(column)], np.int16)
        gap = np.int16(-1 if self.fill is None else self.fill)
        return np.append(self._lookups[column], gap)

    def unknown(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns a mask of the rows whose level the model did not learn from."""
        return np.append(self.shares == 0, True)[self.positions(table, rows)]

    def choices(self) -> tuple[str, ...]:
        """Returns the labels that the model can predict for."""
        return tuple(self.levels[k] for k in self.commonest(len(self.levels)))

    def coefficient_notes(self, intercept: bool, interacts: bool) -> list[str]:
        note = (
            "In a pair, a level's own row holds only at the other's reference level, or at its zero if it is a number."
        )
        return [note] if interacts else []

    def support(self, table: Table, rows: np.ndarray) -> dict[int, int]:
        return dict(enumerate(np.bincount(self.positions(table, rows), minlength=len(self.levels)).tolist()))

    def column_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        return 1.0 * (positions == k)

    def write(self, table: Table, rows: np.ndarray, indices: list[int], out: np.ndarray) -> None:
        """A row of an unknown level gets the levels' shares, and so the average level's effect."""
        codes = self.positions(table, rows)
        np.equal(np.array(indices, np.int16)[:, None], codes, out=out, casting="unsafe")
        if (unknown := np.append(self.shares == 0, True)[codes]).any():
            out[:, unknown] = self.shares[indices, None]

    @property
    def has_codes(self) -> bool:
        return len(self.levels) > 3

    def codes(self, table: Table, rows: np.ndarray, indices: list[int]) -> np.ndarray | None:
        places = np.full(len(self.levels) + 1, len(indices))
        places[indices] = range(len(indices))
        places[np.append(self.shares == 0, True)] = -1
        codes = places.take(self._by_code(table[self.column])).take(self.codes_of(table[self.column], rows))
        return None if codes.min(initial=0) < 0 else codes

    def faults(self, table: Table, rows: np.ndarray) -> list[Fault]:
        return [
            (self.unknown(table, rows) & (not self.takes_any), f"{self.label} has a level that the model never saw"),
            (table[self.column].missing[rows] & (self.fill is None), f"{self.column} is missing"),
        ]

    def expression(self, k: int, raw: bool = False) -> Sum:
        if not self.shares[k]:
            return {}
        return {(self._filled(k),): 1.0} | {(self._filled(j),): float(self.shares[k]) for j in self._unlearnt()}

    def _unlearnt(self) -> list[int]:
        """Returns the levels that a row can have, but that none of the fit's rows had."""
        return np.flatnonzero(self.shares == 0).tolist()

    def _filled(self, k: int) -> Expression:
        test = self.indicator(k)
        return IfMissing(self.column, float(k == self.fill), test) if self.fills_gaps else test
