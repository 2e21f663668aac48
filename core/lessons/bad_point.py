"""One bad point: an outlier against leverage, under three estimators."""

from dataclasses import dataclass

import numpy as np

from core.charts import base
from core.charts.fixed_axes import FixedAxes, stack
from core.estimators import ESTIMATORS, OLS
from core.estimators.base import Estimator
from core.lessons.data import fit_points, line_of
from core.words import decimals, listing

X_RANGE, Y_RANGE = (0.0, 40.0), (-10.0, 45.0)
_X = np.arange(1.0, 12)
_Y = np.array([3.4, 3.3, 5.6, 5.7, 7.9, 7.2, 9.3, 9.4, 11.7, 11.6, 13.2])
_ESTIMATORS = (OLS, ESTIMATORS["huber"], ESTIMATORS["lad"])
_OUTLYING = 3.0  # in y, from the line of the other points
_TILTED, _SHIFTED = 0.1, 0.3  # the changes in a line's slope and height that show in the picture


@dataclass(frozen=True)
class Pull:
    x: float
    y: float
    without: tuple[float, float]  # the intercept and slope of least squares on the other points
    lines: dict[Estimator, tuple[float, float]]
    leverage: float

    @property
    def outlying(self) -> bool:
        return abs(self.y - (self.without[0] + self.without[1] * self.x)) > _OUTLYING

    @property
    def far_out(self) -> bool:
        """Over twice the average leverage, which is terms over rows."""
        return self.leverage > 2 * 2 / (len(_X) + 1)

    def tilts(self, estimator: Estimator) -> bool:
        return abs(self.lines[estimator][1] - self.without[1]) >= _TILTED

    def shift(self, estimator: Estimator) -> float:
        """Returns how far the line has risen in the middle of the other points."""
        return float(np.subtract(self.lines[estimator], self.without) @ [1, _X.mean()])


def pull(x: float, y: float) -> Pull:
    fits = {estimator: fit_points(np.append(_X, x), np.append(_Y, y), estimator) for estimator in _ESTIMATORS}
    lines = {estimator: line_of(fit) for estimator, fit in fits.items()}
    return Pull(x, y, line_of(fit_points(_X, _Y)), lines, float(fits[OLS].in_sample.leverage[-1]))


def sentences(found: Pull) -> tuple[str, ...]:
    has = {
        (False, False): "This one is neither",
        (True, False): "This one is an outlier with little leverage",
        (False, True): "This one has leverage but stays near the trend",
        (True, True): "This one is an outlier with leverage",
    }
    return (
        "An outlier is far from the trend in y; a point has leverage when it is far from the others in x.",
        f"{has[found.outlying, found.far_out]}: {_what_it_does(found)}.",
        f"Without it, the slope is {decimals(found.without[1], 2)}.",
    )


def _what_it_does(found: Pull) -> str:
    """Says only what the lines on the screen show."""
    if not found.tilts(OLS):
        shift = found.shift(OLS)
        if abs(shift) < _SHIFTED:
            return "it hardly moves the least-squares line"
        return f"it {'lifts' if shift > 0 else 'lowers'} the least-squares line, but hardly tilts it"
    robust = [estimator for estimator in found.lines if estimator.resists_outliers]
    tilted = [estimator.phrase for estimator in robust if found.tilts(estimator)]
    if len(tilted) == len(robust):
        return "it tilts least squares, and even the two robust lines"
    return (
        f"it tilts least squares and {listing(tilted)}" if tilted else "it tilts least squares, and the others resist"
    )


def picture(found: Pull) -> base.Chart:
    axes = FixedAxes("x", "y", (X_RANGE[0] - 2, X_RANGE[1] + 2), (Y_RANGE[0] - 3, Y_RANGE[1] + 6))
    return stack(
        axes.lines({estimator.label: axes.straight(*line) for estimator, line in found.lines.items()}),
        axes.points(_X, _Y),
        axes.points([found.x], [found.y], shape="diamond", size=260, opacity=1),
        axes.label(found.x, found.y, "yours"),
    )
