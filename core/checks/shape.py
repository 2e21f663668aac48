"""Measures of how far values are from a bell curve. scipy.stats has their like, but is slow to import."""

import numpy as np

from core.distributions import norm_isf, norm_sf


def l_moment_ratios(values: np.ndarray) -> tuple[float, float]:
    """Returns the L-skewness and the L-kurtosis (Hosking 1990)."""
    ordered, places = np.sort(values), np.arange(len(values))
    weights = np.cumprod([(places - k) / (len(values) - 1 - k) for k in range(3)], axis=0)
    moments = np.append(ordered.mean(), weights @ ordered / len(values))
    scale, skew, tails = np.array([[-1, 2, 0, 0], [1, -6, 6, 0], [-1, 12, -30, 20]]) @ moments
    return float(skew / scale), float(tails / scale)


def shapiro_francia(values: np.ndarray) -> float:
    """Returns the p-value for normality, by Royston's (1993) approximation. It holds for 5 to 5,000 values."""
    count = len(values)
    expected = -norm_isf((np.arange(1, count + 1) - 3 / 8) / (count + 1 / 4))
    misfit, u = 1 - np.corrcoef(np.sort(values), expected)[0, 1] ** 2, np.log(count)
    mean, spread = -1.2725 + 1.0521 * (np.log(u) - u), 1.0308 - 0.26758 * (np.log(u) + 2 / u)
    return float(norm_sf((np.log(max(misfit, 1e-300)) - mean) / spread))
