"""A natural cubic spline in the form that the additive model penalises: its line, and then its bends, widest first."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import scipy

from core.data.table import Column, Table, is_category
from core.design.terms.spline import Spline, natural_splines
from core.expression import Cubic, Sum, minus
from core.spec.spec import Feature, Spec

COARSE = 7  # how many of its columns an interaction multiplies
_MOST_SEEN = 1_000  # quantiles, over which the columns are made orthonormal


@dataclass(frozen=True, eq=False)
class Smooth(Spline):
    """The penalty is on the first differences of its B-spline coefficients (Eilers and Marx 1996), at quantile knots.

    The columns are that penalty's eigenvectors, as in Demmler and Reinsch (1975). Beyond the outer knots the bends
    keep their last value, and only the line goes on.
    """

    centre: float = 0.0
    scale: float = 1.0
    bends: Any = None  # a SciPy spline with a value for each column but the first
    spreads: np.ndarray = field(default_factory=lambda: np.ones(0))  # of their coefficients beforehand

    @classmethod
    def applies(cls, column: Column, feature: Feature, spec: Spec, rows: np.ndarray) -> bool:
        return feature.basis == cls.basis and not is_category(column, feature) and spec.estimator.by_block

    def refit(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        own = super(Spline, self).refit(table, rows, weights)
        positions = np.sort(own.positions(table, rows))
        seen = positions[np.linspace(0, len(positions) - 1, min(len(positions), _MOST_SEEN)).astype(int)]
        knots, centre, scale = _knots(seen, self.size + 1), float(seen.mean()), float(seen.std()) or 1.0
        basis = natural_splines(knots.tolist())
        # With these, the coefficients' first differences are independent and alike.
        walks = basis.c @ np.linalg.inv(np.linalg.qr(np.diff(basis.c, axis=0), mode="r"))
        values = scipy.interpolate.BSpline(basis.t, walks, 3)(seen)
        # A line's B-spline coefficients are its values at the averages of the knots.
        averages = (basis.t[1:-3] + basis.t[2:-2] + basis.t[3:-1]) / 3
        line, at_knots = (np.column_stack([np.ones(len(x)), (x - centre) / scale]) for x in (seen, averages))
        along = line.T @ values / len(seen)
        left = values - line @ along
        variances, vectors = np.linalg.eigh(left.T @ left / len(seen))
        real = np.flatnonzero(variances > 1e-9 * max(variances[-1], 1e-3))[::-1][: self.size - 1]
        bends, spreads = np.zeros((len(walks), self.size - 1)), np.ones(self.size - 1)
        spreads[: len(real)] = np.sqrt(variances[real])
        bends[:, : len(real)] = (walks - at_knots @ along) @ vectors[:, real] / spreads[: len(real)]
        bends *= np.where(bends[0] < 0, -1, 1)  # so that each fold has much the same columns
        curve = scipy.interpolate.BSpline(basis.t, bends, 3)
        return replace(own, knots=tuple(knots.tolist()), centre=centre, scale=scale, bends=curve, spreads=spreads)

    def bases(self, size: int) -> list[np.ndarray]:
        line, bends = super().bases(size)
        return [line, bends * self.spreads]

    def interacting(self) -> list[int]:
        return self.indices()[:COARSE]

    def interacting_basis(self) -> np.ndarray:
        return np.diag(1 / np.sqrt(self.interacting()))

    def name(self, k: int) -> str:
        return f"s({self.label}){k}"

    def _columns_at(self, positions: np.ndarray) -> np.ndarray:
        line = (np.asarray(positions)[..., None] - self.centre) / self.scale
        return np.concatenate([line, self.bends(np.clip(positions, self.knots[0], self.knots[-1]))], axis=-1)

    def column_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        if k == 1:
            return (positions - self.centre) / self.scale
        return self._bend(k)(np.clip(positions, self.knots[0], self.knots[-1]))

    def slope_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        if k == 1:
            return np.full(np.shape(positions), 1 / self.scale)
        inside = np.clip(positions, self.knots[0], self.knots[-1])
        return self._bend(k)(inside, nu=1) * (inside == positions)

    def _bend(self, k: int) -> "scipy.interpolate.BSpline":
        return scipy.interpolate.BSpline.construct_fast(self.bends.t, np.ascontiguousarray(self.bends.c[:, k - 2]), 3)

    def expression(self, k: int, raw: bool = False) -> Sum:
        if k == 1:
            return {(minus(self.position_expression, self.centre),): 1 / self.scale}
        pieces = scipy.interpolate.PPoly.from_spline(self._bend(k)).c[:, 3:-3]
        return {(Cubic(self.position_expression, self.knots, tuple(map(tuple, pieces.tolist()))),): 1.0}


def _knots(seen: np.ndarray, most: int) -> np.ndarray:
    """Returns quantiles of the sorted values. A value with many ties gets one knot, and leaves more for the others."""
    values, counts = np.unique(seen, return_counts=True)
    if len(values) <= most:
        return values if len(values) > 1 else values + np.array([0, 1 + abs(values[0])])
    shares = np.minimum(counts, len(seen) / most).cumsum()
    return values[np.unique(np.searchsorted(shares, np.linspace(shares[0], shares[-1], most)).clip(0, len(values) - 1))]
