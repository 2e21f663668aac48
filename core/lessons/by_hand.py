"""Fit a line by hand: least squares is the line whose squares are smallest."""

from functools import cache

import numpy as np

from core.analysis import Analysis
from core.charts import base
from core.charts.fixed_axes import FixedAxes, stack
from core.evaluate.scores import score
from core.lessons.data import fit_points, line_of
from core.words import number

X, Y = np.arange(1.0, 7), np.array([2.1, 3.9, 6.2, 7.8, 10.1, 12.2])
_CLOSE = 1.1


@cache
def solved() -> Analysis:
    return fit_points(X, Y)


def best_line() -> tuple[float, float]:
    return line_of(solved())


def mse(intercept: float, slope: float) -> float:
    return score(Y, Y - (intercept + slope * X)).rmse ** 2


def sentences(intercept: float, slope: float) -> tuple[str, ...]:
    times = mse(intercept, slope) / mse(*best_line())
    return (
        "Each square has one miss as its side, and the mean squared error (MSE) is their average area.",
        "Least squares is the one line that makes it smallest.",
        "You are within a tenth of it." if times < _CLOSE else f"Yours is {number(times, 2)} times that.",
    )


def picture(intercept: float, slope: float, answer: bool) -> base.Chart:
    axes = FixedAxes("x", "y", (0, 8), (-2, 16))
    lines = {"Your line": axes.straight(intercept, slope)}
    if answer:
        lines["Least squares"] = axes.straight(*best_line())
    return stack(axes.squares(X, Y, intercept + slope * X), axes.lines(lines), axes.points(X, Y, size=110))
