"""Tells the user what became of the cells that were not plain values."""

from collections.abc import Callable

import numpy as np

from core import words
from core.data.remarks import Log, at, quoted_list
from core.data.table import Column
from core.data.values.century import full_year
from core.data.values.dates import Dates
from core.data.values.durations import Durations
from core.data.values.kinds import ParsedColumn
from core.data.values.numbers import Numbers
from core.spec.reading import Kind

_MOST_NAMED = 5  # columns that get a remark of their own
_RECENT = range(1990, 2030)  # two-digit years that nobody would read otherwise
_TRAITS = {
    "powers": "Read K, M and B as thousands, millions and billions in {}.",
    "flags": "Dropped the footnote marks after numbers in {}.",
    "dashes": "Read a currency sign with a dash as 0, as accounts do, in {}.",
}


def report(parsed_columns: list[ParsedColumn], columns: list[Column], lines: np.ndarray | None, log: Log) -> None:
    affected = [column for column in parsed_columns if column.strays]
    for column in affected[:_MOST_NAMED]:
        _strays(column, columns, lines, log)
    if rest := affected[_MOST_NAMED:]:
        strays = dict.fromkeys(cell for column in rest for cell in column.strays)
        names = [column.name for column in rest]
        log.doubt(f"Cells such as {quoted_list(strays)} also became missing in {quoted_list(names)}.", names, True)
    _changes(parsed_columns, log)
    _limits({c.name: c.parsed.limits for c in parsed_columns if isinstance(c.parsed, Numbers) and c.parsed.limits}, log)
    _durations({c.name: c.parsed for c in parsed_columns if isinstance(c.parsed, Durations)}, log)
    for column in parsed_columns:
        if isinstance(column.parsed, Dates):
            _dates(column.name, column.parsed, log)


def _strays(column: ParsedColumn, columns: list[Column], lines: np.ndarray | None, log: Log) -> None:
    rows, parsed = column.stray_rows, column.parsed
    where = f"row {rows[0] + 1}" if lines is None else at(lines[rows[:1]])
    what = "with no date" if isinstance(parsed, Dates) else "with no number"
    if isinstance(parsed, Numbers) and parsed.other_units is not None and column.codes is not None:
        units = dict.fromkeys(parsed.other_units[column.codes[rows]])
        what = f"in {quoted_list(filter(None, units))} rather than {words.quoted(parsed.unit)}"
        if "" in units:
            what += ", or with no number,"
    lost = {other.name: levels for other in columns if (levels := _levels_only_in(other, rows))}
    loses = "".join(
        f" That is every row where {words.quoted(name)} is {quoted_list(lost[name])}." for name in list(lost)[:2]
    )
    log.doubt(
        f"In {words.quoted(column.name)}, {words.count(len(rows), 'cell')} {what} became missing: "
        f"{quoted_list(column.strays)} ({'first ' if len(rows) > 1 else ''}on {where}).{loses}",
        [column.name, *list(lost)[:2]],
        quotes=True,
        offer=log.offer_kind("Read the column as a category", Kind.CATEGORY, column.name),
    )


def _levels_only_in(column: Column, rows: np.ndarray) -> list[str]:
    """Returns the levels that have several rows, all of them among these."""
    if column.kind is not Kind.CATEGORY:
        return []
    levels = column.values.cat
    among, everywhere = (
        np.bincount(c + 1, minlength=len(levels.categories) + 1)[1:]
        for c in (levels.codes[rows].astype(int), levels.codes.astype(int))
    )
    return list(levels.categories[(among == everywhere) & (among > 1)])


def _limits(limits: dict[str, tuple[str, ...]], log: Log) -> None:
    if pairs := [(name, cell) for name, cells in limits.items() for cell in cells]:
        log.note(
            f"Read {quoted_list(dict.fromkeys(c for _, c in pairs))} in {quoted_list(limits)} as the limit itself.",
            limits,
            quotes=True,
            offer=log.offer("Read them as missing", missing=(*log.asked.missing, *pairs)),
        )


def _durations(durations: dict[str, Durations], log: Log) -> None:
    if durations:
        remark = f"Read {quoted_list(durations)} in seconds; a time of day is the seconds since midnight."
        log.note(remark, durations, offer=log.offer_kind("Keep them as text", Kind.TEXT, *durations))
    parts = {True: "minutes and seconds", False: "hours and minutes"}
    for first in parts:
        if names := [name for name, found in durations.items() if found.guessed and found.minutes_first is first]:
            offer = log.offer(f"Read them as {parts[not first]}", minutes_first=not first)
            log.doubt(
                f"In {quoted_list(names)}, the two parts of each time were read as {parts[first]}.", names, offer=offer
            )


def _dates(name: str, dates: Dates, log: Log) -> None:
    if dates.periods == {"years"} and name not in log.like:
        offer = log.offer_kind("Read them as a category", Kind.CATEGORY, name)
        log.note(
            f"Read {words.quoted(name)} as years, each dated 1 January of the first that it names.", [name], offer=offer
        )
    if dates.last_year and not log.asked.last_year and name not in log.like:
        years = sorted(full_year(year, dates.last_year) for year in dates.short_years)
        span = " to ".join(map(str, dict.fromkeys([years[0], years[-1]])))
        way, other = ("later", dates.last_year + 100) if years[-1] < 2000 else ("earlier", dates.last_year - 100)
        say = log.note if years[0] in _RECENT and years[-1] in _RECENT else log.doubt
        offer = log.offer(f"Read them a century {way}", last_year=other)
        say(f"The two-digit years in {words.quoted(name)} were read as {span}.", [name], True, offer)


def _changes(parsed_columns: list[ParsedColumn], log: Log) -> None:
    def having(test: Callable[[Numbers], object]) -> list[str]:
        return [c.name for c in parsed_columns if isinstance(c.parsed, Numbers) and test(c.parsed)]

    if markers := dict.fromkeys(marker for column in parsed_columns for marker in column.markers):
        names = [column.name for column in parsed_columns if column.markers]
        log.note(f"Read {quoted_list(markers)} as missing in {quoted_list(names)}.", names, quotes=True)
    if names := having(lambda parsed: parsed.unit):
        units = dict.fromkeys(c.parsed.unit for c in parsed_columns if isinstance(c.parsed, Numbers) and c.parsed.unit)
        percent = " (12% is 12)" if "%" in units else ""
        log.note(f"Dropped {quoted_list(units)} from the numbers in {quoted_list(names)}{percent}.", names, quotes=True)
    for column in parsed_columns:
        if isinstance(column.parsed, Numbers) and column.parsed.synonyms:
            spellings = quoted_list([column.parsed.unit, *column.parsed.synonyms])
            offer = log.offer_kind("Read the column as a category", Kind.CATEGORY, column.name)
            log.doubt(
                f"In {words.quoted(column.name)}, {spellings} were taken for one unit.", [column.name], True, offer
            )
    for trait, remark in _TRAITS.items():
        if names := having(lambda parsed, trait=trait: trait in parsed.traits):  # type: ignore[misc]
            log.note(remark.format(quoted_list(names)), names)
    if names := having(lambda parsed: "some percent" in parsed.traits):
        log.doubt(
            f"Only some cells in {quoted_list(names)} have a % sign; the others were taken to be percentages too.",
            names,
        )
    if merged := [(column.name, *pair) for column in parsed_columns for pair in column.merged]:
        pairs = (f"{words.quoted(old)} as {words.quoted(new)}" for _, old, new in merged)
        names = list(dict.fromkeys(name for name, _, _ in merged))
        log.note(f"Read {words.listing(pairs, 4)} in {quoted_list(names)}.", names, quotes=True)
    for why in dict.fromkeys(column.kept_as_text for column in parsed_columns if column.kept_as_text):
        names = [column.name for column in parsed_columns if column.kept_as_text == why]
        log.note(f"Kept {quoted_list(names)} as written, because of {why}.", names)
