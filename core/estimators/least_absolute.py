"""Least absolute deviations, also called median regression."""

from typing import TYPE_CHECKING

import numpy as np

from core.estimators.base import ScriptContext, ScriptFit
from core.estimators.robust import Robust

if TYPE_CHECKING:
    from core.fit.rotated import Rotated


class LeastAbsoluteDeviations(Robust):
    name, label, phrase = "lad", "Least absolute deviations", "least absolute deviations"
    no_intervals = "This estimator comes with no intervals or p-values."

    def memory(self, rows: int, terms: int) -> int:
        return 200 * rows

    def correction(self, q: "Rotated", residuals: np.ndarray) -> tuple[np.ndarray, bool, np.ndarray | None]:
        from core.fit.median import median_regression

        unit = np.abs(residuals).mean()
        change = median_regression(q, residuals / unit)
        return (np.zeros(q.width), False, None) if change is None else (change * unit, True, None)

    def script(self, context: ScriptContext) -> ScriptFit:
        lines = [
            f"model = linear_model.QuantileRegressor(quantile=0.5, alpha=0, fit_intercept={context.intercept})",
            f"return model.fit(X.loc[rows], y[rows]{context.weights('sample_weight', 'w[rows] ** 0.5')})",
        ]
        return ScriptFit(lines, scikit_learn=True, caveat="several lines can have the same least sum of errors")
