"""Changes of basis: from the fitted columns to those of the raw and the standardized coefficients."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product, starmap
from math import prod

import numpy as np

from core.data.table import Table
from core.design.design import Design, Part
from core.design.moments import moments
from core.design.terms.base import BasisMap, MomentsOf
from core.extended import Extended

_ONE = Fraction(1)


@dataclass(frozen=True, eq=False)
class Change:
    """Turns coefficients of the fitted columns into coefficients of other ones, exactly."""

    entries: dict[tuple[int, int], Fraction]  # (the other term, the fitted term)
    size: int

    @property
    def matrix(self) -> np.ndarray:
        matrix = np.zeros((self.size, self.size))
        for place, entry in self.entries.items():
            matrix[place] = entry
        return matrix

    def apply(self, coefficients: Extended, constant: float = 0.0) -> np.ndarray:
        """Returns the other coefficients, with `constant` added to the first. Raw powers cancel, so it rounds last."""
        exact = [Fraction(a) + Fraction(b) for a, b in zip(coefficients.high, coefficients.low, strict=True)]
        totals = [Fraction(constant)] + [Fraction(0)] * (self.size - 1)
        for (other, fitted), entry in self.entries.items():
            totals[other] += entry * exact[fitted]
        return np.array(totals, dtype=float)


def to_raw(design: Design) -> Change:
    """Returns the change to coefficients of the features in their own units."""
    return _expand(design, [encoder.to_raw() for encoder in design.encoders])


def to_standardized(design: Design, table: Table, rows: np.ndarray) -> Change:
    """Returns the change to coefficients of features with mean 0 and standard deviation 1 over `rows`."""
    weights = design.weights(table, rows)
    return standardizing(design, lambda each: moments(each.column_at(1, each.positions(table, rows)), weights))


def standardizing(design: Design, moments_of: MomentsOf) -> Change:
    """The same, for a caller that knows the moments already."""
    return _expand(design, [each.to_standardized(moments_of, design.intercept) for each in design.encoders])


def _expand(design: Design, maps: list[BasisMap]) -> Change:
    """Multiplies out each term, once its parts are written in the other basis."""

    def rewritten(place: int, k: int) -> list[tuple[Part | None, Fraction]]:
        return [(None if j is None else (place, j), weight) for j, weight in maps[place].get(k, {k: _ONE}).items()]

    places = {frozenset(term.parts): place for place, term in enumerate(design.terms)}
    entries = {}
    for fitted, term in enumerate(design.terms):
        if not any(maps[place] for place, _ in term.parts):
            entries[fitted, fitted] = _ONE
            continue
        for choice in product(*starmap(rewritten, term.parts)):
            if entry := prod((weight for _, weight in choice), start=_ONE):
                entries[places[frozenset(part for part, _ in choice if part)], fitted] = entry
    return Change(entries, len(design.terms))
