"""A design: the terms of a model, and their columns for any rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import prod
from typing import Self

import numpy as np

from core.data.table import Table
from core.design.intercepts import Intercepts
from core.design.target import Target
from core.design.terms.base import Encoder, Fault
from core.design.terms.category import Categorical
from core.design.terms.numeric import Numeric
from core.design.working import Working
from core.expression import Log, Sum, Value
from core.extended import Extended
from core.lazy import cached_property

Part = tuple[int, int]  # an encoder's place in the design, and the `k` of one of its columns

_BLOCK_CELLS = 100_000  # about what a processor's second-level cache holds


@dataclass(frozen=True)
class Term:
    """One column of the design matrix."""

    name: str
    parts: tuple[Part, ...]  # multiplied together; none for the intercept, and two for an interaction
    features: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Design:
    target: Target
    encoders: tuple[Encoder, ...]
    terms: tuple[Term, ...]  # the intercept, then each encoder's own columns together, then the interactions
    weight_column: str | None
    intercepts: Intercepts
    exposure: str | None
    working: Working | None = None  # of a generalised linear model, once its fit has begun

    @property
    def intercept(self) -> bool:
        return not self.terms[0].parts

    @cached_property
    def numbers(self) -> dict[str, Numeric]:
        """The encoder of each feature that is used as a number."""
        return {each.column: each for each in self.encoders if isinstance(each, Numeric)}

    @cached_property
    def categoricals(self) -> list[Categorical]:
        """Every encoder that has levels, including those of a date's month or weekday."""
        return [each for each in self.encoders if isinstance(each, Categorical)]

    @cached_property
    def categories(self) -> dict[str, Categorical]:
        """The encoder of each feature that is used as levels."""
        return {each.column: each for each in self.categoricals if each.column not in self.numbers}

    def encoder(self, feature: str) -> Encoder:
        """Returns the encoder of the feature itself, rather than of its month, weekday or gaps."""
        return self.numbers.get(feature) or self.categories[feature]

    def place(self, encoder: Encoder) -> int:
        return self.encoders.index(encoder)

    def terms_of(self, feature: str) -> np.ndarray:
        """Returns a mask of the terms that involve the feature, interactions included."""
        return np.array([feature in term.features for term in self.terms])

    @property
    def tolerances(self) -> np.ndarray:
        """For each term, how little of it may be new before it is dropped as redundant."""
        return np.array([min((self.encoders[p].tolerance(k) for p, k in t.parts), default=1e-7) for t in self.terms])

    def refit(self, table: Table, rows: np.ndarray) -> Self:
        """Returns the same terms, for a model that may learn from `rows` alone."""
        weights = self.weights(table, rows)
        return replace(self, encoders=tuple(encoder.refit(table, rows, weights) for encoder in self.encoders))

    def with_intercepts_of(self, table: Table, rows: np.ndarray) -> Self:
        """Returns the design with its intercepts learnt from `rows`."""
        system, weights = partial(self._unweighted, table, rows), self.weights(table, rows)
        return replace(self, intercepts=self.intercepts.learn(table, rows, len(self.terms), system, weights))

    def residualized(self, table: Table, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Returns any columns, given as rows, less what the intercepts explain of them over `rows`."""
        return self.intercepts.residualized(table, rows, columns, self.weights(table, rows))

    def varies_by_fold(self, table: Table, rows: np.ndarray) -> bool:
        """Returns whether a fit to some of these rows can give those rows other columns."""
        return self.intercepts.varies_by_fold or any(each.varies_by_fold(table, rows) for each in self.encoders)

    def has_unknown_level(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns a mask of the rows with a level that the design did not learn from."""
        return np.logical_or.reduce([np.zeros(len(rows), bool), *(c.unknown(table, rows) for c in self.categoricals)])

    def weights(self, table: Table, rows: np.ndarray) -> np.ndarray | None:
        weights = table[self.weight_column].numbers.take(rows) if self.weight_column else None
        if table.frequencies is None:
            return weights
        return table.frequencies.take(rows) / table.bundle * (1 if weights is None else weights)

    def offset(self, table: Table, rows: np.ndarray) -> np.ndarray | float:
        """Returns the log of the exposure."""
        return np.log(table[self.exposure].numbers.take(rows)) if self.exposure else 0.0

    @property
    def block_rows(self) -> int:
        return max(2_000, _BLOCK_CELLS // len(self.terms))

    def blocks(self, count: int) -> Iterator[slice]:
        """Cuts `count` rows into slices whose matrices are small."""
        return (slice(start, start + self.block_rows) for start in range(0, count, self.block_rows))

    def matrix(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns the design matrix X (rows by terms) on the fitted basis."""
        return self._columns(table, rows, len(self.terms)).T

    def system(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns the [X y] that least squares is solved on, with each row multiplied by the root of its weight."""
        return self.weighted_system(table, rows)[0]

    def weighted_system(self, table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """Returns the system and its weights.

        For a generalised linear model, the target and the weights are the working ones.
        """
        columns, weights = self.unweighted_system(table, rows).T, self.weights(table, rows)
        if self.working:
            prior, offset = 1.0 if weights is None else weights, self.offset(table, rows)
            columns[-1], weights = self.working.response_and_weights(columns[:-1], columns[-1], offset, prior)
        if weights is not None:
            columns *= np.sqrt(weights)
        return columns.T, weights

    def unweighted_system(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns [X y] with the target centred, less what the intercepts explain."""
        columns = self._unweighted(table, rows)
        self.intercepts.take_out(table, rows, columns)
        return columns.T

    def _unweighted(self, table: Table, rows: np.ndarray) -> np.ndarray:
        columns = self._columns(table, rows, len(self.terms) + 1)
        columns[-1] = self.target.centred(table, rows)
        return columns

    def offsets(self, table: Table, rows: np.ndarray, coefficients: np.ndarray) -> dict[str, np.ndarray]:
        """Returns, by column, the parts of the linear predictor that have no term."""
        exposure = {self.exposure: np.asarray(self.offset(table, rows))} if self.exposure else {}
        return exposure | self.intercepts.added(table, rows, coefficients)

    def offsets_expression(self, coefficients: np.ndarray) -> Sum:
        """Returns the formula of `offsets`."""
        exposure: Sum = {(Log(Value(self.exposure)),): 1.0} if self.exposure else {}
        return exposure | self.intercepts.expression(coefficients)

    def predictor(self, table: Table, rows: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Returns the linear predictor: the predictions on the fitted scale, less the target's centre."""
        linear = self.per_row(rows, lambda some: self.matrix(table, some) @ coefficients)
        return sum(self.offsets(table, rows, coefficients).values(), linear)

    def faults(self, table: Table, rows: np.ndarray) -> list[Fault]:
        """Returns the reasons why new rows cannot be predicted. A later reason overrides an earlier one."""
        found = [fault for encoder in reversed(self.encoders) for fault in encoder.faults(table, rows)]
        if self.exposure:
            found.append((~(table[self.exposure].numbers[rows] > 0), f"{self.exposure} is missing, or not above zero"))
        return found + self.intercepts.faults(table, rows)

    def per_row(self, rows: np.ndarray, work: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Returns `work(rows)` for many rows, computed a block at a time."""
        pieces = [work(rows[block]) for block in self.blocks(max(1, len(rows)))]
        return np.concatenate(pieces)

    @cached_property
    def main_terms(self) -> dict[Part, int]:
        """For each column of each encoder, its place among the terms."""
        return {term.parts[0]: place for place, term in enumerate(self.terms) if len(term.parts) == 1}

    @cached_property
    def _layout(self) -> list[tuple[Encoder, list[int], slice]]:
        """Each encoder with the `k` of its columns, and where they stand among the terms."""
        owned: list[list[int]] = [[] for _ in self.encoders]
        for place, k in self.main_terms:
            owned[place].append(k)
        firsts = (self.main_terms[place, own[0]] for place, own in enumerate(owned))
        return [(e, own, slice(at, at + len(own))) for e, own, at in zip(self.encoders, owned, firsts, strict=True)]

    def products(self) -> Iterator[tuple[int, int, int]]:
        """Yields the place of each interaction, and those of the two terms that it multiplies."""
        for place in range(self.intercept + len(self.main_terms), len(self.terms)):
            a, b = self.terms[place].parts
            yield place, self.main_terms[a], self.main_terms[b]

    def _columns(self, table: Table, rows: np.ndarray, count: int) -> np.ndarray:
        columns = np.empty((count, len(rows)))
        columns[0] = 1
        for encoder, indices, own in self._layout:
            encoder.write(table, rows, indices, columns[own])
        for place, a, b in self.products():
            np.multiply(columns[a], columns[b], out=columns[place])
        return columns

    def exact_system(self, table: Table, rows: np.ndarray) -> tuple[Extended, Extended]:
        """Returns X and the centred target in extended precision, unweighted."""
        plain = self._columns(table, rows, len(self.terms))
        columns = [Extended.of(plain[0])] if self.intercept else []
        for encoder, _, own in self._layout:
            columns += encoder.exact_columns(table, rows, list(plain[own]))
        columns += [columns[a] * columns[b] for _, a, b in self.products()]
        matrix = Extended(np.array([c.high for c in columns]), np.array([c.low for c in columns])).T
        return matrix, Extended.of(self.target.transformed(table, rows)) - Extended.of(self.target.centre)

    def exact_blocks(self, table: Table, rows: np.ndarray) -> Iterator[tuple[Extended, Extended, np.ndarray | None]]:
        """Yields `exact_system` and the weights, a block at a time."""
        for block in self.blocks(len(rows)):
            yield *self.exact_system(table, rows[block]), self.weights(table, rows[block])

    def expression(self, coefficients: np.ndarray, raw: bool = False) -> Sum:
        """Returns the formula of X @ coefficients with like products collected. NaN stands for a dropped term."""
        total: Sum = defaultdict(float)
        for term, coefficient in zip(self.terms, coefficients.tolist(), strict=True):
            if not np.isnan(coefficient):
                for choice in product(*(self.encoders[p].expression(k, raw).items() for p, k in term.parts)):
                    factors = tuple(factor for factors, _ in choice for factor in factors)
                    total[factors] += coefficient * prod(weight for _, weight in choice)
        return dict(total)
