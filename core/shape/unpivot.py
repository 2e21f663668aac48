"""Turning columns into rows, such as the months across a budget."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.layout.totals import names_a_summary
from core.data.remarks import Remark, quoted_list
from core.data.table import Column, Table
from core.data.values.dates import parse_dates, part_of_year
from core.errors import SpecError
from core.shape.base import Files, Shaped, taken, unused_name
from core.shape.dates import dates_of, year_column
from core.spec.reading import Kind
from core.spec.steps import Unpivot
from core.words import count, quoted

_FEWEST = 4  # columns named like periods, for them to be taken as that unasked
# What exports put around a year: X1999, YR1999, 1999 [YR1999].
_PADDED_YEAR = re.compile(r"(?:x|y|yr|year) ?(\d{4})|(\d{4}) \[.*\]", re.IGNORECASE)


@dataclass(frozen=True)
class _Period:
    """What a column's name says of its time."""

    length: str  # "months", "quarters" and so on
    start: np.datetime64 | None  # `None` where the name has no year
    number: int = 0  # within the year, where it has none


def period_columns(table: Table) -> list[str]:
    """Returns the columns of numbers that are named like periods, if they are most of the table's numbers."""
    columns = [column for column in table.columns if column.kind in (Kind.NUMBER, Kind.EMPTY)]
    names = list(_periods([column.name for column in columns])[0])
    dated = len(names) >= _FEWEST and 2 * len(names) >= len(table.named(Kind.NUMBER))
    return names if dated else []


def _periods(names: list[str]) -> tuple[dict[str, _Period], set[str], str]:
    """Returns the names of the commonest length of period, those of other lengths, and any word that all start with."""
    numbered = [name for name in names if re.search(r"\d", name)]
    starts = Counter(word[0] for name in numbered if (word := re.match(r"[^\W\d_]+[\s_.-]*", name)))
    stem = starts.most_common(1)[0][0] if len(starts) == 1 else ""
    for prefix in dict.fromkeys(["", stem]):
        found = _named_periods({name: name.removeprefix(prefix) for name in names})
        if len(found) > 1:
            usual = Counter((each.length, each.start is None) for each in found.values()).most_common(1)[0][0]
            kept = {name: each for name, each in found.items() if (each.length, each.start is None) == usual}
            return kept, found.keys() - kept.keys(), prefix.strip(" _.-")
    return {}, set(), ""


def _named_periods(labels: dict[str, str]) -> dict[str, _Period]:
    texts = {
        name: padded[1] or padded[2] if (padded := _PADDED_YEAR.fullmatch(text)) else text
        for name, text in labels.items()
    }
    texts = {name: re.sub(r"^([^\W\d]{3,})[ '’](\d\d)$", r"\1-\2", text) for name, text in texts.items()}  # Jan 24
    found = {name: _Period(part[0], None, part[1]) for name, text in texts.items() if (part := part_of_year(text))}
    if not (
        rest := {name: text for name, text in texts.items() if name not in found and not re.fullmatch(r"\d{5}", text)}
    ):
        return found
    dates = parse_dates(list(rest.values()), True, None)
    order = dates.likely_order if dates.order is None else dates.order
    for (name, text), start in zip(rest.items(), dates.day_first if order else dates.month_first, strict=True):
        if not np.isnat(start) and np.datetime64("1700") < start < np.datetime64("2200"):
            (length,) = parse_dates([text], True, None).periods
            found[name] = _Period(length, start)
    return found


def unpivot(table: Table, step: Unpivot, files: Files) -> Shaped:
    chosen = _run(table, step) if step.first else period_columns(table)
    if not chosen:
        raise SpecError("No columns are named like periods; choose the first and the last of those to turn into rows.")
    periods, other_periods, stem = _periods(chosen if step.first else table.named(Kind.NUMBER, Kind.EMPTY))
    totals = _totals(table, chosen, other_periods)
    if len(periods) < len(chosen) - len(totals.intersection(chosen)):
        periods, stem, totals = {}, "", totals - other_periods
    turned = [table[name] for name in chosen if name not in totals]
    if wordy := [column.name for column in turned if column.kind not in (Kind.NUMBER, Kind.EMPTY)]:
        raise SpecError(f"{quoted(wordy[0])} holds no numbers, so it cannot become rows; choose other columns.")
    if len(turned) < 2:
        raise SpecError("It takes two or more columns to turn into rows; choose others.")
    kept = [column for column in table.columns if column.name not in {*chosen, *totals}]
    files.make_room(len(table) * len(turned), len(kept) + 2)

    rows, places = np.divmod(np.arange(len(table) * len(turned)), len(turned))
    heading, when = "column", pd.Series(pd.Categorical.from_codes(places, [each.name for each in turned], ordered=True))
    if periods:
        own, year = [periods[column.name] for column in turned], year_column(Table(tuple(kept)))
        heading = "date" if own[0].length == "days" else own[0].length.removesuffix("s")
        if own[0].start is not None:
            when = pd.Series(np.array([each.start for each in own])[places])
        elif year:
            # The months of a fiscal year run on into the next.
            numbers = np.array([each.number for each in own])
            later = np.cumsum(np.diff(numbers, prepend=0) < 0)
            when = dates_of(year.numbers[rows] + later[places], own[0].length, numbers[places].astype(float))
            kept.remove(year)
    names = [column.name for column in kept]
    values = pd.Series(np.column_stack([column.numbers for column in turned]).ravel())
    made = (
        Column(unused_name(heading, names), when),
        Column(unused_name(stem or "value", [*names, heading]), values, turned[0].notation),
    )
    columns = (*(taken(column, rows) for column in kept), *made)
    sentence = (
        f"Turned {count(len(turned), 'column')}, from {quoted(turned[0].name)} to {quoted(turned[-1].name)}, into "
        f"rows of {quoted_list(column.name for column in made)}."
    )
    left_out = [name for name in table.names if name in totals]
    notes = (
        (Remark(f"Left out {quoted_list(left_out)}, as totals of other columns.", tuple(left_out)),) if totals else ()
    )
    return Shaped(Table(columns, trail=table.trail and table.trail.take(rows)), sentence, notes)


def _run(table: Table, step: Unpivot) -> list[str]:
    first, last = sorted(table.names.index(table[name].name) for name in (step.first, step.last))
    return table.names[first : last + 1]


def _totals(table: Table, chosen: list[str], other_periods: set[str]) -> set[str]:
    """Returns the columns that sum up the chosen ones: by their name, as longer periods, or by their arithmetic."""
    numbers = table.named(Kind.NUMBER)
    found = {name for name in numbers if names_a_summary(name)} | other_periods
    if found >= set(chosen):  # as 'total before' and 'total after' are
        found = set()
    cells = table.frame(name for name in chosen if name in numbers and name not in found).iloc[:1_000].fillna(0)
    whole = cells.sum(axis=1).to_numpy()
    for name in numbers if len(cells.columns) > 2 else ():
        own = np.nan_to_num(table[name].numbers[:1_000])
        if whole.any() and np.allclose(own, whole - own if name in cells else whole, rtol=0.002):
            found.add(name)
    return found
