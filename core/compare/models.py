"""The models that are compared, simplest first."""

from collections.abc import Hashable

import numpy as np

from core import memory
from core.compare.shared_folds import ModelScores, SharedFolds, linear_result
from core.compare.trees import as_trees_see_it, tree_result
from core.errors import SlopewiseError
from core.estimators import ESTIMATORS, OLS
from core.evaluate.cross_validation import cross_validate_baseline
from core.evaluate.folds import Tick, unwatched
from core.spec.conflicts import conflict
from core.spec.spec import FamilyName, Spec

BASELINE = "baseline"
TREES = {"tree": "Decision tree", "forest": "Random forest", "boosting": "Boosting"}
LABELS = {BASELINE: "Baseline"} | {name: estimator.label for name, estimator in ESTIMATORS.items()} | TREES

_MOST_WORK = 200_000_000  # rows × terms², which is what each round of a robust estimator costs
_MOST_SELECTED, _MOST_FEATURES = 300, 150  # the lasso's terms; a single tree's or boosting's features


def names_for(spec: Spec) -> list[str]:
    """Returns the models that can be compared with this one."""
    spec = spec.for_fitting
    return [n for n in LABELS if n not in ESTIMATORS or not conflict(spec.with_estimator(ESTIMATORS[n]), "estimator")]


def label_for(spec: Spec, name: str) -> str:
    """A logistic or Poisson model is fitted by its likelihood, so no label may speak of least squares."""
    if name == OLS.name and spec.family is not FamilyName.LINEAR:
        return spec.family.capitalize()
    return spec.family.method(ESTIMATORS[name]) if name in ESTIMATORS else LABELS[name]


def _spec(shared: SharedFolds, name: str) -> Spec:
    """The user's own model keeps a penalty that was set by hand."""
    if name == BASELINE or name in TREES:
        return as_trees_see_it(shared.spec)
    return shared.spec if name == shared.spec.estimator.name else shared.spec.with_estimator(ESTIMATORS[name])


def _too_slow(shared: SharedFolds, name: str) -> str:
    """Returns why a model is left out, or an empty text. The user's own never is."""
    if name in TREES:
        slow = name != "forest" and len(shared.spec.features) > _MOST_FEATURES  # the forest tries few at a time
        return f"It is left out as too slow with {len(shared.spec.features)} features." if slow else ""
    if name not in ESTIMATORS or name == shared.spec.estimator.name:
        return ""
    estimator = ESTIMATORS[name]
    slow = estimator.needs_whole_matrix and shared.rows * shared.terms**2 > _MOST_WORK
    slow |= estimator.selects_terms and shared.terms > _MOST_SELECTED
    if not slow:
        return ""
    return f"It is left out as too slow with {shared.terms} terms; choose it as the estimator to have it scored."


def memory_of(shared: SharedFolds, name: str) -> int:
    """Returns the bytes that it takes to score a model, with the analysis that it is compared with."""
    if _too_slow(shared, name):
        return 0
    own = ESTIMATORS[name].memory(shared.rows, shared.terms) if name in ESTIMATORS else 4_000 * shared.rows
    return memory.of_analysis(shared.table, shared.spec) + own + 40 * shared.rows * shared.terms


def identity(shared: SharedFolds, name: str) -> Hashable:
    """All that a model's result depends on: the trees need no refit when only a degree or the estimator changes."""
    return shared.table.digest, _spec(shared, name), name, shared.rows, shared.folds, _too_slow(shared, name)


def result_of(shared: SharedFolds, name: str, tick: Tick = unwatched) -> ModelScores:
    """A model that cannot be fitted gets a result with no folds, whose note says why."""
    if name == BASELINE:
        return ModelScores.of(cross_validate_baseline(shared))
    if reason := _too_slow(shared, name):
        return ModelScores(note=reason)
    try:
        if name in TREES:
            return tree_result(shared, name, tick)
        return linear_result(shared, _spec(shared, name), tick)
    except SlopewiseError as error:
        return ModelScores(note=str(error))
    except np.linalg.LinAlgError:
        return ModelScores(note="Its arithmetic broke down on these rows.")
