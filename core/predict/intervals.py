"""How far a new row's target may fall from its prediction, on the fitted scale. See docs/methods.md."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.analysis import Analysis
from core.distributions import norm_isf, t_isf
from core.predict.gaps import gap_variance, gaps_of
from core.rows.split import Fold
from core.spec.spec import StandardErrorKind

_ROWS_A_BIN = 60
_MOST_BINS = 12
_FEWEST_ROWS = 15
_NARROWEST = 0.85  # as a share of the overall spread


@dataclass(frozen=True, eq=False)
class Margins:
    """The interval is the prediction plus `low` and `high` times the spread at that prediction."""

    low: float
    high: float
    knots: np.ndarray  # centred predictions, rising
    spreads: np.ndarray
    method: str
    usual_leverage: float = 0.0  # already in the errors that the margins were taken from
    gap_factor: float = 0.0  # the squared margin that one unit of `gap_variance` adds

    def around(
        self, centred: np.ndarray, leverage: np.ndarray, weights: np.ndarray, gap_variance: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns the intervals' two ends. `leverage` is that of a row of weight 1."""
        room = np.sqrt(1 / weights + np.maximum(leverage - self.usual_leverage, 0))
        reach, unknown = np.interp(centred, self.knots, self.spreads) * room, np.sqrt(self.gap_factor * gap_variance)
        low, high = (np.copysign(np.hypot(margin * reach, unknown), margin) for margin in (self.low, self.high))
        return centred + low, centred + high


@dataclass(frozen=True, eq=False)
class _Errors:
    """Errors like those that new rows will have, scaled to weight 1."""

    rows: np.ndarray
    values: np.ndarray
    fitted: np.ndarray
    dof: int
    usual_leverage: float


def margins(analysis: Analysis) -> Margins:
    spec, in_sample = analysis.spec, analysis.in_sample
    tail, errors = (1 - spec.confidence) / 2, _errors(analysis)
    classical = spec.estimator.has_sandwich and spec.error_kind is StandardErrorKind.CLASSICAL
    # Rows with a filled gap miss by more. The margins come from the others, and each gap then widens them.
    gaps = gaps_of(analysis, analysis.table, errors.rows)
    whole, gap_factor = ~gaps.any(axis=1), float(norm_isf(tail)) ** 2
    if _FEWEST_ROWS <= whole.sum() < len(gaps):
        excess = np.mean(errors.values[~whole] ** 2) - np.mean(errors.values[whole] ** 2)
        if (expected := gap_variance(analysis, gaps[~whole]).mean()) > 1e-12 * in_sample.spread**2:
            gap_factor *= max(1, excess / expected)
            errors = replace(errors, values=errors.values[whole], fitted=errors.fitted[whole])

    if classical or in_sample.exact or len(errors.values) < _FEWEST_ROWS or not errors.values.any():
        t = t_isf(tail, in_sample.dof) if in_sample.dof else np.nan
        spread = in_sample.residual_sd if classical or not len(errors.values) else np.sqrt(np.mean(errors.values**2))
        method = "the classical formula, which assumes bell-shaped misses of one size"
        found = Margins(-t, t, np.zeros(1), np.array([spread]), method)
    elif (len(errors.values) + 1) * tail < 2 - 1e-9:  # each tail needs two errors before its quantile can be read off
        t = float(t_isf(tail, max(1, min(errors.dof, len(errors.values)) - 1)))
        method = "a bell curve whose width follows the size of the misses, as there are too few rows to learn its shape"
        found = Margins(-t, t, *_spread_line(errors.fitted, errors.values), method)
    else:
        knots, spreads = _spread_curve(errors.fitted, errors.values)
        scaled = errors.values / np.interp(errors.fitted, knots, spreads)
        low, high = np.quantile(scaled, [tail, 1 - tail], method="weibull").tolist()
        method = "the misses on rows that the model had not seen, so they follow any skew or change in spread"
        found = Margins(low, high, knots, spreads, method)
    return replace(found, usual_leverage=0.0 if classical else errors.usual_leverage, gap_factor=gap_factor)


def _errors(analysis: Analysis) -> _Errors:
    spec, in_sample, cv, table, design = analysis.spec, analysis.in_sample, analysis.cv, analysis.table, analysis.design
    if cv and (not spec.estimator.least_squares or spec.group or spec.time):
        # A row whose level its fold never saw is no guide: such a row gets no prediction.
        known = ~np.isin(cv.rows, np.concatenate(analysis.folds.map(partial(_of_unknown_levels, analysis))))
        if known.sum() >= min(_FEWEST_ROWS, len(known)):
            rows, residuals = cv.rows[known], cv.link_residuals[known]
            weights = design.weights(table, rows)
            usual = float(np.mean(in_sample.leverage / (1 if in_sample.weights is None else in_sample.weights)))
            errors = residuals if weights is None else residuals * np.sqrt(weights)
            return _Errors(rows, errors, design.target.centred(table, rows) - residuals, len(rows), usual)
    # For least squares this is the error of leaving a row out, scaled to a common variance.
    kept = ~in_sample.unit_leverage
    errors = in_sample.weighted[kept] / np.sqrt(1 - in_sample.leverage[kept])
    return _Errors(in_sample.rows[kept], errors, in_sample.fitted[kept] - design.target.centre, in_sample.dof, 0.0)


def _of_unknown_levels(analysis: Analysis, fold: Fold) -> np.ndarray:
    table, held = analysis.table, analysis.split.of([fold.held])
    return held[analysis.design.refit(table, analysis.split.of(fold.learn)).has_unknown_level(table, held)]


def _spread_line(fitted: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the errors' standard deviation along the predictions, as a straight line with a floor.

    On few rows the line's slope is partly chance, and the floor keeps it from making any interval much too narrow.
    """
    overall, centred = np.sqrt(np.mean(errors**2)), fitted - fitted.mean()
    slope = (centred @ np.abs(errors)) / ((centred @ centred) or np.inf) / np.abs(errors).mean()
    knots = np.linspace(fitted.min(), fitted.max(), 20)
    return knots, overall * np.maximum(1 + slope * (knots - fitted.mean()), _NARROWEST)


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
