"""Before and after: a change is judged against what would have happened, and not against what was."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from core.charts import base
from core.charts.fixed_axes import FixedAxes, stack
from core.data.samples import SAMPLES
from core.lessons.data import Example, table
from core.spec.spec import LevelFilter
from core.words import percent

YEAR = 2007  # in which most of the states changed their law


@dataclass(frozen=True, eq=False)
class Story:
    means: pd.DataFrame  # by year, the homicide rate of the states that changed (True) and of those that never did
    states: tuple[str, ...]

    def rise(self, changed: bool) -> float:
        """Returns the mean rate from `YEAR` on over that before, less 1."""
        own = self.means[changed]
        return float(own.loc[YEAR:].mean() / own.loc[: YEAR - 1].mean() - 1)

    @property
    def example(self) -> Example:
        return Example("castle", SAMPLES["castle"].spec.with_filter(LevelFilter("state", self.states)))


@cache
def story() -> Story:
    frame = table("castle").frame().astype({"state": str})
    starts = frame[frame["castle_law"] == "yes"].groupby("state")["year"].min()
    frame = frame[frame["state"].map(starts).fillna(YEAR) == YEAR]
    means = frame.groupby(["year", frame["state"].isin(starts.index)])["homicide_rate"].mean().unstack()
    return Story(means, tuple(frame["state"].unique()))


def sentences(compared: bool) -> tuple[str, ...]:
    found = story()
    first = (
        f"In the states that widened the right to self-defence in {YEAR}, homicides then fell by "
        f"{percent(-found.rise(True))}."
    )
    if not compared:
        return first, "Did the law save lives? Now look at the other states."
    return (
        first,
        f"But in the states with no such law they fell by {percent(-found.rise(False))}.",
        "So against what was to be expected, there was no fall at all.",
    )


def picture(compared: bool) -> base.Chart:
    means, axes = story().means, FixedAxes("Year", "Homicides for each 100,000 people", (2000, 2010), (2.5, 8))
    years = means.index.to_numpy()
    lines = {"With the new law": (years, means[True].to_numpy())}
    if compared:
        lines["Without it"] = (years, means[False].to_numpy())
    return stack(axes.shade(YEAR - 0.5, 2010), axes.lines(lines), axes.label(YEAR + 1.3, 7.3, "After"))
