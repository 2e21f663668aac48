"""A date from its parts: a year with a month, a quarter, a week or a day."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.remarks import Remark, quoted_list
from core.data.table import Column, Table
from core.data.values.dates import part_of_year
from core.errors import SpecError
from core.roles.columns import is_whole, is_year
from core.roles.vocabulary import named, named_only
from core.shape.base import Files, Shaped, unused_name
from core.spec.reading import Kind
from core.spec.steps import DateFrom
from core.words import count, quoted

_MOST = {"months": 12, "quarters": 4, "weeks": 53, "days": 366}


def date_from(table: Table, step: DateFrom, files: Files) -> Shaped:
    year, part, *day = (table[name] for name in step.columns)
    if not is_full_year(year):
        raise SpecError(f"{quoted(year.name)} holds no years of four digits; choose the column that does.")
    if not (counted := _numbered(part, guess=True)) or (day and counted[0] != "months"):
        raise SpecError(f"{quoted(part.name)} holds no {'months' if day else 'months, quarters, weeks or days'}.")
    files.make_room(len(table), len(table.columns) + 1)
    dates = dates_of(year.numbers, *counted, day[0].numbers if day else None)
    made = Column(unused_name("date", table.names), dates)
    complete = ~np.logical_or.reduce([table[name].missing for name in step.columns])
    doubts = []
    if lost := int(np.count_nonzero(complete & made.missing)):
        doubts.append(Remark(f"In {count(lost, 'row')}, {quoted_list(step.columns)} make no date.", step.columns))
    sentence = f"Made {quoted(made.name)} from {quoted_list(step.columns)}."
    return Shaped(replace(table, columns=(*table.columns, made)), sentence, doubts=tuple(doubts))


def dates_of(years: np.ndarray, period: str, numbers: np.ndarray, days: np.ndarray | None = None) -> pd.Series:
    """Returns the first day of each numbered period, or a gap. Weeks are ISO's, whose first holds 4 January."""
    numbers = np.where((numbers >= 1) & (numbers <= _MOST[period]) & (numbers % 1 == 0), numbers, np.nan)
    months = {"months": numbers, "quarters": 3 * numbers - 2}.get(period, 1)
    parts = pd.DataFrame(
        {"year": years, "month": months, "day": 4 if period == "weeks" else 1 if days is None else days}
    )
    known = parts.notna().all(axis=1) & (parts % 1 == 0).all(axis=1) & parts["day"].between(1, 31)
    dates = pd.to_datetime(parts[known], errors="coerce").astype("datetime64[us]").reindex(parts.index)
    if period == "weeks":
        dates += pd.to_timedelta(7 * (numbers - 1) - dates.dt.day_of_week, "D")
    elif period == "days":
        dates = (dates + pd.to_timedelta(numbers - 1, "D")).where(lambda later: later.dt.year == years)
    return dates.astype("datetime64[us]")


def is_full_year(column: Column) -> bool:
    return is_whole(column) and bool(1500 <= np.nanmin(column.numbers) <= np.nanmax(column.numbers) <= 2200)


def year_column(table: Table) -> Column | None:
    years = [column for column in table.columns if is_full_year(column) and (is_year(column) or named(column, "year"))]
    return max(years, key=lambda column: named_only(column, "year"), default=None)


def find_parts(table: Table) -> DateFrom | None:
    """Returns the step for the finest date that the table's columns make."""
    if not (year := year_column(table)):
        return None
    # 'Year sold' goes with 'month sold', and 'year built' does not.
    of_what = {word for word in year.name_words if not named(Column(word, year.values), "year")}
    others = (column for column in table.columns if column is not year and of_what <= column.name_words)
    found = {counted[0]: column for column in reversed([*others]) if (counted := _numbered(column, guess=False))}
    if "months" in found and "days" in found and 7 < np.nanmax(found["days"].numbers) <= 31:
        return DateFrom((year.name, found["months"].name, found["days"].name))
    if "days" in found and np.nanmax(found["days"].numbers) <= 31:  # of the week, or of a month that is not given
        del found["days"]
    if "weeks" in found and "months" in found and np.nanmax(found["weeks"].numbers, initial=0) <= 5:  # of the month
        del found["weeks"]
    finest = next((found[period] for period in ("days", "weeks", "months", "quarters") if period in found), None)
    return DateFrom((year.name, finest.name)) if finest else None


def _numbered(column: Column, guess: bool) -> tuple[str, np.ndarray] | None:
    """Returns which period a column counts, and each row's number. With `guess`, plain numbers need no such name."""
    if column.kind in (Kind.CATEGORY, Kind.TEXT) and column.values.iloc[:1_000].nunique() <= _MOST["weeks"]:
        parts = [part_of_year(each) for each in column.levels.labels]
        if len(periods := {part and part[0] for part in parts}) > 1 or None in periods or len(parts) < 2:
            return None
        numbers = np.array([part[1] for part in parts if part] + [np.nan])
        return str(periods.pop()), numbers[column.levels.codes]
    if not is_whole(column) or np.nanmin(column.numbers) < 0:
        return None
    fitting = [
        period for period in ("quarters", "months", "weeks", "days") if np.nanmax(column.numbers) <= _MOST[period]
    ]
    # The shortest period in a name is what it counts: 'day of week', 'week of month'.
    called = [period for period in ("days", "weeks", "months", "quarters") if named(column, period.removesuffix("s"))]
    period = next(iter(called or (fitting if guess else ())), "")
    return (period, column.numbers) if period in fitting else None
