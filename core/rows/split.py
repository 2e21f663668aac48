"""The test set and the folds. Each used row is in one part; a fit takes whole parts."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import numpy as np
import pandas as pd

from core import limits
from core.data.table import Table
from core.errors import LimitError
from core.lazy import cached_property
from core.rows.sampling import sample
from core.rows.select import Selection
from core.spec.setting import to_pairs
from core.spec.settings import ROWS
from core.spec.spec import Spec

TEST = -1
_MANY_ROWS_OF_TRIALS = 20


@dataclass(frozen=True)
class Fold:
    learn: tuple[int, ...]
    held: int


@dataclass(frozen=True, eq=False)
class Split:
    rows: np.ndarray  # positions in the table, rising
    parts: np.ndarray  # for each of them: TEST, or its part of the training rows
    forward: bool  # parts are in time order, and a fold learns only from earlier ones

    @property
    def train(self) -> np.ndarray:
        return self.rows.compress(self.parts != TEST)

    @property
    def test(self) -> np.ndarray:
        return self.rows.compress(self.parts == TEST)

    @cached_property
    def sizes(self) -> np.ndarray:
        """Of the training parts."""
        return np.bincount(self.parts + 1)[1:]

    @property
    def training_parts(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.sizes).tolist())

    @property
    def folds(self) -> tuple[Fold, ...]:
        parts = self.training_parts
        folds = (Fold(tuple(p for p in parts if p < held or (p > held and not self.forward)), held) for held in parts)
        return tuple(fold for fold in folds if fold.learn)

    def of(self, parts: Iterable[int]) -> np.ndarray:
        wanted = np.zeros(len(self.parts), bool)
        for part in parts:
            wanted |= self.parts == part
        return self.rows.compress(wanted)

    def pieces(self, size: int) -> Iterator[tuple[int, np.ndarray]]:
        """Yields (part, about `size` of its rows). Parts take turns in a stretch of the table, while it is cached."""
        for start in range(0, len(self.rows), 4 * size):
            rows, parts = self.rows[start : start + 4 * size], self.parts[start : start + 4 * size]
            for part in np.flatnonzero(np.bincount(parts + 1)) - 1:
                yield int(part), rows.compress(parts == part)

    def only(self, rows: np.ndarray) -> Self:
        """The same split, on those of its rows that are among `rows`."""
        keep = np.isin(self.rows, rows)
        return replace(self, rows=self.rows[keep], parts=self.parts[keep])

    def without(self, rows: np.ndarray) -> Self:
        keep = ~np.isin(self.rows, rows)
        return replace(self, rows=self.rows[keep], parts=self.parts[keep])

    def sample(self, most: int) -> Self:
        """The same split on a seeded sample of its rows, for work that need not see them all."""
        keep = sample(len(self.rows), most)
        return replace(self, rows=self.rows[keep], parts=self.parts[keep])


def draw_parts(table: Table, spec: Spec, selection: Selection) -> np.ndarray:
    """Returns a part for every row of the table, used or not, so that a change of features moves no row."""
    if (key := split_key(spec)) in table.splits:
        return table.splits[key]
    # Cases are drawn among those in use, since a shared table does not know how many the other rows stood for.
    pool = np.arange(len(table)) if table.origin is None else selection.rows
    if spec.time:
        pool = pool[(selection.eligible & ~table[spec.time].missing & ~table[spec.target].missing)[pool]]
    parts = np.zeros(len(table), np.int8)
    parts[pool] = _parts(table, spec, pool, spec.test_size)
    return parts


def split_key(spec: Spec) -> str:
    """Returns a name for the settings of a split that depends on the values of unused rows, or else an empty text.

    Shared tables store splits under this name, so it must never change.
    """
    if spec.time:
        filters = [text for key, text in to_pairs(ROWS, spec) if key in ("keep", "range")]
        return json.dumps([spec.time, spec.target, filters, float(spec.test_size), spec.folds])
    if not (spec.group or spec.together):
        return ""
    units = spec.group or [spec.target, *spec.feature_names]
    return json.dumps([units, float(spec.test_size), spec.seed, spec.folds, spec.shuffle])


def draw_folds(table: Table, spec: Spec, rows: np.ndarray) -> Split:
    """Folds within some rows and no test set: for a choice made inside a fit."""
    return Split(rows, _parts(table, spec, rows, 0), bool(spec.time))


def one_by_one(table: Table, spec: Spec, split: Split) -> Split:
    """Returns the split with a part for each of its training rows, or for each of their groups."""
    train = split.train
    groups = _together(table, spec, train)
    parts, distinct = pd.factorize(train if groups is None else groups)
    if len(distinct) > limits.MAX_LEFT_OUT_IN_TURN:
        raise LimitError(
            f"At most {limits.MAX_LEFT_OUT_IN_TURN} rows or groups can be left out in turn, and there are "
            f"{len(distinct):,}; turn that off under Test set."
        )
    return Split(train, parts.astype(np.int8), False)


def units(table: Table, spec: Spec, rows: np.ndarray) -> np.ndarray | None:
    """Returns a code for what each row belongs to, if rows belong together.

    The trials of one row of the file share its luck. A few rows cannot show that, so their trials count as independent.
    """
    if spec.group:
        return table[spec.group].levels.codes[rows]
    in_file = table.in_file(rows)
    return in_file if spec.out_of and np.count_nonzero(np.diff(in_file)) >= _MANY_ROWS_OF_TRIALS - 1 else None


def _together(table: Table, spec: Spec, rows: np.ndarray) -> np.ndarray | None:
    """Returns codes for the rows that no split may part."""
    if not spec.together:
        return units(table, spec, rows)
    cells = table.frame([spec.target, *spec.feature_names]).iloc[rows]
    return pd.factorize(pd.util.hash_pandas_object(cells, index=False))[0]


def _parts(table: Table, spec: Spec, pool: np.ndarray, test_size: float) -> np.ndarray:
    if spec.time:
        return _by_time(table[spec.time].numbers[pool], spec.folds, test_size)
    groups = _together(table, spec, pool)
    train = _training(len(pool), groups, spec, test_size)
    parts = np.full(len(pool), TEST, np.int8)
    parts[train] = 0
    folds = min(spec.folds, len(train) if groups is None else len(np.unique(groups[train])))
    if folds > 1:
        for part, held in enumerate(_held(len(train), None if groups is None else groups[train], spec, folds)):
            parts[train[held]] = part
    return parts


# Rows are drawn here just as scikit-learn draws them, since importing it would double the time to start.


def _order(size: int, spec: Spec) -> np.ndarray:
    return np.random.RandomState(spec.seed).permutation(size) if spec.shuffle else np.arange(size)


def _held(size: int, groups: np.ndarray | None, spec: Spec, folds: int) -> Iterable[np.ndarray]:
    """Returns each fold's own rows, as `KFold` and `GroupKFold` do."""
    if groups is None:
        return np.array_split(_order(size, spec), folds)
    if spec.shuffle:
        distinct = np.unique(groups)
        held = np.array_split(distinct[_order(len(distinct), spec)], folds)
        return (np.flatnonzero(np.isin(groups, each)) for each in held)
    from sklearn.model_selection import GroupKFold

    return (held for _, held in GroupKFold(folds).split(groups, groups=groups))


def _training(size: int, groups: np.ndarray | None, spec: Spec, test_size: float) -> np.ndarray:
    """In scikit-learn's order, so that the folds too are those of a notebook."""
    everything = np.arange(size)
    distinct = everything if groups is None else np.unique(groups)
    tested = ceil(test_size * len(distinct))
    if not 0 < tested < len(distinct):
        return everything
    if groups is None:
        return _order(size, spec)[tested:] if spec.shuffle else everything[:-tested]  # `train_test_split`
    if not spec.shuffle:
        return np.flatnonzero(pd.factorize(groups)[0] < len(distinct) - tested)
    return np.flatnonzero(np.isin(groups, distinct[_order(len(distinct), spec)[tested:]]))  # `GroupShuffleSplit`


def _by_time(times: np.ndarray, folds: int, test_size: float) -> np.ndarray:
    """Cuts fall between times, so rows of one moment stay together."""
    ordered = np.sort(times)
    tested = ceil(test_size * len(times))
    test = times >= ordered[-tested] if tested else np.zeros(len(times), bool)
    if test.all():
        test = times > ordered[0]
    earlier = ordered[: len(times) - test.sum()]
    folds = min(folds, len(earlier) - 1)
    # As `TimeSeriesSplit` cuts them: the first part takes the remainder.
    cuts = earlier[-(len(earlier) // (folds + 1)) * np.arange(folds, 0, -1)] if folds > 1 else earlier[:0]
    return np.where(test, TEST, np.searchsorted(cuts, times, side="right")).astype(np.int8)
