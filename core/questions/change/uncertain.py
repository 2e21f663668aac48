"""Some estimates with their joint uncertainty, in one form for every method."""

import math
from dataclasses import dataclass

import numpy as np

from core.distributions import t_isf, t_sf
from core.fit.covariance import Estimate


@dataclass(frozen=True, eq=False)
class Uncertain:
    values: np.ndarray
    # Any rows by `values`. With `dof`, its Gram matrix is their covariance. Without, each row is a placebo's estimates.
    draws: np.ndarray
    dof: int | None
    confidence: float  # which placebos may not reach

    def of(self, weights: np.ndarray) -> Estimate:
        """Returns a weighted sum of the values."""
        used = weights != 0
        value, draws = float(self.values[used] @ weights[used]), self.draws[:, used] @ weights[used]
        if not len(draws := draws[np.isfinite(draws)]) or self.dof == 0:
            return Estimate(value)
        if self.dof is None:
            sizes, error = np.sort(np.abs(draws)), float(np.sqrt(np.mean(draws**2)))
            reach = float(sizes[min(len(sizes), math.ceil(self.confidence * (len(sizes) + 1) - 1e-9)) - 1])
            p = (1 + int(np.count_nonzero(sizes >= abs(value)))) / (1 + len(sizes))
        else:
            error = float(np.linalg.norm(draws))
            reach = error * t_isf((1 - self.confidence) / 2, self.dof)
            p = 2 * t_sf(abs(value) / error, self.dof) if error else math.nan
        return Estimate(value, error, value - float(reach), value + float(reach), float(p))

    def __getitem__(self, place: int) -> Estimate:
        return self.of(1.0 * (np.arange(len(self.values)) == place))
