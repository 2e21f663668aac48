"""The average row of the design, with some inputs held at chosen values.

A prediction is linear in its row, so effects, curves and contributions are all such rows times the
coefficients, and get their errors from the one covariance.
"""

from collections.abc import Mapping
from math import prod

import numpy as np

from core.analysis import Analysis
from core.design.design import Part
from core.design.inputs import Number

# An input's place in the design -> a number's raw value (logged, if it is), or a category's level.
Held = Mapping[int, float]


class Averages:
    def __init__(self, analysis: Analysis) -> None:
        design, rows, weights = analysis.design, analysis.in_sample.rows, analysis.in_sample.weights
        shares = np.full(len(rows), 1 / len(rows)) if weights is None else weights / weights.sum()
        self.design = design
        self.mean = np.zeros(len(design.terms))
        for block in design.blocks(len(rows)):
            self.mean += shares[block] @ design.matrix(analysis.table, rows[block])
        # What remains of a term when a part is taken out is always a term too, or the constant.
        self._means = {term.parts: mean for term, mean in zip(design.terms, self.mean, strict=True)} | {(): 1.0}

    def _value(self, part: Part, held: Held) -> float:
        place, k = part
        source = self.design.inputs[place]
        if isinstance(source, Number):
            return ((held[place] - source.centre) / source.scale) ** k
        return float(held[place] == k)

    def _product(self, parts: tuple[Part, ...], held: Held) -> float:
        free = tuple(part for part in parts if part[0] not in held)
        return self._means[free] * prod(self._value(part, held) for part in parts if part[0] in held)

    def row(self, held: Held) -> np.ndarray:
        """Averaged over the rows, as if all of them had the held values."""
        row = self.mean.copy()
        for index, term in enumerate(self.design.terms):
            if any(place in held for place, _ in term.parts):
                row[index] = self._product(term.parts, held)
        return row

    def slope(self, place: int, held: Held) -> np.ndarray:
        """The derivative of `row` in a number input's raw value."""
        source, row = self.design.inputs[place], np.zeros(len(self.mean))
        assert isinstance(source, Number)
        for index, term in enumerate(self.design.terms):
            if power := dict(term.parts).get(place):
                lowered = tuple((p, k - (p == place)) for p, k in term.parts if (p, k) != (place, 1))
                row[index] = power * self._product(lowered, held) / source.scale
        return row

    def contributions(self, row: np.ndarray, coefficients: np.ndarray) -> dict[str, np.ndarray]:
        """Each feature's share of (row − mean) @ coefficients, for one row or many.

        These are Shapley values: two features that interact share their product evenly.
        """
        design = self.design
        shares = {source.column: np.zeros(row.shape[:-1]) for source in design.inputs}
        places = {term.parts: index for index, term in enumerate(design.terms)}
        for index, term in enumerate(design.terms):
            whole = (row[..., index] - self.mean[index]) * coefficients[index]
            if len(term.parts) == 1:
                shares[term.features[0]] += whole
            elif term.parts:
                a, b = (places[(part,)] for part in term.parts)
                tilt = (row[..., a] * self.mean[b] - self.mean[a] * row[..., b]) * coefficients[index]
                shares[term.features[0]] += (whole + tilt) / 2
                shares[term.features[1]] += (whole - tilt) / 2
        return shares
