"""A positive number whose log is fitted, so that effects are percentages."""

import math
from collections.abc import Iterator

import numpy as np

from core.estimators.base import ScriptContext
from core.families.base import Family
from core.spec.spec import Spec

_LARGEST_LOG = 300.0  # a wild extrapolation must not overflow when its error is squared
_LARGEST_CHANGE = 50.0


class InPercent(Family):
    """The words of a family whose effects multiply."""

    in_own_units = False

    def readable(self, change: float) -> float:
        return 100 * math.expm1(min(change, _LARGEST_CHANGE))

    def units(self, name: str) -> str:
        return f"Difference in {name}, in percent"

    def size(self, change: float, digits: int) -> str:
        return super().size(change, digits) + "%"


class LogLinear(InPercent):
    identity_link = False

    def suits(self, spec: Spec, values: np.ndarray) -> bool:
        return spec.log_target

    def link(self, values: np.ndarray) -> np.ndarray:
        return np.log(values)

    def inverse_link(self, fitted: np.ndarray) -> np.ndarray:
        return np.exp(np.minimum(fitted, _LARGEST_LOG))

    def mean(self, fitted: np.ndarray, smearing: float) -> np.ndarray:
        return self.inverse_link(fitted) * smearing

    def smearing(self, residuals: np.ndarray, weights: np.ndarray | None) -> float:
        return float(np.average(np.exp(np.minimum(residuals, _LARGEST_CHANGE)), weights=weights))

    def label(self, name: str) -> str:
        return f"log({name})"

    def coefficient_notes(self, name: str) -> list[str]:
        return [f"Coefficients are changes in {self.label(name)}: 0.01 is about 1% more."]

    def spreadsheet_mean(self, linear: str, smearing: str) -> str:
        return f"{smearing}*EXP({linear})"

    def script_link(self, values: str) -> str:
        return f"np.log({values})"

    def script_mean(self, context: ScriptContext) -> Iterator[str]:
        weights = context.weights("weights", "w[train]")
        yield "residuals = y[train] - trained.predict(X.loc[train])"
        yield f"predicted = np.exp(predicted) * np.average(np.exp(residuals){weights})  # Duan's smearing"
