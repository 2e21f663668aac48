"""Downhill or in one step: gradient descent beside the exact solution, on the six points of `by_hand`."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.charts import base
from core.charts.fixed_axes import FixedAxes, stack
from core.lessons.by_hand import X, Y, best_line
from core.lessons.data import equation
from core.words import count

RATES = (0.005, 0.01, 0.02, 0.04, 0.06, 0.07, 0.1, 0.3, 0.5, 0.9, 1.1)
_START = np.array([6.0, 3.0])  # intercept and slope: the same line, scaled or not
_MOST_STEPS = 10_000
_DRAWN_STEPS = 150
_ARRIVED, _LOST = 1e-4, 1e4  # the furthest that a prediction is from the exact one


class Outcome(Enum):
    ARRIVED = auto()
    DIVERGED = auto()
    STILL_GOING = auto()


@dataclass(frozen=True, eq=False)
class Descent:
    scaled: bool
    path: np.ndarray  # a row per step: the two coefficients of `_columns`
    outcome: Outcome

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def line(self) -> tuple[float, float]:
        """Where it ends, as an intercept and a slope in the units of x."""
        intercept, slope = np.linalg.solve(_change(self.scaled), self.path[-1])
        return intercept, slope


def _columns(scaled: bool) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), (X - X.mean()) / X.std() if scaled else X])


def _change(scaled: bool) -> np.ndarray:
    """From an intercept and a slope to the coefficients of `_columns`."""
    return np.array([[1, X.mean()], [0, X.std()]]) if scaled else np.eye(2)


def descend(rate: float, scaled: bool) -> Descent:
    columns, path, outcome = _columns(scaled), [_change(scaled) @ _START], Outcome.STILL_GOING
    exact = _columns(False) @ best_line()
    for _ in range(_MOST_STEPS):
        predicted = columns @ path[-1]
        if not _ARRIVED < (gap := np.abs(predicted - exact).max()) < _LOST:
            outcome = Outcome.ARRIVED if gap <= _ARRIVED else Outcome.DIVERGED
            break
        path.append(path[-1] - rate * 2 * columns.T @ (predicted - Y) / len(Y))
    return Descent(scaled, np.array(path), outcome)


def sentences(descent: Descent) -> tuple[str, ...]:
    steps = count(descent.steps, "step")
    ending = {
        Outcome.ARRIVED: f"After {steps} it reaches {equation(*descent.line)}, which the formula finds in one.",
        Outcome.DIVERGED: f"Each step overshoots more than the last, so we stopped after {steps}: lower the rate.",
        Outcome.STILL_GOING: f"After {steps} it has still not settled.",
    }
    return (
        "Each ring joins lines of equal error, and gradient descent keeps stepping down the steepest way.",
        ending[descent.outcome],
        "Scaled, the valley is round and the way down is straight; the best line is the same."
        if descent.scaled
        else "Unscaled, the valley is long and narrow, so big steps zig-zag and small ones crawl.",
    )


def picture(descent: Descent) -> base.Chart:
    columns, best = _columns(descent.scaled), _change(descent.scaled) @ best_line()
    if descent.scaled:
        axes = FixedAxes("Height at the average x", "Slope per standard deviation of x", (-6, 20), (-3.5, 10.5))
    else:
        axes = FixedAxes("Intercept", "Slope", (-7, 8), (-2.5, 5))
    # The error is its least plus |Rd|² at a distance d from the best, so R⁻¹ turns circles into its contours.
    turn = np.linspace(0, 2 * np.pi, 73)
    ring = np.linalg.solve(np.linalg.cholesky(columns.T @ columns / len(X)).T, np.array([np.cos(turn), np.sin(turn)]))
    rings = [axes.line(*(best[:, None] + size * ring), color=base.GREY, strokeWidth=1) for size in (1, 2, 4, 6, 9.6)]
    later = np.geomspace(1, len(descent.path), _DRAWN_STEPS).astype(int) - 1
    path = descent.path[np.union1d(np.arange(min(len(descent.path), _DRAWN_STEPS)), [*later, descent.steps])]
    return stack(
        *rings,
        axes.line(*path.T, strokeWidth=1.5),
        axes.points(*path.T, color=base.ORANGE, size=28, opacity=1),
        axes.points(best[:1], best[1:], shape="diamond", size=220, opacity=1),
        axes.label(best[0], best[1], "exact", color=base.BLUE),
        axes.label(path[0, 0], path[0, 1], "start"),
    )
