"""One column's kind and values, from its cells."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.cells import Cells, mask, matches
from core.data.values import labels
from core.data.values.century import guess_last_year
from core.data.values.date_digits import as_dates, spelled_out
from core.data.values.dates import NO_DATE, YEAR_AND_NUMBER, Dates, looks_like_date, parse_dates
from core.data.values.durations import DURATION, Durations, parse_durations
from core.data.values.missing_codes import as_numbers
from core.data.values.numbers import Numbers, are_codes, parse_numbers, plain_numbers
from core.data.values.rules import ColumnRules
from core.data.values.shapes import MARKER
from core.spec.reading import Kind

_SAMPLE, _FEW = 200, 24
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?"


@dataclass
class ParsedColumn:
    """A column that may still wait for the rest of the file to decide its decimal mark or day order."""

    name: str
    parsed: Numbers | Dates | Durations | pd.Series
    codes: np.ndarray | None = None  # each row's place in `parsed`, which then has distinct cells only
    cells: pa.Array | None = None  # those distinct cells
    stored: np.ndarray | None = None
    markers: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    stray_rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    merged: list[tuple[str, str]] = field(default_factory=list)
    kept_as_text: str = ""  # why
    date_digits: bool = False
    period: str = ""  # of those digits
    unit: str = ""  # one that the file's format gave, and not its cells

    def values(self, decimal: str, day_first: bool) -> pd.Series:
        if isinstance(self.parsed, pd.Series):
            return self.parsed
        if isinstance(self.parsed, Numbers):
            values = self.parsed.by_mark[self.parsed.shown or decimal]
        elif isinstance(self.parsed, Durations):
            values = self.parsed.seconds
        else:
            first = day_first if self.parsed.order is None else self.parsed.order
            values = self.parsed.day_first if first else self.parsed.month_first
        if self.codes is not None:
            values = values[self.codes]
        if self.stored is not None:
            values = np.where(np.isnan(self.stored), values, self.stored)
        return pd.Series(values, copy=False)


@dataclass(frozen=True)
class _Distinct:
    cells: pa.Array
    codes: np.ndarray
    counts: np.ndarray
    coded: np.ndarray  # which cells the user calls missing


def parse_column(name: str, column: Cells, rules: ColumnRules) -> ParsedColumn:
    parsed = _parse(name, column, rules)
    parsed.unit = column.unit
    return parsed


def _parse(name: str, column: Cells, rules: ColumnRules) -> ParsedColumn:
    kind, missing = rules.kind, rules.missing
    if kind is Kind.DATE and (digits := _plain(name, column, kind)):
        numbers = digits.values(".", True)
        if spelled := as_dates(numbers.mask(numbers.isin(as_numbers(missing))).to_numpy(), name, rules):
            return ParsedColumn(name, spelled[0], markers=digits.markers, date_digits=True, period=spelled[1])
    if kind is Kind.EMPTY:
        return ParsedColumn(name, pd.Series(np.full(len(column.text), np.nan)))
    if kind in (None, Kind.NUMBER) and (quick := _plain(name, column, kind)):
        return quick
    if kind is None and _are_names(column.text):
        cells = labels.tidy(pc.fill_null(column.text, "").combine_chunks())
        coded = mask(pc.is_in(cells, pa.array(missing, cells.type)))
        return _words(name, _Distinct(cells, np.arange(len(cells)), np.ones(len(cells), int), coded), None)
    encoded = pc.dictionary_encode(column.text).combine_chunks()
    cells = labels.tidy(pa.concat_arrays([encoded.dictionary, pa.array([""], encoded.dictionary.type)]))
    codes = pc.fill_null(encoded.indices, len(cells) - 1).to_numpy()
    coded = mask(pc.is_in(cells, pa.array(missing, cells.type)))
    distinct = _Distinct(cells, codes, np.bincount(codes, minlength=len(cells)), coded)
    if kind in (Kind.CATEGORY, Kind.TEXT):
        return _words(name, distinct, kind)
    return _values(name, distinct, column.stored, rules)


def _are_names(text: pa.ChunkedArray) -> bool:
    """A long column of words that never repeat, where a search for the distinct ones would be wasted."""
    if len(text) < 100_000 or pa.types.is_dictionary(text.type):
        return False
    sample = pc.unique(text.take(np.linspace(0, len(text) - 1, 10_000).astype(int))).drop_null()
    if len(sample) < 9_900:
        return False
    sample = labels.narrow(labels.tidy(sample[::50]))
    return not (_has_numbers(sample) or _has_dates(sample) or matches(sample, DURATION).any())


def _plain(name: str, column: Cells, kind: Kind | None) -> ParsedColumn | None:
    if pa.types.is_dictionary(column.text.type):
        return None
    text = column.text
    if column.stored is not None:
        text = pc.if_else(np.isnan(column.stored), text, "")
    numbers = plain_numbers(text)
    if not numbers or (kind is None and are_codes(text, numbers.by_mark["."], len(text))):
        return None
    found = ParsedColumn(name, numbers, stored=column.stored)
    if (gaps := np.isnan(numbers.by_mark["."])).any():
        found.markers = sorted({cell.strip() for cell in pc.unique(text.filter(gaps)).to_pylist() if cell} - {""})
    return found


def _values(name: str, distinct: _Distinct, stored: np.ndarray | None, rules: ColumnRules) -> ParsedColumn:
    kind, cells = rules.kind, labels.narrow(distinct.cells)
    marker = ~mask(pc.ascii_is_decimal(pc.utf8_slice_codeunits(cells, 0, 1)))  # none starts with a digit
    marker[marker] = matches(cells.filter(marker), MARKER)
    marker |= distinct.coded
    counts = distinct.counts * ~marker
    if not counts.any():
        return (
            ParsedColumn(name, pd.Series(np.full(len(distinct.codes), np.nan)))
            if kind
            else _words(name, distinct, None)
        )
    sample = cells.filter(counts > 0)
    sample = sample.take(np.arange(0, len(sample), len(sample) // _SAMPLE + 1))
    cells = pc.if_else(marker, "", cells)
    parsed: Numbers | Dates | Durations
    if kind is Kind.DATE or (kind is None and _has_dates(sample)):
        parsed, stored = _dates(cells, name, rules), None
        good = ~np.isnat(parsed.day_first if parsed.order else parsed.month_first)
        if kind is None and len(parsed.periods) > 1:
            return _words(name, distinct, None, "periods of different lengths")
    elif 2 * matches(sample, DURATION).sum() > len(sample):
        parsed, stored = parse_durations(cells, name, rules.minutes_first), None
        good = ~np.isnan(parsed.seconds)
    elif kind or _has_numbers(sample):
        written = counts if stored is None else np.bincount(distinct.codes, np.isnan(stored), len(cells)) * ~marker
        parsed = parse_numbers(cells, written)
        good = ~np.isnan(parsed.by_mark["."])
        if (
            kind is None
            and (why := are_codes(cells, parsed.by_mark["."], counts.sum()))
            and written.sum() == counts.sum()
        ):
            return _words(name, distinct, None, why)
    else:
        return _words(name, distinct, None)
    stray = ~good & (counts > 0)
    if kind is None and _are_lettered_codes(cells, counts, stray):
        return _words(name, distinct, None, "codes with letters")
    if kind is None and not _are_few(cells, counts, good, stray):
        mostly_values = good.sum() > 10 and 2 * counts[good].sum() >= counts.sum()
        return _words(name, distinct, None, "the many cells that would become missing" if mostly_values else "")
    return ParsedColumn(
        name,
        parsed,
        distinct.codes,
        cells,
        stored,
        markers=_markers(distinct, marker),
        strays=cells.filter(stray)[:50].to_pylist(),
        stray_rows=np.flatnonzero(stray[distinct.codes]),
    )


def _has_dates(sample: pa.Array) -> bool:
    """Most cells must look like dates. If a few from all over the sample agree, they decide."""
    cells = sample.to_pylist()
    for some in (cells[:: len(cells) // _FEW + 1], cells):
        dates = sum(len(cell) < 50 and looks_like_date(cell) for cell in some)
        if dates in (0, len(some)):
            break
    return 2 * dates >= len(some)


def _has_numbers(sample: pa.Array) -> bool:
    if matches(sample, r".{0,8}\d.*").mean() <= 0.3:
        return False
    return len(sample) < _SAMPLE / 2 or np.isnan(parse_numbers(sample, np.ones(len(sample))).by_mark["."]).mean() < 0.7


def _dates(cells: pa.Array, name: str, rules: ColumnRules) -> Dates:
    if (matches(cells, f"|{_ISO}")).all():
        try:
            stamps = pc.cast(pc.if_else(pc.equal(cells, ""), None, cells), pa.timestamp("us"))
        except pa.ArrowInvalid:
            pass
        else:
            values = np.where(mask(stamps.is_null()), NO_DATE, stamps.to_numpy(zero_copy_only=False))
            return Dates(values, values, frozenset({"days"}), False)
    texts = cells.to_pylist()
    if (paired := matches(cells, YEAR_AND_NUMBER)).any():
        spelled = iter(spelled_out(cells.filter(paired).to_pylist(), name, rules)[0])
        texts = [next(spelled) if is_pair else text for text, is_pair in zip(texts, paired, strict=True)]
    dates = parse_dates(texts, rules.kind is Kind.DATE, rules.last_year)
    if dates.short_years and not rules.last_year:
        dates = parse_dates(texts, rules.kind is Kind.DATE, guess_last_year(dates.short_years, name))
    return replace(dates, asked_order=rules.day_first)


def _are_lettered_codes(cells: pa.Array, counts: np.ndarray, stray: np.ndarray) -> bool:
    """Groups numbered 135, 136 and 136A."""
    if not stray.any() or (counts[stray] < 2).any() or 2 * np.count_nonzero(counts) > counts.sum():
        return False
    return bool(matches(cells, r"|\d+[A-J]?").all())


def _are_few(cells: pa.Array, counts: np.ndarray, good: np.ndarray, stray: np.ndarray) -> bool:
    """Returns whether the cells that are no values are slips, or a few words such as "closed" that say there is none.

    Otherwise the column would lose too much by being read as values.
    """
    values, strays = counts[good].sum(), counts[stray].sum()
    if not strays:
        return True
    with_digits = counts[stray][matches(cells.filter(stray), r".*\d.*")]
    if good.sum() <= 10 and (with_digits > 1).any():
        return False  # a scale such as 1, 2, 3, 4+
    if strays <= max(values / 9, min(2, values // 2)):
        return True
    few_words = good.sum() > 10 and stray.sum() <= max(3, good.sum() // 10)
    return bool(few_words and with_digits.sum() <= values / 9 and strays <= values)


def _words(name: str, distinct: _Distinct, kind: Kind | None, why: str = "") -> ParsedColumn:
    gone = labels.absent(distinct.cells, kind is not None) | distinct.coded | (distinct.counts == 0)
    if kind is None and len(gone) < 50 and (gone | matches(distinct.cells, r"[-–—.…:]+")).all():
        gone[:] = True
    if gone.all():
        empty = pd.Series(np.full(len(distinct.codes), np.nan))
        return ParsedColumn(name, empty, markers=_markers(distinct, gone))
    values, merged = labels.as_labels(distinct.cells, distinct.codes, distinct.counts, gone, kind)
    return ParsedColumn(name, values, markers=_markers(distinct, gone), merged=merged, kept_as_text=why)


def _markers(distinct: _Distinct, gone: np.ndarray) -> list[str]:
    found = distinct.cells.filter(gone & ~distinct.coded & (distinct.counts > 0))
    return sorted(set(found.to_pylist()) - {""})
