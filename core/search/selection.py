"""Forward selection, for a table that has too few rows for all its columns."""

from collections.abc import Mapping

import numpy as np

from core.data.table import Table
from core.design.learn import learn
from core.errors import SlopewiseError
from core.evaluate.evaluation import usable_rows
from core.evaluate.folds import Folds
from core.rows.split import Split, draw_parts
from core.search.screen import Neighbours, Screen
from core.spec.spec import Spec

_MOST_ROWS = 2_000
_MOST_STEPS = 30  # the room that is left after these is filled in the order of the last one
_RETRIED = 40  # of the features, those that looked best are scored again after each step
_PENALTY = 0.01  # keeps a fold's fit steady when its rows are hardly more than its terms


def most_useful(table: Table, spec: Spec, terms: Mapping[str, int], most: int) -> set[str]:
    """Returns the features of `spec` that do most for the cross-validated error, with at most `most` terms in all.

    `terms` has each feature's number of terms. If nothing can be cross-validated, the first in the table are taken.
    """
    chosen = [name for name in terms if name in spec.question.features]
    waiting = [name for name in terms if name not in chosen]

    def fitting(names: list[str]) -> list[str]:
        return [name for name in names if terms[name] <= most - sum(map(terms.__getitem__, chosen))]

    spec = spec.but(family=Spec.family, exposure=None)  # a line ranks the features well enough
    if screen := _screen(table, spec):
        penalised, errors = spec.but(penalty=_PENALTY), dict.fromkeys(waiting, 0.0)
        first = len(chosen)
        while len(chosen) < _MOST_STEPS and (waiting := fitting(waiting)):
            present = Neighbours(screen, penalised.with_features(chosen))
            for name in waiting[: _RETRIED if chosen[first:] else None]:
                errors[name] = present.losses(penalised.with_features([*chosen, name])).sum() / present.own_losses.sum()
            chosen.append(best := min(waiting[: _RETRIED if chosen[first:] else None], key=errors.__getitem__))
            waiting = sorted((name for name in waiting if name != best), key=errors.__getitem__)
    for name in waiting:
        chosen += fitting([name])
    return set(chosen or [min(terms, key=terms.__getitem__)])


def _screen(table: Table, spec: Spec) -> Screen | None:
    try:
        selection = usable_rows(table, spec)
    except SlopewiseError:
        return None
    whole = Split(selection.rows, draw_parts(table, spec, selection)[selection.rows], bool(spec.time))
    split = whole.only(whole.train).sample(_MOST_ROWS)
    design = learn(table, spec.with_features([]).but(intercept=True), selection.rows)
    varies = len(split.rows) and np.ptp(design.target.actual(table, split.rows))
    return Screen(Folds(table, design, split, split.folds), spec, selection.rows) if split.folds and varies else None
