"""A design matrix that keeps each category as its codes.

A category of 150 levels is 149 columns with one 1 in each row. Products with it are sums by level and look-ups, so
their cost does not grow with the number of levels.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Dummies:
    """The 0/1 columns of one category, which stand side by side."""

    first: int
    size: int
    codes: np.ndarray  # each row's column, counted from `first`; `size` for a row with a 1 in none

    @property
    def own(self) -> slice:
        return slice(self.first, self.first + self.size)

    def looked_up(self, values: np.ndarray) -> np.ndarray:
        """Returns each row's entry of `values`, which has one for every column of the matrix."""
        return np.concatenate([values[self.own], np.zeros_like(values[:1])]).take(self.codes, axis=0)

    def pairs(self, other: "Dummies") -> np.ndarray:
        return self.codes * (other.size + 1) + other.codes


@dataclass(frozen=True, eq=False)
class Matrix:
    """Every method gives what the full matrix would, with each row multiplied by its entry of `roots`."""

    width: int
    dense: np.ndarray  # the other columns, as rows
    places: np.ndarray  # where those stand
    categories: tuple[Dummies, ...] = ()
    roots: np.ndarray | None = None  # of the rows' weights

    @classmethod
    def of(cls, columns: np.ndarray) -> Self:
        return cls(len(columns), columns, np.arange(len(columns)))

    def __len__(self) -> int:
        return self.dense.shape[1]

    @property
    def x(self) -> Self:
        """The X of a system [X y]."""
        return replace(self, width=self.width - 1, dense=self.dense[:-1], places=self.places[:-1])

    def take(self, rows: np.ndarray | slice) -> Self:
        categories = tuple(replace(each, codes=each.codes[rows]) for each in self.categories)
        roots = None if self.roots is None else self.roots[rows]
        return replace(self, dense=self.dense[:, rows], categories=categories, roots=roots)

    def array(self) -> np.ndarray:
        """Returns it in full, rows by columns."""
        columns = self.dense
        if self.categories:
            columns = np.empty((self.width, len(self)))
            columns[self.places] = self.dense
            for each in self.categories:
                np.equal(np.arange(each.size)[:, None], each.codes, out=columns[each.own], casting="unsafe")
        return self._weighted(columns).T

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        """Returns X @ coefficients, which are a vector or a matrix."""
        if not self.categories:
            return self._weighted(coefficients.T @ self.dense).T
        found = self.dense.T @ coefficients[self.places]
        for each in self.categories:
            found += each.looked_up(coefficients)
        return self._weighted(found.T).T

    def times_own(self, coefficients: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Returns each row times its own group's row of `coefficients`."""
        found = np.einsum("ij,ji->j", self.dense, coefficients[:, self.places][groups])
        for each in self.categories:
            found += np.pad(coefficients[:, each.own], ((0, 0), (0, 1)))[groups, each.codes]
        return self._weighted(found)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Returns X' @ values."""
        found, values = np.empty(self.width), self._weighted(values)
        found[self.places] = self.dense @ values
        for each in self.categories:
            found[each.own] = np.bincount(each.codes, values, each.size + 1)[:-1]
        return found

    def sums_by(self, values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
        """Returns `sums` within each of `count` groups, as a row for each."""
        found, values = np.empty((count, self.width)), self._weighted(values)
        found[:, self.places] = group_sums(self.dense.T, groups, count, values)
        for each in self.categories:
            cells = np.bincount(groups * (each.size + 1) + each.codes, values, count * (each.size + 1))
            found[:, each.own] = cells.reshape(count, -1)[:, :-1]
        return found

    def gram(self, scales: np.ndarray | None = None) -> np.ndarray:
        """Returns X'X, after multiplying each row by its entry of `scales` too."""
        roots = self.roots if scales is None else self._weighted(scales)
        scaled, found = self.dense if roots is None else self.dense * roots, np.zeros((self.width, self.width))
        found[np.ix_(self.places, self.places)] = scaled @ scaled.T
        if not self.categories:
            return found
        rows, weights = np.ascontiguousarray(self.dense.T), None if roots is None else roots**2
        for each in self.categories:
            crossed = group_sums(rows, each.codes, each.size + 1, weights)[:-1]
            found[each.own, self.places], found[self.places, each.own] = crossed, crossed.T
            found[each.own, each.own] = np.diag(np.bincount(each.codes, weights, each.size + 1)[:-1])
        for a, b in combinations(self.categories, 2):
            crossed = np.bincount(a.pairs(b), weights, (a.size + 1) * (b.size + 1)).reshape(a.size + 1, -1)[:-1, :-1]
            found[a.own, b.own], found[b.own, a.own] = crossed, crossed.T
        return found

    def quadratic(self, form: np.ndarray) -> np.ndarray:
        """Returns x' @ form @ x for each row x. The form is symmetric."""
        with_dense = form[:, self.places]
        halves, found = self.dense.T @ (with_dense[self.places] / 2), np.zeros(len(self))
        for each in self.categories:
            halves += each.looked_up(with_dense)
            found += each.looked_up(form.diagonal() / 2)
        for a, b in combinations(self.categories, 2):
            crossed = np.zeros((a.size + 1, b.size + 1))
            crossed[:-1, :-1] = form[a.own, b.own]
            found += crossed.take(a.pairs(b))
        return 2 * self._weighted(self._weighted(found + np.einsum("ij,ji->j", self.dense, halves)))

    def _weighted(self, values: np.ndarray) -> np.ndarray:
        return values if self.roots is None else values * self.roots


def group_sums(rows: np.ndarray, groups: np.ndarray, count: int, weights: np.ndarray | None = None) -> np.ndarray:
    """Returns the weighted sum of the rows within each of `count` groups."""
    weights = np.ones(len(groups)) if weights is None else weights
    return sparse.csc_array((weights, groups, np.arange(len(groups) + 1)), (count, len(groups))) @ rows
