"""Rows that are scored although the model has learnt from an identical one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.table import Column
from core.rows.sampling import sample
from core.spec.reading import Kind

_MOST_ROWS = 2_000


@dataclass(frozen=True)
class Duplicates:
    scored: int  # held-out rows looked at
    found: int  # of those, the ones with a copy among the rows learnt from
    by_chance: float  # how many would have one, going by how often features and targets repeat


def duplicates(analysis: Analysis) -> Duplicates | None:
    """For the test rows or, without any, the first fold's. `None` if no row is held out."""
    split, table, spec = analysis.split, analysis.table, analysis.spec
    held, seen = split.test, split.train
    if not len(held) and split.folds:
        held, seen = split.of([split.folds[0].held]), split.of(split.folds[0].learn)
    if not len(held) or not len(seen):
        return None
    held = held[sample(len(held), _MOST_ROWS)]

    # Once the held rows' hashes are mostly distinct, few other rows share one, and the rest need not be hashed.
    ours, theirs = np.zeros(len(held), np.uint64), np.zeros(len(seen), np.uint64)
    columns = sorted((table[name] for name in spec.feature_names), key=lambda c: -len(pd.unique(_cells(c, held))))
    for column in columns:
        ours, theirs = _hashed(ours, column, held), _hashed(theirs, column, seen)
        if len(seen) > len(held) and len(pd.unique(ours)) > len(held) / 2:
            shared = pd.Series(theirs, copy=False).isin(ours).to_numpy()
            seen, theirs = seen[shared], theirs[shared]
    alike = pd.Series(theirs).value_counts().reindex(ours, fill_value=0).to_numpy()
    if not alike.any():
        return Duplicates(len(held), 0, 0.0)
    target = table[spec.target]
    found = pd.Series(_hashed(ours, target, held)).isin(_hashed(theirs, target, seen))

    # Rows with the same features share a target value more often than any two rows, as their spread is narrower.
    values = _cells(target, split.rows[sample(len(split.rows), 50_000)])
    others = np.maximum(pd.Series(values).value_counts().reindex(_cells(target, held), fill_value=0).to_numpy() - 1, 0)
    narrower = analysis.in_sample.spread / max(analysis.in_sample.residual_sd, 1e-9 * analysis.in_sample.spread, 1e-300)
    chance = np.minimum(1, others / len(values) * np.nan_to_num(narrower, nan=1))
    return Duplicates(len(held), int(found.sum()), float(np.sum(1 - (1 - chance) ** alike)))


def _cells(column: Column, rows: np.ndarray) -> np.ndarray:
    return (column.numbers if column.kind in (Kind.NUMBER, Kind.DATE) else column.levels.codes).take(rows)


def _hashed(so_far: np.ndarray, column: Column, rows: np.ndarray) -> np.ndarray:
    return so_far * np.uint64(1_000_003) + pd.util.hash_array(_cells(column, rows), categorize=False)
