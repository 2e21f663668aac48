"""The missing-value indicator: a 0/1 column that marks the rows whose gap was filled."""

from typing import Self

import numpy as np

from core.data.table import Column, Table, is_category
from core.design.terms.base import Encoder, Fault
from core.expression import IsMissing, Sum
from core.spec.spec import Feature, Spec


class MissingIndicator(Encoder):
    learns_from_counts = True

    @classmethod
    def applies(cls, column: Column, feature: Feature, spec: Spec, rows: np.ndarray) -> bool:
        return (
            spec.fill and not (spec.blank_level and is_category(column, feature)) and bool(column.missing[rows].any())
        )

    @classmethod
    def learn(cls, table: Table, feature: Feature, spec: Spec, rows: np.ndarray) -> Self:
        return cls(feature.column)

    def refit(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        return self

    def indices(self, spanning: bool = False) -> list[int]:
        return [1]

    def interacting(self) -> list[int]:
        return [1]

    def name(self, k: int) -> str:
        return f"{self.column} is missing"

    def positions(self, table: Table, rows: np.ndarray) -> np.ndarray:
        return table[self.column].missing.take(rows).astype(int)

    def column_at(self, k: int, positions: np.ndarray) -> np.ndarray:
        return 1.0 * positions

    def write(self, table: Table, rows: np.ndarray, indices: list[int], out: np.ndarray) -> None:
        out[0] = self.positions(table, rows)

    def faults(self, table: Table, rows: np.ndarray) -> list[Fault]:
        return []

    def expression(self, k: int, raw: bool = False) -> Sum:
        return {(IsMissing(self.column, self.name(k)),): 1.0}
