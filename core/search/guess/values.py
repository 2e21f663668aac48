"""Clues in a column's own values. An outcome varies freely, while a factor was set or describes a group."""

import numpy as np

from core.search.guess.candidates import Candidates, Clues

_RARE = 0.04  # the share of the rows with the rarer of two values


def value_clues(candidates: Candidates) -> Clues:
    values, counts, distinct, two = candidates.values, candidates.counts, candidates.distinct, candidates.two_valued
    shares = [own / max(1, own.sum()) for own in counts]
    counts_up = ~two & candidates.whole & (values.min() == 0)

    steps = candidates.leading_values.diff()
    rises, falls, repeats = (steps > 0).sum(), (steps < 0).sum(), (steps == 0).sum() / steps.count().clip(1)
    by_chance = np.array([own @ own for own in shares])  # how often a row would repeat the one above it
    return {
        "yes/no": two,
        "many values": np.log(np.maximum(distinct, 1)) / np.log(2 + distinct.max()),
        "counts from zero": counts_up & ((values == 0).sum() > 0.1 * values.count()),
        "goes below zero": values.min() < 0,
        "rare event": two & np.array([own.min(initial=1) < _RARE for own in shares]),
        "values equally common": [len(n) > 2 and n.mean() > 2 and n.std() < n.mean() / 4 for n in counts],
        "sorted": (rises == 0) | (falls == 0),
        "rises and restarts": ~two & (falls > 0) & (rises > 3 * falls),
        "comes in runs": repeats > by_chance + 0.6 * (1 - by_chance),
    }
