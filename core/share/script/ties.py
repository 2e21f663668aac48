"""Fits that have several equally good answers. A script cannot be expected to land on Slopewise's, so it is
given that one and proves it as good as its own."""

import numpy as np
from scipy.linalg import solve_triangular

from core.data.table import Table
from core.design.basis import to_raw, to_standardized
from core.estimators.base import Estimator
from core.evaluate.model import Model
from core.evaluate.regression import Regression


def is_tied(model: Model, table: Table, rows: np.ndarray, estimator: Estimator) -> bool:
    return _spills(model, table, rows) or estimator.is_tied(
        Regression.of(model.design, table, rows), model.coefficients
    )


def _spills(model: Model, table: Table, rows: np.ndarray) -> bool:
    """A kept power or product is built on a dropped term, so the answer depends on where inputs are centred."""
    if model.kept.all():
        return False
    changes = to_raw(model.design), to_standardized(model.design, table, rows)
    return any(change.matrix[np.ix_(~model.kept, model.kept)].any() for change in changes)


def standardized(model: Model, table: Table, rows: np.ndarray, reported: bool) -> np.ndarray:
    """A coefficient for every term. The reported ones are those whose raw form leaves dropped terms at zero."""
    coefficients, dropped = model.coefficients.copy(), ~model.kept
    if reported and dropped.any():
        raw, null = to_raw(model.design).matrix[dropped], model.solution.null
        coefficients -= null @ np.linalg.solve(raw @ null, raw @ coefficients)
    coefficients = to_standardized(model.design, table, rows).matrix @ coefficients
    coefficients[0] += model.design.target.centre
    return coefficients


def raw_units(model: Model, table: Table, rows: np.ndarray) -> np.ndarray:
    """How far each raw coefficient can move when the standardized ones move by one."""
    back = solve_triangular(to_standardized(model.design, table, rows).matrix, np.eye(len(model.design.terms)))
    return np.abs(to_raw(model.design).matrix @ back).sum(axis=1)
