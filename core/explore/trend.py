"""How one number runs along another: the smooth that is drawn, and the words that are true of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from core.explain.shapes import shape
from core.explore.relations import standardized
from core.explore.view import NO_VALUE, OTHERS, Variable
from core.rows.sampling import sample
from core.words import listing, quoted

_MANY_ROWS, _MOST_SMOOTHED, _MOST_ROWS = 1_000, 4_000, 20_000
_LINE_POINTS, _FEW_VALUES = 40, 12
_CLEAR, _SURE = 0.05, 0.01  # p-values: for a slope, and for a bend
_BEND, _SLIGHT = 0.02, 0.2  # the share of the variation that a bend adds; a correlation
_VERBS = {1: "rises", -1: "falls"}


@dataclass(frozen=True, eq=False)
class Trend:
    x: np.ndarray  # the smooth, in positions on the axes
    y: np.ndarray
    correlation: float = 0.0
    direction: int = 0  # of the straight line, or 0 if chance could give it
    bends: bool = False
    fragile: bool = False  # the ranks do not bear that direction out
    noise: float = 0.0  # how far chance could move the smooth's least sure point


def smooth(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the lowess curve; or the mean at each value of x, where x takes only a few."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    distinct, places = np.unique(x, return_inverse=True)
    if len(distinct) <= min(_FEW_VALUES, max(2, len(x) // 5)):
        return distinct, np.bincount(places, y) / np.bincount(places)
    some = sample(len(x), _MOST_SMOOTHED)
    x, y, places = x[some], y[some], places[some]
    along = np.unique(np.quantile(x, np.linspace(0.005, 0.995, _LINE_POINTS), method="nearest"))
    # The window must reach past the largest run of ties.
    window = min(1.0, max(0.3 if len(x) > _MANY_ROWS else 0.5, 8 / len(x), 1.3 * np.bincount(places).max() / len(x)))
    with np.errstate(all="ignore"):
        level = lowess(y, x, window, it=0, xvals=along)
    return along[np.isfinite(level)], level[np.isfinite(level)]


def _slope(x: np.ndarray, y: np.ndarray, spent: int = 2) -> tuple[float, int]:
    """Returns the correlation, and its sign if that is clear."""
    if len(x) <= spent or x.min() == x.max() or y.min() == y.max():
        return 0.0, 0
    r, spare = float(np.mean(standardized(x) * standardized(y))), len(x) - spent
    return r, int(np.sign(r)) * bool(fdtrc(1, spare, r**2 * spare / max(1 - r**2, 1e-16)) < _CLEAR)


def trend(x: np.ndarray, y: np.ndarray) -> Trend:
    some = sample(len(x), _MOST_ROWS)
    x, y = x[some], y[some]
    along, level = smooth(x, y)
    r, direction = _slope(x, y)
    if len(x) < 7 or len(along) < 3 or y.min() == y.max():
        return Trend(along, level, r, direction)
    size = np.abs(y).max()
    left = max(float(np.mean((y / size - np.interp(x, along, level / size)) ** 2) / np.var(y / size)), 1e-16)
    more, gain = min(len(along) - 2, 5 if len(x) > _MANY_ROWS else 3), 1 - r**2 - left
    spare = len(x) - 2 - more
    bends = gain > _BEND and fdtrc(more, spare, gain / more / (left / spare)) < _SURE
    ranked, _ = _slope(*(pd.Series(values).rank().to_numpy() for values in (x, y)))
    alone = np.max(standardized(x) ** 2) > 0.8 * (len(x) - 1) if direction else False
    fragile, sizes = alone or (abs(r) > 0.3 and ranked / r < 0.3), np.unique(x, return_counts=True)[1]
    noise = 2 * np.sqrt(left / sizes.min()) * size * np.std(y / size) if len(sizes) == len(along) <= _FEW_VALUES else 0
    return Trend(along, level, r, direction, bool(bends), bool(fragile), float(noise))


def in_words(found: Trend, across: Variable, what: str) -> str:
    """Returns a sentence without its full stop. `what` is the thing that is shown."""
    opening = "Over time" if across.is_time else f"As {across.name} goes up"
    if found.fragile and found.direction:
        way = _VERBS[found.direction].removesuffix("s")
        return f"A few far-out rows make {what} seem to {way} with {across.name}; the rest hardly show it"
    if found.bends:
        course = shape(found.x, found.y, lambda at: across.shown(float(across.at(np.array(at))), 2), found.noise)
        return f"{opening}, {what} {course}"
    if not found.direction:
        return f"{opening}, {what} shows no clear pattern"
    return f"{opening}, {what} {_VERBS[found.direction]}" + (" only slightly" * (abs(found.correlation) < _SLIGHT))


def _directions(x: np.ndarray, y: np.ndarray, groups: Variable) -> dict[str, int]:
    own = ((name, groups.values == k) for k, name in enumerate(groups.levels) if name not in (OTHERS, NO_VALUE))
    return {name: _slope(x[rows], y[rows])[1] for name, rows in own if rows.sum() > 2}


def reverses(x: np.ndarray, y: np.ndarray, direction: int, groups: Variable) -> bool:
    """Returns whether the slope within the groups is clearly against this direction, and no group's is with it."""
    sizes = np.maximum(np.bincount(groups.values), 1)
    own_x, own_y = (values - (np.bincount(groups.values, values) / sizes)[groups.values] for values in (x, y))
    r, pooled = _slope(own_x, own_y, 1 + len(sizes))
    return (
        bool(direction)
        and pooled == -direction
        and abs(r) > 0.1
        and direction not in _directions(x, y, groups).values()
    )


def within(x: np.ndarray, y: np.ndarray, whole: Trend, groups: Variable) -> str:
    """Returns a sentence on the slopes within groups, or an empty text if there is nothing to add."""
    ways, direction = _directions(x, y, groups), whole.direction
    if reverses(x, y, direction, groups):
        return f"But the slope reverses within groups: among rows with the same {groups.name}, it {_VERBS[-direction]}."
    against = {way: [quoted(name) for name in ways if ways[name] == way] for way in _VERBS if way != direction}
    if said := [f"{_VERBS[way]} for {listing(names)}" for way, names in against.items() if names]:
        return f"By {groups.name}, it mainly {' and '.join(said)}."
    if direction and ways and all(ways.values()) and not whole.bends:
        return f"So it does among rows with the same {groups.name}."
    return (
        f"Among rows with the same {groups.name}, it has no clear direction."
        if direction and not any(ways.values())
        else ""
    )
