"""The average row of the design, with some features held at chosen values.

A prediction is linear in its row, so effects, curves and contributions are all such rows times the
coefficients, and get their errors from the one covariance.
"""

from collections.abc import Mapping
from math import prod

import numpy as np

from core.analysis import Analysis
from core.design.design import Part
from core.design.terms.numeric import Numeric
from core.rows.sampling import sample

# An encoder's place in the design -> the position that it is held at, or an array of positions to get many rows.
Held = Mapping[int, float | np.ndarray]
_MOST_ROWS = 100_000  # that a curve's slope is averaged over


class Averages:
    def __init__(self, analysis: Analysis) -> None:
        self.design, self._table, rows = analysis.design, analysis.table, analysis.in_sample.rows
        self.mean, self._rows = analysis.model.column_means(self._table, rows), rows[sample(len(rows), _MOST_ROWS)]
        # What remains of a term when a part is taken out is always a term too, or the constant.
        self._means = {term.parts: mean for term, mean in zip(self.design.terms, self.mean, strict=True)} | {(): 1.0}

    def _mean_slope(self, number: Numeric, k: int, others: tuple[Part, ...]) -> np.ndarray:
        """Returns the average slope of a curve's column, times the columns that it interacts with."""
        encoders, table, rows = self.design.encoders, self._table, self._rows
        columns = (encoders[place].column_at(j, encoders[place].positions(table, rows)) for place, j in others)
        slopes = prod(columns, start=number.slope_at(k, number.positions(table, rows)))
        return np.average(slopes, weights=self.design.weights(table, rows))

    def _held_product(self, parts: tuple[Part, ...], held: Held) -> np.ndarray:
        columns = (
            self.design.encoders[place].column_at(k, np.asarray(held[place])) for place, k in parts if place in held
        )
        return prod(columns, start=np.ones(()))

    def row(self, held: Held) -> np.ndarray:
        """Returns the mean row of the design matrix, as if every row had the held positions."""
        row = self.mean + _zeros(held)
        for index, term in enumerate(self.design.terms):
            if (free := _free(term.parts, held)) != term.parts:
                row[..., index] = self._means[free] * self._held_product(term.parts, held)
        return row

    def slope(self, number: Numeric, held: Held) -> np.ndarray:
        """Returns the derivative of `row` with respect to a number's position."""
        place, row = self.design.place(number), 0 * self.mean + _zeros(held)
        for index, term in enumerate(self.design.terms):
            if k := dict(term.parts).get(place):
                others = _without(term.parts, (place, k))
                if place in held or number.size == 1:
                    slope = number.slope_at(k, np.asarray(held.get(place, 0.0))) * self._means[_free(others, held)]
                else:
                    slope = self._mean_slope(number, k, _free(others, held))
                row[..., index] = slope * self._held_product(others, held)
        return row

    def contributions(self, row: np.ndarray, coefficients: np.ndarray) -> dict[str, np.ndarray]:
        """Each feature's share of (row − mean) @ coefficients, for one row or many.

        These are Shapley values: two features that interact share their product evenly.
        """
        design = self.design
        shares = {encoder.column: np.zeros(row.shape[:-1]) for encoder in design.encoders}
        for index, term in enumerate(design.terms):
            whole = (row[..., index] - self.mean[index]) * coefficients[index]
            if len(term.parts) == 1:
                shares[term.features[0]] += whole
            elif term.parts:
                a, b = (design.main_terms[part] for part in term.parts)
                tilt = (row[..., a] * self.mean[b] - self.mean[a] * row[..., b]) * coefficients[index]
                shares[term.features[0]] += (whole + tilt) / 2
                shares[term.features[1]] += (whole - tilt) / 2
        return shares


def _without(parts: tuple[Part, ...], part: Part) -> tuple[Part, ...]:
    return tuple(other for other in parts if other != part)


def _free(parts: tuple[Part, ...], held: Held) -> tuple[Part, ...]:
    return tuple(part for part in parts if part[0] not in held)


def _zeros(held: Held) -> np.ndarray:
    """Returns a column of zeros with a row for each held position."""
    return np.zeros((*np.broadcast_shapes(*map(np.shape, held.values())), 1))
