"""Values as Python source."""

import math
from collections.abc import Iterable

from core.data.table import Column
from core.spec.reading import Kind

_WIDTH = 84


def cell(name: str) -> str:
    return f"data[{name!r}]"


def real(value: float) -> str:
    return repr(float(value)) if math.isfinite(value) else f"float('{value}')"


def level(column: Column, label: str) -> str:
    """A level's label as the value that the script's table holds."""
    if not label or column.kind not in (Kind.NUMBER, Kind.DATE):
        return repr(label)
    return real(float(label)) if column.kind is Kind.NUMBER else f"pd.Timestamp({label!r})"


def items(pieces: Iterable[str], brackets: str = "[]", filled: bool = False) -> str:
    """On one line if they fit; otherwise one to a line or, if `filled`, as many as fit."""
    pieces = list(pieces)
    if len(line := ", ".join(pieces)) <= _WIDTH:
        return brackets[0] + line + brackets[1]
    lines: list[str] = []
    for piece in pieces:
        if filled and lines and len(lines[-1]) + len(piece) < _WIDTH + 12:
            lines[-1] += f" {piece},"
        else:
            lines.append(f"    {piece},")
    return "\n".join([brackets[0], *lines, brackets[1]])


def names(texts: Iterable[str]) -> str:
    return items(map(repr, texts), filled=True)


def number(column: Column) -> str:
    """A column's numbers, with a date in days since 1970."""
    if column.kind is Kind.DATE:
        return f"(({cell(column.name)} - pd.Timestamp('1970-01-01')) / pd.Timedelta(days=1))"
    return cell(column.name)


def among(column: Column, labels: Iterable[str]) -> str:
    wanted = (level(column, label) for label in labels if label in column.levels.labels)
    return f"{cell(column.name)}.isin({items(wanted, filled=True)})"
