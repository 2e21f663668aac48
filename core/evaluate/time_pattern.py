"""Whether the residuals drift over time, or only repeat with a season."""

from dataclasses import dataclass

import numpy as np

from core.data.table import Table
from core.design.terms import SEASONS
from core.evaluate.in_sample import InSample
from core.evaluate.model import FittedModel
from core.evaluate.scores import dense_codes
from core.spec.reading import Kind
from core.spec.spec import Spec, StandardErrorKind

_HARMONICS = np.arange(1, 5)
_FEWEST_CYCLES, _FEWEST_CALENDAR_CYCLES = 3, 1.5
_SEASONAL_SHARE = 0.6  # of the residual variance
_GRID = 4_096


@dataclass(frozen=True)
class TimePattern:
    drifts: bool = False
    column: str | None = None  # of a season: the times, or `None` for the order of the file
    period: float | None = None  # of a steady season, in that column's units


def serial_correlation(residuals: np.ndarray, times: np.ndarray | None = None) -> float:
    """Returns the correlation of each residual with the next in time, or in file order. One time's are averaged."""
    if times is not None:
        codes = dense_codes(times)
        residuals = np.bincount(codes, residuals) / np.bincount(codes)
    centred = residuals - residuals.mean()
    total = centred @ centred
    return float(centred[1:] @ centred[:-1] / total) if total else 0.0


def time_pattern(model: FittedModel, table: Table, spec: Spec, in_sample: InSample) -> TimePattern:
    """Looks in the order of the time column, or else of a date feature that has a value of its own for most rows."""
    dates = (name for name in spec.feature_names if table[name].kind is Kind.DATE)
    column = spec.time or next(dates, None)
    if in_sample.exact or not (column or spec.error_kind is StandardErrorKind.HAC):
        return TimePattern()
    times = table[column].numbers[in_sample.rows] if column else 1.0 * in_sample.rows
    if (not spec.time and len(np.unique(times)) < len(times) / 2) or not _drifts(in_sample.weighted, times):
        return TimePattern()

    # A slow season makes each residual like the next too, but it comes back, and a drift does not.
    times = np.nan_to_num(times - np.nanmin(times))
    dated = bool(column and table[column].kind is Kind.DATE)
    for period in _periods(in_sample.weighted, times, dated):
        left = _without_season(model, table, in_sample, times / period)
        if left @ left < (1 - _SEASONAL_SHARE) * (in_sample.weighted @ in_sample.weighted) and not _drifts(left, times):
            return TimePattern(False, column, period)
    return TimePattern(drifts=True)


def _drifts(residuals: np.ndarray, times: np.ndarray) -> bool:
    correlation = serial_correlation(residuals, times)
    # The second rule is Dickey and Fuller's coefficient test: a short random walk shows less correlation.
    return correlation > 0.8 or (correlation > 0.3 and len(np.unique(times)) * (1 - correlation) < 25)


def _periods(residuals: np.ndarray, times: np.ndarray, dated: bool) -> list[float]:
    """Returns the periods to try: the calendar's, then the periodogram's peak, in whole steps and exactly."""
    span, (distinct, codes) = float(times.max()), np.unique(times, return_inverse=True)
    even = np.interp(np.linspace(0, span, _GRID), distinct, np.bincount(codes, residuals) / np.bincount(codes))
    cycles, power = np.fft.rfftfreq(32 * _GRID, 1 / _GRID), np.abs(np.fft.rfft(even - even.mean(), 32 * _GRID))
    peak, step = span / cycles[np.argmax(power * (cycles >= _FEWEST_CYCLES - 0.2))], np.median(np.diff(distinct))
    periods = [
        kind.cycle_days for kind in SEASONS.values() if dated and span >= _FEWEST_CALENDAR_CYCLES * kind.cycle_days
    ]
    return [float(period) for period in (*periods, step * round(peak / step), peak) if period >= 2 * step]


def _without_season(model: FittedModel, table: Table, in_sample: InSample, cycles: np.ndarray) -> np.ndarray:
    """Returns the weighted residuals after adding a few sines and cosines to the model's own terms."""
    design, rows, inverse = model.design, in_sample.rows, model.solution.inverse
    angles = 2 * np.pi * cycles[:, None] * _HARMONICS
    roots = 1.0 if in_sample.weights is None else np.sqrt(in_sample.weights)[:, None]
    columns = np.column_stack([np.sin(angles) * roots, np.cos(angles) * roots, in_sample.weighted])
    blocks = list(design.blocks_in_full(len(rows)))
    fit = inverse @ (inverse.T @ sum(design.system(table, rows[b]).x.array().T @ columns[b] for b in blocks))
    for block in blocks:
        columns[block] -= design.system(table, rows[block]).x.times(fit)
    return columns[:, -1] - columns[:, :-1] @ np.linalg.lstsq(columns[:, :-1], columns[:, -1], rcond=1e-8)[0]
