"""Where each fitted row falls in a diagnostic scatter plot, and which rows a click or a brush takes in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from core.analysis import Analysis
from core.checks.finding import Plot, View
from core.data.table import SECONDS_A_DAY
from core.design.terms import SEASONS
from core.spec.reading import Kind

_RESIDUAL_TITLE = "Miss (actual − predicted)"
_SCALE_TITLE = "Size of the miss (root scale)"
_STANDARDIZED_TITLE = "Miss, in standard deviations"
_MOST_LEVELS, _MOST_SERIES = 25, 4


@dataclass(frozen=True, eq=False)
class Axis:
    """One axis of a scatter plot, with each row's position along it."""

    title: str
    values: np.ndarray  # NaN for a row that is not drawn; dates in milliseconds
    labels: tuple[str, ...] = ()  # a category's levels; `values` are then indices into these
    dated: bool = False
    log: bool = False


@dataclass(frozen=True, eq=False)
class ScatterData:
    """The points of a diagnostic plot. `rows` are their positions in the table."""

    rows: np.ndarray
    x: Axis
    y: Axis
    series: Axis | None = None  # a category that colours the points

    def subset(self, keep: np.ndarray) -> ScatterData:
        """Returns the points at these indices, or where this mask is true."""
        x, y = (replace(axis, values=axis.values[keep]) for axis in (self.x, self.y))
        return ScatterData(self.rows[keep], x, y, self.series and replace(self.series, values=self.series.values[keep]))


def scatter_data(analysis: Analysis, plot: Plot) -> ScatterData:
    """Returns a point for each fitted row that has a position on every axis of the plot."""
    analysis = plot.subject(analysis)
    data = ScatterData(analysis.in_sample.rows, *_axes(analysis, plot))
    return data.subset(np.isfinite(data.x.values + data.y.values + (data.series.values if data.series else 0)))


def _axes(analysis: Analysis, plot: Plot) -> tuple[Axis, Axis, Axis | None]:
    """Returns the x axis, the y axis and the colouring of a plot."""
    in_sample, target = analysis.in_sample, analysis.design.target
    first = plot.columns[0] if plot.columns else None
    predicted = Axis(f"Predicted {target.label}", in_sample.fitted)
    residuals = Axis(
        _RESIDUAL_TITLE if in_sample.weights is None else "Miss, weighted", in_sample.weighted * (not in_sample.exact)
    )
    if target.generalised:
        predicted = Axis(f"Predicted {target.name}", target.back_transform(in_sample.fitted))
        residuals = Axis(_RESIDUAL_TITLE, target.actual(analysis.table, in_sample.rows) - predicted.values)
    match plot.view:
        case View.QUANTILES:
            z = _standardized(analysis)
            probabilities = (pd.Series(z).rank(method="first").to_numpy() - 0.5) / max(1, np.isfinite(z).sum())
            return (
                Axis("What a bell curve would give", special.ndtri(probabilities)),
                Axis(_STANDARDIZED_TITLE, z),
                None,
            )
        case View.LEVERAGE:
            return (
                Axis("Leverage", in_sample.leverage),
                Axis(_STANDARDIZED_TITLE, np.nan_to_num(_standardized(analysis))),
                None,
            )
        case View.SPREAD:
            x = _feature_axis(analysis, first) if first else predicted
            return x, Axis(_SCALE_TITLE, np.sqrt(np.abs(_standardized(analysis)))), None
        case View.ORDER:
            return (
                _number_axis(analysis, first)
                if first
                else Axis("Row of the file", analysis.table.in_file(in_sample.rows) + 1.0),
                residuals,
                None,
            )
        case View.GROUPS if first:
            levels = analysis.table[first].levels
            return _category_axis(first, levels.codes[in_sample.rows], levels.labels, _MOST_LEVELS), residuals, None
        case View.WEEKDAY | View.MONTH if first:
            codes = SEASONS[plot.view].codes_of(analysis.table[first], in_sample.rows)
            return (
                _category_axis(f"{first} {plot.view}", codes, SEASONS[plot.view].names, _MOST_LEVELS),
                residuals,
                None,
            )
        case View.TARGET:
            actual = Axis(
                target.name if target.generalised else target.label, target.transformed(analysis.table, in_sample.rows)
            )
            return _feature_axis(analysis, first) if first else predicted, actual, None
        case View.INTERACTION:
            along, by = sorted(
                (_feature_axis(analysis, name) for name in plot.columns), key=lambda axis: bool(axis.labels)
            )
            return along, residuals, _series(by)
    return _feature_axis(analysis, first) if first else predicted, residuals, None


def _standardized(analysis: Analysis) -> np.ndarray:
    return analysis.in_sample.standardized if analysis.in_sample.dof else np.full(len(analysis.in_sample.rows), np.nan)


def _number_axis(analysis: Analysis, name: str) -> Axis:
    column = analysis.table[name]
    dated = column.kind is Kind.DATE
    return Axis(
        name, column.numbers.take(analysis.in_sample.rows) * (SECONDS_A_DAY * 1000 if dated else 1), dated=dated
    )


def _feature_axis(analysis: Analysis, name: str) -> Axis:
    """Returns a feature's axis: on a log scale if the model takes its log, or if a few huge values dwarf the rest."""
    if category := analysis.design.categories.get(name):
        codes = category.positions(analysis.table, analysis.in_sample.rows)
        return _category_axis(name, codes, category.levels, _MOST_LEVELS)
    axis = _number_axis(analysis, name)
    known = axis.values[np.isfinite(axis.values)]
    if not len(known) or axis.dated or known.min() <= 0:
        return axis
    if analysis.design.numbers[name].log or known.max() > 20 * np.quantile(known, 0.75):
        return replace(axis, title=f"{name} (log scale)", log=True)
    return axis


def _category_axis(name: str, codes: np.ndarray, labels: Sequence[str], most: int) -> Axis:
    """Returns an axis of the `most` commonest levels. Rows of other levels are not drawn."""
    counts = np.bincount(codes + 1, minlength=len(labels) + 1)[1:]
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))])
    places = np.full(len(labels) + 1, np.nan)
    places[kept] = np.arange(len(kept))
    title = name if len(kept) == np.count_nonzero(counts) else f"{name} (the {most} commonest)"
    return Axis(title, places[codes], tuple(labels[code] for code in kept))


def _series(axis: Axis) -> Axis:
    """Returns an axis as a few colours: a category's commonest levels, or a number's two sides of its median."""
    if axis.labels:
        return _category_axis(axis.title, np.nan_to_num(axis.values, nan=-1).astype(int), axis.labels, _MOST_SERIES)
    middle = np.nanmedian(axis.values)
    high = axis.values > middle if middle < np.nanmax(axis.values) else axis.values >= middle
    names = ("earlier", "later") if axis.dated else ("low", "high")
    return Axis(axis.title.removesuffix(" (log scale)"), np.where(np.isnan(axis.values), np.nan, high), names)


def selected_rows(data: ScatterData, selection: Mapping[str, Any]) -> np.ndarray:
    """Returns the table positions of the clicked points and of all rows inside the brush, drawn or not.

    Vega gives a brush as the two ends of a number or date axis, and as the list of levels that it covers on a category.
    """
    chosen = np.isin(data.rows, [point.get("at", -1) for point in selection.get("click") or ()])
    brush = selection.get("brush") or {}
    if brush.get("x") and brush.get("y"):
        inside = np.ones(len(data.rows), bool)
        for axis, span in ((data.x, brush["x"]), (data.y, brush["y"])):
            if axis.labels:
                inside &= np.isin(axis.values, [place for place, label in enumerate(axis.labels) if label in span])
            else:
                inside &= (axis.values >= min(span)) & (axis.values <= max(span))
        chosen |= inside
    return data.rows[chosen]
