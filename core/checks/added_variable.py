"""Would some extra columns take a pattern out of the residuals?"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from core.analysis import Analysis
from core.distributions import f_sf
from core.evaluate.scores import dense_codes
from core.fit import sandwich


@dataclass(frozen=True)
class Gain:
    share: float = 0.0  # of the residual variance, adjusted for the columns spent
    p: float = 1.0


class AddedVariableTest:
    """Least squares on some of the fitted rows, whatever the model's own estimator."""

    def __init__(self, analysis: Analysis, places: np.ndarray, constant: bool = True) -> None:
        in_sample, spec = analysis.in_sample, analysis.spec
        self.rows = in_sample.rows[places]
        self.matrix = analysis.design.matrix(analysis.table, self.rows)
        self._roots = np.ones(len(places)) if in_sample.weights is None else np.sqrt(in_sample.weights[places])
        own = self.matrix @ analysis.model.solution.inverse
        self._groups_apart = _demeaner(analysis, self.rows)
        own = self._groups_apart(own)
        if constant and not spec.intercept:
            own = np.column_stack([own, np.ones(len(places))])
        self._q = _frame(_unit(own * self._roots[:, None]))
        self._leverage = np.einsum("ij,ij->i", self._q, self._q)
        self.residuals = self._beyond(in_sample.residuals[places] * self._roots)
        self._groups = self._times = None
        if analysis.errors.cluster:
            self._groups = dense_codes(analysis.table[analysis.errors.cluster].levels.codes[self.rows])
        elif spec.time:
            self._times = dense_codes(analysis.table[spec.time].numbers[self.rows])

    def _beyond(self, columns: np.ndarray) -> np.ndarray:
        return columns - self._q @ (self._q.T @ columns)

    def weighted(self, values: np.ndarray) -> np.ndarray:
        return values * self._roots

    def reach(self, sets: np.ndarray) -> np.ndarray:
        """The sum of squares that each set of columns would remove; `sets` is sets by columns by rows. One product
        serves them all, which is far quicker than `gain` on each."""
        sets = self._groups_apart(sets.reshape(-1, len(self.rows)).T).T.reshape(sets.shape) * self._roots
        within = (sets.reshape(-1, len(self.rows)) @ self._q).reshape(*sets.shape[:2], -1)
        whole = np.array([each @ each.T for each in sets])
        scales = 1 / np.maximum(np.sqrt(np.diagonal(whole, axis1=1, axis2=2)), 1e-150)
        gram = (whole - within @ within.mT) * scales[:, :, None] * scales[:, None]
        pull = (sets.reshape(-1, len(self.rows)) @ self.residuals).reshape(scales.shape) * scales
        return np.einsum(
            "sk,sk->s", pull, np.linalg.solve(gram + 1e-10 * np.eye(sets.shape[1]), pull[..., None])[..., 0]
        )

    def gain(self, columns: np.ndarray) -> Gain:
        """The p-value is the larger of the F test's and a robust one's, so that neither one wild row nor an
        uneven spread passes for a pattern."""
        extra = _frame(self._beyond(_unit(self._groups_apart(columns) * self._roots[:, None])))
        spent, before = extra.shape[1], float(self.residuals @ self.residuals)
        dof = len(self.rows) - self._q.shape[1] - spent
        if not spent or dof < 2 or not before:
            return Gain()
        along = extra.T @ self.residuals
        left = self.residuals - extra @ along
        after = max(float(left @ left), 1e-24 * before)
        share = 1 - (after / dof) / (before / (dof + spent))
        p = f_sf((before - after) / spent / (after / dof), spent, dof)
        return Gain(share, max(p, self._robust_p(extra, along, left, dof)) if p < 0.05 else p)

    def _robust_p(self, extra: np.ndarray, along: np.ndarray, left: np.ndarray, dof: int) -> float:
        leverage = self._leverage + np.einsum("ij,ij->i", extra, extra)
        # A row that the extra columns fit outright is no evidence for them: it counts with its whole former miss.
        residuals = np.where(
            sandwich.has_unit_leverage(leverage), self.residuals, sandwich.left_out_residuals(left, leverage)
        )
        scores = extra * residuals[:, None]
        if self._groups is not None:
            scores, dof = sandwich.sums_by(scores, self._groups), min(dof, int(self._groups.max()) - len(along) + 1)
        filling = scores.T @ scores if self._times is None else sandwich.newey_west(scores, self._times)
        if dof < 1:
            return 1.0
        floor = 1e-12 * (along @ along + np.trace(filling)) * np.eye(len(along))
        return f_sf(along @ np.linalg.solve(filling + floor, along) / len(along), len(along), dof)


def _demeaner(analysis: Analysis, rows: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Returns what takes the model's intercepts out of new columns. A sample's groups are too thin for that."""
    if len(rows) < len(analysis.in_sample.rows):
        return lambda columns: columns
    return lambda columns: analysis.design.residualized(analysis.table, rows, columns.T).T


def _unit(columns: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(columns, axis=0)
    return columns / np.where(lengths > 0, lengths, 1)


def _frame(columns: np.ndarray) -> np.ndarray:
    """Orthonormal columns for what these span, where they had a length of at most 1 before any projection."""
    values, vectors = linalg.eigh(columns.T @ columns)
    real = values > 1e-10
    return columns @ (vectors[:, real] / np.sqrt(values[real]))
