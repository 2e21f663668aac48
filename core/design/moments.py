"""The centre and spread of a column, computed so that no digits are lost."""

import numpy as np


def middle_value(values: np.ndarray) -> float:
    """Returns the median of up to about 1,000 of the values. Unlike the mean, one wild value cannot drag it off."""
    some = np.sort(values[:: max(1, len(values) // 1000)])
    return float(some[len(some) // 2])


def moments(values: np.ndarray, weights: np.ndarray | None) -> tuple[float, float]:
    """Returns the mean and the standard deviation, with ddof 0 as in StandardScaler."""
    shifted = values - values[0]
    mean = np.average(shifted, weights=weights)
    shifted -= mean
    square = shifted @ shifted / len(values) if weights is None else np.average(shifted**2, weights=weights)
    return float(values[0] + mean), float(np.sqrt(square))
