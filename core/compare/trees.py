"""A tree, a forest and boosting to measure the line against, on the features as they stand in the table."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import ThreadpoolController

from core.compare.shared_folds import ModelScores, SharedFolds
from core.data.table import Table
from core.design.learn import learn
from core.design.moments import middle_value
from core.estimators import OLS
from core.evaluate.cross_validation import cross_validate
from core.evaluate.folds import Tick
from core.spec.spec import Spec

_LIBRARIES = ThreadpoolController()
FOREST_TREES = 120
_MOST_TRIED = 30
_TREE_CELLS = 12_000
_BOOSTING_LEAF = 20
_LARGEST = 1e15  # float32 can hold its square


def as_trees_see_it(spec: Spec) -> Spec:
    """Without what only a line needs: powers, logs, interactions and an estimator."""
    spec = spec.with_offsets_as_features()
    for name in spec.feature_names:
        spec = spec.with_feature(name, log=False, reference=None)
    return (
        spec.straightened()
        .with_estimator(OLS)
        .but(log_target=False, root_target=False, interactions=(), intercept=True)
    )


class StepScaler:
    """Measures a column from its middle, in its own typical step.

    scikit-learn's trees work in float32 with fixed tolerances, and break ties by rounding. On this scale a
    column is the same numbers in any units and from any origin, and whole numbers stay whole.
    """

    def __init__(self, values: np.ndarray) -> None:
        steps = np.diff(np.unique(values))
        self.origin, self.step = middle_value(values), middle_value(steps) if len(steps) else 1.0

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return np.clip((values - self.origin) / self.step, -_LARGEST, _LARGEST).astype(np.float32)


class TreeModel:
    """One of scikit-learn's tree models, with all that it needs learnt from its own training rows."""

    converged = True

    def __init__(self, shared: SharedFolds, name: str, rows: np.ndarray) -> None:
        table = shared.table
        self._design = design = learn(table, as_trees_see_it(shared.spec), rows)
        actual, weights = design.target.actual(table, rows), design.weights(table, rows)
        self._chance = design.target.family.predicts_chance and bool(np.ptp(actual))
        self._target = StepScaler(actual)
        if weights is not None:
            weights = (weights / weights.mean()).astype(np.float32)
        self._scalers: list[Callable[[np.ndarray], np.ndarray]] = []
        for encoder in design.encoders:
            positions = encoder.positions(table, rows)
            if encoder in design.numbers.values():
                self._scalers.append(StepScaler(positions))
            else:
                self._scalers.append(_level_ranks(positions, self._target(actual), weights).__getitem__)
        self._model, self.note = _model(name, len(rows), len(design.encoders), self._chance)
        with _LIBRARIES.limit(limits=1, user_api="openmp"):  # for the reason in core/threads.py
            self._model.fit(self._matrix(table, rows), self._target(actual), sample_weight=weights)

    def _matrix(self, table: Table, rows: np.ndarray) -> np.ndarray:
        pairs = zip(self._scalers, self._design.encoders, strict=True)
        return np.column_stack([scaler(encoder.positions(table, rows)) for scaler, encoder in pairs])

    def residuals(self, table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        with _LIBRARIES.limit(limits=1, user_api="openmp"):
            matrix, actual = self._matrix(table, rows), self._design.target.actual(table, rows)
            if self._chance:
                residuals = actual - self._model.predict_proba(matrix)[:, 1]
            else:
                residuals = (actual - self._target.origin) - self._model.predict(matrix) * self._target.step
        return residuals, residuals


def tree_result(shared: SharedFolds, name: str, tick: Tick) -> ModelScores:
    notes = [""]

    def learner(parts: tuple[int, ...]) -> TreeModel:
        model = TreeModel(shared, name, shared.split.of(parts))
        notes.append(model.note or notes[-1])
        return model

    cv = cross_validate(shared, learner, tick, threads=True)
    return ModelScores.of(cv, notes[-1])


def _model(name: str, rows: int, columns: int, classify: bool) -> tuple[Any, str]:
    """Returns an unfitted model, and a note on whatever holds it back."""
    if name == "tree":
        return (DecisionTreeClassifier if classify else DecisionTreeRegressor)(random_state=0), ""
    if name == "boosting":
        note = "Too few rows for it to find a pattern." if rows < 2 * _BOOSTING_LEAF else ""
        boosting = HistGradientBoostingClassifier if classify else HistGradientBoostingRegressor
        return boosting(min_samples_leaf=_BOOSTING_LEAF, random_state=0), note
    tried = min(columns, _MOST_TRIED)
    drawn = _TREE_CELLS // (tried + 3)  # a row costs a tree about as much as three more columns
    limits = []
    if drawn < rows:
        limits.append(f"learns from {drawn:,} rows")
    if tried < columns:
        limits.append(f"tries {tried} columns a split")
    forest = (RandomForestClassifier if classify else RandomForestRegressor)(
        FOREST_TREES, max_features=tried, max_samples=drawn if drawn < rows else None, random_state=0
    )
    return forest, f"For speed, each of its trees {' and '.join(limits)}." if limits else ""


def _level_ranks(codes: np.ndarray, target: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Ranks levels by their mean target, so that one cut can part the low from the high.

    The last entry is for a level that was not seen, which ranks as the overall mean.
    """
    weights = np.ones(len(codes)) if weights is None else weights.astype(float)
    sums, totals = (np.bincount(codes, values) for values in (weights * target, weights))
    means = np.divide(sums, totals, out=np.zeros(len(sums)), where=totals > 0)
    ranks = means.argsort(kind="stable").argsort()
    return np.append(ranks, (means < sums.sum() / totals.sum()).sum() - 0.5).astype(np.float32)
