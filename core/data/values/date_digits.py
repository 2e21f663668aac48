"""Dates that were written as one number, such as 201501 or 2024042706."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from core import words
from core.data.remarks import Log
from core.data.table import Column, label
from core.data.values.rules import rules_for
from core.spec.reading import Kind

_FORMATS = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_DATE_NAME = re.compile(r"(?<![a-z])(?i:date|datum|fecha|day)(?![a-z])|[a-z]Date")
_TIME_WORDS = {"date", "datum", "fecha", "data", "day", "month", "monat", "mes", "year", "time", "period", "yyyymm"}


def as_dates(numbers: np.ndarray) -> pd.Series | None:
    """Returns the dates, if every number spells one in the same way."""
    start = numbers[:1_000][~np.isnan(numbers[:1_000])]
    digits = len(label(start[0])) if len(start) else 0
    if digits not in _FORMATS or not 1800 * 10 ** (digits - 4) < start.min() <= start.max() < 2101 * 10 ** (digits - 4):
        return None
    codes, distinct = pd.factorize(numbers)
    texts = pd.Series([*map(label, distinct), None], dtype="str")
    dates = pd.to_datetime(texts.where(texts.str.len() == digits), format=_FORMATS[digits], errors="coerce")
    return None if dates[:-1].isna().any() else dates.astype("datetime64[us]").take(codes).reset_index(drop=True)


def dates_from_digits(column: Column, log: Log) -> Column:
    """Returns a number column as dates, if its name or its many valid values leave little doubt."""
    if column.kind is not Kind.NUMBER or rules_for(column.name, log).kind:
        return column
    name, dates = words.quoted(column.name), as_dates(column.numbers)
    if dates is not None:
        first = int(column.missing.argmin())
        named = bool(column.name_words & _TIME_WORDS) and not column.name_words & {"id", "no", "number"}
        # Serial numbers can spell a few dates in a row, and 201501 to 201504 may be quarters.
        ample = dates.nunique() > 12 and dates.dt.month.nunique() > 4
        if ample or (named and (column.numbers[first] > 1e6 or dates.dt.month.max() > 4)):
            remark = f"Read {name} as dates: {label(column.numbers[first])} is {label(dates[first])}."
            log.note(remark, [column.name], True, log.offer_kind("Read them as numbers", Kind.NUMBER, column.name))
            return Column(column.name, dates, replace(column.notation, date_digits=True))
    # A spreadsheet counts days from 1900.
    counts_days = (
        _DATE_NAME.search(column.name) and 20_000 < np.nanmin(column.numbers) <= np.nanmax(column.numbers) < 60_000
    )
    if counts_days or (dates is not None and column.name_words & _TIME_WORDS):
        remark = f"{name} was read as numbers, but values such as {label(np.nanmin(column.numbers))} may be dates."
        log.doubt(remark, [column.name], True, log.offer_kind("Read them as dates", Kind.DATE, column.name))
    return column
