"""A large table as a source of blocks. Levels are learnt from a census of all rows, knots and fills from a sample."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from core.data.table import Column, Table, is_category
from core.data.yes_no import yes_level
from core.design.design import Design
from core.design.learn import assemble
from core.design.target import Target
from core.design.terms import ENCODERS
from core.design.terms.base import Encoder
from core.design.validate import validate_columns, validate_reference, validate_values
from core.errors import SlopewiseError, SpecError
from core.evaluate.blocks import Block, Blocks, Parts
from core.evaluate.totals import Moments, Totals
from core.large.pieces import joined, plain
from core.large.rows import Passes, block_of, draws
from core.large.table import SAMPLE_ROWS
from core.large.tally import Tally
from core.rows.select import FEWEST_ROWS
from core.rows.split import TEST, Split
from core.spec.reading import Kind
from core.spec.spec import Spec
from core.words import quoted

_ENOUGH = 5_000  # rows in use, for a sample to place knots by


@dataclass(frozen=True, eq=False)
class Evidence:
    """Rows to learn from. Each row of a census is a distinct value in one part of the split, and stands for many."""

    table: Table
    split: Split
    weights: np.ndarray | None  # for every row of the table

    def of(self, parts: Iterable[int]) -> tuple[Table, np.ndarray, np.ndarray | None]:
        rows = own if len(own := self.split.of(parts)) else self.split.rows
        return self.table, rows, None if self.weights is None else self.weights[rows]


class LargeBlocks(Blocks):
    def __init__(self, rows: Passes) -> None:
        self._passes = rows
        self.counted = Totals()  # from the first pass after the design is learnt; see `_counting`
        large, spec = rows.table, rows.spec
        sample = block_of(large.sample.table, spec, large.positions, len(large))
        validate_columns(sample.table, spec)
        names, thin = (
            _counted(sample.table, spec),
            len(sample.split.rows) < _ENOUGH and len(large.positions) < len(large),
        )
        found = (
            rows.total(partial(_census, spec, names), "Counting levels")
            if names or thin or _faulty(sample, spec)
            else {}
        )
        if (used := found.get("used", len(sample.split.rows))) < FEWEST_ROWS:
            raise SpecError(f"A model needs at least {FEWEST_ROWS} rows, and {used} can be used; loosen the filters.")
        if thin:
            sample = _sample_in_use(rows, SAMPLE_ROWS / used)
        weights = sample.table[spec.weights].numbers if spec.weights else None
        self.sample = Evidence(sample.table, sample.split, weights)
        self._census = {name: _evidence(found["census", name], sample.table[name]) for name in names}
        self.design = self.refit(self._learn(spec), (TEST, *range(spec.folds)))

    @property
    def size(self) -> int:
        """That of the whole table, which is known before any pass."""
        return len(self._passes.table)

    def total(self, work: Callable[[Block], Totals], doing: str) -> Totals:
        if self.counted:
            return self._passes.total(work, doing)
        self.counted = self._passes.total(partial(_counting, self.design, work), doing)
        return self.counted

    def in_hand(self, parts: Parts) -> tuple[Table, np.ndarray]:
        return self.sample.of(parts)[:2]

    def _evidence(self, kind: type[Encoder] | Encoder, column: str) -> Evidence:
        return self._census.get(column, self.sample) if kind.learns_from_counts else self.sample

    def _learn(self, spec: Spec) -> Design:
        encoders = []
        for feature in spec.features:
            if feature.reference is not None and (own := self._census.get(feature.column)):
                validate_reference(own.table[feature.column], feature.reference, own.split.rows)
            for kind in ENCODERS:
                own = self._evidence(kind, feature.column)
                if kind.applies(own.table[feature.column], feature, spec, own.split.rows):
                    encoders.append(kind.learn(own.table, feature, spec, own.split.rows))
        if own := self._census.get(spec.target):
            spec = spec.but(yes=yes_level(own.table[spec.target]))
            if not spec.yes:
                raise SpecError(f"{quoted(spec.target)} does not have just two levels; choose one.", option="--yes")
        return assemble(Target.learn(self.sample.table, spec, self.sample.split.rows), encoders, spec)

    def refit(self, design: Design, parts: Parts) -> Design:
        encoders = (each.refit(*self._evidence(each, each.column).of(parts)) for each in design.encoders)
        return replace(design, encoders=tuple(encoders))

    def varies_by_fold(self, design: Design) -> bool:
        evidence = ((each, self._census.get(each.column, self.sample)) for each in design.encoders)
        return any(encoder.varies_by_fold(own.table, own.split.rows) for encoder, own in evidence)


def _counting(design: Design, work: Callable[[Block], Totals], block: Block) -> Totals:
    """Adds to `work` each part's number of rows, and the moments of its target and of any exposure."""
    found, table = work(block), block.table
    for part in np.unique(block.split.parts).tolist():
        found["rows", part] = len(own := block.split.of([part]))
        found["target", part] = Moments.of(design.target.actual(table, own), weights := design.weights(table, own))
        if design.exposure:
            found["exposure", part] = Moments.of(table[design.exposure].numbers[own], weights)
    return found


def _faulty(sample: Block, spec: Spec) -> bool:
    """If so, a pass over the table will say where the first such value is."""
    try:
        if len(sample.split.rows):
            validate_values(sample.table, spec, sample.split.rows)
    except SlopewiseError:
        return True
    return False


def _counted(table: Table, spec: Spec) -> list[str]:
    """Returns the columns whose levels or gaps must be known from every row."""
    names = [f.column for f in spec.features if spec.fill or f.month or f.weekday or is_category(table[f.column], f)]
    return names + ([spec.target] if table[spec.target].kind is not Kind.NUMBER and not spec.yes else [])


def _census(spec: Spec, names: list[str], block: Block) -> Totals:
    weights = block.table[spec.weights].numbers[block.split.rows] if spec.weights else 1.0
    frame, found = pd.DataFrame({"count": np.ones(len(block.split.rows), int), "weight": weights}), Totals()
    for name in names:
        column = block.table[name]
        values = column.values.iloc[block.split.rows].reset_index(drop=True)
        if name != spec.target and not is_category(column, spec.feature(name)):
            values = (
                values.dt.normalize() if column.kind is Kind.DATE else 0 * values.abs()
            )  # only its day, or its gaps
        sums = frame.groupby([values, block.split.parts], dropna=False, observed=True).sum()
        keys = [plain(pd.Series(sums.index.get_level_values(level))) for level in (0, 1)]
        found["census", name] = Tally(name, sums.set_axis(pd.MultiIndex.from_arrays(keys, names=["value", "part"])))
    return found | {"used": len(block.split.rows)}


def _evidence(tally: Tally, like: Column) -> Evidence:
    sums = tally.sums.reset_index()
    values = joined([sums["value"].infer_objects()], like.values)
    table = Table((Column(like.name, values),), frequencies=sums["count"].to_numpy())
    return Evidence(
        table, Split(np.arange(len(sums)), sums["part"].to_numpy(np.int8), False), sums["weight"].to_numpy()
    )


def _sample_in_use(rows: Passes, share: float) -> Block:
    """For filters that leave little of the table's own sample."""
    large, names = rows.table, rows.spec.file_columns
    found = rows.total(partial(_some, names, share), "Sampling the rows in use")
    columns = (Column(name, joined(found[name,], large.sample.table[name].values)) for name in names)
    return block_of(Table(tuple(columns)), rows.spec, np.concatenate(found["positions"]), len(large))


def _some(names: list[str], share: float, block: Block) -> Totals:
    rows = block.split.rows[draws(block.first + block.split.rows, 2**32) < share]  # a seed that no split can have
    found: Totals = {(name,): [plain(block.table[name].values.iloc[rows])] for name in names}
    return found | {"positions": [block.first + rows]}
