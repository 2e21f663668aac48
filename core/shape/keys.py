"""The key of a join: which columns it is made of, and which rows it pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from core.data.table import Column, Table, label
from core.roles.columns import is_whole
from core.rows.sampling import sample
from core.shape.base import taken
from core.spec.reading import Kind
from core.words import quoted

Key = tuple[tuple[str, str], ...]  # each of our columns, with its partner

_MOST_ROWS, _MOST_COLUMNS, _MOST_PARTS = 1_000, 30, 3
_MOST_OF_THEM = 0.6  # the share of our values that a column under another name must have


@dataclass(frozen=True, eq=False)
class Match:
    partners: np.ndarray  # for each of our rows, that of the other table, or -1
    loosely: int  # the rows that needed case, spaces or leading zeros to be ignored


def match(table: Table, other: Table, key: Key) -> Match:
    """The other table must have each key only once. A gap matches nothing."""
    (ours, theirs, loose), *more = (_codes(table[name], other[partner]) for name, partner in key)
    for codes, their_codes, loosely in more:
        size = int(their_codes.max(initial=0)) + 1
        # Numbering the combinations afresh keeps them small.
        theirs, known = pd.factorize(np.where((theirs < 0) | (their_codes < 0), np.nan, theirs * size + their_codes))
        wanted = np.where((ours < 0) | (codes < 0), -1, ours * size + codes)
        ours, loose = pd.Index(known.astype(np.int64)).get_indexer(wanted), loose | loosely
    rows = np.full(len(other) + 1, -1)
    rows[theirs[theirs >= 0]] = np.flatnonzero(theirs >= 0)
    return Match(partners := rows[ours], int(np.count_nonzero(loose & (partners >= 0))))


def _codes(ours: Column, theirs: Column) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns both columns as places among the other's values, and a mask of our rows that match only loosely."""
    their_values, their_codes = theirs.distinct.labels, theirs.distinct.codes
    if ours.kind is theirs.kind and ours.kind in (Kind.NUMBER, Kind.DATE):
        return their_values.get_indexer(ours.values), their_codes, np.zeros(len(ours.values), bool)
    codes, values = pd.factorize(ours.values)
    values, their_values = _texts(values), _texts(their_values)
    places = exact = their_values.get_indexer(values)
    if (exact < 0).any() and (plain := _plain(values)).is_unique and (their_plain := _plain(their_values)).is_unique:
        places = np.where(exact < 0, their_plain.get_indexer(plain), exact)
    return np.append(places, -1)[codes], their_codes, np.append(places != exact, False)[codes]


def _texts(values: pd.Index) -> pd.Index:
    return pd.Index(values.map(label) if values.dtype.kind in "fM" else values).astype("str")


def _plain(texts: pd.Index) -> pd.Index:
    return texts.str.strip().str.lower().str.replace(r"^0+(.)", r"\1", regex=True)


def key_text(table: Table, names: Sequence[str], row: int) -> str:
    return ", ".join("blank" if table[name].missing[row] else label(table[name].values.iloc[row]) for name in names)


def repeated_key(table: Table, names: Sequence[str]) -> str:
    """Returns a key that several rows have, in words, or an empty text."""
    if any(len(table[name].distinct.labels) == table[name].count for name in names):
        return ""
    keys = table.frame(names).dropna()
    again = keys.index[keys.duplicated()]
    return f"{', '.join(names)} {quoted(key_text(table, names, again[0]))}" if len(again) else ""


def find_key(table: Table, other: Table) -> Key:
    """Returns the fewest columns that tell the other table's rows apart, or else the best that repeats there."""
    rows = sample(len(table), _MOST_ROWS)
    ours = [taken(column, rows) for column in _could_be_keys(table, other)]
    pairs: dict[tuple[str, str], tuple[bool, float, int]] = {}
    for theirs in _could_be_keys(other, table):
        for column in ours:
            alike = _name(column) == _name(theirs)
            if alike or _may_match_unnamed(column, theirs):
                share = float(np.mean(_codes(column, theirs)[0] >= 0))
                if share > (0 if alike else _MOST_OF_THEM):
                    pairs[column.name, theirs.name] = alike, round(share, 1), len(theirs.distinct.labels)
    best = sorted(pairs, key=pairs.__getitem__, reverse=True)
    named = [pair for pair in best if pairs[pair][0] and pairs[pair][1] >= 0.5][: 2 * _MOST_PARTS]
    several = (key for size in range(2, _MOST_PARTS + 1) for key in combinations(named, size))
    for key in [*((pair,) for pair in best if pairs[pair][2] >= other[pair[1]].count), *several]:
        if not repeated_key(other, [partner for _, partner in key]):
            return key
    return (max(best, key=lambda pair: (pairs[pair][0], pairs[pair][2])),) if best else ()


def _name(column: Column) -> str:
    return "".join(filter(str.isalnum, column.name.lower()))


def _could_be_keys(table: Table, other: Table) -> list[Column]:
    names = set(map(_name, other.columns))
    columns = [c for c in table.columns if c.kind is not Kind.EMPTY and (c.kind is not Kind.NUMBER or is_whole(c))]
    return sorted(columns, key=lambda column: _name(column) not in names)[:_MOST_COLUMNS]


def _may_match_unnamed(ours: Column, theirs: Column) -> bool:
    """Small numbers, and yes and no, are found in any two tables. They need a word of their names in common."""
    if (ours.kind is Kind.DATE) != (theirs.kind is Kind.DATE) or theirs.values.iloc[:_MOST_ROWS].nunique() < 3:
        return False
    if ours.name_words & theirs.name_words or Kind.NUMBER not in (ours.kind, theirs.kind):
        return True
    numbers = (theirs if theirs.kind is Kind.NUMBER else ours).numbers
    return bool(np.nanmin(numbers) >= 100)
