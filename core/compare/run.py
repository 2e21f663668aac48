"""The whole comparison."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.compare.models import TREES, names_for, result_of
from core.compare.paired_test import PairedTest
from core.compare.shared_folds import ModelScores, SharedFolds, shared_folds
from core.compare.verdict import Verdict, judge, without_folds
from core.fit.covariance import Estimate
from core.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Comparison:
    shared: SharedFolds
    results: Mapping[str, ModelScores]  # those that have finished, by the names in `LABELS`

    @property
    def current(self) -> str:
        return self.shared.spec.estimator.name

    @property
    def names(self) -> list[str]:
        """Of all the models, finished or not."""
        return names_for(self.shared.spec)

    @cached_property
    def differences(self) -> dict[str, Estimate]:
        """Each scored model's RMSE less the current model's."""
        ours = self.results.get(self.current)
        if not ours or not ours.folds:
            return {}
        paired = PairedTest(self.shared)
        return {name: paired.difference(result, ours) for name, result in self.results.items() if result.folds}

    def difference(self, name: str) -> Estimate:
        return self.differences.get(name, Estimate(np.nan))

    @cached_property
    def verdict(self) -> Verdict:
        """Once every model has finished."""
        return judge(self.shared, self.results) if self.shared.folds else without_folds(self.shared)


def compare(analysis: Analysis) -> Comparison:
    shared = shared_folds(analysis)
    if not shared.folds:
        return Comparison(shared, dict.fromkeys(names_for(shared.spec), ModelScores(note="Too few rows for folds.")))
    results = {name: result_of(shared, name) for name in names_for(shared.spec) if name not in TREES}
    # The forest takes about as long as the other two, and does its work outside the interpreter's lock.
    with ThreadPoolExecutor(1) as pool:
        forest = pool.submit(result_of, shared, "forest")
        results |= {name: result_of(shared, name) for name in ("tree", "boosting")}
        return Comparison(shared, results | {"forest": forest.result()})
