"""The target as the fit sees it: as a number, passed through its family's link, and centred."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.data.table import Table, label
from core.data.yes_no import are_two_answers, as_zero_one, yes_level
from core.design.moments import middle_value
from core.errors import SpecError
from core.families import FAMILIES
from core.families.base import Family
from core.families.generalised import Generalised
from core.spec.spec import FamilyName, Spec


@dataclass(frozen=True)
class Target:
    column: str
    yes: str | None  # of a yes/no column, the level that counts as 1
    family: Family = FAMILIES[-1]
    two_valued: bool = False  # it is a yes or a no, so the residuals cannot look like a bell curve
    centre: float = 0.0

    @classmethod
    def learn(cls, table: Table, spec: Spec, rows: np.ndarray) -> Self:
        column = table[spec.target]
        target = cls(spec.target, spec.yes or yes_level(column))
        if target.yes is None and spec.family is FamilyName.LOGISTIC:
            high, low = np.nanmax(column.numbers), np.nanmin(column.numbers)
            if (low, high) != (0, 1) and (column.missing | (column.numbers == low) | (column.numbers == high)).all():
                target = cls(spec.target, label(high))
        values = target.actual(table, rows)
        family = next(family for family in FAMILIES if family.suits(spec, values))
        if refusal := family.refusal(spec, values):
            raise SpecError(refusal)
        centred = spec.intercept and not isinstance(family, Generalised)
        centre = middle_value(family.link(values)) if centred else 0.0
        return replace(target, family=family, two_valued=are_two_answers(values), centre=centre)

    @property
    def generalised(self) -> Generalised | None:
        """The family, if it is one that is fitted by reweighting."""
        return self.family if isinstance(self.family, Generalised) else None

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
        """Returns the values as the fit takes them."""
        return self.family.transform(self.actual(table, rows))

    def centred(self, table: Table, rows: np.ndarray) -> np.ndarray:
        return self.transformed(table, rows) - self.centre

    def back_transform(self, centred: np.ndarray) -> np.ndarray:
        """The inverse of `centred`."""
        return self.family.inverse_link(centred + self.centre)
