"""The uncertainty of coefficients, and of any linear combination of them."""

from dataclasses import dataclass

import numpy as np

from core.distributions import f_sf, t_isf, t_sf


@dataclass(frozen=True)
class Estimate:
    """NaN stands for a number that does not exist."""

    value: float
    error: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan

    @property
    def clear(self) -> bool:
        """The interval lies on one side of zero."""
        return self.low > 0 or self.high < 0

    @property
    def spans_zero(self) -> bool:
        """There is an interval, and zero is in it. With no interval, neither this nor `clear` holds."""
        return self.low <= 0 <= self.high

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, self.error * abs(factor), low, high, self.p)


@dataclass(frozen=True, eq=False)
class Covariance:
    """The covariance is (inverse @ root) times its transpose: kept apart, the two lose no digits."""

    inverse: np.ndarray  # terms by rank
    root: np.ndarray
    blind: np.ndarray  # rank by any: directions that rest on one row or group, whose error cannot be told
    dof: int

    def errors(self, combinations: np.ndarray) -> np.ndarray:
        """The standard error of each row of `combinations` times the coefficients."""
        reach = combinations @ self.inverse
        errors = _lengths(reach @ self.root)
        return np.where(self._is_blind(reach), np.nan, errors) if self.blind.size else errors

    def _is_blind(self, reach: np.ndarray) -> np.ndarray:
        return np.abs(reach @ self.blind).max(axis=1, initial=0) > 1e-6 * np.abs(reach).max(axis=1, initial=0)

    def multiplier(self, confidence: float) -> float:
        return t_isf((1 - confidence) / 2, self.dof)

    def joint_test(self, coefficients: np.ndarray, terms: np.ndarray) -> tuple[float, float]:
        """Wald's F and its p-value, for the masked coefficients all being zero."""
        reach, count = self.inverse[terms], int(terms.sum())
        if not count or self._is_blind(reach).any():
            return np.nan, np.nan
        # Rotated to an orthonormal frame first, so that the rank speaks of the errors, not of the terms.
        frame, triangle = np.linalg.qr(reach.T)
        rotated = np.linalg.solve(triangle.T, coefficients[terms])
        whitened, _, rank, _ = np.linalg.lstsq(frame.T @ self.root, rotated, rcond=1e-7)
        f = float(whitened @ whitened / count) if rank == count else np.nan
        return f, f_sf(f, count, self.dof)


def _lengths(rows: np.ndarray) -> np.ndarray:
    """Returns each row's length. `hypot` is slow, so it gets only those whose squares would overflow or vanish."""
    with np.errstate(over="ignore"):
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    extreme = ~((lengths > 1e-140) & (lengths < 1e140))
    lengths[extreme] = np.hypot.reduce(rows[extreme], axis=1)
    return lengths


def estimates(
    values: np.ndarray, combinations: np.ndarray, covariance: Covariance | None, confidence: float
) -> list[Estimate]:
    """`values` are `combinations` times the coefficients; this adds t intervals and p-values."""
    if covariance is None:
        return [Estimate(float(value)) for value in values]
    errors = np.where(np.isnan(values), np.nan, covariance.errors(combinations))
    margins = covariance.multiplier(confidence) * errors
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        p = 2 * t_sf(np.abs(values / errors), covariance.dof)
    rows = np.column_stack([values, errors, values - margins, values + margins, p])
    return [Estimate(*row) for row in rows.tolist()]


def square_root(matrix: np.ndarray) -> np.ndarray:
    """Of a symmetric matrix with no negative eigenvalue but by rounding."""
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.sqrt(np.maximum(values, 0))
