"""Looking for misses that follow one another, in time or in the order of the file."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.hints import is_row_number
from core.data.table import Column
from core.distributions import norm_sf
from core.evaluate.time_pattern import serial_correlation
from core.spec.reading import Kind

_TIME_WORDS = {"date", "time", "timestamp", "t", "year", "yr", "quarter", "month", "week", "day", "period", "step"}
_MOST_TIME_COLUMNS = 3
_MOST_ROWS = 100_000
_FEWEST_TIMES = 8


@dataclass(frozen=True)
class Run:
    column: str | None  # `None`: the order of the file
    correlation: float
    p: float
    averaged: bool = False  # several rows share a time, so the correlation is that of their averages


def _run(column: str | None, correlation: float, steps: int, tries: int = 1) -> Run:
    """One-sided, since misses that alternate make no interval too narrow."""
    return Run(column, correlation, float(norm_sf((correlation + 1 / steps) * np.sqrt(steps))) * tries)


def time_columns(analysis: Analysis) -> list[Column]:
    """Columns that may tell the time: dates, then numbers with such a name."""
    columns = [c for c in analysis.table.columns if c.name != analysis.spec.target]
    named = [c for c in columns if c.name_words & _TIME_WORDS and c.kind is Kind.NUMBER]
    full = (
        c
        for c in [*(c for c in columns if c.kind is Kind.DATE), *named]
        if c.count >= 0.9 * len(analysis.in_sample.rows)
    )
    return list(full)[:_MOST_TIME_COLUMNS]


def in_time(analysis: Analysis, column: Column, tries: int = 1) -> Run | None:
    times, residuals = column.numbers.take(analysis.in_sample.rows), analysis.in_sample.weighted
    known = np.isfinite(times)
    if np.count_nonzero(known) > _MOST_ROWS:
        # The earliest rows, unless they span too few times: a random sample would part each from the next.
        early = known & (times <= np.partition(times[known], _MOST_ROWS)[_MOST_ROWS])
        known = early if len(pd.unique(times[early])) > 100 else known
    steps = len(pd.unique(times[known]))
    if steps < _FEWEST_TIMES:
        return None
    run = _run(column.name, serial_correlation(residuals[known], times[known]), steps, tries)
    return replace(run, averaged=steps < int(known.sum()))


def in_file_order(analysis: Analysis) -> Run | None:
    """`None` for a file that is merely sorted by the target, whose misses must then rise or fall along it."""
    in_sample = analysis.in_sample
    steps = np.diff(analysis.design.target.actual(analysis.table, in_sample.rows))
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    # With few distinct values, a file sorted within blocks shows as long runs of one value instead.
    in_order = min(rises, falls) <= max(0.1 * (rises + falls), 0.02 * len(steps))
    # A steep trend leaves the target in order too, but then so is the feature that it follows.
    features = [analysis.table[name] for name in analysis.spec.feature_names]
    if len(in_sample.rows) < _FEWEST_TIMES or (in_order and not sorted_by(analysis, features, len(steps) // 2)):
        return None
    return _run(None, serial_correlation(in_sample.weighted), len(in_sample.rows))


def sorted_by(analysis: Analysis, columns: list[Column], fewest: int = _FEWEST_TIMES) -> Column | None:
    """The first of these number or date columns that rises down the file, or falls, through `fewest` values."""
    for column in columns:
        if column.kind in (Kind.NUMBER, Kind.DATE):
            parts = (column.numbers.take(rows) for rows in (analysis.in_sample.rows[:50], analysis.in_sample.rows))
            if all((v[1:] >= v[:-1]).all() or (v[1:] <= v[:-1]).all() for v in parts):
                values = column.numbers.take(analysis.in_sample.rows)
                if np.count_nonzero(values[1:] != values[:-1]) + 1 >= fewest:
                    return column
    return None


def arranged_by(analysis: Analysis) -> str | None:
    """Returns a feature whose values each stand together in the file, as they do once it is sorted by them."""
    rows = analysis.in_sample.rows[:5_000]
    for name in analysis.spec.feature_names:
        codes = pd.factorize(analysis.table[name].values.take(rows))[0]
        if 0 < np.count_nonzero(np.diff(codes)) == codes.max() < len(rows) / 2:
            return name
    return None


def file_order_column(analysis: Analysis) -> Column | None:
    """A column that stands for the order of the file, and so can be the time column."""
    counters = [c for c in analysis.table.columns if c.name != analysis.spec.target and is_row_number(c)]
    return sorted_by(analysis, [*time_columns(analysis), *counters])
