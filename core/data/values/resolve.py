"""Resolves an ambiguous decimal mark or date order from the file's other columns."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from core import words
from core.data.remarks import Log, quoted_list
from core.data.table import Column, Notation, label
from core.data.values import durations
from core.data.values.dates import Dates
from core.data.values.durations import Durations
from core.data.values.kinds import ParsedColumn
from core.data.values.numbers import Numbers
from core.data.values.report import report
from core.data.values.rules import rules_for


def resolve_columns(parsed_columns: list[ParsedColumn], lines: np.ndarray | None, log: Log) -> list[Column]:
    """Returns the finished columns. `lines` has each row's line in the file, if the file has lines."""
    decimal = _decimal(parsed_columns, log)
    day_first = _day_first(parsed_columns, decimal, log)
    timed = [column.parsed for column in parsed_columns if isinstance(column.parsed, Durations)]
    columns = []
    for column in parsed_columns:
        if isinstance(column.parsed, Durations):
            column.parsed = column.parsed.beside(timed)
        own = _known_decimal(column, parsed_columns, log) or decimal
        columns.append(Column(column.name, column.values(own, day_first), _notation(column, own, log)))
    report(parsed_columns, columns, lines, log)
    return columns


def _known_decimal(column: ParsedColumn, parsed_columns: list[ParsedColumn], log: Log) -> str | None:
    """Returns the mark of the model's own column, for new rows in a file that shows none and whose user names none."""
    if column.name not in log.like or log.asked.decimal:
        return None
    return (
        None
        if any(isinstance(d.parsed, Numbers) and d.parsed.shown for d in parsed_columns)
        else log.like[column.name].decimal
    )


def _notation(column: ParsedColumn, decimal: str, log: Log) -> Notation:
    parsed, missing = column.parsed, (*rules_for(column.name, log).missing, *column.markers)
    unit = durations.UNIT if isinstance(parsed, Durations) else column.unit or getattr(parsed, "unit", "")
    notation = Notation(
        missing=missing, unit=unit, percent=unit == "%", date_digits=column.date_digits, period=column.period
    )
    if isinstance(parsed, Durations):
        return replace(notation, duration=True, minutes_first=parsed.minutes_first)
    if isinstance(parsed, Dates):
        day_first = log.found.day_first if parsed.order is None else parsed.order
        period = "" if "days" in parsed.periods else min(parsed.periods, default="")
        return replace(notation, day_first=day_first, last_year=parsed.last_year, period=period)
    return replace(notation, decimal=getattr(parsed, "shown", None) or (decimal if log.found.decimal else None))


def _decimal(parsed_columns: list[ParsedColumn], log: Log) -> str:
    numbers = [(column, column.parsed) for column in parsed_columns if isinstance(column.parsed, Numbers)]
    votes = Counter(parsed.shown for _, parsed in numbers if parsed.shown)
    undecided = [(column, parsed) for column, parsed in numbers if parsed.open_mark]
    if log.asked.decimal or votes["."] != votes[","]:
        decimal = log.asked.decimal or votes.most_common(1)[0][0]
    else:
        commas = any(parsed.open_mark == "," for _, parsed in undecided)
        grouped = any("hundreds" in parsed.traits for _, parsed in undecided)
        # Among semicolons 507.500 has a thousands mark, and 1,250 a decimal comma unless 980 stands beside it.
        decimal = "," if log.found.separator == ";" and undecided and not (commas and grouped) else "."
    if log.asked.decimal or votes or undecided:
        log.find(decimal=decimal)
    # A point is not in doubt where other columns use one, or where commas separate the cells.
    plain = decimal == "." and (votes["."] or log.found.separator in (",", " "))
    undecided = [(column, parsed) for column, parsed in undecided if not (plain and parsed.open_mark == ".")]
    undecided = [(column, parsed) for column, parsed in undecided if not _known_decimal(column, parsed_columns, log)]
    if undecided and not log.asked.decimal:
        other = "," if decimal == "." else "."
        column, parsed = undecided[0]
        taken, left = parsed.by_mark[decimal], parsed.by_mark[other]
        place = int(((taken != left) & ~np.isnan(taken)).argmax())
        cell = words.quoted(column.cells[place].as_py() if column.cells else "")
        log.doubt(
            f"In {quoted_list(d.name for d, _ in undecided)}, {cell} was read as {label(taken[place])}; "
            f"it could also mean {label(left[place])}.",
            [d.name for d, _ in undecided],
            quotes=True,
            offer=log.offer(f"Read it as {label(left[place])}", decimal=other),
        )
    return decimal


def _day_first(parsed_columns: list[ParsedColumn], decimal: str, log: Log) -> bool:
    dates = [(column, column.parsed) for column in parsed_columns if isinstance(column.parsed, Dates)]
    shown = {parsed.order for _, parsed in dates} - {None}
    undecided = [(column, parsed) for column, parsed in dates if parsed.swappable]
    agreed = shown.pop() if len(shown) == 1 else None
    day_first = agreed if log.asked.day_first is None else log.asked.day_first
    if day_first is None and undecided:
        column, parsed = undecided[0]
        day_first = parsed.likely_order
        if day_first is None:
            day_first = decimal == "," or log.found.separator == ";"
        place = int(((parsed.day_first != parsed.month_first) & ~np.isnat(parsed.day_first)).argmax())
        taken, left = (
            f"{(date := pd.Timestamp(values[place])).day} {date.month_name()} {date.year}"
            for values in (parsed.day_first, parsed.month_first)[:: 1 if day_first else -1]
        )
        cell = words.quoted(column.cells[place].as_py() if column.cells else "")
        log.doubt(
            f"In {quoted_list(d.name for d, _ in undecided)}, day and month could be swapped: "
            f"{cell} was read as {taken}.",
            [d.name for d, _ in undecided],
            quotes=True,
            offer=log.offer(f"Read it as {left}", day_first=not day_first),
        )
    log.find(day_first=day_first)
    return bool(day_first)
