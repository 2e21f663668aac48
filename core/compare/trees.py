"""The yardsticks: a tree, a forest and boosting, on the model's features as they stand in the table."""

from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import ThreadpoolController

from core.compare.shared_folds import Result, SharedFolds, Tick
from core.design.inputs import Category, anchor
from core.design.learn import learn
from core.spec.spec import Estimator, Spec

_LIBRARIES = ThreadpoolController()
FOREST_TREES = 120
_MOST_TRIED = 30
_TREE_CELLS = 12_000
_BOOSTING_LEAF = 20
_LARGEST = 1e15  # float32 can hold its square


def as_trees_see_it(spec: Spec) -> Spec:
    """Without what only a line needs: powers, logs, interactions and an estimator."""
    for name in spec.feature_names:
        spec = spec.with_feature(name, degree=1, log=False, reference=None)
    return spec.with_estimator(Estimator.OLS).but(log_target=False, interactions=(), intercept=True)


class Ruler:
    """Measures a column from its middle, in its own typical step.

    scikit-learn's trees work in float32 with fixed tolerances, and break ties by rounding. On this scale a
    column is the same numbers in any units and from any origin, and whole numbers stay whole.
    """

    def __init__(self, values: np.ndarray) -> None:
        steps = np.diff(np.unique(values))
        self.origin, self.step = anchor(values), anchor(steps) if len(steps) else 1.0

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return np.clip((values - self.origin) / self.step, -_LARGEST, _LARGEST).astype(np.float32)


def tree_result(shared: SharedFolds, name: str, tick: Tick) -> Result:
    scores, note = [], ""
    for done, fold in enumerate(shared.folds):
        tick(done / len(shared.folds))
        seen, held = shared.split.of(fold.learn), shared.split.of([fold.held])
        known, weights = shared.actual(seen), shared.weights(seen)
        ruler = Ruler(known)
        if weights is not None:
            weights = (weights / weights.mean()).astype(np.float32)
        x, new = _inputs(shared, seen, held, ruler(known), weights)
        model, caveat = _model(name, *x.shape)
        with _LIBRARIES.limit(limits=1, user_api="openmp"):  # for the reason in core/threads.py
            predicted = model.fit(x, ruler(known), sample_weight=weights).predict(new)
        scores.append(shared.score(held, (shared.actual(held) - ruler.origin) - predicted * ruler.step))
        note = caveat or note
    return Result(tuple(scores), note)


def _model(name: str, rows: int, columns: int) -> tuple[Any, str]:
    """With a note on whatever holds it back."""
    if name == "tree":
        return DecisionTreeRegressor(random_state=0), ""
    if name == "boosting":
        note = "Too few rows for it to find a pattern." if rows < 2 * _BOOSTING_LEAF else ""
        return HistGradientBoostingRegressor(min_samples_leaf=_BOOSTING_LEAF, random_state=0), note
    tried = min(columns, _MOST_TRIED)
    drawn = _TREE_CELLS // (tried + 3)  # a row costs a tree about as much as three more columns
    limits = [f"learns from {drawn:,} rows"] * (drawn < rows) + [f"tries {tried} columns a split"] * (tried < columns)
    forest = RandomForestRegressor(
        FOREST_TREES, max_features=tried, max_samples=drawn if drawn < rows else None, random_state=0
    )
    return forest, f"For speed, each of its trees {' and '.join(limits)}." if limits else ""


def _inputs(
    shared: SharedFolds, seen: np.ndarray, held: np.ndarray, target: np.ndarray, weights: np.ndarray | None
) -> list[np.ndarray]:
    """A matrix for the rows seen and one for the rows held out, with all that is learnt from the first alone."""
    table, rows, columns = shared.table, np.concatenate([seen, held]), []
    for source in learn(table, as_trees_see_it(shared.spec), seen).inputs:
        if isinstance(source, Category):
            codes = source.codes(table, rows)
            columns.append(_level_places(codes[: len(seen)], len(source.levels), target, weights)[codes])
        else:
            values = source.own(table, rows)
            columns.append(Ruler(values[: len(seen)])(values))
    return np.split(np.column_stack(columns), [len(seen)])


def _level_places(codes: np.ndarray, levels: int, target: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Levels ranked by their average target, so that one cut can part the low from the high. The last place is
    for a level that was not seen, which ranks as the overall average."""
    weights = np.ones(len(codes)) if weights is None else weights.astype(float)
    sums, totals = (np.bincount(codes, values, levels) for values in (weights * target, weights))
    means = np.divide(sums, totals, out=np.zeros(levels), where=totals > 0)
    ranks = means.argsort(kind="stable").argsort()
    return np.append(ranks, (means < sums.sum() / totals.sum()).sum() - 0.5).astype(np.float32)
