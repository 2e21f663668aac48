"""Reading new rows, and matching their columns and levels to those that a model learnt from."""

from dataclasses import replace

import pandas as pd

from core.analysis import Analysis
from core.data.read import Dataset, read
from core.data.table import Column, Table
from core.errors import FileError
from core.spec.reading import Kind, Reading
from core.words import listing, quoted


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()


def _matching(table: Table, name: str) -> str | None:
    return name if name in table else next((n for n in table.names if _plain(n) == _plain(name)), None)


def read_new_rows(analysis: Analysis, data: bytes, overrides: Reading | None = None, locale: str = "") -> Dataset:
    """Reads a file with each feature's kind, missing codes, decimal mark and date order taken from the model's table.

    A few rows may not show how 2,500 or 01/02 is meant. Where the model's table did not either, `overrides` decide.
    """
    reading = overrides or Reading()
    alone = read(data, reading, locale=locale).table
    names = {name: _matching(alone, name) for name in filter(None, [*analysis.spec.inputs, analysis.spec.weights])}
    if absent := [name for name in analysis.spec.inputs if names[name] is None]:
        raise FileError(f"The new rows lack {listing(map(quoted, absent))}; give them a column for every feature.")
    known = {match: analysis.table[name] for name, match in names.items() if match}
    reading = replace(reading, kinds=tuple((match, column.kind) for match, column in known.items()))
    return read(data, reading, locale=locale, like={match: column.notation for match, column in known.items()})


def conformed(analysis: Analysis, new: Table) -> Table:
    """The model's columns of `new`, under the model's names and with its spelling of each level."""
    columns = []
    for name in dict.fromkeys(filter(None, [*analysis.spec.inputs, analysis.spec.weights])):
        match, known = _matching(new, name), analysis.table[name]
        if match is None:
            continue
        values = new[match].values
        if new is not analysis.table and known.kind in (Kind.CATEGORY, Kind.TEXT):
            levels, exact = new[match].levels, set(known.levels.labels)
            spelling = {_plain(label): label for label in exact}
            labels = [label if label in exact else spelling.get(_plain(label), label) for label in levels.labels]
            values = pd.Series([*labels, None], dtype="str").take(levels.codes).reset_index(drop=True)
        columns.append(Column(name, values))
    return Table(tuple(columns))
