"""Numbers as people write them. Digits always reach pyarrow's parser, which rounds correctly."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.cells import mask, matches
from core.data.values.grammar import (
    ACCOUNTING_ZERO,
    CURRENCY,
    DIGITS,
    FLAG,
    INFINITY,
    LIMIT,
    MINUS,
    PARTS,
    POWERS,
    UNITS,
)

_PLAIN_MARKERS = pa.array(["", "NA", "N/A", "?", ".", "NULL", "null", "#N/A"])
_MOST_LIMITS, _MOST_SYNONYMS = 20, 5
_EITHER_WAY = r"[-+]?(?:[1-9]\d{0,2}[.,]\d{3}|\d+)"


@dataclass(frozen=True)
class Numbers:
    by_mark: dict[str, np.ndarray]  # the values under each decimal mark; NaN where a cell is no number
    shown: str | None  # the decimal mark, if the column itself shows it
    open_mark: str = ""  # the mark in cells such as 1,250, if nothing in the column settles them
    traits: frozenset[str] = field(default_factory=frozenset)
    unit: str = ""
    limits: tuple[str, ...] = ()  # cells such as <6, which were read as their limit
    other_units: np.ndarray | None = None  # for each cell, its unit if that is not the column's; else empty
    synonyms: tuple[str, ...] = ()  # other words that were taken for its unit


def plain_numbers(text: pa.ChunkedArray) -> Numbers | None:
    """The quick way, for columns with nothing but digits, one kind of mark and the commonest markers."""
    sample = text[:200]
    for mark in ".,":
        # A cast is slow to fail, since it words an error for every cell.
        if _cast(text[:4], mark) is None or _cast(sample, mark) is None or (values := _cast(text, mark)) is None:
            continue
        if not any(_holds(part, mark) for part in text.chunks):
            return Numbers({".": values, ",": values}, None)
        marked = (part.filter(pc.match_substring(part, mark)) for part in (sample, text))
        if all(matches(part, _EITHER_WAY).all() for part in marked):
            return None
        return Numbers({".": values, ",": values}, mark)
    return None


def _holds(text: pa.Array, mark: str) -> bool:
    """A look at the raw bytes rules most columns out, many times faster than a search of each cell."""
    raw = text.buffers()[2]
    return bool(raw) and mark.encode() in raw.to_pybytes() and pc.any(pc.match_substring(text, mark)).as_py()


def _cast(text: pa.ChunkedArray, mark: str) -> np.ndarray | None:
    values, done = np.empty(len(text)), 0
    # From the cheapest on; one that has failed is not tried again on this column.
    ways = [lambda part: part, _without_empties, _without_markers]
    for part in text.chunks:
        if mark == ",":
            if _holds(part, "."):
                return None
            part = pc.replace_substring(part, ",", ".")
        while (parsed := _floats(ways[0](part))) is None:
            if not (ways := ways[1:]):
                return None
        values[done : done + len(part)] = parsed
        done += len(part)
    return values


def _without_empties(text: pa.Array) -> pa.Array:
    """Empty cells as nulls, with no copy of the text."""
    filled = pc.cast(pc.binary_length(text), pa.bool_())
    if text.offset or text.null_count:
        return pc.if_else(filled, text, None)
    return pa.Array.from_buffers(text.type, len(text), [filled.buffers()[1], *text.buffers()[1:]])


def _without_markers(text: pa.Array) -> pa.Array:
    text = pc.ascii_trim_whitespace(text)
    return pc.if_else(pc.is_in(text, _PLAIN_MARKERS), None, text)


def _floats(text: pa.Array) -> np.ndarray | None:
    try:
        return pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def parse_numbers(cells: pa.Array, counts: np.ndarray) -> Numbers:
    """`cells` are a column's distinct values, trimmed, and `counts` says how often each occurs."""
    cells = pc.replace_substring_regex(pc.replace_substring_regex(cells, MINUS, "-"), r'^="(.*)"$', r"\1")
    limited = _limits(cells, counts)
    written, cells = cells, pc.if_else(limited, pc.replace_substring_regex(cells, LIMIT, ""), cells)
    parts = pc.extract_regex(cells, PARTS)
    before, currency, between, digits, close, unit, after = (pc.fill_null(p, "") for p in parts.flatten())
    signs = pc.replace_substring_regex(pc.binary_join_element_wise(before, between, close, after, ""), "[ ']", "")
    negative = mask(pc.is_in(signs, pa.array(["-", "()"])))
    usable = negative | mask(pc.is_in(signs, pa.array(["", "+"])))
    suits = {mark: usable & matches(digits, pattern) for mark, pattern in DIGITS.items()}
    allowed, powers, traits, name, others = _units(currency, unit, digits, counts * (suits["."] | suits[","]))
    point, comma = (_value(digits, mark, suits[mark], powers) * np.where(negative, -1, 1) for mark in ".,")
    synonyms: tuple[str, ...] = ()
    if others is not None:
        synonyms = _synonyms(name, others, np.where(np.isnan(point), comma, point), allowed)
        allowed |= np.isin(others, synonyms)
        others = np.where(allowed, "", others)
    suits = {mark: suit & allowed for mark, suit in suits.items()}
    point[~allowed] = comma[~allowed] = np.nan

    dashes = matches(cells, ACCOUNTING_ZERO)
    infinite = matches(cells, INFINITY)
    for values in (point, comma):
        values[dashes] = 0
        values[infinite] = np.where(matches(cells, "-.*")[infinite], -np.inf, np.inf)
    traits |= {"dashes"} if dashes.any() else set()

    lead = counts[suits["."] & ~suits[","]].sum() - counts[suits[","] & ~suits["."]].sum()
    shown = None if not lead else "." if lead > 0 else ","
    open_cells = suits["."] & suits[","] & (point != comma) & (counts > 0)
    open_mark = ""
    if open_cells.any() and not shown:
        open_mark = "," if "," in digits[int(open_cells.argmax())].as_py() else "."
        if ((point == comma) & (np.abs(point) >= 100)).any():
            traits.add("hundreds")  # beside 980, the cell 1.200 is hardly 1.2
    # A cell that makes sense under one mark only is read that way, whatever its neighbours use.
    by_mark = {".": np.where(np.isnan(point), comma, point), ",": np.where(np.isnan(comma), point, comma)}
    limits = tuple(written.filter(limited & ~np.isnan(by_mark["."]))[:_MOST_LIMITS].to_pylist())
    return Numbers(by_mark, shown, open_mark, frozenset(traits), name, limits, others, synonyms)


def _limits(cells: pa.Array, counts: np.ndarray) -> np.ndarray:
    """Returns which cells give a limit among measurements. In a short scale such as 1, 2, >2 they are levels."""
    limited, present = matches(cells, f"{LIMIT}.*") & (counts > 0), np.count_nonzero(counts)
    if not limited.any() or 2 * limited.sum() >= present:
        return limited & False
    return limited & bool(present > 10 or present > counts.sum() / 2 or matches(cells, r".*\d[.,]\d.*").any())


def _value(digits: pa.Array, mark: str, suits: np.ndarray, powers: np.ndarray) -> np.ndarray:
    bare = pc.replace_substring_regex(digits.filter(suits), rf"[^\d{mark}eE+-]", "")
    bare = pc.replace_substring(bare, ",", ".")
    if powers.any():
        exponents = pc.cast(pa.array(powers[suits]), pa.string())
        bare = pc.if_else(powers[suits] > 0, pc.binary_join_element_wise(bare, exponents, "e"), bare)
    values = np.full(len(digits), np.nan)
    values[suits] = pc.cast(bare, pa.float64())
    return values


def _units(
    currency: pa.Array, unit: pa.Array, digits: pa.Array, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, set[str], str, np.ndarray | None]:
    """Returns which cells share the column's one unit, the power of ten on each, the traits found, that unit, and
    each cell's other unit if any has one."""
    traits, trimmed = set(), pc.utf8_trim_whitespace(unit)
    place = pc.index_in(trimmed, pa.array(POWERS))
    powers = pc.fill_null(pa.array(POWERS.values()).take(place), 0).to_numpy() * (counts > 0)
    powers = powers * ~matches(digits, ".*[eE].*")
    # 12B may be a seat, and 5M a length; 2.5M beside 900K, or with a currency, is neither.
    sizes = set(powers[powers > 0])
    priced = mask(pc.not_equal(currency, ""))[powers > 0].any()
    if sizes and (priced or matches(digits, r".*[.,].*")[powers > 0].any() or {3, 6} <= sizes):
        traits.add("powers")
    else:
        powers = powers * 0
    flagged = matches(unit, FLAG) & (counts > 0)
    if flagged.any():
        traits.add("flags")
    trimmed = pc.if_else(flagged | (powers > 0), "", trimmed)
    names = pc.binary_join_element_wise(currency, trimmed, "")
    # A word counts as a unit if it is a known one or stands apart from the digits.
    plausible = matches(trimmed, rf"|{CURRENCY}|{UNITS}") | matches(unit, r" [A-Za-zÀ-ӿ][A-Za-zÀ-ӿ/.²³]*")
    bare = mask(pc.equal(names, ""))
    units: Counter[str] = Counter()
    marked = plausible & ~bare & (counts > 0)
    for name, times in zip(names.filter(marked).to_pylist(), counts[marked].tolist(), strict=True):
        units[name] += times
    name = units.most_common(1)[0][0] if units else ""
    known = matches(pa.array([name]), rf"{CURRENCY}|{UNITS}")[0]
    if not known and units[name] < counts[bare].sum():
        name = ""  # "2 million" among bare numbers is no unit
    if name == "%" and (bare & (counts > 0) & ~matches(digits, "[0.,]+")).any():
        traits.add("some percent")
    same = mask(pc.is_in(names, pa.array([name, name.removesuffix("s"), name + "s"] if len(name) > 3 else [name])))
    other = marked & ~same & bool(name)
    others = pc.if_else(other, names, "").to_numpy(zero_copy_only=False) if other.any() else None
    return bare | (plausible & same), powers, traits, name, others


def _synonyms(unit: str, others: np.ndarray, values: np.ndarray, in_unit: np.ndarray) -> tuple[str, ...]:
    """Returns the other units that seem to be words for the column's own, since their values are of the same size.

    Two known units, such as kg and lb, are never one. Nor are currencies, or rates such as km/l and km/kg. Among few
    values, what looks like a unit is a level's name: "1. White" and "2. Black".
    """
    own, found = np.unique(values[in_unit & ~np.isnan(values)]), []
    for other in pd.unique(others[others != ""])[:_MOST_SYNONYMS]:
        known = all(re.fullmatch(UNITS, each) for each in (unit, other))
        if known or any("/" in each or re.search(CURRENCY, each) for each in (unit, other)) or len(own) < 4:
            continue
        theirs = values[others == other]
        size = np.median(own)
        if size / 2 <= np.median(theirs) <= 2 * size and (len(own) > 10 or np.isin(theirs, own).mean() > 0.5):
            found.append(other)
    return tuple(found)


def are_codes(text: pa.Array | pa.ChunkedArray, values: np.ndarray, rows: int) -> str:
    """Returns why a column of digits would be mangled as numbers, or "" if it would not. It has `rows` values."""
    known = values[:200][np.isfinite(values[:200])]
    if (known != np.floor(known)).any() or (known < 0).any():
        return ""
    large = text.take(np.flatnonzero(values >= 2**53)[:1000]) if (values >= 2**53).any() else text[:0]
    if any(float(cell) != int(cell) for cell in large.filter(matches(large, r"\d{16,300}")).to_pylist()):
        return "too many digits for a number"
    if len(text) > 100_000:
        # Either sign of a code would show in stretches from all through the column.
        whole = pa.chunked_array([text]) if isinstance(text, pa.Array) else text
        stretches = (whole[start : start + 200].chunks for start in range(0, len(text), len(text) // 50))
        some = pa.concat_arrays([chunk for stretch in stretches for chunk in stretch])
        if not matches(some, r"0\d{2,}").any() and _lengths_differ(some):
            return ""
    padded = int(matches(text.filter(pc.starts_with(text, "0")), r"0\d{2,}").sum())
    if not padded or not matches(present := text.filter(~np.isnan(values)), r"\d+").all():
        return ""
    # A counter runs in order and leaves few numbers out. It starts at 0 or, unlike a shop's code, never repeats.
    distinct = pd.Index(values).dropna().unique()
    in_order = distinct.is_monotonic_increasing or distinct.is_monotonic_decreasing
    if in_order and len(distinct) >= max(5, 0.8 * distinct.max()) and (0 in distinct or len(distinct) == rows):
        return ""
    return "leading zeros" if not _lengths_differ(present) or 5 * padded >= len(present) else ""


def _lengths_differ(text: pa.Array | pa.ChunkedArray) -> bool:
    return len(pc.unique(pc.binary_length(text.filter(matches(text, r"\d+"))))) > 1
