"""A design: the terms of a model, and their columns for any rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from core.data.table import Table
from core.design.inputs import Category, Input, Number
from core.design.target import Target
from core.extended import Extended

Part = tuple[int, int]  # an input's place in the design, and its power or level

_BLOCK_CELLS = 100_000  # about what a processor's second-level cache holds


@dataclass(frozen=True)
class Term:
    name: str
    parts: tuple[Part, ...]  # multiplied together; none for the intercept
    features: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Design:
    target: Target
    inputs: tuple[Input, ...]
    terms: tuple[Term, ...]
    weight_column: str | None

    @property
    def intercept(self) -> bool:
        return not self.terms[0].parts

    @property
    def categories(self) -> list[Category]:
        return [source for source in self.inputs if isinstance(source, Category)]

    def main_input(self, feature: str) -> Input:
        """The feature itself, rather than its month, weekday or gaps."""
        return next(source for source in self.inputs if source.column == feature)

    def terms_of(self, feature: str) -> np.ndarray:
        """A mask of the terms that involve the feature, interactions included."""
        return np.array([feature in term.features for term in self.terms])

    def power(self, term: Term) -> int:
        """The highest power in a term; 0 if it has no number in it."""
        return max((k for place, k in term.parts if isinstance(self.inputs[place], Number)), default=0)

    def weights(self, table: Table, rows: np.ndarray) -> np.ndarray | None:
        return table[self.weight_column].numbers.take(rows) if self.weight_column else None

    @property
    def block_rows(self) -> int:
        return max(2_000, _BLOCK_CELLS // len(self.terms))

    def blocks(self, count: int) -> Iterator[slice]:
        """Slices of `count` rows whose matrices are small."""
        return (slice(start, start + self.block_rows) for start in range(0, count, self.block_rows))

    def matrix(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Rows by terms, on the centred and scaled basis."""
        return self._columns(table, rows, len(self.terms)).T

    def system(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """The matrix with the centred target as a last column, each row times the root of its weight."""
        columns = self._columns(table, rows, len(self.terms) + 1)
        columns[-1] = self.target.centred(table, rows)
        if (weights := self.weights(table, rows)) is not None:
            columns *= np.sqrt(weights)
        return columns.T

    def per_row(self, table: Table, rows: np.ndarray, work: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """`work(matrix)` for many rows, a block at a time."""
        pieces = [work(self.matrix(table, rows[block])) for block in self.blocks(max(1, len(rows)))]
        return np.concatenate(pieces)

    @cached_property
    def _places(self) -> dict[Part, int]:
        """Where each power or level stands as a term of its own. An input's terms are neighbours."""
        return {term.parts[0]: place for place, term in enumerate(self.terms) if len(term.parts) == 1}

    @cached_property
    def _owned(self) -> list[list[int]]:
        """Each input's powers or levels."""
        owned: list[list[int]] = [[] for _ in self.inputs]
        for source, k in self._places:
            owned[source].append(k)
        return owned

    def _columns(self, table: Table, rows: np.ndarray, count: int) -> np.ndarray:
        columns = np.empty((count, len(rows)))
        columns[0] = 1
        for place, (source, own) in enumerate(zip(self.inputs, self._owned, strict=True)):
            first = self._places[place, own[0]]
            if isinstance(source, Category):
                source.indicators(table, rows, own, columns[first : first + len(own)])
            else:
                source.scaled(table, rows, columns[first])
                for power in range(first + 1, first + source.degree):
                    np.multiply(columns[power - 1], columns[first], out=columns[power])
        for place in range(self.intercept + len(self._places), len(self.terms)):
            a, b = (columns[self._places[part]] for part in self.terms[place].parts)
            np.multiply(a, b, out=columns[place])
        return columns

    def exact_system(self, table: Table, rows: np.ndarray) -> tuple[Extended, Extended]:
        """The matrix and the centred target in extended precision, unweighted."""
        # The constant and the 0/1 columns are exact already.
        columns = [Extended.of(column) for column in self._columns(table, rows, len(self.terms))]
        for place, term in enumerate(self.terms):
            if len(term.parts) == 2:
                columns[place] = columns[self._places[term.parts[0]]] * columns[self._places[term.parts[1]]]
            elif (power := self.power(term)) > 1:
                columns[place] = columns[place - 1] * columns[place - power + 1]
            elif term.parts and isinstance(source := self.inputs[term.parts[0][0]], Number):
                columns[place] = source.scaled_exactly(table, rows)
        matrix = Extended(np.array([c.high for c in columns]), np.array([c.low for c in columns])).T
        return matrix, Extended.of(self.target.raw(table, rows)) - Extended.of(self.target.centre)

    def restricted_to_levels_in(self, table: Table, rows: np.ndarray) -> Self:
        """The same columns, for a model that has seen only the levels in `rows`."""
        if not self.categories:
            return self
        weights = self.weights(table, rows)
        inputs = (
            s.restricted_to_levels_in(table, rows, weights) if isinstance(s, Category) else s for s in self.inputs
        )
        return replace(self, inputs=tuple(inputs))
