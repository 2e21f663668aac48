"""What a design learns about one column, and replays on any table that has it."""

import calendar
import math
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from core.data.table import Column, Table
from core.extended import Extended

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def anchor(values: np.ndarray) -> float:
    """A value from the middle of the data. Unlike the mean, one wild value cannot drag it off."""
    some = np.sort(values[:: max(1, len(values) // 1000)])
    return float(some[len(some) // 2])


@dataclass(frozen=True)
class Number:
    """A number or date, fitted as powers of (x − centre) / scale. That basis changes no result; it keeps digits."""

    column: str
    degree: int
    log: bool
    fill: float | None
    centre: float = 0.0
    scale: float = 1.0  # a power of two, so that dividing by it is exact

    @property
    def label(self) -> str:
        return f"log({self.column})" if self.log else self.column

    def name(self, power: int) -> str:
        return self.label + (str(power).translate(_SUPERSCRIPTS) if power > 1 else "")

    def own(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """In the column's own units, gaps filled."""
        values = table[self.column].numbers.take(rows)
        return values if self.fill is None else np.where(np.isnan(values), self.fill, values)

    def raw(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """What the raw coefficients multiply."""
        values = self.own(table, rows)
        return np.log(values) if self.log else values

    def scaled(self, table: Table, rows: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        values = self.raw(table, rows)
        values -= self.centre
        return np.multiply(values, 1 / self.scale, out=values if out is None else out)

    def scaled_exactly(self, table: Table, rows: np.ndarray) -> Extended:
        return (Extended.of(self.raw(table, rows)) - Extended.of(self.centre)) * Extended.of(1 / self.scale)

    def placed(self, table: Table, rows: np.ndarray, centred: bool) -> Self:
        some = self.raw(table, rows[:: max(1, len(rows) // 1000)])
        centre = anchor(some) if centred else 0.0
        reach = float(np.abs(some - centre).max()) or float(np.abs(self.raw(table, rows) - centre).max())
        return replace(self, centre=centre, scale=2.0 ** math.frexp(reach)[1])


class Aspect(StrEnum):
    """Which side of a column a category is."""

    LEVEL = "level"
    MONTH = "month"
    WEEKDAY = "weekday"
    MISSING = "missing"


def aspect_codes(column: Column, aspect: Aspect, rows: np.ndarray) -> np.ndarray:
    """Each row's place in `aspect_labels`; -1 where there is none."""
    if aspect is Aspect.LEVEL:
        return column.levels.codes.take(rows)
    if aspect is Aspect.MISSING:
        return column.missing.take(rows).astype(np.int32)
    days = np.floor(np.nan_to_num(column.numbers.take(rows))).astype(np.int64)
    if aspect is Aspect.MONTH:
        codes = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12
    else:
        codes = (days + calendar.THURSDAY) % 7  # 1 January 1970
    return np.where(column.missing.take(rows), -1, codes)


def aspect_labels(column: Column, aspect: Aspect) -> list[str]:
    if aspect is Aspect.LEVEL:
        return list(column.levels.labels)
    names = {Aspect.MONTH: calendar.month_name[1:], Aspect.WEEKDAY: calendar.day_name[:]}
    return list(names.get(aspect, ["present", "missing"]))


@dataclass(frozen=True, eq=False)
class Category:
    """Levels, fitted as one 0/1 column each, less the reference."""

    column: str
    aspect: Aspect
    levels: tuple[str, ...]
    reference: int
    fill: int | None
    shares: np.ndarray  # of the rows learnt from; a level with none is unknown to the model
    _lookups: WeakKeyDictionary[Column, np.ndarray] = field(default_factory=WeakKeyDictionary, repr=False)

    @property
    def label(self) -> str:
        return self.column if self.aspect in (Aspect.LEVEL, Aspect.MISSING) else f"{self.column} {self.aspect}"

    def name(self, level: int) -> str:
        return f"{self.label} {'is' if self.aspect is Aspect.MISSING else '='} {self.levels[level]}"

    def codes(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Each row's place in `levels`; -1 for a level that is not among them."""
        column = table[self.column]
        if column not in self._lookups:
            places = {level: place for place, level in enumerate(self.levels)}
            known = [places.get(label, -1) for label in aspect_labels(column, self.aspect)]
            self._lookups[column] = np.array([*known, -1 if self.fill is None else self.fill], np.int16)
        return self._lookups[column][aspect_codes(column, self.aspect, rows)]

    def unknown(self, table: Table, rows: np.ndarray) -> np.ndarray:
        return np.append(self.shares == 0, True)[self.codes(table, rows)]

    def indicators(self, table: Table, rows: np.ndarray, levels: list[int], out: np.ndarray) -> None:
        """Fill `out`, levels by rows. A row of an unknown level gets the shares: the average level's effect."""
        codes = self.codes(table, rows)
        np.equal(np.array(levels, np.int16)[:, None], codes, out=out, casting="unsafe")
        if (unknown := np.append(self.shares == 0, True)[codes]).any():
            out[:, unknown] = self.shares[levels, None]

    def restricted_to_levels_in(self, table: Table, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        totals = np.bincount(self.codes(table, rows), weights, len(self.levels))
        return replace(self, shares=totals / totals.sum())


Input = Number | Category
