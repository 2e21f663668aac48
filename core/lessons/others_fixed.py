"""Holding the others fixed: a coefficient depends on what else is in the model."""

from dataclasses import dataclass

import numpy as np

from core.charts import base
from core.charts.fixed_axes import FixedAxes, stack
from core.fit.covariance import Estimate
from core.lessons.data import Example, line_of, table
from core.spec.spec import Spec
from core.words import number

_NO_CAUSE = "Each slope says what goes with what; neither says what causes it."


@dataclass(frozen=True)
class Story:
    sample: str
    target: str
    feature: str
    other: str
    switch: str

    def example(self, fixed: bool) -> Example:
        return Example(self.sample, Spec(self.target).adding(self.feature, *([self.other] if fixed else [])))

    def slope(self, fixed: bool) -> Estimate:
        return self.example(fixed).analysis.coefficients[1].raw


HOUSES = Story("houses", "price", "bedrooms", "sqft", "Hold size fixed")
PENGUINS = Story("penguins", "bill_depth_mm", "bill_length_mm", "species", "Hold species fixed")
STORIES = {"Ten houses": HOUSES, "Penguins": PENGUINS}


def sentences(story: Story, fixed: bool) -> tuple[str, ...]:
    alone, held = story.slope(False), story.slope(True)
    if story is HOUSES:
        first = f"On its own, one more bedroom goes with {number(alone.value)} thousand more in price."
        second = (
            f"Among houses of one size it is {number(held.value, 2)} thousand, with no clear direction "
            f"({number(held.low, 2)} to {number(held.high, 2)}): bedrooms were standing in for size."
        )
    else:
        first = f"Over all penguins, a bill 10 mm longer is {number(-10 * alone.value, 2)} mm shallower."
        second = f"Within a species it is {number(10 * held.value, 2)} mm deeper: the slope has flipped."
    return (first, second, _NO_CAUSE) if fixed else (first, f"Now {story.switch.lower()}.")


def picture(story: Story, fixed: bool) -> base.Chart:
    return (_houses if story is HOUSES else _penguins)(story.example(fixed), fixed)


def _houses(example: Example, fixed: bool) -> base.Chart:
    x, (_, slope) = example.values("bedrooms"), line_of(example.analysis)
    intercept = example.values("price").mean() - slope * x.mean()
    axes = FixedAxes("Bedrooms", "Price if of average size" if fixed else "Price", (1.5, 5.5), (100, 700))
    y = intercept + slope * x + example.analysis.in_sample.residuals
    return stack(axes.line(*axes.straight(intercept, slope)), axes.points(x, y, size=110))


def _penguins(example: Example, fixed: bool) -> base.Chart:
    axes, points = FixedAxes("Bill length, mm", "Bill depth, mm", (30, 61), (12, 23)), example.analysis.in_sample
    x, y = example.values("bill_length_mm"), example.values("bill_depth_mm")
    if not fixed:
        return stack(axes.points(x, y, size=55), axes.line(*axes.straight(*line_of(example.analysis))))
    species = table(example.sample)["species"].values.to_numpy(str)[points.rows]
    lines = [
        axes.line(x[species == name], points.fitted[species == name], color=colour, strokeWidth=3.5)
        for name, colour in zip(np.unique(species), base.PALETTE, strict=False)
    ]
    return stack(axes.groups(x, y, species), *lines)
