"""A design: the terms of a model, and their columns for any rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Self, TypeVar

import numpy as np

from core.data.table import Table
from core.design.intercepts import Intercepts
from core.design.target import Target
from core.design.terms.base import Encoder, Fault
from core.design.terms.category import Categorical
from core.design.terms.numeric import Numeric
from core.design.working import Working
from core.expression import Log, Sum, Value, with_curves_merged
from core.extended import Extended
from core.fit.matrix import Dummies, Matrix
from core.lazy import cached_property
from core.threads import map_blocks

T = TypeVar("T")
Part = tuple[int, int]  # an encoder's place in the design, and the `k` of one of its columns

_BLOCK_CELLS = 400_000  # few enough to stay in the processor's caches, and enough to keep its threads busy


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
    asked: tuple[str, ...] = ()  # the features whose effect is asked for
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

    @cached_property
    def tolerances(self) -> np.ndarray:
        """For each term, how little of it may be new before it is dropped as redundant."""
        return np.array([min((self.encoders[p].tolerance(k) for p, k in t.parts), default=1e-7) for t in self.terms])

    def refit(self, table: Table, rows: np.ndarray) -> Self:
        """Returns the same terms, for a model that may learn from `rows` alone."""
        weights = self.weights(table, rows)
        return replace(self, encoders=tuple(encoder.refit(table, rows, weights) for encoder in self.encoders))

    def with_intercepts_of(self, table: Table, rows: np.ndarray) -> Self:
        """Returns the design with its intercepts learnt from `rows`."""

        def system() -> np.ndarray:
            return self._built(table, rows, with_target=True).dense

        intercepts = self.intercepts.learn(table, rows, len(self.terms), system, self.weights(table, rows))
        return self if intercepts is self.intercepts else replace(self, intercepts=intercepts)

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

    @cached_property
    def dummies(self) -> np.ndarray:
        """A mask of the columns of [X y] that hold nothing but 0 and 1."""
        levels = [self.intercepts.keeps_dummies and each in self.categoricals for each in self.encoders]
        return np.array([*(all(levels[place] for place, _ in term.parts) for term in self.terms), False])

    @cached_property
    def _coded(self) -> set[Encoder]:
        """The encoders whose columns are kept as codes."""
        multiplied = {place for term in self.terms if term.parts[1:] for place, _ in term.parts}
        own = (each for place, each in enumerate(self.encoders) if each.has_codes and place not in multiplied)
        return set(own) if self.intercepts.keeps_dummies else set()

    @cached_property
    def cells_a_row(self) -> int:
        """How many numbers a row of `coded` holds."""
        return len(self.terms) - sum(len(indices) - 1 for each, indices, _ in self._layout if each in self._coded)

    @property
    def block_rows(self) -> int:
        return int(np.clip(_BLOCK_CELLS // self.cells_a_row, 2_000, 20_000))

    def map_blocks(self, work: Callable[[slice], T], count: int) -> Iterator[T]:
        """Cuts `count` rows into slices whose coded matrices are small, and yields `work` of each."""
        return map_blocks(work, count, self.block_rows)

    def matrix(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns the design matrix X (rows by terms) on the fitted basis, in full."""
        return self._built(table, rows, coded=False).array()

    def coded(self, table: Table, rows: np.ndarray) -> Matrix:
        """Returns X with its categories as codes."""
        return self._built(table, rows)

    def system(self, table: Table, rows: np.ndarray) -> Matrix:
        """Returns the [X y] that least squares is solved on, with its weights.

        For a generalised linear model, the target and the weights are the working ones.
        """
        system, weights = self.unweighted_system(table, rows), self.weights(table, rows)
        if self.working:
            prior, offset, y = 1.0 if weights is None else weights, self.offset(table, rows), system.dense[-1]
            y[:], weights = self.working.response_and_weights(system.x, y, offset, prior)
        return system if weights is None else replace(system, roots=np.sqrt(weights))

    def unweighted_system(self, table: Table, rows: np.ndarray) -> Matrix:
        """Returns [X y] with the target centred, less what the intercepts explain."""
        system = self._built(table, rows, with_target=True)
        self.intercepts.take_out(table, rows, system.dense)
        return system

    def sums(self, table: Table, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Returns X' @ values, for any number of rows."""
        parts = self.map_blocks(lambda block: self.coded(table, rows[block]).sums(values[block]), len(rows))
        return sum(parts, np.zeros(len(self.terms)))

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
        linear = self.per_row(rows, lambda some: self.coded(table, some).times(coefficients))
        return sum(self.offsets(table, rows, coefficients).values(), linear)

    def faults(self, table: Table, rows: np.ndarray) -> list[Fault]:
        """Returns the reasons why new rows cannot be predicted. A later reason overrides an earlier one."""
        found = [fault for encoder in reversed(self.encoders) for fault in encoder.faults(table, rows)]
        if self.exposure:
            found.append((~(table[self.exposure].numbers[rows] > 0), f"{self.exposure} is missing, or not above zero"))
        return found + self.intercepts.faults(table, rows)

    def per_row(self, rows: np.ndarray, work: Callable[[np.ndarray], np.ndarray], in_full: bool = False) -> np.ndarray:
        """Returns `work(rows)` for many rows, a block at a time. With `in_full`, blocks suit `matrix`."""
        step = self.rows_in_full if in_full else self.block_rows
        return np.concatenate(list(map_blocks(lambda block: work(rows[block]), max(1, len(rows)), step)))

    @property
    def rows_in_full(self) -> int:
        """How many rows of `matrix` make a small block."""
        return max(2_000, _BLOCK_CELLS // 4 // len(self.terms))

    def blocks_in_full(self, count: int) -> Iterator[slice]:
        return (slice(start, start + self.rows_in_full) for start in range(0, count, self.rows_in_full))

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

    def _built(self, table: Table, rows: np.ndarray, with_target: bool = False, coded: bool = True) -> Matrix:
        is_dense, categories = np.ones(len(self.terms) + with_target, bool), []
        for encoder, indices, own in self._layout:
            if coded and encoder in self._coded and (codes := encoder.codes(table, rows, indices)) is not None:
                is_dense[own] = False
                categories.append(Dummies(own.start, len(indices), codes))
        at, columns = np.cumsum(is_dense) - 1, np.empty((np.count_nonzero(is_dense), len(rows)))
        columns[: self.intercept] = 1
        for encoder, indices, own in self._layout:
            if is_dense[own.start]:
                encoder.write(table, rows, indices, columns[at[own.start] :][: len(indices)])
        for place, a, b in self.products():
            np.multiply(columns[at[a]], columns[at[b]], out=columns[at[place]])
        if with_target:
            columns[-1] = self.target.centred(table, rows)
        return Matrix(len(is_dense), columns, np.flatnonzero(is_dense), tuple(categories))

    def exact_system(self, table: Table, rows: np.ndarray) -> tuple[Extended, Extended]:
        """Returns X and the centred target in extended precision, unweighted."""
        plain = self.matrix(table, rows).T
        columns = [Extended.of(plain[0])] if self.intercept else []
        for encoder, _, own in self._layout:
            columns += encoder.exact_columns(table, rows, list(plain[own]))
        columns += [columns[a] * columns[b] for _, a, b in self.products()]
        matrix = Extended(np.array([c.high for c in columns]), np.array([c.low for c in columns])).T
        return matrix, Extended.of(self.target.transformed(table, rows)) - Extended.of(self.target.centre)

    def exact_blocks(self, table: Table, rows: np.ndarray) -> Iterator[tuple[Extended, Extended, np.ndarray | None]]:
        """Yields `exact_system` and the weights, a block at a time."""
        for block in self.blocks_in_full(len(rows)):
            yield *self.exact_system(table, rows[block]), self.weights(table, rows[block])

    def expression(self, coefficients: np.ndarray, raw: bool = False) -> Sum:
        """Returns the formula of X @ coefficients with like products collected. NaN stands for a dropped term."""
        total: Sum = defaultdict(float)
        for term, coefficient in zip(self.terms, coefficients.tolist(), strict=True):
            if not np.isnan(coefficient):
                for choice in product(*(self.encoders[p].expression(k, raw).items() for p, k in term.parts)):
                    factors = tuple(factor for factors, _ in choice for factor in factors)
                    total[factors] += coefficient * prod(weight for _, weight in choice)
        return with_curves_merged(total)
