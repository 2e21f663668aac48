"""Forward selection, for a table that has too few rows for all its columns."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from core.data.table import Table
from core.design.learn import learn
from core.errors import SlopewiseError
from core.evaluate.evaluation import usable_rows
from core.pacing import checkpoint
from core.rows.sampling import sample
from core.rows.split import TEST, draw_parts
from core.spec.spec import Spec

_MOST_ROWS = 2_000
_MOST_STEPS = 30  # the room that is left after these is filled in the order of the last one


def most_useful(table: Table, spec: Spec, terms: Mapping[str, int], most: int) -> set[str]:
    """Returns the features of `spec` that do most for a line on the training rows, with at most `most` terms in all.

    `terms` has each feature's number of terms. If no line can be fitted, the first in the table are taken.
    """
    chosen = [name for name in terms if name in spec.question.features]
    waiting = [name for name in terms if name not in chosen]

    def fitting(names: list[str]) -> list[str]:
        return [name for name in names if terms[name] <= most - sum(map(terms.__getitem__, chosen))]

    with suppress(SlopewiseError):
        line = _GrowingLine(table, spec.but(family=Spec.family, exposure=None))
        for name in chosen:
            line.add(name)
        while len(chosen) < _MOST_STEPS and (waiting := sorted(fitting(waiting), key=line.error_with)):
            chosen.append(waiting.pop(0))
            line.add(chosen[-1])
    for name in waiting:
        chosen += fitting([name])
    return set(chosen or [min(terms, key=terms.__getitem__)])


class _GrowingLine:
    """Keeps the target and every feature's columns orthogonal to those of the features that have been added."""

    def __init__(self, table: Table, spec: Spec) -> None:
        selection = usable_rows(table, spec)
        rows = selection.rows[draw_parts(table, spec, selection)[selection.rows] != TEST]
        rows = rows[sample(len(rows), _MOST_ROWS)] if len(rows) else selection.rows
        plain = spec.but(intercept=True, absorb=())
        designs = {name: learn(table, plain.with_features([name]), selection.rows) for name in spec.feature_names}
        parts = [each.matrix(table, rows)[:, 1:] for each in designs.values()]
        ends = np.cumsum([0, *(each.shape[1] for each in parts)])
        self._places = dict(zip(designs, map(slice, ends, ends[1:]), strict=True))
        columns = np.column_stack([*parts, next(iter(designs.values())).target.transformed(table, rows)]).T
        columns = columns - columns.mean(axis=1, keepdims=True)
        self._columns = columns / np.maximum(np.linalg.norm(columns, axis=1, keepdims=True), 1e-300)
        self._dof = len(rows) - 1

    def _frame(self, name: str) -> np.ndarray:
        own = self._columns[self._places[name]]
        values, vectors = (
            np.linalg.eigh(own @ own.T) if len(own) > 1 else ((own**2).sum(axis=1), np.ones((1, len(own))))
        )
        return (vectors[:, values > 1e-10] / np.sqrt(values[values > 1e-10])).T @ own

    def error_with(self, name: str) -> float:
        """Returns the generalised cross-validation score (Craven and Wahba 1979) if this feature were added."""
        frame, target = self._frame(name), self._columns[-1]
        return float(target @ target - np.sum((frame @ target) ** 2)) / max(1, self._dof - len(frame)) ** 2

    def add(self, name: str) -> None:
        checkpoint()
        frame = self._frame(name)
        self._columns -= self._columns @ frame.T @ frame
        self._dof -= len(frame)
