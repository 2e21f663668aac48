"""Columns of words: which cells are missing, which spellings are one level, and category or free text."""

import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.cells import check_unpacked, mask, matches
from core.data.values.shapes import NEVER_A_LEVEL
from core.spec.reading import Kind

_MOST_LEVELS = 1_000
_ANSWERS = {"YES", "NO", "TRUE", "FALSE"}
_FULL_STOP = re.compile(r"(?<=[^\W\d]{3})\.$")
_WIDE_LETTERS = "[！-～]"


def tidy(cells: pa.Array) -> pa.Array:
    """Without padding or invisible characters, and with accents and full-width letters in one form."""
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.replace_substring_regex(cells, "[\u200b\u200e\u200f\u2060\ufeff]", "")
        cells = pc.replace_substring_regex(cells, "[\u00a0\u2007\u2009\u202f\u3000]", " ")
        cells = _normalized(cells, r"\pM|[\x{1100}-\x{11ff}]", "NFC")
    return pc.utf8_trim_whitespace(cells)


def narrow(cells: pa.Array) -> pa.Array:
    """Full-width digits and letters as ordinary ones."""
    return cells if pc.all(pc.string_is_ascii(cells)).as_py() else _normalized(cells, _WIDE_LETTERS, "NFKC")


def _normalized(cells: pa.Array, pattern: str, form: str) -> pa.Array:
    found = pc.match_substring_regex(cells, pattern)
    if not pc.any(found).as_py():
        return cells
    # pyarrow's own normalisation does not compose accents.
    mended = pd.Series(cells.filter(found).to_pylist(), dtype=object).str.normalize(form)
    return pc.replace_with_mask(cells, found, pa.array(mended, cells.type))


def absent(cells: pa.Array, forced: bool) -> np.ndarray:
    """Which of a text column's distinct cells stand for no value."""
    gone, bare = matches(cells, NEVER_A_LEVEL), mask(pc.equal(cells, "NA"))
    if not bare.any():
        return gone
    others = cells.filter(~gone & ~bare)
    codes = matches(others, "[A-Z]{2,5}").all() and not set(others.to_pylist()) & _ANSWERS
    return gone if codes and (len(others) or forced) else gone | bare


def as_labels(
    cells: pa.Array, codes: np.ndarray, counts: np.ndarray, gone: np.ndarray, kind: Kind | None
) -> tuple[pd.Series, list[tuple[str, str]]]:
    """The column, and each spelling that was merged with the one it was merged into."""
    if kind is None and len(cells) > 5 * _MOST_LEVELS:
        kind = Kind.TEXT
    present = cells.filter(~gone)
    names, merged = present, {}
    if kind is not Kind.TEXT and _may_merge(present):
        # Each level goes by its commonest spelling.
        levels = [(spellings.most_common(1)[0][0], spellings) for spellings in _levels(present, counts[~gone])]
        merged = {old: name for name, spellings in levels for old in spellings if old != name}
        names = pa.array([name for name, _ in levels], cells.type)
    if kind is Kind.TEXT or (kind is None and not _repeats(names, int(counts[~gone].sum()))):
        check_unpacked(int(pc.binary_length(cells).to_numpy() @ counts))
        return pd.Series(pc.if_else(gone, None, cells).cast(pa.large_string()).take(codes), dtype="str"), []
    if merged:
        cells = pa.array([merged.get(cell, cell) for cell in cells.to_pylist()], cells.type)
    level = np.where(gone, -1, pc.fill_null(pc.index_in(cells, names := names.sort()), -1).to_numpy())
    return pd.Series(pd.Categorical.from_codes(level[codes], pd.Index(names, dtype="str"))), list(merged.items())


def _may_merge(cells: pa.Array) -> bool:
    """A quick test that spares most columns the search for levels that are spelt in several ways."""
    if not pc.all(pc.ascii_is_printable(cells)).as_py():
        return True
    bare = pc.replace_substring(pc.replace_substring(pc.ascii_lower(cells), " ", ""), ".", "")
    return len(pc.unique(bare)) < len(cells)


def _levels(cells: pa.Array, counts: np.ndarray) -> list[Counter[str]]:
    """Each level's spellings, with how often they occur."""
    levels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for cell, key, times in zip(cells.to_pylist(), narrow(cells).to_pylist(), counts.tolist(), strict=True):
        levels[_FULL_STOP.sub("", " ".join(key.lower().split()))][cell] += times
    if len(levels) == 1 and len(next(iter(levels))) <= 2:  # AA, Aa and aa: case is all there is
        return [Counter({cell: 1}) for cell in levels.popitem()[1]]
    return list(levels.values())


def _repeats(levels: pa.Array, rows: int) -> bool:
    if len(levels) <= min(rows // 2, _MOST_LEVELS):
        return True
    if len(levels) > 20 or pc.max(pc.utf8_length(levels)).as_py() > 30:
        return False
    return len(levels) < rows or rows <= 3
