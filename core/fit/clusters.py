"""Cluster-robust covariances, built from a few whole clusters at a time. `q` is that of `sandwich.py`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from core.fit.rotated import Rotated
from core.fit.sandwich import has_unit_leverage, left_out_residuals
from core.pacing import checkpoint
from core.threads import map_threads

Rotate = Callable[[np.ndarray], tuple[Rotated, np.ndarray]]  # from some rows' places to their q and residuals
_MOST_CELLS = 400_000  # of q, written out
_LIGHT, _MOST_SOLVED = 0.3, 32  # a cluster's sum of leverages; its rows or terms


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
    """Yields the codes of some clusters of one size, with what they add. A batch has at most `block_rows` rows."""
    order, sizes = np.argsort(codes), np.bincount(codes)
    starts, batches = np.cumsum(sizes) - sizes, []
    for size in np.unique(sizes).tolist():
        alike, at_once = np.flatnonzero(sizes == size), int(np.clip(block_rows // size, 1, 2_000))
        batches += [alike[first : first + at_once] for first in range(0, len(alike), at_once)]

    def added(some: np.ndarray) -> Clusters:
        places = np.sort(order[starts[some, None] + np.arange(size := sizes[some[0]])])
        if size > block_rows:
            return _of_large(rotate, places[0], block_rows, jackknife)
        return _of_alike(*rotate(places.ravel()), len(some), jackknife)

    return zip(batches, map_threads(added, batches, len(codes) > block_rows), strict=True)


def _of_alike(q: Rotated, residuals: np.ndarray, count: int, jackknife: bool) -> Clusters:
    """The rows are those of `count` clusters of one size, in turn."""
    size = len(q) // count
    owners, heaviest = np.arange(count).repeat(size), q.leverage().reshape(count, size).sum(axis=1).max()
    if not jackknife and not has_unit_leverage(heaviest):
        return Clusters(q.sums_by(residuals, owners, count), np.empty((0, q.width)))
    if heaviest < _LIGHT and min(size, q.width) > _MOST_SOLVED:
        total = term = q.sums_by(residuals, owners, count)
        while np.abs(term).max() > 1e-13 * np.abs(total).max():  # (I − q'q)⁻¹ is the sum of the powers of q'q
            total = total + (term := q.sums_by(q.times_own(term, owners), owners, count))
        return Clusters(total, np.empty((0, q.width)))
    step, found = size * max(1, _MOST_CELLS // (size * q.width)), []
    for first in range(0, len(q), step):
        own, misses = q.take(some := slice(first, first + step)), residuals[some]
        if len(own) == size > q.width:
            found.append(of_grams(own.gram()[None], own.sums(misses)[None], jackknife))
        else:
            found.append(_of_rows(own.array().reshape(-1, size, q.width), misses.reshape(-1, size), jackknife))
    return Clusters(np.concatenate([each.scores for each in found]), np.concatenate([each.blind for each in found]))


def of_grams(grams: np.ndarray, sums: np.ndarray, jackknife: bool) -> Clusters:
    """Returns what clusters add, given each one's q'q and its sum of q times the residuals."""
    solved, _, blind = _without_own_pull(grams, sums, jackknife)
    return Clusters(solved, blind)


def _of_large(rotate: Rotate, places: np.ndarray, block_rows: int, jackknife: bool) -> Clusters:
    gram = total = np.zeros(())
    for first in range(0, len(places), block_rows):
        checkpoint()
        q, residuals = rotate(places[first : first + block_rows])
        gram, total = gram + q.gram(), total + q.sums(residuals)
    return of_grams(gram[None], total[None], jackknife)


def _of_rows(q: np.ndarray, residuals: np.ndarray, jackknife: bool) -> Clusters:
    """`q` is clusters by rows by terms. Of qq' and q'q, which give the same answer, the smaller is used."""
    _, rows, terms = q.shape
    q = np.ascontiguousarray(q)
    if rows > terms:
        return of_grams(q.mT @ q, np.vecmat(residuals, q), jackknife)
    solved, owners, blind = _without_own_pull(q @ q.mT, residuals, jackknife)
    return Clusters(np.vecmat(solved, q), np.vecmat(blind, q[owners]))


def _without_own_pull(
    hats: np.ndarray, values: np.ndarray, jackknife: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns (I − hat)⁺ values for the jackknife, or else the values as they are.

    With them come the eigenvectors of eigenvalue 1, after the cluster that each belongs to. Only a hat whose
    squares add up to 1 can have one, so the others get a plain solve, which is many times quicker.
    """
    heavy = has_unit_leverage(np.sqrt(np.einsum("gij,gij->g", hats, hats)))
    shares, vectors = np.linalg.eigh(hats[heavy])
    solved = values.copy()
    if jackknife:
        solved[~heavy] = np.linalg.solve(np.eye(hats.shape[1]) - hats[~heavy], values[~heavy, :, None])[..., 0]
        solved[heavy] = np.matvec(vectors, left_out_residuals(np.vecmat(values[heavy], vectors), shares))
    owners, which = np.nonzero(has_unit_leverage(shares))
    return solved, np.flatnonzero(heavy)[owners], vectors[owners, :, which]
