"""The shape of a curve in words, such as "rises until about 40, then levels off"."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

_TURN = 0.15  # how far it must come back, as a share of its whole height
_LEVEL, _LONG = 0.1, 0.3  # a stretch is level if it has that share of a rise, over that share of the width
_MOST_TURNS = 2


def shape(x: np.ndarray, y: np.ndarray, shown: Callable[[float], str], noise: float = 0) -> str:
    """Returns what y does as x rises. y must vary. `shown` writes a value of x. A move within `noise` is no turn."""
    turns = _turns(y, float(np.clip(noise, _TURN * np.ptp(y), np.ptp(y) / 2)))
    ways = ["rises" if y[end] > y[start] else "falls" for start, end in pairwise(turns)]
    if len(ways) > _MOST_TURNS + 1:
        return f"goes up and down several times, and is highest at about {shown(x[y.argmax()])}"
    stops = [f"{way} until about {shown(x[end])}" for way, end in zip(ways[:-1], turns[1:], strict=False)]
    start, end = _moving(y, turns[0], turns[1])[0], _moving(y, turns[-2], turns[-1])[1]
    opening = [f"stays level until about {shown(x[start])}"] if x[start] - x[0] > _LONG * np.ptp(x) else []
    if x[-1] - x[end] > _LONG * np.ptp(x):
        return ", then ".join([*opening, *stops, f"{ways[-1]} until about {shown(x[end])}", "levels off"])
    if opening or stops:
        return ", then ".join([*opening, *stops, ways[-1]])
    first_half = (np.interp((x[0] + x[-1]) / 2, x, y) - y[0]) / (y[-1] - y[0])
    pace = ", fast at first and then more slowly" if first_half > 0.65 else ", slowly at first and then faster"
    return ways[0] + pace * bool(abs(first_half - 0.5) > 0.15)


def _turns(y: np.ndarray, enough: float) -> list[int]:
    """Returns the places of the tops and bottoms in turn, from end to end. Small wiggles are ignored."""
    first = int(np.argmax(np.maximum.accumulate(y) - np.minimum.accumulate(y) > enough))
    way = np.sign(y[first] - y[0])
    turns = [int(np.argmin(way * y[: first + 1])), first]
    for place in range(first + 1, len(y)):
        if way * (y[place] - y[turns[-1]]) > 0:
            turns[-1] = place
        elif way * (y[turns[-1]] - y[place]) > enough:
            turns.append(place)
            way = -way
    return turns


def _moving(y: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """Returns where a rise or fall gets going, and where it is all but over."""
    done = (y[start : end + 1] - y[start]) / (y[end] - y[start])
    return start + int(np.argmax(done > _LEVEL)) - 1, start + int(np.argmax(done > 1 - _LEVEL))
