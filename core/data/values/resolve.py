"""From drafts to columns: the whole file settles what one column leaves open, and the user is told."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from core import words
from core.data.remarks import Log, at, quoted_list
from core.data.table import Column, Notation, label
from core.data.values.dates import Dates
from core.data.values.kinds import ParsedColumn
from core.data.values.numbers import Numbers
from core.spec.reading import Kind, Reading

_MOST_NAMED = 5  # columns that get a remark of their own
_DATE_NAME = re.compile(r"(?<![a-z])(?i:date|datum|fecha|day)(?![a-z])|[a-z]Date")
_TRAITS = {
    "powers": "Read K, M and B as thousands, millions and billions in {}.",
    "flags": "Dropped the footnote marks after numbers in {}.",
    "dashes": "Read a currency sign with a dash as 0, as accounts do, in {}.",
}


def missing_codes(reading: Reading, name: str) -> list[str]:
    return [code.strip() for column, code in reading.missing if column in ("", name)]


def resolve_columns(drafts: list[ParsedColumn], lines: np.ndarray | None, log: Log) -> list[Column]:
    """`lines` has each row's line in the file, if the file has lines."""
    decimal = _decimal(drafts, log)
    day_first = _day_first(drafts, decimal, log)
    _report_strays(drafts, lines, log)
    _report_changes(drafts, log)
    columns = []
    for draft in drafts:
        values = draft.values(decimal, day_first)
        if values.dtype.kind == "f" and (codes := missing_codes(log.asked, draft.name)):
            values = values.mask(values.isin(_as_numbers(codes, decimal)))
        columns.append(Column(draft.name, values, _notation(draft, decimal, day_first, log)))
        _report_day_numbers(columns[-1], log)
    return columns


def _notation(draft: ParsedColumn, decimal: str, day_first: bool, log: Log) -> Notation:
    notation, parsed = Notation(missing=tuple(missing_codes(log.asked, draft.name))), draft.parsed
    if isinstance(parsed, Numbers):
        return replace(notation, decimal=parsed.shown or decimal, unit=parsed.unit, percent=parsed.unit == "%")
    if isinstance(parsed, Dates):
        return replace(notation, day_first=log.found.day_first if parsed.order is None else parsed.order)
    return notation


def _report_day_numbers(column: Column, log: Log) -> None:
    """Dates that lost their format: a spreadsheet's day count, or digits run together."""
    if not _DATE_NAME.search(column.name) or column.kind is not Kind.NUMBER or column.name in dict(log.asked.kinds):
        return
    low, high = np.nanmin(column.numbers), np.nanmax(column.numbers)
    if 20_000 < low <= high < 60_000 or 1900_01_01 <= low <= high <= 2100_12_31:
        log.doubt(
            f"{words.quoted(column.name)} was read as numbers, but values such as {label(low)} may be dates.",
            [column.name],
            quotes=True,
            offer=log.offer_kind("Read them as dates", Kind.DATE, column.name),
        )


def _as_numbers(codes: list[str], decimal: str) -> pd.Series:
    return pd.to_numeric(pd.Series(codes).str.replace(decimal, ".").str.replace("−", "-"), errors="coerce")


def _decimal(drafts: list[ParsedColumn], log: Log) -> str:
    numbers = [(draft, draft.parsed) for draft in drafts if isinstance(draft.parsed, Numbers)]
    votes = Counter(parsed.shown for _, parsed in numbers if parsed.shown)
    undecided = [(draft, parsed) for draft, parsed in numbers if parsed.open_mark]
    if log.asked.decimal or votes["."] != votes[","]:
        decimal = log.asked.decimal or votes.most_common(1)[0][0]
    else:
        commas = any(parsed.open_mark == "," for _, parsed in undecided)
        grouped = any("hundreds" in parsed.traits for _, parsed in undecided)
        decimal = "," if log.found.separator == ";" and commas != grouped else "."
    if log.asked.decimal or votes or undecided:
        log.find(decimal=decimal)
    # A point is no riddle where other columns use one, or where commas separate the cells.
    plain = decimal == "." and (votes["."] or log.found.separator in (",", " "))
    undecided = [(draft, parsed) for draft, parsed in undecided if not (plain and parsed.open_mark == ".")]
    if undecided and not log.asked.decimal:
        other = "," if decimal == "." else "."
        draft, parsed = undecided[0]
        taken, left = parsed.by_mark[decimal], parsed.by_mark[other]
        place = int(((taken != left) & ~np.isnan(taken)).argmax())
        cell = words.quoted(draft.cells[place].as_py() if draft.cells else "")
        log.doubt(
            f"In {quoted_list(d.name for d, _ in undecided)}, {cell} was read as {label(taken[place])}; "
            f"it could also mean {label(left[place])}.",
            [d.name for d, _ in undecided],
            quotes=True,
            offer=log.offer(f"Read it as {label(left[place])}", decimal=other),
        )
    return decimal


def _day_first(drafts: list[ParsedColumn], decimal: str, log: Log) -> bool:
    dates = [(draft, draft.parsed) for draft in drafts if isinstance(draft.parsed, Dates)]
    shown = {parsed.order for _, parsed in dates} - {None}
    undecided = [(draft, parsed) for draft, parsed in dates if parsed.swappable]
    settled = shown.pop() if len(shown) == 1 else None
    day_first = settled if log.asked.day_first is None else log.asked.day_first
    if day_first is None and undecided:
        draft, parsed = undecided[0]
        day_first = parsed.likely_order
        if day_first is None:
            day_first = decimal == "," or log.found.separator == ";"
        place = int(((parsed.day_first != parsed.month_first) & ~np.isnat(parsed.day_first)).argmax())
        taken, left = (
            f"{(date := pd.Timestamp(values[place])).day} {date.month_name()} {date.year}"
            for values in (parsed.day_first, parsed.month_first)[:: 1 if day_first else -1]
        )
        cell = words.quoted(draft.cells[place].as_py() if draft.cells else "")
        log.doubt(
            f"In {quoted_list(d.name for d, _ in undecided)}, day and month could be swapped: "
            f"{cell} was read as {taken}.",
            [d.name for d, _ in undecided],
            quotes=True,
            offer=log.offer(f"Read it as {left}", day_first=not day_first),
        )
    log.find(day_first=day_first)
    return bool(day_first)


def _report_strays(drafts: list[ParsedColumn], lines: np.ndarray | None, log: Log) -> None:
    affected = [draft for draft in drafts if draft.strays]
    for draft in affected[:_MOST_NAMED]:
        rows = draft.stray_rows
        where = f"row {rows[0] + 1}" if lines is None else at(lines[rows[:1]])
        kind = "date" if isinstance(draft.parsed, Dates) else "number"
        log.doubt(
            f"In {words.quoted(draft.name)}, {words.count(len(rows), 'cell')} with no {kind} became missing: "
            f"{quoted_list(draft.strays)} ({'first ' if len(rows) > 1 else ''}on {where}).",
            [draft.name],
            quotes=True,
            offer=log.offer_kind("Read the column as a category", Kind.CATEGORY, draft.name),
        )
    if rest := affected[_MOST_NAMED:]:
        strays = dict.fromkeys(cell for draft in rest for cell in draft.strays)
        names = [draft.name for draft in rest]
        log.doubt(f"Cells such as {quoted_list(strays)} also became missing in {quoted_list(names)}.", names, True)


def _report_changes(drafts: list[ParsedColumn], log: Log) -> None:
    def having(test: Callable[[Numbers], object]) -> list[str]:
        return [d.name for d in drafts if isinstance(d.parsed, Numbers) and test(d.parsed)]

    if markers := dict.fromkeys(marker for draft in drafts for marker in draft.markers):
        names = [draft.name for draft in drafts if draft.markers]
        log.note(f"Read {quoted_list(markers)} as missing in {quoted_list(names)}.", names, quotes=True)
    if names := having(lambda parsed: parsed.unit):
        units = dict.fromkeys(d.parsed.unit for d in drafts if isinstance(d.parsed, Numbers) and d.parsed.unit)
        percent = " (12% is 12)" if "%" in units else ""
        log.note(f"Dropped {quoted_list(units)} from the numbers in {quoted_list(names)}{percent}.", names, quotes=True)
    for trait, remark in _TRAITS.items():
        if names := having(lambda parsed, trait=trait: trait in parsed.traits):  # type: ignore[misc]
            log.note(remark.format(quoted_list(names)), names)
    if names := having(lambda parsed: "some percent" in parsed.traits):
        log.doubt(
            f"Only some cells in {quoted_list(names)} have a % sign; the others were taken to be percentages too.",
            names,
        )
    if merged := [(draft.name, *pair) for draft in drafts for pair in draft.merged]:
        pairs = (f"{words.quoted(old)} as {words.quoted(new)}" for _, old, new in merged)
        names = list(dict.fromkeys(name for name, _, _ in merged))
        log.note(f"Read {words.listing(pairs, 4)} in {quoted_list(names)}.", names, quotes=True)
    for why in dict.fromkeys(draft.kept_as_text for draft in drafts if draft.kept_as_text):
        names = [draft.name for draft in drafts if draft.kept_as_text == why]
        log.note(f"Kept {quoted_list(names)} as written, because of {why}.", names)
