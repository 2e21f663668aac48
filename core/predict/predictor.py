"""Predictions with intervals. A row that cannot be predicted keeps its place, with the reason."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.table import Table
from core.predict.extrapolation import ExtrapolationCheck, blanks
from core.predict.gaps import gap_variance, gaps_of
from core.predict.intervals import margins
from core.predict.new_rows import conformed
from core.rows.sampling import sample
from core.threads import map_blocks
from core.words import count, listing, percent, readable

_MOST_SEEN, _BLOCK_ROWS = 20_000, 50_000


@dataclass(frozen=True, eq=False)
class Predictions:
    """In the target's own units; NaN where there is none."""

    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray
    average_low: np.ndarray
    average_high: np.ndarray
    notes: np.ndarray  # why a row has no prediction, why it is an extrapolation, or which of its gaps were filled
    extrapolated: np.ndarray
    filled: np.ndarray
    out_of_range: np.ndarray  # the first feature that is outside the range seen, or an empty text


class Predictor:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.extrapolation = analysis, ExtrapolationCheck(analysis)
        self.margins = None if analysis.design.target.generalised else margins(analysis)
        weights = analysis.in_sample.weights
        self._usual_weight = 1.0 if weights is None else float(np.median(weights))

    def predict(self, new: Table, rows: np.ndarray | None = None) -> Predictions:
        """`new` has a column for every feature; `rows` picks some of its rows."""
        rows = np.arange(len(new)) if rows is None else rows
        table = new if new is self.analysis.table else conformed(self.analysis, new)
        blocks = map_blocks(lambda some: self._predict(table, rows[some]), max(1, len(rows)), _BLOCK_ROWS)
        return Predictions(*map(np.concatenate, zip(*(vars(block).values() for block in blocks), strict=True)))

    def _predict(self, table: Table, rows: np.ndarray) -> Predictions:
        analysis, model, design = self.analysis, self.analysis.model, self.analysis.design
        notes = blanks(len(rows))
        for faulty, reason in design.faults(table, rows):
            notes[faulty] = reason
        good = notes == ""
        rows = rows[good]
        gaps = gaps_of(self.analysis, table, rows)

        # Far enough out, powers overflow; such a row gets no prediction.
        with np.errstate(over="ignore", invalid="ignore"):
            centred, leverage, error, off_plane = design.per_row(rows, partial(self._measure, table), in_full=True).T
            warnings, outside = self.extrapolation.warnings(table, rows, leverage, off_plane > 0)
            low, high = self._interval(table, rows, centred, leverage, error)
            reach = error * (analysis.covariance.multiplier(analysis.spec.confidence) if analysis.covariance else 1)
            found = [model.back_transform(centred), low, high, *model.back_transform(centred + [[-1], [1]] * reach)]
        columns = np.full((5, len(good)), np.nan)
        columns[:, good] = np.where(np.isfinite(found), found, np.nan)
        estimate, low, high, average_low, average_high = columns

        extrapolated, filled, out_of_range = np.zeros_like(good), np.zeros_like(good), blanks(len(good))
        extrapolated[good], filled[good], out_of_range[good] = warnings != "", gaps.any(axis=1), outside
        notes[good] = warnings
        notes[filled] += np.where(extrapolated[filled], "; ", "") + self._fill_notes(gaps[gaps.any(axis=1)])
        extrapolated &= ~np.isnan(estimate)
        return Predictions(estimate, low, high, average_low, average_high, notes, extrapolated, filled, out_of_range)

    def _interval(
        self, table: Table, rows: np.ndarray, centred: np.ndarray, leverage: np.ndarray, error: np.ndarray
    ) -> Iterable[np.ndarray]:
        """Returns the prediction interval's two ends, in the target's own units."""
        analysis, target = self.analysis, self.analysis.design.target
        unknown = gap_variance(analysis, gaps_of(analysis, table, rows))
        if self.margins:
            return map(
                target.back_transform, self.margins.around(centred, leverage, self._weights(table, rows), unknown)
            )
        assert target.generalised
        some = sample(len(analysis.in_sample.rows), _MOST_SEEN)
        seen = (
            target.actual(analysis.table, analysis.in_sample.rows[some]),
            target.back_transform(analysis.in_sample.fitted[some]),
        )
        return target.generalised.interval(
            seen, centred, np.sqrt(error**2 + unknown), (1 - analysis.spec.confidence) / 2
        )

    def _fill_notes(self, gaps: np.ndarray) -> np.ndarray:
        patterns, of_row = np.unique(gaps, axis=0, return_inverse=True)
        names = (listing(compress(self.analysis.spec.feature_names, pattern)) for pattern in patterns)
        return np.array([f"a typical value fills the gap in {n}, so the interval is wider" for n in names], object)[
            of_row
        ]

    def _measure(self, table: Table, rows: np.ndarray) -> np.ndarray:
        covariance, solution = self.analysis.covariance, self.analysis.model.solution
        centred, matrix, leverage = self.analysis.model.measure(table, rows)
        error = covariance.errors(matrix) if covariance else np.full(len(matrix), np.nan)
        # Features that always moved together in the data, and do not in this row.
        off_plane = np.zeros(len(matrix), bool)
        if solution.null.size:
            off_plane = (np.abs(matrix @ solution.null) > 1e-5 * (1 + np.abs(matrix) @ np.abs(solution.null))).any(
                axis=1
            )
        return np.column_stack([centred, leverage, error, off_plane])

    def _weights(self, table: Table, rows: np.ndarray) -> np.ndarray:
        name = self.analysis.spec.weights
        given = table[name].numbers[rows] if name and name in table else np.zeros(len(rows))
        return np.where(given > 0, given, self._usual_weight)


def blank_target_rows(analysis: Analysis) -> np.ndarray:
    """The table's own rows that await a prediction."""
    return np.flatnonzero(analysis.table[analysis.spec.target].missing & analysis.selection.eligible)


def flags(analysis: Analysis, chances: np.ndarray) -> pd.Categorical:
    """Returns "yes" for each chance that reaches the threshold, "no" for the others, and a gap for no chance."""
    codes = np.where(np.isnan(chances), -1, chances >= analysis.spec.threshold)
    return pd.Categorical.from_codes(codes, ["no", "yes"])


def with_predictions(analysis: Analysis, rows: pd.DataFrame, predictions: Predictions) -> pd.DataFrame:
    """Returns the rows as they came, with the predictions in front. Chances also get a rank and a flag."""
    chance = analysis.design.target.family.predicts_chance
    level = f"{100 * analysis.spec.confidence:g}%"
    columns: dict[str, Any] = {
        f"{'chance of' if chance else 'predicted'} {analysis.design.target.name}": predictions.estimate,
        f"low ({level})": predictions.low,
        f"high ({level})": predictions.high,
        "extrapolated": pd.Categorical.from_codes(predictions.extrapolated.astype(np.int8), ["no", "yes"]),
        "note": predictions.notes,
    }
    if chance:
        columns[f"flagged (from {100 * analysis.spec.threshold:g}%)"] = flags(analysis, predictions.estimate)
        columns = {"rank": pd.Series(-predictions.estimate).rank(method="min").astype("Int64").array} | columns
    frame = rows.reset_index(drop=True)
    for place, (name, values) in enumerate(columns.items()):
        while name in frame:
            name += " (new)"
        frame.insert(place, name, values)
    return frame


def rounded_predictions(analysis: Analysis, frame: pd.DataFrame) -> pd.DataFrame:
    """Returns rows of `with_predictions` with the estimate and its interval rounded for reading."""
    first = int(analysis.design.target.family.predicts_chance)  # after the rank
    return frame.assign(**{name: readable(frame[name]) for name in frame.columns[first : first + 3]})


def coverage(analysis: Analysis) -> str | None:
    """How many test rows fell inside intervals built from the training rows alone."""
    if analysis.test is None or analysis.design.target.family.predicts_chance:
        return None
    spec, test = analysis.spec, analysis.test
    predictions = Predictor(analysis.on_training).predict(analysis.table, test.rows)
    if not (judged := int(np.isfinite(predictions.low).sum())):
        return None
    slack = 1e-9 * np.ptp(test.actual)
    inside = int(((predictions.low - slack <= test.actual) & (test.actual <= predictions.high + slack)).sum())
    return (
        f"{inside:,} of {count(judged, 'test row')} ({percent(inside / judged)}) fell inside "
        f"{100 * spec.confidence:g}% intervals built from the training rows alone."
    )
