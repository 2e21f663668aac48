"""A column's own levels. Its gaps can be a level too, and its rare levels can be pooled into one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.data.table import Column, Table, is_category
from core.design.terms.category import Categorical
from core.expression import Indicator, IsLevel, IsMissing, NotAmong
from core.spec.spec import Feature, Spec
from core.words import quoted

BLANK, OTHER = "(blank)", "(other)"


@dataclass(frozen=True, eq=False)
class Levels(Categorical):
    blank: str | None = None  # the name of the gaps' own level, if they have one
    fewest: int = 0  # the rows that a level needs to stay out of the pool, which is then the last level
    rare: tuple[str, ...] = ()  # the labels that are always in the pool
    pooled: tuple[int, ...] = ()  # levels that join it in this fit, whose rows have too few of them

    @classmethod
    def applies(cls, column: Column, feature: Feature, spec: Spec, rows: np.ndarray) -> bool:
        return is_category(column, feature)

    @classmethod
    def learn(cls, table: Table, feature: Feature, spec: Spec, rows: np.ndarray) -> Self:
        column = table[feature.column]
        labels, (gaps, *sizes) = cls.labels_of(column), table.counts(rows, cls.codes_of(column, rows) + 1).tolist()
        counts = {label: size for label, size in zip(labels, sizes, strict=False) if size}
        blank = _unused(BLANK, labels) if spec.blank_level and gaps else None
        if blank:
            counts[blank] = gaps
        reference = (
            feature.reference if feature.reference in counts else max(counts, key=counts.__getitem__, default="")
        )
        rare = {label: size for label, size in counts.items() if size < feature.pool and label != reference}
        if rare:
            counts = {label: size for label, size in counts.items() if label not in rare}
            counts[_unused(OTHER, labels)] = sum(rare.values())
        learnt = cls.of_counts(column.name, counts, spec)
        return replace(
            learnt,
            reference=learnt.levels.index(reference),
            fill=learnt.fill if not blank else learnt.levels.index(blank) if blank in counts else len(counts) - 1,
            blank=blank,
            fewest=feature.pool if rare else 0,
            rare=tuple(rare),
        )

    def refit(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        encoder = self
        if self.fewest:
            column = table[self.column]
            counted = rows if self.blank or column.count == len(table) else rows[~column.missing[rows]]
            counts = table.counts(counted, replace(self, pooled=()).positions(table, counted), len(self.levels))
            few = np.flatnonzero(counts[:-1] < self.fewest).tolist()
            encoder = replace(self, pooled=tuple(k for k in few if k != self.reference))
        return super(Levels, encoder).refit(table, rows, weights)

    def varies_by_fold(self, table: Table, rows: np.ndarray) -> bool:
        return bool(self.fewest) or super().varies_by_fold(table, rows)

    @property
    def fills_gaps(self) -> bool:
        return super().fills_gaps and not self.blank

    @classmethod
    def labels_of(cls, column: Column) -> list[str]:
        return list(column.levels.labels)

    @classmethod
    def codes_of(cls, column: Column, rows: np.ndarray) -> np.ndarray:
        return column.levels.codes.take(rows)

    def _by_code(self, column: Column) -> np.ndarray:
        """With a pool, a level that the model never saw is a rare one too."""
        positions = super()._by_code(column)
        if self.fewest:
            positions[np.isin(positions, [-1, *self.pooled])] = len(self.levels) - 1
        return positions

    def choices(self) -> tuple[str, ...]:
        return (
            (*super().choices(), *(self.levels[k] for k in self.pooled), *self.rare)
            if self.fewest
            else super().choices()
        )

    def in_words(self, level: str) -> str:
        return quoted(level) + (" (the rare levels together)" if self.fewest and level == self.levels[-1] else "")

    def indicator(self, k: int) -> Indicator:
        if self.fewest and k == len(self.levels) - 1:
            own = [level for j, level in enumerate(self.levels[:-1]) if j not in self.pooled]
            takes_gaps = bool(self.blank) and self.blank not in own
            return NotAmong(self.column, self.name(k), tuple(level for level in own if level != self.blank), takes_gaps)
        if self.levels[k] == self.blank:
            return IsMissing(self.column, self.name(k))
        return IsLevel(self.column, self.name(k), self.levels[k])

    def _unlearnt(self) -> list[int]:
        return [k for k in super()._unlearnt() if k not in self.pooled]

    def coefficient_notes(self, intercept: bool, interacts: bool) -> list[str]:
        return [f"{quoted(OTHER)} stands for all the levels with under {self.fewest:,} rows."] if self.fewest else []


def _unused(name: str, labels: list[str]) -> str:
    return _unused(f"({name})", labels) if name in labels else name
