"""The target as the fit sees it: as a number, passed through its family's link, and centred."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.data.table import Table
from core.data.yes_no import as_zero_one, yes_level
from core.design.moments import middle_value
from core.families import FAMILIES
from core.families.base import Family
from core.spec.spec import Spec


@dataclass(frozen=True)
class Target:
    column: str
    yes: str | None  # of a yes/no column, the level that counts as 1
    family: Family = FAMILIES[-1]
    two_valued: bool = False  # the rows have only two values, so the residuals cannot look like a bell curve
    centre: float = 0.0

    @classmethod
    def learn(cls, table: Table, spec: Spec, rows: np.ndarray) -> Self:
        target = cls(spec.target, yes_level(table[spec.target]))
        values = target.actual(table, rows)
        family = next(family for family in FAMILIES if family.suits(spec, values))
        two_valued = bool(((values == values.min()) | (values == values.max())).all())
        centre = middle_value(family.link(values)) if spec.intercept else 0.0
        return replace(target, family=family, two_valued=two_valued, centre=centre)

    @property
    def name(self) -> str:
        """The target's name in its own units."""
        return self.column if self.yes is None else f"{self.column} = {self.yes}"

    @property
    def label(self) -> str:
        """The target's name on the fitted scale."""
        return self.family.label(self.name)

    def actual(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns the values in the target's own units."""
        column = table[self.column]
        return column.numbers.take(rows) if self.yes is None else as_zero_one(column, self.yes, rows)

    def transformed(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Returns the values on the fitted scale."""
        return self.family.link(self.actual(table, rows))

    def centred(self, table: Table, rows: np.ndarray) -> np.ndarray:
        return self.transformed(table, rows) - self.centre

    def back_transform(self, centred: np.ndarray) -> np.ndarray:
        """The inverse of `centred`."""
        return self.family.inverse_link(centred + self.centre)
