"""What a set of runs can estimate, and which effects it cannot tell apart."""

from collections.abc import Mapping
from functools import reduce
from itertools import combinations

import numpy as np

from core.data.table import Table, is_category
from core.roles.experiment import is_block
from core.spec.spec import Spec

Names = tuple[str, ...]  # one feature, or those of an interaction


class Runs:
    """The contrasts of a Spec's features over some rows."""

    def __init__(self, table: Table, spec: Spec, rows: np.ndarray) -> None:
        self.count, self.contrasts = len(rows), dict[str, np.ndarray]()
        self.factors = [name for name in spec.feature_names if not is_block(table[name])]
        for feature in spec.features:
            column = table[feature.column]
            if is_category(column, feature):
                codes = np.unique(column.levels.codes[rows], return_inverse=True)[1]
                own = np.vstack([np.eye(codes.max()), -np.ones(codes.max())])[codes]  # R's `contr.sum`
            else:
                values = np.nan_to_num(column.numbers[rows])
                own = (2 * (values - values.min()) / (np.ptp(values) or 1) - 1)[:, None]
            self.contrasts[feature.column] = own

    def columns(self, names: Names) -> np.ndarray:
        """Returns those of a main effect or an interaction. A square has its name twice."""

        def crossed(left: np.ndarray, right: np.ndarray) -> np.ndarray:
            return (left[:, :, None] * right[:, None, :]).reshape(self.count, -1)

        return reduce(crossed, (self.contrasts[name] for name in names))

    def _rank(self, effects: list[Names]) -> int:
        return int(np.linalg.matrix_rank(np.column_stack([np.ones(self.count), *map(self.columns, effects)]), 1e-6))

    def terms(self, effects: list[Names]) -> int:
        return 1 + sum(self.columns(each).shape[1] for each in effects)

    def can_estimate(self, effects: list[Names]) -> bool:
        return self.terms(effects) <= self.count and self._rank(effects) == self.terms(effects)

    def alias(self, effect: Names, others: list[Names]) -> Names | None:
        """Returns the one of `others` whose contrasts already hold this effect's."""
        return next((each for each in others if self._rank([each, effect]) == self._rank([each])), None)


def designed_for(runs: Runs, curved: list[str]) -> tuple[list[str], list[Names]]:
    """Returns the squares and the pairs that the runs can estimate, given the factors that have three levels or more.

    Of pairs that cannot be told apart, the first stands for all. Where only some others could be had, none is taken.
    """
    model: list[Names] = [(name,) for name in runs.contrasts]
    squares = curved if runs.can_estimate(model + [(name, name) for name in curved]) else []
    model += [(name, name) for name in squares]
    pairs: list[Names] = []
    for pair in combinations(runs.factors, 2):
        if not runs.alias(pair, model + pairs):
            pairs.append(pair)
            if runs.terms(model + pairs) > runs.count:
                return squares, []
    # With no run to spare, only effects of one term each can be judged.
    judged = runs.terms(model + pairs) < runs.count or runs.terms(pairs) == 1 + len(pairs)
    return squares, pairs if judged and runs.can_estimate(model + pairs) else []


def aliases(runs: Runs, spec: Spec) -> Mapping[Names, list[Names]]:
    """Returns, by effect of the model, the interactions that it cannot be told from.

    Those of three factors are named only where they fall together with the blocks.
    """
    model: list[Names] = [*((name,) for name in spec.feature_names), *spec.interactions]
    blocks: list[Names] = [(name,) for name in spec.feature_names if name not in runs.factors]
    absent = (pair for pair in combinations(runs.factors, 2) if set(pair) not in map(set, spec.interactions))
    found: dict[Names, list[Names]] = {}
    tried: list[tuple[Names, list[Names]]] = [(pair, model) for pair in absent]
    for effect, others in tried + [(three, blocks) for three in combinations(runs.factors, 3)]:
        if runs.terms([effect]) <= runs.count and (other := runs.alias(effect, others)):
            found.setdefault(other, []).append(effect)
    return found
