"""One round of iteratively reweighted least squares: the weighted problem whose solution is the next Newton step."""

from dataclasses import dataclass

import numpy as np

from core.families.generalised import Generalised


@dataclass(frozen=True, eq=False)
class Working:
    family: Generalised
    coefficients: np.ndarray | None = None  # that the model is linearised at; `None` to start from the target itself
    inverse: np.ndarray | None = None  # under Firth's correction, the last round's R⁻¹, which gives the leverages

    def response_and_weights(
        self, columns: np.ndarray, actual: np.ndarray, offset: np.ndarray | float, prior: np.ndarray | float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns the working response and weights. `columns` is the transpose of X."""
        family = self.family
        if self.coefficients is None:
            linear = family.link(mean := family.start(actual)) - offset
        else:
            mean = family.inverse_link((linear := self.coefficients @ columns) + offset)
        variance = family.variance(mean)
        response = linear + (actual - mean) / variance
        if self.inverse is not None:
            response += ((self.inverse.T @ columns) ** 2).sum(axis=0) * family.firth_shift(mean)
        return response, prior * variance
