"""A straight line, or the powers of a number up to a degree."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from typing import Self

import numpy as np

from core import limits
from core.data.table import Table
from core.design.moments import middle_value
from core.design.terms.base import BasisMap, MomentsOf
from core.design.terms.numeric import Numeric, Remedy
from core.expression import Sum, minus, power
from core.extended import Extended
from core.spec.spec import Feature, Spec
from core.words import listing, quoted, superscript

_POWER_NAMES = {2: "square", 3: "cube"}


@dataclass(frozen=True, eq=False)
class Polynomial(Numeric):
    """It is fitted as powers of (x − centre) / scale. That changes no result, and keeps digits that raw powers lose."""

    basis, is_power_basis = "polynomial", True

    centre: float = 0.0
    scale: float = 1.0  # a power of two, so that dividing by it is exact

    @classmethod
    def learn(cls, table: Table, feature: Feature, spec: Spec, rows: np.ndarray) -> Self:
        plain = super().learn(table, feature, spec, rows)
        some = plain.positions(table, rows[:: max(1, len(rows) // 1000)])
        centre = middle_value(some) if spec.intercept else 0.0
        reach = float(np.abs(some - centre).max()) or float(np.abs(plain.positions(table, rows) - centre).max())
        return replace(plain, centre=centre, scale=2.0 ** math.frexp(reach)[1])

    @classmethod
    def describe(cls, size: int) -> str:
        return f"degree {size}"

    @classmethod
    def remedies(cls, spec: Spec, column: str, distinct: int) -> Iterator[Remedy]:
        feature, name = spec.feature(column), quoted(column)
        if feature.basis != cls.basis:
            return
        for degree in range(feature.degree + 1, min(feature.degree + 2, limits.MAX_DEGREE, distinct - 1) + 1):
            added = [_POWER_NAMES.get(k, "") for k in range(feature.degree + 1, degree + 1)]
            label = f"Add the {listing(added)} of {name}" if all(added) else f"Raise {name} to degree {degree}"
            rival = spec.with_curve(column, degree - 1) if added[1:] else None
            yield Remedy(label, spec.with_curve(column, degree), rival)

    @property
    def swings_out(self) -> bool:
        return self.size > 2

    def interacting(self) -> list[int]:
        return [1]

    def name(self, k: int) -> str:
        return self.label + superscript(k) * (k > 1)

    def column_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        return ((positions - self.centre) / self.scale) ** k

    def slope_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        return k * self.column_at(k - 1, positions) / self.scale

    def write(self, table: Table, rows: np.ndarray, indices: list[int], out: np.ndarray) -> None:
        values = self.positions(table, rows)
        values -= self.centre
        np.multiply(values, 1 / self.scale, out=out[0])
        for k in range(1, self.size):
            np.multiply(out[k - 1], out[0], out=out[k])

    def exact_columns(self, table: Table, rows: np.ndarray, columns: Sequence[np.ndarray]) -> list[Extended]:
        scaled = (Extended.of(self.positions(table, rows)) - Extended.of(self.centre)) * Extended.of(1 / self.scale)
        return list(accumulate([scaled] * self.size, Extended.__mul__))

    def tolerance(self, k: int) -> float:
        """High powers are nearly dependent by nature, so they are dropped only when nothing is left of them."""
        return 1e-10 if k > 1 else super().tolerance(k)

    def to_raw(self) -> BasisMap:
        return self._binomial(1 / Fraction(self.scale), -Fraction(self.centre) / Fraction(self.scale))

    def to_standardized(self, moments_of: MomentsOf, centred: bool) -> BasisMap:
        mean, deviation = moments_of(self)
        return self._binomial(Fraction(deviation or 1), Fraction(mean if centred else 0))

    def _binomial(self, a: Fraction, b: Fraction) -> BasisMap:
        """Expands each (a·u + b)ᵏ into powers of u."""
        return {k: {j or None: math.comb(k, j) * a**j * b ** (k - j) for j in range(k + 1)} for k in self.indices()}

    def expression(self, k: int, raw: bool = False) -> Sum:
        centre, scale = (0.0, 1.0) if raw else (self.centre, self.scale)
        return {(power(minus(self.position_expression, centre), k),): scale**-k}

    def coefficient_notes(self, intercept: bool, interacts: bool) -> list[str]:
        note = (
            "With powers or interactions, a feature's standardized row is its slope at the average, and its raw "
            "row is its slope at zero; their signs can differ."
        )
        return [note] if intercept and (interacts or self.size > 1) else []
