"""A table whose rows stand for many, written out as one row for each case. See docs/first-answer.md.

Up to `_MOST_CASES` it is written out in full, so every number, check and split is that of the long table. Past that,
a row is a bundle of identical cases, and `Table.frequencies` says how many. Its size then no longer grows.
"""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.errors import SpecError
from core.rows.select import eligible_rows
from core.spec.reading import Kind
from core.spec.spec import Spec
from core.words import quoted

_MOST_CASES = 50_000
_FEWEST_BUNDLES = 200  # for each row, so that a rare answer still reaches the test set and every fold
_MOST_COUNTED = 1e13  # sums of such counts are exact


def written_out(table: Table, spec: Spec) -> Table:
    """Returns the table of cases. Raises if the counts or trials are no such thing."""
    origin, columns = np.arange(len(table)), {column.name: column for column in table.columns}
    eligible = eligible_rows(table, spec)
    if spec.out_of:
        trials = _whole_numbers(table[spec.out_of], eligible)
        successes = _successes(table[spec.target], trials, spec.out_of)
        known = ~np.isnan(successes)
        origin = np.repeat(origin, 2)
        counts = np.column_stack([np.where(known, successes, 1), np.where(known, trials - successes, 0)]).ravel()
        answers = np.where(known[origin], np.tile([1.0, 0.0], len(table)), np.nan)
    else:
        counts = _whole_numbers(table[spec.counts or ""], eligible)
        counts = np.nan_to_num(counts, nan=1)  # a row that cannot be used keeps its place
    sizes = _bundles(counts, eligible[origin])
    cells = np.repeat(np.arange(len(sizes)), sizes)
    rows = origin[cells]
    columns = {
        name: replace(each, values=each.values.take(rows).reset_index(drop=True)) for name, each in columns.items()
    }
    if spec.out_of:
        columns[spec.target] = Column(spec.target, pd.Series(answers[cells]), derivation=table[spec.target].derivation)
    # A cell's cases are shared as evenly as they can be among its bundles.
    place = np.arange(len(cells)) - (np.cumsum(sizes) - sizes)[cells]
    frequencies = np.ceil((counts[cells] - place) / sizes[cells])
    return replace(
        table,
        columns=tuple(columns.values()),
        withheld=None if table.withheld is None else table.withheld[rows],
        origin=rows,
        frequencies=frequencies if (frequencies > 1).any() else None,
    )


def _bundles(counts: np.ndarray, eligible: np.ndarray) -> np.ndarray:
    """Returns the number of rows that each count becomes."""
    most = max(_MOST_CASES, 2 * int(eligible.sum()))
    if (total := counts[eligible].sum()) <= most:
        return counts.astype(np.intp)
    # A power of two, so that a colleague who lacks a few unused rows gets the same bundles.
    size = 2 ** math.ceil(math.log2(total / most))
    fewest = min(_FEWEST_BUNDLES, 2 ** int(math.log2(most / eligible.sum() / 2)))
    return np.minimum(counts, np.maximum(np.ceil(counts / size), fewest)).astype(np.intp)


def _whole_numbers(column: Column, eligible: np.ndarray) -> np.ndarray:
    """Returns the column's values, with NaN in the rows that the filters hide."""
    values = np.where(eligible, column.numbers, np.nan)
    with np.errstate(invalid="ignore"):
        wrong = (values < 0) | (values % 1 > 0) | (values > _MOST_COUNTED)
    if column.kind is not Kind.NUMBER or wrong.any():
        where = f", as row {wrong.argmax() + 1:,} is not" if wrong.any() else ""
        raise SpecError(
            f"To count cases, {quoted(column.name)} must be whole numbers from 0 up{where}; choose another."
        )
    return values


def _successes(target: Column, trials: np.ndarray, name: str) -> np.ndarray:
    """The target is a number of successes, or else their share: from 0 to 1, or in percent."""
    if target.kind is not Kind.NUMBER:
        raise SpecError(f"{quoted(target.name)} holds no numbers, so it cannot be successes out of {quoted(name)}.")
    values = np.where(np.isnan(trials), np.nan, target.numbers)
    with np.errstate(invalid="ignore"):
        if target.notation.percent or (values % 1 > 0).any():
            values = np.round(values / (100 if target.notation.percent or (values > 1).any() else 1) * trials)
    if (wrong := (values < 0) | (values > trials)).any():
        raise SpecError(
            f"In row {wrong.argmax() + 1:,}, {quoted(target.name)} is no number of successes out of {quoted(name)}, "
            "and no share of it; mend that row, or choose another column."
        )
    return values
