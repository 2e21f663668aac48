"""A small language for the formula of a term. Printers turn it into an equation, a spreadsheet formula or Python.

An expression is only ever printed or matched, never evaluated as code.
"""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Value:
    """A column's number, or its date in days since 1970."""

    column: str


@dataclass(frozen=True)
class IfMissing:
    """`fill` where the column has a gap, and `otherwise` elsewhere."""

    column: str
    fill: float
    otherwise: "Expression"


@dataclass(frozen=True)
class Log:
    of: "Expression"


@dataclass(frozen=True)
class Minus:
    of: "Expression"
    constant: float


@dataclass(frozen=True)
class Power:
    of: "Expression"
    exponent: int


@dataclass(frozen=True)
class PositivePart:
    """max(of, 0)"""

    of: "Expression"


@dataclass(frozen=True)
class Clipped:
    of: "Expression"
    low: float
    high: float


@dataclass(frozen=True)
class Cubic:
    """A cubic from each break to the next, in the distance from the first of them. It is level beyond the breaks."""

    of: "Expression"
    breaks: tuple[float, ...]
    pieces: tuple[tuple[float, ...], ...]  # for each power from the third down, its coefficient in each piece


@dataclass(frozen=True)
class Indicator:
    """1 where a condition on the column holds, and 0 elsewhere. `name` says the condition in words."""

    column: str
    name: str


@dataclass(frozen=True)
class IsLevel(Indicator):
    level: str


@dataclass(frozen=True)
class NotAmong(Indicator):
    levels: tuple[str, ...]
    or_missing: bool  # whether a gap meets the condition


@dataclass(frozen=True)
class InMonth(Indicator):
    month: int  # January is 1


@dataclass(frozen=True)
class OnWeekday(Indicator):
    weekday: int  # Monday is 0


@dataclass(frozen=True)
class IsMissing(Indicator):
    pass


@dataclass(frozen=True)
class ByLevel:
    """A number for each of a column's levels. For any other level there is none."""

    column: str
    levels: tuple[str, ...]
    values: tuple[float, ...]


Expression = ByLevel | Value | IfMissing | Log | Minus | Power | PositivePart | Clipped | Cubic | Indicator

# A sum of products, each with its coefficient. The empty product is the constant 1.
Sum = dict[tuple[Expression, ...], float]


def minus(of: Expression, constant: float) -> Expression:
    return Minus(of, constant) if constant else of


def power(of: Expression, exponent: int) -> Expression:
    return Power(of, exponent) if exponent > 1 else of


def column_of(node: Expression) -> str:
    return node.column if isinstance(node, ByLevel | Value | IfMissing | Indicator) else column_of(node.of)


def with_curves_merged(total: Sum) -> Sum:
    """Returns the sum with one `Cubic` for all those of a column that multiply the same factors."""
    merged: Sum = {}
    curves: dict[tuple[tuple[Expression, ...], Cubic], np.ndarray] = {}
    for factors, weight in total.items():
        if curve := next((each for each in factors if isinstance(each, Cubic)), None):
            key = tuple(each for each in factors if each is not curve), replace(curve, pieces=())
            curves[key] = curves.get(key, 0) + weight * np.array(curve.pieces)
        else:
            merged[factors] = weight
    for (others, curve), pieces in curves.items():
        merged[*others, replace(curve, pieces=tuple(map(tuple, pieces.tolist())))] = 1.0
    return merged
