"""Anscombe's quartet and the Datasaurus dozen: the same statistics, and different pictures."""

from dataclasses import dataclass

import numpy as np

from core.charts import base
from core.charts.fixed_axes import FixedAxes, stack
from core.lessons.data import Example, line_of, one_level, table

QUARTET = ("I", "II", "III", "IV")
ANSCOMBE = (
    "All four sets have the same averages, spreads, correlation and line.",
    "Only the first suits that line: the numbers cannot tell you so, but a picture and the checks can.",
)
DATASAURUS = (
    "Step through the shapes and watch the statistics: they barely move.",
    "A correlation near zero says that no straight line helps, not that there is no pattern.",
)


@dataclass(frozen=True)
class Statistics:
    mean_x: float
    mean_y: float
    sd_x: float
    sd_y: float
    r: float
    intercept: float
    slope: float


def anscombe(name: str) -> Example:
    return one_level("anscombe", "set", name)


def shapes() -> list[str]:
    return list(table("datasaurus")["dataset"].values.unique())


def datasaurus(shape: str) -> Example:
    return one_level("datasaurus", "dataset", shape)


def statistics(example: Example) -> Statistics:
    x, y, (intercept, slope) = example.values("x"), example.values("y"), line_of(example.analysis)
    r = np.copysign(np.sqrt(example.analysis.summary.r2), slope)
    return Statistics(x.mean(), y.mean(), x.std(ddof=1), y.std(ddof=1), r, intercept, slope)


def picture(
    example: Example, residuals: bool, height: int, small: bool = False, named: tuple[int, ...] = ()
) -> base.Chart:
    """The points with their line, or what the line leaves over. All sets of a sample share their axes.

    `named` are rows of the table to label."""
    across, up, left_over = ((2, 20), (2, 14), 4) if example.sample == "anscombe" else ((10, 100), (0, 102), 58)
    x, size = example.values("x"), {"size": 14} if small else {}
    if residuals:
        axes = FixedAxes("x", "Residual", across, (-left_over, left_over))
        y, line = example.analysis.in_sample.residuals, axes.straight(0, 0)
    else:
        axes = FixedAxes("x", "y", across, up, bare=small)
        y, line = example.values("y"), axes.straight(*line_of(example.analysis))
    rows = example.analysis.in_sample.rows
    labels = [axes.label(x[i], y[i], f"row {rows[i] + 1}", dx=-36, dy=0) for i in np.flatnonzero(np.isin(rows, named))]
    return stack(axes.line(*line), axes.points(x, y, opacity=0.9, **size), *labels, height=height)
