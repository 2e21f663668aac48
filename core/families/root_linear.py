"""A number that is never negative, whose square root is fitted. Unlike a log, that allows zeros."""

from collections.abc import Iterator

import numpy as np

from core.estimators.base import ScriptContext
from core.families.base import Family
from core.spec.spec import Spec
from core.words import quoted


class RootLinear(Family):
    identity_link, average_effects = False, True

    def suits(self, spec: Spec, values: np.ndarray) -> bool:
        return spec.root_target

    def refusal(self, spec: Spec, values: np.ndarray) -> str:
        return f"{quoted(spec.target)} has negative values, which have no root; turn that off." * bool(values.min() < 0)

    def link(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            return np.sqrt(values)

    def inverse_link(self, fitted: np.ndarray) -> np.ndarray:
        return np.maximum(fitted, 0) ** 2

    def derivatives(self, fitted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return 2 * np.maximum(fitted, 0), 2.0 * (fitted > 0)

    def smearing(self, residuals: np.ndarray, weights: np.ndarray | None) -> float:
        return float(np.average(residuals**2, weights=weights))

    def mean(self, fitted: np.ndarray, smearing: float) -> np.ndarray:
        return self.inverse_link(fitted) + smearing

    def label(self, name: str) -> str:
        return f"√({name})"

    def coefficient_notes(self, name: str) -> list[str]:
        return [f"Coefficients are changes in the square root of {name}."]

    def spreadsheet_mean(self, linear: str, smearing: str) -> str:
        return f"(({linear}>0)*({linear}))^2+{smearing}"

    def script_link(self, values: str) -> str:
        return f"np.sqrt({values})"

    def script_mean(self, context: ScriptContext) -> Iterator[str]:
        yield "residuals = y[train] - trained.predict(X.loc[train])"
        weights = context.weights("weights", "w[train]")
        yield f"predicted = np.maximum(predicted, 0) ** 2 + np.average(residuals**2{weights})"
