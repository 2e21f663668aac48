"""Average predictions and slopes, on the scale that effects are told on, with what it takes to give them intervals.

Each result is a row: the gradient with respect to the coefficients, and then the value. Rows can be subtracted and
scaled, and `Effects.estimate` turns any of them into an interval by the delta method.
"""

from collections.abc import Callable

import numpy as np

from core.analysis import Analysis
from core.design.terms.numeric import Numeric
from core.explain.averages import Averages, Held
from core.rows.sampling import sample

_MOST_CELLS, _ROWS_FOR_MANY = 4_000_000, 1_000


class LinearMargins:
    """For effects on the fitted scale, where everything is linear in the coefficients."""

    def __init__(self, analysis: Analysis, averages: Averages) -> None:
        self._model, self._averages = analysis.model, averages

    def prediction(self, held: Held) -> np.ndarray:
        return self._with_value(self._averages.row(held))

    def slope(self, number: Numeric, held: Held) -> np.ndarray:
        return self._with_value(self._averages.slope(number, held))

    def in_own_units(self, predictions: np.ndarray) -> np.ndarray:
        return self._model.back_transform(predictions)

    def _with_value(self, rows: np.ndarray) -> np.ndarray:
        return np.concatenate([rows, (rows @ self._model.coefficients)[..., None]], axis=-1)


class ChanceMargins:
    """For effects on a chance, which differ from row to row: average marginal effects."""

    def __init__(self, analysis: Analysis) -> None:
        self._table, self._design, self._coefficients = analysis.table, analysis.design, analysis.model.coefficients
        rows = analysis.in_sample.rows
        self._rows = rows[sample(len(rows), max(_ROWS_FOR_MANY, _MOST_CELLS // len(self._design.terms)))]

    def prediction(self, held: Held) -> np.ndarray:
        def work(rows: np.ndarray, matrix: np.ndarray, at: Held, shares: np.ndarray) -> np.ndarray:
            chance = self._design.target.back_transform(matrix @ self._coefficients)
            return np.append((shares * chance * (1 - chance)) @ matrix, shares @ chance)

        return self._at_each(held, work)

    def slope(self, number: Numeric, held: Held) -> np.ndarray:
        design, place = self._design, self._design.place(number)

        def work(rows: np.ndarray, matrix: np.ndarray, at: Held, shares: np.ndarray) -> np.ndarray:
            positions, slopes = np.asarray(at.get(place, number.positions(self._table, rows))), np.zeros_like(matrix)
            for k in number.indices():
                slopes[:, design.main_terms[place, k]] = number.slope_at(k, positions)
            for term, a, b in design.products():
                slopes[:, term] = slopes[:, a] * matrix[:, b] + matrix[:, a] * slopes[:, b]
            chance, rise = design.target.back_transform(matrix @ self._coefficients), slopes @ self._coefficients
            steepness = shares * chance * (1 - chance)
            return np.append(steepness @ slopes + (steepness * (1 - 2 * chance) * rise) @ matrix, steepness @ rise)

        return self._at_each(held, work)

    def in_own_units(self, predictions: np.ndarray) -> np.ndarray:
        return np.clip(predictions, 0, 1)

    def _at_each(
        self, held: Held, work: Callable[[np.ndarray, np.ndarray, Held, np.ndarray], np.ndarray]
    ) -> np.ndarray:
        """Returns `work` on the design matrix with the held positions put in.

        A whole curve makes do with fewer rows.
        """
        design, grids = self._design, np.broadcast_arrays(*held.values())
        shape = grids[0].shape if held else ()
        along_curve = any(
            np.ndim(at) and design.encoders[place] in design.numbers.values() for place, at in held.items()
        )
        rows = self._rows[sample(len(self._rows), _ROWS_FOR_MANY)] if along_curve else self._rows
        weights = np.ones(len(rows)) if (given := design.weights(self._table, rows)) is None else given
        matrix, results = design.matrix(self._table, rows), np.empty((*shape, len(design.terms) + 1))
        for index in np.ndindex(shape):
            at = {place: grid[index] for place, grid in zip(held, grids, strict=True)}
            for (place, k), term in design.main_terms.items():
                if place in at:
                    matrix[:, term] = design.encoders[place].column_at(k, np.asarray(at[place]))
            for term, a, b in design.products():
                matrix[:, term] = matrix[:, a] * matrix[:, b]
            results[index] = work(rows, matrix, at, weights / weights.sum())
        return results


def margins_of(analysis: Analysis, averages: Averages) -> LinearMargins | ChanceMargins:
    return (
        ChanceMargins(analysis) if analysis.design.target.family.predicts_chance else LinearMargins(analysis, averages)
    )
