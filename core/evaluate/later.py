"""A second test of a flexible model whose table has a time: it learns from the earlier rows, and predicts the rest."""

from dataclasses import dataclass

import numpy as np

from core.errors import SlopewiseError
from core.evaluate.trainer import Trainer
from core.roles.columns import time_choices
from core.rows.split import TEST, Split

_MOST_ROWS, _FEWEST_LATER = 20_000, 20


@dataclass(frozen=True)
class Later:
    time: str
    rmse: float


def on_later_rows(trainer: Trainer) -> Later | None:
    """Returns `None` if the split is by time already, or the table has no time."""
    table, spec = trainer.table, trainer.spec
    choices = sorted(time_choices(table), key=lambda name: name not in spec.feature_names)
    if spec.time or not choices:
        return None
    rows = trainer.split.sample(_MOST_ROWS).rows
    times = table[choices[0]].numbers[rows]
    later = times > np.nanquantile(times, 1 - spec.test_size, method="lower") if np.isfinite(times).any() else times > 0
    if not _FEWEST_LATER <= later.sum() < len(rows) / 2:
        return None
    try:
        split = Split(rows, np.where(later, TEST, 0).astype(np.int8), forward=False)
        model = Trainer(table, spec, split, trainer.split.rows).on((0,))
    except SlopewiseError:
        return None
    return Later(choices[0], trainer.folds.score(rows[later], model.residuals(table, rows[later])[0]).rmse)
