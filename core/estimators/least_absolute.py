"""Least absolute deviations, also called median regression."""

import numpy as np

from core.estimators.base import ScriptContext, ScriptFit
from core.estimators.robust import Robust
from core.pacing import checkpoint

_WHOLE_ROWS = 3_000


class LeastAbsoluteDeviations(Robust):
    name, label, phrase = "lad", "Least absolute deviations", "least absolute deviations"
    no_intervals = "This estimator comes with no intervals or p-values."

    def memory(self, rows: int, terms: int) -> int:
        """The solver holds each cell of its linear programme many times over."""
        sampled = _sample_size(rows, terms)
        solved = rows if rows <= max(_WHOLE_ROWS, 4 * sampled) else 2 * sampled
        return 8 * rows * terms + solved * (800 + 120 * terms)

    def correction(self, q: np.ndarray, residuals: np.ndarray) -> tuple[np.ndarray, bool, np.ndarray | None]:
        root_rows = np.sqrt(len(q))
        unit = np.linalg.norm(residuals) / root_rows
        change = _median_regression(q * root_rows, residuals / unit)
        return (np.zeros(q.shape[1]), False, None) if change is None else (change * unit * root_rows, True, None)

    def script(self, context: ScriptContext) -> ScriptFit:
        lines = [
            f"model = linear_model.QuantileRegressor(quantile=0.5, alpha=0, fit_intercept={context.intercept})",
            f"return model.fit(X.loc[rows], y[rows]{context.weights('sample_weight', 'w[rows] ** 0.5')})",
        ]
        return ScriptFit(lines, scikit_learn=True, caveat="several lines can have the same least sum of errors")


def _sample_size(rows: int, terms: int) -> int:
    return int(2 * rows ** (2 / 3) * np.sqrt(terms))


def _median_regression(x: np.ndarray, y: np.ndarray) -> np.ndarray | None:
    """Returns the exact coefficients, or `None` if the solver fails.

    On many rows, those far from a first guess have their residual's sign fixed and then verified. That leaves a small
    linear programme (Portnoy and Koenker 1997).
    """
    size = _sample_size(*x.shape)
    if len(x) > max(_WHOLE_ROWS, 2 * size):
        some = np.random.default_rng(0).choice(len(x), size, replace=False)
        guess = _solve_dual(x[some], y[some], np.zeros(x.shape[1]))
        residuals = y if guess is None else y - x @ guess
        nearest = np.argsort(np.abs(residuals) / (np.linalg.norm(x, axis=1) + 1e-12))
        free = np.zeros(len(x), bool)
        free[nearest[:size]] = True
        while free.mean() < 0.5:
            sides = np.where(free, 0, np.where(residuals < 0, -1.0, 1.0))
            plane = _solve_dual(x[free], y[free], -sides @ x)
            if plane is None:
                free[nearest[: 2 * free.sum()]] = True
            elif (wrong := sides * (y - x @ plane) < -1e-9).any():
                free |= wrong
            else:
                return plane
    return _solve_dual(x, y, np.zeros(x.shape[1]))


def _solve_dual(x: np.ndarray, y: np.ndarray, balance: np.ndarray) -> np.ndarray | None:
    """The dual problem has a constraint per term rather than per row; its multipliers are the coefficients."""
    from scipy.optimize import linprog

    checkpoint()
    result = linprog(-y, A_eq=x.T, b_eq=balance, bounds=(-1, 1), method="highs-ipm", options={"presolve": False})
    return -result.eqlin.marginals if result.success else None
