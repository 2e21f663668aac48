"""A natural cubic spline, with the same knots and the same columns as R's `ns(x, df)`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import factorial
from typing import Self

import numpy as np
import scipy

from core import limits
from core.data.table import Column, Table
from core.design.terms.numeric import Numeric, Remedy
from core.expression import PositivePart, Sum, minus, power
from core.lazy import cached_property
from core.spec.spec import Feature, Spec
from core.words import quoted

USUAL_SIZE = 4


@dataclass(frozen=True, eq=False)
class Spline(Numeric):
    """Cubic pieces that join smoothly at the knots, and go on as straight lines beyond the outer two."""

    basis, is_smooth = "spline", True

    knots: tuple[float, ...] = ()  # rising, from the lowest position to the highest

    @classmethod
    def applies(cls, column: Column, feature: Feature, spec: Spec, rows: np.ndarray) -> bool:
        return super().applies(column, feature, spec, rows) and not spec.estimator.by_block

    def refit(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        """The knots are equally spaced quantiles. Where ties would put one on an end, those of the distinct values."""
        filled = super().refit(table, rows, weights)
        positions, shares = filled.positions(table, rows), np.linspace(0, 1, self.size + 1)
        knots = np.quantile(positions, shares)
        if knots[0] == knots[1] or knots[-2] == knots[-1] or (knots[3:] == knots[:-3]).any():
            # A constant gets knots beyond it, so that its columns are zero and are dropped.
            knots = np.quantile(np.unique(positions), shares) + shares * (knots[0] == knots[-1]) * (1 + abs(knots[0]))
        return replace(filled, knots=tuple(knots.tolist()))

    def varies_by_fold(self, table: Table, rows: np.ndarray) -> bool:
        return True

    @classmethod
    def describe(cls, size: int) -> str:
        return f"a smooth curve of {size} terms"

    @classmethod
    def remedies(cls, spec: Spec, column: str, distinct: int) -> Iterator[Remedy]:
        """From a line, it has to beat the square; a spline that still leaves a bend gets more terms."""
        feature = spec.feature(column)
        size = feature.degree + 2 if feature.basis == cls.basis else USUAL_SIZE
        if size <= limits.MAX_SPLINE_TERMS and distinct > 2 * size:
            rival = spec.with_curve(column, 2) if feature.degree == 1 else None
            yield Remedy(f"Give {quoted(column)} {cls.describe(size)}", spec.with_curve(column, size, cls.basis), rival)

    @cached_property
    def _curve(self) -> "scipy.interpolate.BSpline":
        return natural_splines(self.knots)

    def _columns_at(self, positions: np.ndarray) -> np.ndarray:
        inside = np.clip(positions, self.knots[0], self.knots[-1])
        beyond = np.asarray(positions - inside)[..., None]
        return self._curve(inside) + (beyond * self._curve(inside, nu=1) if beyond.any() else 0)

    def interacting(self) -> list[int]:
        return self.indices()

    def name(self, k: int) -> str:
        return f"ns({self.label}, {self.size}){k}"

    def column_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        return self._columns_at(positions)[..., k - 1]

    def slope_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        return self._curve(np.clip(positions, self.knots[0], self.knots[-1]), nu=1)[..., k - 1]

    def write(self, table: Table, rows: np.ndarray, indices: list[int], out: np.ndarray) -> None:
        out[:] = self._columns_at(self.positions(table, rows)).T

    def expression(self, k: int, raw: bool = False) -> Sum:
        """In truncated powers: the line to the left of the knots, and at each knot the jump in a derivative."""
        x, low, high = self.position_expression, self.knots[0], self.knots[-1]
        total: Sum = {(minus(x, low),): float(self._curve(low, nu=1)[k - 1])}
        for knot, repeats in Counter(self.knots).items():
            for order in range(4 - repeats, 4):
                after = self._curve(knot, nu=order)[k - 1] * (knot < high)
                before = self._curve(np.nextafter(knot, -np.inf), nu=order)[k - 1] * (knot > low)
                total[power(PositivePart(minus(x, knot)), order),] = float(after - before) / factorial(order)
        return total


def natural_splines(knots: Sequence[float]) -> "scipy.interpolate.BSpline":
    """Returns a basis as one spline with many values: the B-splines but the first, combined so that no end bends."""
    low, *inner, high = knots
    padded, splines = np.array([low] * 4 + inner + [high] * 4), np.eye(len(knots) + 2)[:, 1:]
    bends = scipy.interpolate.BSpline(padded, splines, 3)([low, high], nu=2)
    return scipy.interpolate.BSpline(padded, splines @ np.linalg.qr(bends.T, mode="complete")[0][:, 2:], 3)
