"""The pictures of the Diagnostics page: which there are, what each is called, and how to read it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from core.analysis import Analysis
from core.charts import bars, base
from core.charts.binned import binned_residuals
from core.charts.classification import calibration_plot
from core.charts.residuals import scatter
from core.checks.finding import Plot, View

_SUMMARIES: dict[View, Callable[[Analysis], base.Chart]] = {
    View.CALIBRATION: partial(calibration_plot, cross_validated=True),
    View.OVERLAP: bars.overlap_histogram,
    View.INFLATION: bars.inflation_bars,
    View.ERRORS: bars.error_bars,
    View.GAPS: bars.gap_bars,
    View.DUPLICATES: bars.duplicate_bars,
    View.HISTOGRAM: bars.target_histogram,
}
_READINGS = {
    View.CALIBRATION: "Each point is a slice of the rows. The chances can be taken at their word if the points lie on "
    "the dashed line, as far as their bars can tell.",
    View.OVERLAP: (
        "The controls place each row on this scale. Only where both colours have rows is like compared with like."
    ),
    View.RESIDUALS: "All is well if the points form a level band and the line stays near zero.",
    View.FEATURE: "The orange line or marks show the average miss. A bend, or a stretch away from zero, is a "
    "pattern that the model lacks.",
    View.INTERACTION: "Each line is the average miss for some of the rows. Lines that cross or fan out mean that the "
    "two features act together.",
    View.WEEKDAY: "Each mark is a weekday's average miss. With no weekly pattern, all would be near zero.",
    View.MONTH: "Each mark is a month's average miss. With no yearly pattern, all would be near zero.",
    View.SPREAD: "The line is level if the misses are of one size. Where it is higher, they are larger.",
    View.QUANTILES: "Misses that follow a bell curve stay near the dashed line, nearly all within the band. Ends "
    "that peel away mean skew, or some outsize misses.",
    View.LEVERAGE: "Rows to the right have unusual features, and those far from zero are badly missed. A row with "
    "both moves the answer; dashed curves appear where that begins to matter.",
    View.INFLATION: "Past the lines at 5 and 10, the others largely repeat a feature. A curve or a category gets the "
    "average of its terms, and a penalty lowers the figure.",
    View.ORDER: "Unrelated rows would scatter evenly about zero. Here the line shows runs above and below it.",
    View.GROUPS: "Each column of points is one group, and the mark is its average miss. Unrelated rows would leave "
    "every mark near zero.",
    View.TARGET: "Real measurements scatter. Points that fall this neatly often share a source with the target.",
    View.DUPLICATES: "Some rows repeat by chance when a table has few distinct values. Here there are many more.",
    View.ERRORS: "A model that has learnt only the real pattern does about as well on new rows as on its own.",
    View.GAPS: "A row is dropped if it lacks any value that the model uses.",
    View.HISTOGRAM: "A spike at one end means that many rows share the very same highest or lowest value.",
}
STANDARD = {
    Plot(View.RESIDUALS): ("Misses against predictions", "residual"),
    Plot(View.CALIBRATION): ("Chances against what happened", "calibration"),
    Plot(View.QUANTILES): ("Shape of the misses (Q-Q)", "q-q"),
    Plot(View.SPREAD): ("Size of the misses (scale-location)", "residual"),
    Plot(View.LEVERAGE): ("Leverage and Cook's distance", "leverage", "cooks distance"),
    Plot(View.INFLATION): ("Overlap among features (VIF)", "vif"),
}  # each with its heading and its terms in the glossary


def standard_plots(analysis: Analysis) -> list[Plot]:
    """Returns those that mean something for this model."""
    target = analysis.design.target
    lacking = {View.QUANTILES, View.SPREAD} if target.generalised else set()
    lacking |= set() if target.family.predicts_chance and analysis.cv else {View.CALIBRATION}
    lacking |= set() if analysis.spec.features[1:] else {View.INFLATION}
    return [plot for plot in STANDARD if plot.view not in lacking]


def _is_binned(analysis: Analysis, plot: Plot) -> bool:
    return bool(analysis.design.target.generalised) and plot.view in (View.RESIDUALS, View.FEATURE)


def shows_rows(analysis: Analysis, plot: Plot) -> bool:
    return plot.view not in _SUMMARIES and not _is_binned(analysis, plot)


def how_to_read(analysis: Analysis, plot: Plot) -> str:
    if _is_binned(analysis, plot):
        return (
            "Each point is the average miss of a slice of the rows. All is well if about 19 in 20 lie within the band."
        )
    return _READINGS[plot.view]


def picture(analysis: Analysis, plot: Plot, marked: tuple[int, ...] = (), pickable: bool = False) -> base.Chart:
    if _is_binned(analysis, plot):
        return binned_residuals(analysis, plot)
    return _SUMMARIES[plot.view](analysis) if plot.view in _SUMMARIES else scatter(analysis, plot, marked, pickable)
