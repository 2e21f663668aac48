"""A series as a sum of independent Gaussian sources, each with a variance that is estimated.

This is a state-space model written as one normal distribution, so a single Cholesky factor gives its likelihood, its
one-step errors, and its forecasts from any date (Rasmussen and Williams 2006, chapters 2 and 5).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import scipy

from core.pacing import checkpoint

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]  # the covariance of two periods, by their places; broadcasts

_PRIOR_SD = 2.0  # of each log standard deviation
MOST_TUNED = 750  # the variances are estimated from this many of the latest periods
_JITTER = 1e-12  # keeps the factor defined for a series with no noise at all
_BLOCK = 128


@dataclass(frozen=True, eq=False)
class Normal:
    mean: np.ndarray
    covariance: np.ndarray

    def times(self, weights: np.ndarray) -> "Normal":
        return Normal(weights @ self.mean, weights @ self.covariance @ weights.T)

    def part(self, places: slice) -> "Normal":
        return Normal(self.mean[places], self.covariance[places, places].copy())

    @property
    def errors(self) -> np.ndarray:
        return np.sqrt(np.maximum(self.covariance.diagonal(), 0))


@dataclass(frozen=True, eq=False)
class Source:
    """Columns whose coefficients have one variance, and move over time as the kernel says."""

    part: str  # what it is shown as, such as the trend
    log_sd: float
    columns: np.ndarray | None = None  # None: a single column of ones
    kernel: Kernel | None = None  # None: the coefficients never move
    tuned: bool = True

    def shape(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Returns the covariance of two sets of periods, for a standard deviation of 1."""
        over_time = self.kernel(a[:, None], b) if self.kernel else np.ones((1, 1))
        if self.columns is None:
            return np.broadcast_to(over_time, (len(a), len(b)))
        loadings = self.columns[a] @ self.columns[b].T
        return loadings * over_time if self.kernel else loadings

    @property
    def variance(self) -> float:
        return float(np.exp(2 * self.log_sd))


def covariance(sources: Sequence[Source], a: np.ndarray, b: np.ndarray, lower: bool = False) -> np.ndarray:
    """With `lower`, `b` is `a`, and only the lower triangle is filled in."""
    found = np.zeros((len(a), len(b)))
    for first in range(0, len(a), _BLOCK):  # a block stays in the processor's cache
        rows, width = slice(first, first + _BLOCK), first + _BLOCK if lower else len(b)
        for source in sources:
            found[rows, :width] += source.variance * source.shape(a[rows], b[:width])
    return found


def _cholesky(matrix: np.ndarray) -> np.ndarray:
    """Reads the lower triangle, and overwrites it."""
    matrix[np.diag_indices(len(matrix))] *= 1 + _JITTER
    return scipy.linalg.cholesky(matrix.T, overwrite_a=True, check_finite=False).T


def _whitened(factor: np.ndarray, values: np.ndarray) -> np.ndarray:
    return scipy.linalg.solve_triangular(factor, values, lower=True, check_finite=False)


def tuned(sources: Sequence[Source], y: np.ndarray, other_start: np.ndarray | None = None) -> list[Source]:
    """Returns the sources with the variances of greatest posterior density. Their present ones are the prior's centre.

    The search is Newton's, with the average information for the Hessian (Gilmour, Thompson and Cullis 1995).
    """
    seen = np.flatnonzero(~np.isnan(y))[-MOST_TUNED:]
    y, size, free = y[seen], len(seen), [source for source in sources if source.tuned]
    fixed = covariance([source for source in sources if not source.tuned], seen, seen)
    shapes, usual = np.empty((len(free), size, size)), np.array([source.log_sd for source in free])
    for shape, source in zip(shapes, free, strict=True):
        shape[:] = source.shape(seen, seen)
    flat = shapes.reshape(len(free), -1)

    @lru_cache(2)
    def fitted(log_sds: tuple[float, ...]) -> tuple[float, np.ndarray, np.ndarray]:
        checkpoint()
        variances, from_usual = np.exp(2 * np.array(log_sds)), (log_sds - usual) / _PRIOR_SD
        try:
            factor = _cholesky(fixed + (variances @ flat).reshape(size, size))
        except np.linalg.LinAlgError:
            return np.inf, np.zeros(len(free)), np.eye(len(free))
        errors = _whitened(factor, y)
        loss = np.log(factor.diagonal()).sum() + (errors @ errors + from_usual @ from_usual) / 2
        half = scipy.linalg.lapack.dpotri(factor.T)[0].T  # the lower triangle of the inverse
        weights = scipy.linalg.cho_solve((factor.T, False), y, check_finite=False)
        pulls = (shapes.reshape(-1, size) @ weights).reshape(len(free), size) * variances[:, None]
        half[np.diag_indices(size)] /= 2
        gradient = 2 * variances * (flat @ half.ravel()) - pulls @ weights + from_usual / _PRIOR_SD
        pulls = _whitened(factor, pulls.T)
        return float(loss), gradient, 2 * pulls.T @ pulls + np.eye(len(free)) / _PRIOR_SD**2

    start = min([usual] if other_start is None else [usual, other_start], key=lambda each: fitted(tuple(each))[0])
    found = scipy.optimize.minimize(
        lambda log_sds: fitted(tuple(log_sds))[:2],
        start,
        method="dogleg",
        jac=True,
        hess=lambda log_sds: fitted(tuple(log_sds))[2],
        options={"gtol": 0.3, "maxiter": 25, "initial_trust_radius": 2.0, "max_trust_radius": 4.0},
    )
    log_sds = iter(found.x.tolist())
    return [replace(source, log_sd=next(log_sds)) if source.tuned else source for source in sources]


class Posterior:
    """What the values of a series say of its sources. Nothing that it gives for a date has seen a later value."""

    def __init__(self, sources: Sequence[Source], y: np.ndarray) -> None:
        self.sources, self.seen = sources, np.flatnonzero(~np.isnan(y))
        self._factor = _cholesky(covariance(sources, self.seen, self.seen, lower=True))
        self.errors = _whitened(self._factor, y[self.seen])  # of each from those before, in standard deviations

    @property
    def log_densities(self) -> np.ndarray:
        """That of each value given those before it, less a constant."""
        return -np.log(self._factor.diagonal()) - self.errors**2 / 2

    def _of(self, part: str) -> list[Source]:
        return [source for source in self.sources if source.part == part]

    def forecasts(self, starts: Sequence[int], horizon: int, apart: str) -> dict[int, Normal]:
        """Returns for each start the next periods without the part `apart`, and then that part's coefficients."""
        others, own = [source for source in self.sources if source.part != apart], self._of(apart)
        ahead = np.arange(starts[0], starts[-1] + horizon)
        prior, crossed = self._coefficients(own, starts[0])
        gains = _whitened(self._factor, np.hstack([covariance(others, self.seen, ahead), crossed]))
        found = {}
        for start in starts:
            own_places = np.r_[start - starts[0] : start - starts[0] + horizon, len(ahead) : gains.shape[1]]
            periods = np.arange(start, start + horizon)
            joint = scipy.linalg.block_diag(covariance(others, periods, periods), prior)
            found[start] = self._updated(joint, gains[: np.searchsorted(self.seen, start), own_places])
        return found

    def coefficients(self, part: str, place: int) -> Normal:
        """Returns those of the columns that a part's sources share, in one period."""
        prior, crossed = self._coefficients(self._of(part), place)
        return self._updated(prior, _whitened(self._factor, crossed))

    def values(self, part: str, places: np.ndarray) -> Normal:
        own = self._of(part)
        gains = _whitened(self._factor, covariance(own, self.seen, places))
        return self._updated(covariance(own, places, places), gains)

    def means(self, places: np.ndarray, apart: Sequence[str]) -> dict[str, np.ndarray]:
        """Returns what each part but those `apart` adds in these periods."""
        weights = scipy.linalg.solve_triangular(self._factor, self.errors, "T", lower=True, check_finite=False)
        parts = dict.fromkeys(source.part for source in self.sources if source.part not in apart)
        return {part: covariance(self._of(part), places, self.seen) @ weights for part in parts}

    def _coefficients(self, sources: list[Source], place: int) -> tuple[np.ndarray, np.ndarray]:
        """Returns the coefficients' prior covariance, and their covariance with the values."""
        columns, places = sources[0].columns, np.append(self.seen, place)
        assert columns is not None
        over_time = np.zeros(len(places))
        for source in sources:
            over_time += source.variance * (source.kernel(places, places[-1:]) if source.kernel else 1)
        return over_time[-1] * np.eye(columns.shape[1]), columns[self.seen] * over_time[:-1, None]

    def _updated(self, prior: np.ndarray, gains: np.ndarray) -> Normal:
        return Normal(self.errors[: len(gains)] @ gains, prior - gains.T @ gains)
