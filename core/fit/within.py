"""Least squares on group dummies alone, without ever building them as dense columns: the within transformation."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from core.fit.matrix import group_sums

_MOST_DENSE = 1_000  # levels, beside those of the largest grouping


class GroupDummies:
    """One or more groupings of the same rows. Each has a code for every row, below its number of levels.

    The grouping with most levels is eliminated exactly, since its normal equations are diagonal. The others' follow
    from the Schur complement: directly if it is small, and otherwise by conjugate gradients.
    """

    def __init__(self, codes: Sequence[np.ndarray], levels: Sequence[int], weights: np.ndarray | None) -> None:
        self._codes, self._weights = codes, np.ones(len(codes[0])) if weights is None else weights
        self.totals = [np.bincount(own, self._weights, size) for own, size in zip(codes, levels, strict=True)]
        self._first, *self._rest = np.argsort(levels, kind="stable")[::-1].tolist()
        first, present = self.totals[self._first], [int(np.count_nonzero(totals)) for totals in self.totals]
        self._reciprocal = np.divide(1, first, out=np.zeros_like(first), where=first > 0)[:, None]
        self.rank = present[self._first]  # the intercepts that can be told apart
        if not self._rest:
            return
        self._cross = sparse.hstack([self._table(self._first, other) for other in self._rest], "csr")
        self._own = sparse.block_array([[self._table(a, b) for b in self._rest] for a in self._rest], format="csr")
        self._inverse = None
        if self._own.shape[0] <= _MOST_DENSE:
            schur = (self._own - self._cross.T @ self._cross.multiply(self._reciprocal)).toarray()
            self._inverse, rank = linalg.pinvh(schur, atol=1e-10 * self._own.max(), rtol=0, return_rank=True)
            self.rank += rank
        else:  # exact for two groupings; with more it may count a few too many, as fixest does
            self.rank += sum(present[other] - self._islands(other) for other in self._rest)

    def _table(self, a: int, b: int) -> sparse.csr_array:
        """Returns the total weight of each pair of levels."""
        if a == b:
            return sparse.diags_array(self.totals[a], format="csr")
        shape = len(self.totals[a]), len(self.totals[b])
        if shape[0] * shape[1] <= 2 * len(self._weights):  # counting is quicker than sorting
            cells = np.bincount(
                self._codes[a] * np.int64(shape[1]) + self._codes[b], self._weights, shape[0] * shape[1]
            )
            return sparse.csr_array(cells.reshape(shape))
        return sparse.csr_array((self._weights, (self._codes[a], self._codes[b])), shape)

    def _islands(self, other: int) -> int:
        """Returns the number of sets of levels that share no row with another set."""
        table = self._table(self._first, other)
        absent = sum(int((self.totals[each] == 0).sum()) for each in (self._first, other))
        return (
            sparse.csgraph.connected_components(sparse.block_array([[None, table], [table.T, None]]), directed=False)[0]
            - absent
        )

    def effects(self, columns: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        """Returns, for each grouping, what each level adds to each of the columns (which are given as rows).

        Each grouping's effects average zero over the rows, so taking them off leaves a column's mean as it was.
        With them comes the variance of each column that they explain.
        """
        rows = np.ascontiguousarray(columns.T)
        sums = [group_sums(rows, c, len(t), self._weights) for c, t in zip(self._codes, self.totals, strict=True)]
        effects = {self._first: sums[self._first] * self._reciprocal}
        if self._rest:
            right = np.concatenate([sums[other] for other in self._rest]) - self._cross.T @ effects[self._first]
            solved = self._solve(right)
            effects[self._first] -= self._reciprocal * (self._cross @ solved)
            ends = np.cumsum([len(self.totals[other]) for other in self._rest])
            effects |= dict(zip(self._rest, np.split(solved, ends[:-1]), strict=True))
        centred = [(effects[k] - t @ effects[k] / t.sum()) * (t > 0)[:, None] for k, t in enumerate(self.totals)]
        explained = sum(np.einsum("ij,ij->j", a, b) for a, b in zip(centred, sums, strict=True))
        return centred, explained / self._weights.sum()

    def _solve(self, right: np.ndarray) -> np.ndarray:
        if self._inverse is not None:
            return self._inverse @ right
        own, cross, reciprocal, diagonal = self._own, self._cross, self._reciprocal[:, 0], self._own.diagonal()
        schur = sparse.linalg.LinearOperator(
            own.shape, lambda v: own @ v - cross.T @ (reciprocal * (cross @ v)), dtype=float
        )
        scaling, floor = sparse.diags_array(1 / np.where(diagonal > 0, diagonal, 1)), 1e-13 * np.linalg.norm(diagonal)
        return np.column_stack(
            [sparse.linalg.cg(schur, side, rtol=1e-11, atol=floor, M=scaling)[0] for side in right.T]
        )
