"""The matrix q = X R⁻¹, whose columns are orthonormal over all the rows of a fit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.fit.matrix import Matrix
from core.fit.solve import Solution


@dataclass(frozen=True, eq=False)
class Rotated:
    """Some rows of q. They are written out only if X has no categories, or if leaving them apart would cost digits."""

    matrix: Matrix
    solution: Solution | None  # `None` if `matrix` is q itself

    @classmethod
    def of(cls, x: Matrix, solution: Solution) -> Self:
        if x.categories and solution.well_conditioned:
            return cls(x, solution)
        return cls(Matrix.of(x.times(solution.inverse).T), None)

    def __len__(self) -> int:
        return len(self.matrix)

    @property
    def width(self) -> int:
        return self.solution.rank if self.solution else self.matrix.width

    def take(self, rows: np.ndarray | slice) -> "Rotated":
        return Rotated(self.matrix.take(rows), self.solution)

    def array(self) -> np.ndarray:
        return self.matrix.times(self.solution.inverse) if self.solution else self.matrix.array()

    def leverage(self) -> np.ndarray:
        if self.solution:
            return np.maximum(self.matrix.quadratic(self.solution.bread), 0)
        return np.einsum("ij,ij->j", self.matrix.dense, self.matrix.dense)

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        return self.matrix.times(self._back(coefficients))

    def times_own(self, coefficients: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return self.matrix.times_own(self._back(coefficients.T).T, groups)

    def sums(self, values: np.ndarray) -> np.ndarray:
        return self._onward(self.matrix.sums(values))

    def sums_by(self, values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
        return self._onward(self.matrix.sums_by(values, groups, count))

    def gram(self, scales: np.ndarray | None = None) -> np.ndarray:
        return self._onward(self._onward(self.matrix.gram(scales)).T)

    def _back(self, coefficients: np.ndarray) -> np.ndarray:
        return self.solution.inverse @ coefficients if self.solution else coefficients

    def _onward(self, sums: np.ndarray) -> np.ndarray:
        return sums @ self.solution.inverse if self.solution else sums
