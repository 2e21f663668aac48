"""Cluster-robust covariances, built from a few whole clusters at a time. `q` is that of `sandwich.py`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from core.fit.sandwich import has_unit_leverage, left_out_residuals
from core.pacing import checkpoint

Rotate = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # from some rows' places to their q and residuals


@dataclass(frozen=True, eq=False)
class Clusters:
    """What some clusters add to the covariance."""

    # A row for each: the sum of q times the residuals or, for the jackknife, how far the coefficients move without it.
    scores: np.ndarray
    # A row for each direction in which the fit rests on one cluster alone, such as that cluster's own dummy. Its
    # residuals sum to zero along such a direction whatever the noise, so no sandwich can measure the error there.
    blind: np.ndarray


def filling_and_blind(batches: Iterable[Clusters], rank: int, jackknife: bool) -> tuple[np.ndarray, np.ndarray]:
    """Returns the sandwich's filling, and the blind directions as columns. There must be two clusters or more.

    The jackknife is CV3 in MacKinnon, Nielsen and Webb (2023).
    """
    filling, blind, count = np.zeros((rank, rank)), [], 0
    for batch in batches:
        filling += batch.scores.T @ batch.scores
        blind.append(batch.blind)
        count += len(batch.scores)
    correction = (count - 1) / count if jackknife else count / (count - 1)
    return filling * correction, np.concatenate(blind).T


def in_batches(
    rotate: Rotate, codes: np.ndarray, block_rows: int, jackknife: bool
) -> Iterator[tuple[np.ndarray, Clusters]]:
    """Yields the codes of some clusters with what they add. It never holds more than `block_rows` rows of q."""
    order, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes).tolist():
        alike, at_once = np.flatnonzero(sizes == size), max(1, block_rows // size)
        for first in range(0, len(alike), at_once):
            checkpoint()
            some = alike[first : first + at_once]
            places = order[starts[some, None] + np.arange(size)]
            if size > block_rows:
                yield some, _of_large(rotate, places[0], block_rows, jackknife)
            else:
                q, residuals = rotate(places.ravel())
                yield some, _of_rows(q.reshape(*places.shape, -1), residuals.reshape(places.shape), jackknife)


def of_grams(grams: np.ndarray, sums: np.ndarray, jackknife: bool) -> Clusters:
    """Returns what clusters add, given each one's q'q and its sum of q times the residuals."""
    solved, _, blind = _without_own_pull(grams, sums, jackknife)
    return Clusters(solved, blind)


def _of_large(rotate: Rotate, places: np.ndarray, block_rows: int, jackknife: bool) -> Clusters:
    gram = total = np.zeros(())
    for first in range(0, len(places), block_rows):
        checkpoint()
        q, residuals = rotate(places[first : first + block_rows])
        gram, total = gram + q.T @ q, total + residuals @ q
    return of_grams(gram[None], total[None], jackknife)


def _of_rows(q: np.ndarray, residuals: np.ndarray, jackknife: bool) -> Clusters:
    """`q` is clusters by rows by terms. Of qq' and q'q, which give the same answer, the smaller is used."""
    _, rows, terms = q.shape
    if not jackknife and not has_unit_leverage(np.einsum("grt,grt->g", q, q)).any():
        return Clusters(np.vecmat(residuals, q), np.empty((0, terms)))
    q = np.ascontiguousarray(q)
    if rows > terms:
        return of_grams(q.mT @ q, np.vecmat(residuals, q), jackknife)
    solved, owners, blind = _without_own_pull(q @ q.mT, residuals, jackknife)
    return Clusters(np.vecmat(solved, q), np.vecmat(blind, q[owners]))


def _without_own_pull(
    hats: np.ndarray, values: np.ndarray, jackknife: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns (I − hat)⁺ values for the jackknife, or else the values as they are.

    With them come the eigenvectors of eigenvalue 1, after the cluster that each belongs to. Only a cluster whose
    leverages add up to 1 can have one, so the others get a plain solve, which is many times quicker.
    """
    heavy = has_unit_leverage(np.trace(hats, axis1=1, axis2=2))
    shares, vectors = np.linalg.eigh(hats[heavy])
    solved = values.copy()
    if jackknife:
        solved[~heavy] = np.linalg.solve(np.eye(hats.shape[1]) - hats[~heavy], values[~heavy, :, None])[..., 0]
        solved[heavy] = np.matvec(vectors, left_out_residuals(np.vecmat(values[heavy], vectors), shares))
    owners, which = np.nonzero(has_unit_leverage(shares))
    return solved, np.flatnonzero(heavy)[owners], vectors[owners, :, which]
