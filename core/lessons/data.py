"""What lessons fit: the samples and a few made-up points, through the dashboard's own pipeline."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.analysis import Analysis, analyse
from core.data.samples import open_sample
from core.data.table import Table
from core.estimators import OLS
from core.estimators.base import Estimator
from core.spec.link import Link, Origin, Source
from core.spec.spec import LevelFilter, Spec
from core.words import decimals


@cache
def table(sample: str) -> Table:
    return open_sample(sample).table


@lru_cache(maxsize=128)
def _analysis(sample: str, spec: Spec) -> Analysis:
    return analyse(table(sample), spec)


@dataclass(frozen=True)
class Example:
    """A model of a sample. The lesson and its link to the dashboard both come from here, so they agree."""

    sample: str
    spec: Spec

    @property
    def analysis(self) -> Analysis:
        return _analysis(self.sample, self.spec)

    @property
    def link(self) -> Link:
        return Link(Source(Origin.SAMPLE, self.sample), spec=self.spec)

    def values(self, column: str) -> np.ndarray:
        """In the rows that the model is fitted to."""
        return table(self.sample)[column].numbers[self.analysis.in_sample.rows]


def one_level(sample: str, column: str, level: str, target: str = "y", feature: str = "x") -> Example:
    return Example(sample, Spec(target).adding(feature).with_filter(LevelFilter(column, (level,))))


def fit_points(x: ArrayLike, y: ArrayLike, estimator: Estimator = OLS) -> Analysis:
    points = Table.from_frame(pd.DataFrame({"x": x, "y": y}))
    return analyse(points, Spec("y", test_size=0, folds=2, estimator=estimator).adding("x"))


def line_of(analysis: Analysis) -> tuple[float, float]:
    """The intercept and the first slope."""
    return analysis.coefficients[0].raw.value, analysis.coefficients[1].raw.value


def equation(intercept: float, slope: float, places: int = 2) -> str:
    return f"y = {decimals(intercept, 2)} {'−' if slope < 0 else '+'} {decimals(abs(slope), places)}x"
