"""Average predictions and slopes, on the scale that effects are told on, with what it takes to give them intervals.

Each result is a row: the gradient with respect to the coefficients, and then the value. Rows can be subtracted and
scaled, and `Effects.estimate` turns any of them into an interval by the delta method.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from core.analysis import Analysis
from core.design.terms.numeric import Numeric
from core.explain.averages import Averages, Held
from core.explain.steps import Step
from core.rows.sampling import sample

_MOST_CELLS, _ROWS_FOR_MANY, _MANY_LEVELS = 4_000_000, 1_000, 25


class Margins(ABC):
    def __init__(self, analysis: Analysis) -> None:
        self._table, self._design, self._model = analysis.table, analysis.design, analysis.model
        rows = analysis.in_sample.rows
        self._rows = rows[sample(len(rows), max(_ROWS_FOR_MANY, _MOST_CELLS // len(self._design.terms)))]

    @abstractmethod
    def prediction(self, held: Held) -> np.ndarray:
        """Returns the average prediction if every row had the held positions."""

    @abstractmethod
    def slope(self, number: Numeric, held: Held) -> np.ndarray:
        """Returns the derivative of `prediction` with respect to a number's position."""

    @abstractmethod
    def in_own_units(self, predictions: np.ndarray) -> np.ndarray:
        """Returns the values of `prediction` in the target's own units."""

    @abstractmethod
    def _average(self, matrix: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Returns the average prediction of these rows of the design matrix."""

    def rise(self, number: Numeric, step: Step, held: Held) -> np.ndarray:
        """Returns the average change in the prediction when each row's number rises by the step.

        This is `avg_comparisons` in R's marginaleffects.
        """
        place = self._design.place(number)
        if step.ends:
            low, high = self.prediction({**held, place: np.array(step.ends)})
            return high - low
        rows, positions = self._rows, number.positions(self._table, self._rows)
        inside = positions + step.size <= positions.max()
        if number.swings_out and inside.any():
            rows, positions = rows[inside], positions[inside]
        matrix, shares = self._design.matrix(self._table, rows), self._shares(rows)
        before = self._average(self._holding(matrix, held), shares)
        return self._average(self._holding(matrix, {place: positions + step.size}), shares) - before

    def _shares(self, rows: np.ndarray) -> np.ndarray:
        weights = self._design.weights(self._table, rows)
        return np.full(len(rows), 1 / len(rows)) if weights is None else weights / weights.sum()

    def _holding(self, matrix: np.ndarray, at: Held) -> np.ndarray:
        """Writes these positions into the design matrix, and returns it."""
        design = self._design
        for (place, k), term in design.main_terms.items():
            if place in at:
                matrix[:, term] = design.encoders[place].column_at(k, np.asarray(at[place]))
        for term, a, b in design.products():
            matrix[:, term] = matrix[:, a] * matrix[:, b]
        return matrix


class LinearMargins(Margins):
    """For effects on the fitted scale, where everything is linear in the coefficients."""

    def __init__(self, analysis: Analysis, averages: Averages) -> None:
        super().__init__(analysis)
        self._averages = averages

    def prediction(self, held: Held) -> np.ndarray:
        return self._with_value(self._averages.row(held))

    def slope(self, number: Numeric, held: Held) -> np.ndarray:
        return self._with_value(self._averages.slope(number, held))

    def rise(self, number: Numeric, step: Step, held: Held) -> np.ndarray:
        if number.size == 1:  # a straight line needs no pass over the rows
            return self.slope(number, held) * step.size
        return super().rise(number, step, held)

    def in_own_units(self, predictions: np.ndarray) -> np.ndarray:
        return self._model.back_transform(predictions)

    def _average(self, matrix: np.ndarray, shares: np.ndarray) -> np.ndarray:
        return self._with_value(shares @ matrix)

    def _with_value(self, rows: np.ndarray) -> np.ndarray:
        return np.concatenate([rows, (rows @ self._model.coefficients)[..., None]], axis=-1)


class AverageMargins(Margins):
    """For effects that differ from row to row, as those on a chance do: average marginal effects."""

    def prediction(self, held: Held) -> np.ndarray:
        return self._at_each(held, lambda rows, matrix, at, shares: self._average(matrix, shares))

    def slope(self, number: Numeric, held: Held) -> np.ndarray:
        design, place, coefficients = self._design, self._design.place(number), self._model.coefficients

        def work(rows: np.ndarray, matrix: np.ndarray, at: Held, shares: np.ndarray) -> np.ndarray:
            positions, slopes = np.asarray(at.get(place, number.positions(self._table, rows))), np.zeros_like(matrix)
            for k in number.indices():
                slopes[:, design.main_terms[place, k]] = number.slope_at(k, positions)
            for term, a, b in design.products():
                slopes[:, term] = slopes[:, a] * matrix[:, b] + matrix[:, a] * slopes[:, b]
            first, second = design.target.family.derivatives(matrix @ coefficients + design.target.centre)
            steepness, rise = shares * first, slopes @ coefficients
            return np.append(steepness @ slopes + (shares * second * rise) @ matrix, steepness @ rise)

        return self._at_each(held, work)

    def in_own_units(self, predictions: np.ndarray) -> np.ndarray:
        return np.clip(predictions, 0, 1 if self._design.target.family.predicts_chance else None)

    def _average(self, matrix: np.ndarray, shares: np.ndarray) -> np.ndarray:
        target, centred = self._design.target, matrix @ self._model.coefficients
        slopes = target.family.derivatives(centred + target.centre)[0]
        return np.append((shares * slopes) @ matrix, shares @ self._model.back_transform(centred))

    def _at_each(
        self, held: Held, work: Callable[[np.ndarray, np.ndarray, Held, np.ndarray], np.ndarray]
    ) -> np.ndarray:
        """Returns `work` on the design matrix with the held positions put in. A curve or many levels get fewer rows."""
        design, grids = self._design, np.broadcast_arrays(*held.values())
        shape = grids[0].shape if held else ()
        along_curve = any(
            np.size(at) > 2 and design.encoders[place] in design.numbers.values() for place, at in held.items()
        )
        rows = (
            self._rows[sample(len(self._rows), _ROWS_FOR_MANY)]
            if along_curve or np.prod(shape) > _MANY_LEVELS
            else self._rows
        )
        matrix, results = design.matrix(self._table, rows), np.empty((*shape, len(design.terms) + 1))
        shares = self._shares(rows)
        for index in np.ndindex(shape):
            at = {place: grid[index] for place, grid in zip(held, grids, strict=True)}
            results[index] = work(rows, self._holding(matrix, at), at, shares)
        return results


def margins_of(analysis: Analysis, averages: Averages) -> Margins:
    if analysis.design.target.family.average_effects:
        return AverageMargins(analysis)
    return LinearMargins(analysis, averages)
