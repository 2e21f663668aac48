"""The fewest rows found whose removal flips the effect or makes it unclear (Broderick, Giordano and Meager 2020).

Rows are ranked by their influence. Half as many as should be enough are dropped, the model is refitted, and the
ranking is made again. So every result is confirmed by a refit, though a smaller set may exist.
"""

from dataclasses import dataclass

import numpy as np

from core.errors import SlopewiseError
from core.explain.effects import Effects
from core.fit import sandwich
from core.fit.covariance import Estimate
from core.questions.effect.estimate import Answer

_LARGEST_SHARE, _MOST_ROWS = 0.1, 5_000
_MOST_REFITS = 40
_LAST_STEP = 0.2  # over the rows dropped so far; so short a step is foreseen well enough to take whole


@dataclass(frozen=True)
class Fragility:
    most: int  # the rows that the search would drop
    to_unclear: tuple[int, ...] | None  # positions in the table; `None` if it is unclear already, or no set was found
    to_flip: tuple[int, ...] | None
    path: tuple[tuple[int, Estimate], ...]  # the estimate after dropping so many rows


def fragility(answer: Answer) -> Fragility | None:
    """Returns `None` where rows have no simple influence: without an estimate, or under a penalty or a robust fit."""
    analysis, estimate = answer.analysis, answer.estimate
    if not analysis.spec.estimator.least_squares or not np.isfinite(estimate.value) or analysis.in_sample.exact:
        return None
    if analysis.table.frequencies is not None or analysis.spec.out_of:  # its rows are neither cases nor the file's
        return None
    most = int(np.clip(_LARGEST_SHARE * len(analysis.in_sample.rows), 1, _MOST_ROWS))
    sign, effects, path = np.sign(estimate.value), answer.effects, [(0, estimate)]
    dropped, to_unclear, to_flip = np.empty(0, int), None, None
    while len(dropped) < most and len(path) <= _MOST_REFITS and not to_flip:
        pulls = sign * _influence(answer, effects)
        order = np.argsort(-pulls, kind="stable")[: most - len(dropped)]
        goal = min(abs(estimate.low), abs(estimate.high)) if estimate.clear and not to_unclear else abs(estimate.value)
        reached = np.cumsum(pulls[order])
        # Influence understates what many rows do together, but not by half. A hopeless search still draws its path.
        hopeless = 2 * reached.max() < goal
        enough = int(np.searchsorted(np.maximum.accumulate(reached), goal)) + 1
        step = enough if enough <= _LAST_STEP * len(dropped) else (enough + 1) // 2
        dropped = np.append(dropped, effects.analysis.in_sample.rows[order[: None if hopeless else step]])
        try:
            effects = Effects(analysis.refitted(answer.with_same_errors(analysis.spec), dropped))
        except SlopewiseError:
            break
        if not np.isfinite((estimate := answer.estimand.of(effects)).value):
            break
        path.append((len(dropped), estimate))
        to_flip = tuple(dropped.tolist()) if sign * estimate.value <= 0 else None
        if answer.estimate.clear and not to_unclear and (to_flip or estimate.spans_zero):
            to_unclear = tuple(dropped.tolist())
    return Fragility(most, to_unclear, to_flip, tuple(path))


def _influence(answer: Answer, effects: Effects) -> np.ndarray:
    """Returns how far the estimate would fall without each row."""
    design, table, in_sample = effects.design, effects.analysis.table, effects.analysis.in_sample
    inverse = effects.analysis.model.solution.inverse
    direction = inverse @ (inverse.T @ answer.estimand.margin(effects)[:-1])
    reach = design.per_row(in_sample.rows, lambda some: design.system(table, some).x.times(direction))
    return reach * sandwich.left_out_residuals(in_sample.weighted, in_sample.leverage)
