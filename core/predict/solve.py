"""What value of one feature gives a wanted target? The interval is that of the prediction, inverted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.table import Column, Table
from core.errors import LimitError, SpecError
from core.predict.predictor import Predictor
from core.predict.what_if import complete_inputs, input_fields, one_row
from core.spec.reading import Kind
from core.words import listing, quoted, short

MOST_ROWS = 1_000
_BEYOND = np.geomspace(0.02, 1_000, 40)  # how far past the range seen to look, in widths of that range


@dataclass(frozen=True)
class InversePrediction:
    """NaN stands for no answer, and an infinite end for no bound."""

    estimate: float
    low: float
    high: float
    note: str


def solvable(analysis: Analysis) -> list[str]:
    """Returns the numbers among the features that can be set by themselves."""
    names, table = analysis.design.numbers, analysis.table
    return [name for name in names if table[name].kind is Kind.NUMBER and name in analysis.spec.inputs]


def solve(predictor: Predictor, feature: str, new: Table, wanted: np.ndarray) -> list[InversePrediction]:
    """`new` has the other features. Of several answers, one within the range seen comes first."""
    analysis = predictor.analysis
    if feature not in solvable(analysis):
        raise SpecError(f"{quoted(feature)} is no number among the features, so it cannot be solved for.")
    if len(wanted) > MOST_ROWS:
        raise LimitError(f"At most {MOST_ROWS:,} rows can be solved at once; split the file.")
    number = analysis.design.numbers[feature]
    seen = number.positions(analysis.table, analysis.in_sample.rows)
    first, last, width = seen.min(), seen.max(), np.ptp(seen) or 1
    grid = np.r_[first - width * _BEYOND[::-1], np.linspace(first, last, 101), last + width * _BEYOND]
    grid = np.unique(grid[np.abs(grid) < 500] if number.log else grid)

    def gaps(positions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Returns the prediction and its interval's two ends, less the value wanted."""
        others = (
            replace(c, values=c.values.take(rows).reset_index(drop=True)) for c in new.columns if c.name != feature
        )
        found = predictor.predict(Table((*others, Column(feature, pd.Series(number.back_transform(positions))))))
        estimate, low, high = np.array([found.estimate, found.low, found.high]) - wanted[rows]
        # A count's band moves in steps. Where one of its ends equals the value, the value is still inside.
        return np.array([estimate, np.where(low == 0, -1, low), np.where(high == 0, 1, high)])

    rows = np.arange(len(wanted))
    curves = gaps(np.tile(grid, len(rows)), np.repeat(rows, len(grid))).reshape(3, len(rows), -1)
    owners, answers = _roots(lambda x, rows: gaps(x, rows)[0], grid, curves[0])
    # The interval's ends are where the band's edges pass the value wanted.
    edges = [_roots(lambda x, rows, k=k: gaps(x, rows)[k], grid, curves[k]) for k in (1, 2)]  # type: ignore[misc]
    solutions = []
    for row in rows:
        own = sorted(answers[owners == row], key=lambda x: (max(first - x, x - last, 0), abs(x - np.median(seen))))
        ends = np.concatenate([[-np.inf, np.inf], *(roots[of == row] for of, roots in edges)])
        if not own:
            known = np.isfinite(curves[0, row]).any()
            reached = curves[0, row, (first <= grid) & (grid <= last)] + wanted[row]
            span = " to ".join(short(end(reached), 4) for end in (np.fmin.reduce, np.fmax.reduce))
            note = (
                f"no value of {feature} gives this: over the range seen, the model gives {span}"
                if known
                else "a value that is needed is missing or unknown"
            )
            solutions.append(InversePrediction(np.nan, np.nan, np.nan, note))
            continue
        best, has_band = own[0], np.isfinite(curves[1, row]).any() and not analysis.in_sample.exact
        bounds = np.array([ends[ends < best].max(), ends[ends > best].min()]) if has_band else np.full(2, np.nan)
        values = number.back_transform(np.array(own)).tolist()
        near = [
            short(value, 4) + ("" if first <= x <= last else " (outside the range seen)")
            for value, x in zip(values[1:], own[1:], strict=True)
            if first - width <= x <= last + width
        ]
        notes = [f"{listing(near)} would give it too"] if near else []
        if not first <= best <= last:
            notes.append("this is outside the range seen")
        notes += [
            f"there is no {side} bound" for side, end in zip(("lower", "upper"), bounds, strict=True) if np.isinf(end)
        ]
        low, high = np.where(np.isinf(bounds), bounds, number.back_transform(bounds)).tolist()
        solutions.append(InversePrediction(values[0], low, high, "; ".join(notes)))
    return solutions


def _roots(
    function: Callable[[np.ndarray, np.ndarray], np.ndarray], grid: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the row and the position of each zero, given the function's values on the grid for every row."""
    from scipy.optimize import elementwise  # slow to import

    rows, steps = np.nonzero(((values[:, 1:] > 0) != (values[:, :-1] > 0)) & np.isfinite(np.diff(values)))
    if not len(rows):
        return rows, np.empty(0)
    tolerances = {"xatol": 1e-12 * np.diff(grid).min(), "xrtol": 1e-13}
    found = elementwise.find_root(
        lambda x, own: function(x, own.astype(int)), (grid[steps], grid[steps + 1]), args=(rows,), tolerances=tolerances
    )
    return rows, found.x


def solved_sentence(analysis: Analysis, given: tuple[tuple[str, str], ...], feature: str, wanted: float) -> str:
    """Solves for one row, whose other features are as `given` or else typical."""
    inputs, target, level = input_fields(analysis), analysis.design.target.name, f"{100 * analysis.spec.confidence:g}%"
    (found,) = solve(
        Predictor(analysis), feature, one_row(inputs, complete_inputs(inputs, dict(given))[0]), np.array([wanted])
    )
    if np.isnan(found.estimate):
        return f"There is no answer for {target} of {short(wanted)}: {found.note}."
    low, high = short(found.low, 4), short(found.high, 4)
    start = f"from {low}" if np.isfinite(found.high) else f"from {low} upward"
    ends = [end for end, value in ((start, found.low), (f"up to {high}", found.high)) if np.isfinite(value)]
    interval = f" Values {' '.join(ends)} are plausible ({level} interval)." if ends else ""
    note = f" Note that {found.note}." if found.note else ""
    return (
        f"The model predicts {target} of {short(wanted)} where {feature} is {short(found.estimate, 4)}.{interval}{note}"
    )
