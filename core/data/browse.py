"""Searching and sorting a table's rows."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.spec.reading import Kind


def matching(table: Table, query: str) -> np.ndarray:
    """Returns a mask of the rows with a cell that holds the words, equals the number, or falls in the date's period."""
    found = np.zeros(len(table), bool)
    for column in table.columns:
        with suppress(ValueError, OverflowError):  # the query is no number, or no date
            found |= _matches(column, query.strip())
    return found


def _matches(column: Column, query: str) -> np.ndarray | bool:
    if column.kind is Kind.NUMBER:
        return column.numbers == float(
            query.replace("−", "-").replace(",", "." if column.notation.decimal == "," else "")
        )
    if column.kind is Kind.DATE:
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", query):
            return False
        period = pd.Period(query)
        return column.values.between(period.start_time, period.end_time).to_numpy()
    if column.kind is Kind.EMPTY:
        return False
    return column.values.str.contains(query, case=False, regex=False, na=False).to_numpy(bool)


def in_order(column: Column, rows: np.ndarray, descending: bool) -> np.ndarray:
    """Returns the rows sorted by the column. Gaps come last, and ties keep the file's order."""
    if column.kind is Kind.TEXT:
        cells = column.values.iloc[rows].str.lower()
        return cells.sort_values(ascending=not descending, kind="stable").index.to_numpy()
    keys = np.where(column.missing, np.nan, column.levels.codes) if column.kind is Kind.CATEGORY else column.numbers
    return rows[np.argsort(-keys[rows] if descending else keys[rows], kind="stable")]
