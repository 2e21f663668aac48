"""How far a new row's target may fall from its prediction, on the fitted scale. See docs/methods.md."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from core.analysis import Analysis
from core.spec.spec import StandardErrorKind

_ROWS_A_BIN = 60
_MOST_BINS = 12


@dataclass(frozen=True, eq=False)
class Margins:
    """The interval is the prediction plus `low` and `high` times the spread at that prediction."""

    low: float
    high: float
    knots: np.ndarray  # centred predictions, rising
    spreads: np.ndarray
    usual_leverage: float  # already in the errors that the margins were taken from
    method: str

    def around(self, centred: np.ndarray, leverage: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`leverage` is that of a row of weight 1."""
        room = np.sqrt(1 / weights + np.maximum(leverage - self.usual_leverage, 0))
        reach = np.interp(centred, self.knots, self.spreads) * room
        return centred + self.low * reach, centred + self.high * reach


def margins(analysis: Analysis) -> Margins:
    spec, in_sample, cv, table = analysis.spec, analysis.in_sample, analysis.cv, analysis.table
    tail, least_squares = (1 - spec.confidence) / 2, spec.estimator.least_squares
    classical = least_squares and spec.error_kind is StandardErrorKind.CLASSICAL
    if cv and not classical and (not least_squares or spec.group or spec.time):
        weights = analysis.design.weights(table, cv.rows)
        errors = cv.link_residuals if weights is None else cv.link_residuals * np.sqrt(weights)
        fitted = analysis.design.target.centred(table, cv.rows) - cv.link_residuals
        usual = float(np.mean(in_sample.leverage / (1 if in_sample.weights is None else in_sample.weights)))
        spread, dof = float(np.sqrt(np.mean(errors**2))), len(errors)
    else:
        # For least squares this is the error of leaving a row out, scaled to a common variance.
        told = ~in_sample.unit_leverage
        errors = in_sample.weighted[told] / np.sqrt(1 - in_sample.leverage[told])
        fitted = in_sample.fitted[told] - analysis.design.target.centre
        usual, spread, dof = 0.0, in_sample.residual_sd, in_sample.dof

    # Each tail needs two errors in it before its quantile can be read off.
    if classical or in_sample.exact or (len(errors) + 1) * tail < 2 - 1e-9 or not errors.any():
        t = float(stats.t.isf(tail, dof)) if dof else np.nan
        method = "the classical formula, which assumes bell-shaped misses of one size"
        return Margins(-t, t, np.zeros(1), np.array([spread]), usual, method)
    knots, spreads = _spread_curve(fitted, errors)
    low, high = np.quantile(errors / np.interp(fitted, knots, spreads), [tail, 1 - tail], method="weibull")
    method = "the misses on rows that the model had not seen, so they follow any skew or change in spread"
    return Margins(float(low), float(high), knots, spreads, usual, method)


def _spread_curve(fitted: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean absolute error in bins of the prediction, carried on to both ends of its range."""
    bins = int(np.clip(len(errors) // _ROWS_A_BIN, 2, _MOST_BINS))
    member = np.searchsorted(np.quantile(fitted, np.arange(1, bins) / bins), fitted)
    counts = np.bincount(member)
    knots, spreads = (np.bincount(member, v)[counts > 0] / counts[counts > 0] for v in (fitted, np.abs(errors)))
    spreads = np.maximum(spreads, 0.01 * np.abs(errors).mean())
    if len(knots) < 2:
        return knots, spreads

    def end(at: float, last: int, before: int) -> float:
        slope = (spreads[last] - spreads[before]) / ((knots[last] - knots[before]) or np.inf)
        return float(np.clip(spreads[last] + slope * (at - knots[last]), spreads[last] / 1.5, spreads[last] * 1.5))

    first, last = fitted.min(), fitted.max()
    return np.r_[first, knots, last], np.r_[end(first, 0, 1), spreads, end(last, -1, -2)]
