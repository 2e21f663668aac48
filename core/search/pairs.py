"""Choosing the pairs of features that act together: a few at a time, by a score test on the residuals."""

import math
from itertools import combinations

import numpy as np

from core.evaluate.folds import Tick
from core.search.trial import Trial

MOST_PAIRS = 8
_AMONG, _AT_ONCE, _ROUNDS = 12, 3, 4
_MOST_TERMS = 80  # of one pair
_LEAST_SAVED = 0.004  # of the squared error
_SPREADS = np.logspace(-2, 4, 25)  # of a pair's coefficients, over their standard errors
_ROWS_FOR_SPECTRUM = 2_000


def with_pairs(trial: Trial, room: int, tick: Tick) -> Trial:
    """Returns the model with the pairs that the rows support. Together they have at most `room` terms."""
    columns = trial.columns
    names = [name for name in trial.strongest() if name not in columns.design.asked][:_AMONG]
    given = [set(block.features) for block in columns.blocks if block.features[1:]]
    sizes: dict[tuple[str, ...], int] = {
        pair: math.prod(columns.coarse[name].shape[1] for name in pair)
        for pair in combinations(sorted(names, key=list(columns.coarse).index), 2)
    }
    spectra = {
        pair: _spectrum(trial, pair)
        for pair, size in sizes.items()
        if 0 < size <= _MOST_TERMS and set(pair) not in given
    }
    # The best of many useless pairs looks good by luck, and on many rows a real one may be too slight to show.
    needed = max(1 + math.log(1 + len(spectra)), _LEAST_SAVED * len(columns.rows) / 2)
    for done in range(_ROUNDS):
        tick(done / _ROUNDS)
        present = [block.features for block in trial.columns.blocks if block.features[1:]]
        scores = {pair: _score(trial, pair, *spectrum) for pair, spectrum in spectra.items()}
        entering: list[tuple[str, ...]] = []
        for pair in sorted(scores, key=lambda pair: -scores[pair]):
            fits = sum(sizes.get(each, 0) for each in (*present, *entering, pair)) <= room
            if scores[pair] > needed and fits and len(entering) < min(_AT_ONCE, MOST_PAIRS - len(present)):
                entering.append(pair)
                del spectra[pair]
        if not entering:
            break
        trial = trial.with_pairs(entering)
        added = [place for place, block in enumerate(trial.columns.blocks) if block.features in sizes]
        added = [place for place in added if set(trial.columns.blocks[place].features) not in given]
        if added and trial.evidence(weakest := min(added, key=trial.evidence)) < needed:
            trial = trial.with_pairs([], np.arange(len(trial.columns.blocks)) == weakest)
    return trial


def _spectrum(trial: Trial, pair: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Returns the eigenvalues and eigenvectors of the pair's Gram matrix, as some of the rows estimate it."""
    some = slice(None, None, math.ceil(len(trial.weights) / _ROWS_FOR_SPECTRUM))
    product = trial.columns.product(pair, some) * np.sqrt(trial.weights[some, None])
    values, vectors = np.linalg.eigh(product.T @ product * (len(trial.weights) / len(product)))
    return np.maximum(values, 0), vectors


def _score(trial: Trial, pair: tuple[str, ...], values: np.ndarray, vectors: np.ndarray) -> float:
    """Returns how far the pair could raise the log of the marginal likelihood, with all else held still.

    The noise is measured in the rows that the pair rests on, so that an uneven spread does not pass for a pattern.
    """
    first, second = (trial.columns.coarse[name] for name in pair)
    pulls = trial.weights * trial.residuals
    along = ((first * pulls[:, None]).T @ second).ravel() @ vectors
    reach = trial.weights * np.einsum("ij,ij->i", first, first) * np.einsum("ij,ij->i", second, second)
    if not values[-1] or not reach.any():
        return 0.0
    noise = max(np.average(pulls * trial.residuals, weights=reach), trial.shrunk.scale)
    spreads = _SPREADS[:, None] / values[-1]
    return float(
        (along**2 / noise * spreads / (1 + spreads * values) - np.log1p(spreads * values)).sum(axis=1).max() / 2
    )
