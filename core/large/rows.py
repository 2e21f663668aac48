"""The rows that a Spec uses, a block at a time, each with its side of the split."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from core.computed.table import with_computed
from core.data.table import Table
from core.design.validate import validate_values
from core.errors import FileError
from core.evaluate.blocks import Block
from core.evaluate.totals import Totals, added
from core.large.cluster import Cluster
from core.large.layout import Layout
from core.large.part import Part, naming
from core.large.table import LargeTable
from core.rows.select import eligible_rows, selection_of
from core.rows.split import TEST, Split
from core.spec.spec import Spec


def draws(keys: np.ndarray, seed: int) -> np.ndarray:
    """Returns a number from 0 to 1 for each key, which depends on nothing but the key and the seed."""
    mixed = pd.util.hash_array(keys.astype(np.uint64) + pd.util.hash_array(np.array([seed], np.uint64)))
    return (mixed >> 11) / 2**53


def split_parts(table: Table, spec: Spec, positions: np.ndarray, total: int) -> np.ndarray:
    """Returns each row's part of the split. It follows from the row's position, or from its group."""
    if spec.group or spec.together:
        cells = table.frame([spec.group] if spec.group else [spec.target, *spec.feature_names])
        shares = draws(pd.util.hash_pandas_object(cells, index=False).to_numpy(), spec.seed)
    else:
        shares = draws(positions, spec.seed) if spec.shuffle else positions / total
    training = 1 - spec.test_size
    return np.where(shares < training, shares / training * spec.folds, TEST).astype(np.int8)


def block_of(table: Table, spec: Spec, positions: np.ndarray, total: int) -> Block:
    """Returns the rows in use. `positions` are those of the table's rows among all `total`."""
    table, left_out = with_computed(table, spec), np.flatnonzero(np.isin(positions, list(spec.left_out)))
    selection = selection_of(table, spec.but(left_out=frozenset(left_out.tolist())))
    parts = split_parts(table, spec, positions, total)[selection.rows]
    return Block(table, Split(selection.rows, parts, False), int(positions[0]) if len(positions) else 0)


@dataclass(frozen=True)
class _Placed:
    part: Part
    start: int
    stop: int

    def __str__(self) -> str:
        return str(self.part)


@dataclass(frozen=True, eq=False)
class Passes:
    table: LargeTable
    spec: Spec
    cluster: Cluster

    def total(self, work: Callable[[Block], Totals], doing: str) -> Totals:
        """Makes one pass over the table. `work` gets each block that has rows in use.

        The rows that the filters hide are counted under "filtered".
        """
        table = self.table
        items = list(map(_Placed, table.parts, table.starts.tolist(), table.starts[1:].tolist()))
        return added(self.cluster.map(partial(_of_part, table.layout, self.spec, len(table), work), items, doing))


def _of_part(layout: Layout, spec: Spec, total: int, work: Callable[[Block], Totals], item: _Placed) -> Totals:
    def blocks() -> Iterator[Totals]:
        first = item.start
        for where, table, _ in layout.tables(item.part, spec.file_columns):
            with naming(where):
                block = block_of(table, spec, np.arange(first, first := first + len(table)), total)
                found = {}
                if len(block.split.rows):
                    validate_values(block.table, spec, block.split.rows)
                    found = work(block)
            yield found | {"filtered": int(np.count_nonzero(~eligible_rows(block.table, spec)))}
        if first != item.stop:
            raise FileError(f"{item.part.file} changed while it was being read; start again.")

    return added(blocks())
