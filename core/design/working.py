"""One round of iteratively reweighted least squares: the weighted problem whose solution is the next Newton step."""

from dataclasses import dataclass

import numpy as np

from core.families.generalised import Generalised
from core.fit.matrix import Matrix
from core.fit.rotated import Rotated
from core.fit.solve import Solution


@dataclass(frozen=True, eq=False)
class Working:
    family: Generalised
    coefficients: np.ndarray | None = None  # that the model is linearised at; `None` to start from the target itself
    last: Solution | None = None  # under Firth's correction, the solution with these weights: it gives the leverages

    def response_and_weights(
        self, x: Matrix, actual: np.ndarray, offset: np.ndarray | float, prior: np.ndarray | float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns the working response and weights. `x` is unweighted."""
        family = self.family
        if self.coefficients is None:
            linear = family.link(mean := family.start(actual)) - offset
        else:
            mean = family.inverse_link((linear := x.times(self.coefficients)) + offset)
        variance = family.variance(mean)
        response = linear + (actual - mean) / variance
        if self.last:
            response += Rotated.of(x, self.last).leverage() * family.firth_shift(mean)
        return response, prior * variance
