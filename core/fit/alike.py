"""Do a model's residuals go together within groups?"""

from dataclasses import dataclass

import numpy as np

from core.distributions import f_sf


@dataclass(frozen=True)
class Alike:
    """A one-way analysis of variance."""

    correlation: float  # the intraclass correlation
    design_effect: float  # the variance of their mean, over that of as many unrelated rows
    p: float
    smooth: bool  # groups with neighbouring codes miss alike too, as the values of an amount would

    @classmethod
    def of(cls, residuals: np.ndarray, codes: np.ndarray) -> "Alike":
        """The codes run from 0 with no gap, in the order of the groups' values. Some group must have two rows."""
        residuals, sizes = residuals - residuals.mean(), np.bincount(codes)
        sums = np.bincount(codes, residuals) / np.sqrt(sizes)
        top, bottom, between = len(sizes) - 1, len(codes) - len(sizes), float(sums @ sums)
        f = (between / top) / (max(residuals @ residuals - between, 1e-12 * between, 1e-300) / bottom)
        correlation = (f - 1) / (f - 1 + (len(codes) - sizes @ sizes / len(codes)) / top)
        design_effect = 1 + correlation * (sizes @ sizes / len(codes) - 1)
        curve = np.vander(np.linspace(-1, 1, len(sizes)), 3) * np.sqrt(sizes)[:, None]
        along_curve = np.linalg.norm(np.linalg.qr(curve)[0].T @ sums) ** 2
        # Among few groups, neighbours are often alike by chance.
        smooth = along_curve > 0.7 * between or sums[1:] @ sums[:-1] > max(0.5, 2 / np.sqrt(len(sizes))) * between
        return cls(correlation, design_effect, f_sf(f, top, bottom), bool(smooth))
