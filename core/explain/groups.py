"""Two columns against each other: one straight line through all rows, and one through each group."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from core import words
from core.data.table import Table
from core.explain.relations import as_numbers, standardized
from core.spec.reading import Kind

MOST_GROUPS = 6


@dataclass(frozen=True)
class Line:
    group: str | None  # None for all rows together
    x: tuple[float, float]
    y: tuple[float, float]
    direction: int  # 0 where the slope's 95% interval spans zero


@dataclass(frozen=True, eq=False)
class Scatter:
    names: tuple[str, str, str | None]  # across, up, and the groups
    rows: np.ndarray
    x: np.ndarray
    y: np.ndarray
    groups: np.ndarray  # places among `labels`; -1 for a row that lacks a group, or has one of the others
    labels: tuple[str, ...]
    other_groups: int  # too many to colour
    lines: tuple[Line, ...]


def groupings(table: Table) -> list[str]:
    """Categories, and number columns that seem to take only a few values."""
    few = [c.name for c in table.columns if c.kind is Kind.NUMBER and 1 < c.values[:5_000].nunique() <= MOST_GROUPS]
    return table.named(Kind.CATEGORY) + few


def scatter(table: Table, rows: np.ndarray, across: str, up: str, by: str | None) -> Scatter:
    x, y = as_numbers(table[across], rows), as_numbers(table[up], rows)
    codes = table[by].levels.codes[rows] if by else np.zeros(len(rows), int)
    known = ~np.isnan(x) & ~np.isnan(y)
    x, y, codes = x[known], y[known], codes[known]
    sizes = np.bincount(codes + 1)[1:]
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(MOST_GROUPS, np.count_nonzero(sizes))])
    groups = np.where(np.isin(codes, kept), np.searchsorted(kept, codes), -1)
    labels = tuple(table[by].levels.labels[kept]) if by else ()
    lines = [_line(None, x, y), *(_line(label, x[groups == k], y[groups == k]) for k, label in enumerate(labels))]
    others = int(np.count_nonzero(sizes)) - len(kept)
    return Scatter((across, up, by), rows[known], x, y, groups, labels, others, tuple(filter(None, lines)))


def _line(group: str | None, x: np.ndarray, y: np.ndarray) -> Line | None:
    if len(x) < 3 or x.min() == x.max():
        return None
    ends = float(x.min()), float(x.max())
    if y.min() == y.max():
        return Line(group, ends, (y[0], y[0]), 0)
    across = standardized(x)
    r, spare, size = float(np.mean(across * standardized(y))), len(x) - 2, np.abs(y).max()
    low, high = size * ((y / size).mean() + r * (y / size).std() * np.array([across.min(), across.max()]))
    clear = r**2 * spare > stdtrit(spare, 0.975) ** 2 * (1 - r**2)
    return Line(group, ends, (low, high), int(np.sign(r)) if clear else 0)


def sentence(found: Scatter) -> str:
    across, up, by = (words.quoted(name or "") for name in found.names)
    if not found.lines:
        return f"Too few rows have different values of {across} and a value of {up} to draw a line."
    whole, *parts = found.lines
    every = f"every {by}" + (" that has a line" if found.other_groups or len(parts) < len(found.labels) else "")
    verbs = {1: "rises", -1: "falls"}
    if whole.direction:
        said = f"Over all rows, {up} {verbs[whole.direction]} as {across} rises"
    else:
        said = f"Over all rows, {up} has no clear direction as {across} rises"
    against = [line for line in parts if line.direction not in (0, whole.direction)]
    if against and len(against) == len(parts) and len({line.direction for line in against}) == 1:
        flip = ": the slope flips" if whole.direction else ""
        said += f", but within {every} it {verbs[against[0].direction]}{flip}"
    elif against:
        ways = {way: [words.quoted(line.group or "") for line in against if line.direction == way] for way in verbs}
        said += ", but it " + " and ".join(
            f"{verbs[w]} for {words.listing(names)}" for w, names in ways.items() if names
        )
    elif parts and whole.direction and all(line.direction for line in parts):
        said += f", and so it does within {every}"
    if grey := int((found.groups < 0).sum()):
        why = f"none of the {MOST_GROUPS} commonest values of {by}" if found.other_groups else f"no {by}"
        return f"{said}. Grey points are the {words.count(grey, 'row')} with {why}."
    return f"{said}."
