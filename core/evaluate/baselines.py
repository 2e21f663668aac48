"""The guesses that a model has to beat."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.table import Table
from core.design.design import Design
from core.design.target import Target
from core.spec.spec import Spec


@dataclass(frozen=True)
class MeanModel:
    """Predicts the mean of its training rows. The mean is kept as `origin + offset`, which loses no digits."""

    target: Target
    origin: float
    offset: float
    exposure: str | None = None  # with one, the mean is that of the rate
    converged: bool = True

    @classmethod
    def fit(cls, design: Design, table: Table, rows: np.ndarray) -> "MeanModel":
        values = design.target.actual(table, rows)
        if design.exposure:
            totals = np.average([values, table[design.exposure].numbers[rows]], 1, design.weights(table, rows))
            return cls(design.target, 0.0, float(totals[0] / totals[1]), design.exposure)
        offset = np.average(values - values[0], weights=design.weights(table, rows))
        return cls(design.target, float(values[0]), float(offset))

    def residuals(self, table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        size = table[self.exposure].numbers[rows] if self.exposure else 1
        residuals = (self.target.actual(table, rows) - self.origin) - self.offset * size
        return residuals, residuals


def last_value_residuals(target: Target, table: Table, spec: Spec, rows: np.ndarray, time: str) -> np.ndarray:
    """Returns each target less that of the time before, within its group if there is one; NaN for a first time."""
    groups = table[spec.group].levels.codes[rows] if spec.group else 0
    frame = pd.DataFrame({"group": groups, "time": table[time].numbers[rows], "y": target.actual(table, rows)})
    before = frame.groupby(["group", "time"])["y"].mean().groupby("group").shift().rename("before")
    return (frame["y"] - frame.join(before, on=["group", "time"])["before"]).to_numpy()
