"""Reading new rows, and matching their columns and levels to those that a model learnt from."""

from dataclasses import replace

import pandas as pd

from core.analysis import Analysis
from core.data.read import TEXT, Dataset, read
from core.data.table import Column, Table
from core.errors import FileError
from core.spec.reading import Kind, Reading
from core.words import listing, quoted


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()


def matching(table: Table, name: str) -> str | None:
    return name if name in table else next((n for n in table.names if _plain(n) == _plain(name)), None)


def read_new_rows(
    analysis: Analysis, data: bytes, overrides: Reading | None = None, locale: str = "", unknown: str | None = None
) -> Dataset:
    """Reads a file with each feature's kind, missing codes, decimal mark and date order taken from the model's table.

    A few rows may not show how 2,500 or 01/02 is meant. Where the model's table did not either, `overrides` decide.
    With an `unknown` feature to solve for, the file has the target in its place.
    """
    reading = overrides or Reading()
    needed = [analysis.spec.target if name == unknown else name for name in analysis.spec.inputs]
    alone = read(data, reading, locale=locale).table
    names = {name: matching(alone, name) for name in filter(None, [*needed, analysis.spec.weights])}
    if absent := [name for name in needed if names[name] is None]:
        raise FileError(f"The new rows lack {listing(map(quoted, absent))}; give them a column for every feature.")
    known = {match: analysis.table[name] for name, match in names.items() if match}
    reading = replace(
        reading,
        kinds=tuple(
            (match, Kind.NUMBER if column.name == analysis.spec.target else column.kind)
            for match, column in known.items()
        ),
    )
    return read(data, reading, locale=locale, like={match: column.notation for match, column in known.items()})


def as_written(data: bytes, dataset: Dataset, locale: str = "") -> pd.DataFrame:
    """Returns the rows with each cell of a text file as it was typed, to be given back beside the predictions."""
    if dataset.format != TEXT:
        return dataset.table.frame()
    plain = replace(dataset.detected, missing=(), kinds=tuple((name, Kind.TEXT) for name in dataset.table.names))
    typed = read(data, plain, locale=locale).table
    return (typed if (len(typed), typed.names) == (len(dataset.table), dataset.table.names) else dataset.table).frame()


def conformed(analysis: Analysis, new: Table) -> Table:
    """The model's columns of `new`, under the model's names and with its spelling of each level."""
    columns = []
    for name in dict.fromkeys(filter(None, [*analysis.spec.inputs, analysis.spec.weights])):
        match, known = matching(new, name), analysis.table[name]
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
