"""One row for each customer, shop or month."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.remarks import Remark, quoted_list
from core.data.table import Column, Table
from core.errors import SpecError
from core.roles.amounts import is_flow
from core.roles.codes import find_codes
from core.roles.columns import is_amount
from core.shape.base import Files, Shaped, taken, unused_name
from core.spec.reading import Kind
from core.spec.spec import Combine, PeriodName
from core.spec.steps import OneRowEach
from core.words import count

_FREQUENCIES = dict(zip(PeriodName, "hDWMQY", strict=True))


def one_row_each(table: Table, step: OneRowEach, files: Files) -> Shaped:
    dates = [name for name in step.by if table[name].kind is Kind.DATE]
    if step.period and not dates:
        raise SpecError(f"For one row a {step.period}, one of the columns must be a date; choose that too.")
    files.make_room(len(table), len(table.columns) + 1)
    if step.period:
        starts = (table[name].values.dt.to_period(_FREQUENCIES[step.period]).dt.start_time for name in dates)
        table = table.with_columns((replace(table[n], values=v) for n, v in zip(dates, starts, strict=True)), step)
    found, firsts, notes = summarised(table, list(step.by), step.how)
    named = [f"{step.period} of {name}" if step.period and name in dates else name for name in step.by]
    sentence = f"Made one row for each {' and '.join(named)}, with {'sums' if step.how == Combine.SUM else 'averages'}."
    return Shaped(replace(found, trail=table.trail and table.trail.take(firsts)), sentence, tuple(notes))


def summarised(table: Table, by: list[str], how: Combine) -> tuple[Table, np.ndarray, list[Remark]]:
    """Returns one row for each key, the first row that each comes from, and what became of the other columns.

    A column that never changes within a key is kept as it is. Prices and rates are averaged even among sums.
    """
    codes = table.frame(by).groupby(by, observed=True).ngroup().fillna(-1).to_numpy(np.intp)
    if not (keyed := codes >= 0).any():
        raise SpecError(f"No row has a value for {quoted_list(by)}; choose another column.")
    groups, firsts = pd.Categorical.from_codes(codes, range(codes.max() + 1)), np.empty(codes.max() + 2, np.intp)
    firsts[codes[::-1]] = np.arange(len(codes))[::-1]  # the earliest is written last
    firsts = firsts[:-1]
    columns, averaged, dropped = [taken(table[name], firsts) for name in by], [], []
    codes_of_levels = find_codes(table)
    for column in (each for each in table.columns if each.name not in by):
        within = column.values.groupby(groups, observed=False)
        if _describes_the_key(column, groups):
            columns.append(replace(column, values=within.first().reset_index(drop=True)))
        elif is_amount(column) and column.name not in codes_of_levels:
            adds_up = how == Combine.SUM and is_flow(column)
            values = within.sum(min_count=1) if adds_up else within.mean()
            columns.append(replace(column, values=values.reset_index(drop=True)))
            if how == Combine.SUM and not adds_up:
                averaged.append(column.name)
        else:
            dropped.append(column.name)
    sizes = pd.Series(np.bincount(codes[keyed]), dtype=float)
    columns.append(Column(unused_name("number of rows", table.names), sizes))
    notes = []
    if averaged:
        notes.append(Remark(f"Averaged {quoted_list(averaged)}, since a sum would mean nothing.", tuple(averaged)))
    if dropped:
        notes.append(Remark(f"Left out {quoted_list(dropped)}, which can be neither added nor kept.", tuple(dropped)))
    if not keyed.all():
        notes.append(
            Remark(f"Left out {count(int((~keyed).sum()), 'row')} with a gap in {quoted_list(by)}.", tuple(by))
        )
    return Table(tuple(columns)), firsts, notes


def _describes_the_key(column: Column, groups: pd.Categorical) -> bool:
    """Whether a column never changes within a key, as a customer's age. A quantity that is always 1 is summed."""
    for rows in (slice(5_000), slice(None)):  # most columns show a change in their first rows
        if (column.values.iloc[rows].groupby(groups.codes[rows]).nunique().drop(-1, errors="ignore") > 1).any():
            return False
    return column.kind is not Kind.NUMBER or column.values.nunique() > 1
