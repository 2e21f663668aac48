"""Reading new rows, and matching their columns and levels to those that a model learnt from."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from core.analysis import Analysis
from core.computed.table import computing
from core.data.read import TEXT, Dataset, read
from core.data.table import Column, Table
from core.errors import FileError
from core.predict.history import looking_back
from core.spec.computed import Computed
from core.spec.reading import Kind, Reading
from core.spec.spec import Spec
from core.words import listing, quoted


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()


def matching(table: Table, name: str) -> str | None:
    return name if name in table else next((n for n in table.names if _plain(n) == _plain(name)), None)


def read_new_rows(
    analysis: Analysis, data: bytes, overrides: Reading | None = None, unknown: str | None = None
) -> Dataset:
    """Reads a file with each feature's kind, missing codes, decimal mark and date order taken from the model's table.

    A few rows may not show how 2,500 or 01/02 is meant. Where the model's table did not either, `overrides` decide.
    With an `unknown` feature to solve for, the file has the target in its place.
    """
    reading = overrides or Reading()
    needed = [analysis.spec.target if name == unknown else name for name in analysis.spec.inputs]
    alone = (first := read(data, reading)).table
    if any(name in analysis.spec.over_time and not matching(alone, name) for name in needed):
        roles = filter(None, [analysis.spec.time, analysis.spec.group])
        needed = [name for name in needed if name not in analysis.spec.over_time] + list(roles)
    names = {name: matching(alone, name) for name in [*needed, *_may_be_given(analysis.spec)]}
    if absent := [name for name in needed if names[name] is None]:
        raise FileError(f"The new rows lack {listing(map(quoted, absent))}; give them a column for every feature.")
    known = {match: analysis.table[name] for name, match in names.items() if match}
    if not first.remarks and all(_written_alike(alone[match], column) for match, column in known.items()):
        return first
    reading = replace(
        reading,
        kinds=tuple(
            (match, Kind.NUMBER if column.name == analysis.spec.target else column.kind)
            for match, column in known.items()
        ),
    )
    del alone, first
    return read(data, reading, like={match: column.notation for match, column in known.items()})


def _written_alike(one: Column, other: Column) -> bool:
    """If so, to read the one as the other was would change nothing."""
    mine, theirs = (replace(each.notation, column_number=None, first_line=None) for each in (one, other))
    return one.kind is other.kind is Kind.NUMBER and mine == theirs


def as_written(data: bytes, dataset: Dataset) -> pd.DataFrame:
    """Returns the rows with each cell of a text file as it was typed, to be given back beside the predictions."""
    if dataset.format != TEXT:
        return dataset.table.frame()
    plain = replace(dataset.detected, missing=(), kinds=tuple((name, Kind.TEXT) for name in dataset.table.names))
    typed = read(data, plain).table
    return (typed if (len(typed), typed.names) == (len(dataset.table), dataset.table.names) else dataset.table).frame()


def _may_be_given(spec: Spec) -> list[str]:
    """Returns the columns of new rows that are of any use."""
    roles = [spec.time, spec.group] if spec.over_time.intersection(spec.inputs) else []
    return spec.with_sources(filter(None, [*spec.inputs, spec.weights, *roles]))


def conformed(analysis: Analysis, new: Table) -> Table:
    """Returns the model's columns of `new`, with its names, its spelling of each level and its computed columns."""
    spec, columns = analysis.spec, []
    made = [each.name for each in spec.computed]
    for name in _may_be_given(spec):
        match, known = matching(new, name), analysis.table[name]
        if match is None:
            continue
        values = new[match].values
        if new is not analysis.table and known.kind in (Kind.CATEGORY, Kind.TEXT):
            levels, exact = new[match].levels, set(known.levels.labels)
            spelling = {_plain(label): label for label in exact}
            labels = [label if label in exact else spelling.get(_plain(label), label) for label in levels.labels]
            values = pd.Series([*labels, None], dtype="str").take(levels.codes).reset_index(drop=True)
        elif known.kind is Kind.NUMBER and name in spec.with_sources(made) and name not in made:
            values = pd.to_numeric(values, errors="coerce").astype(float)  # as a level, it comes as text
        columns.append(Column(name, values))
    given = computing(Table(tuple(columns)), _within_rows(spec, {column.name for column in columns}))
    if lacking := [name for name in spec.inputs if name not in given and name in spec.over_time]:
        given = Table((*given.columns, *looking_back(analysis, given, lacking)))
    return computing(given, _within_rows(spec, set(given.names)))


def _within_rows(spec: Spec, names: set[str]) -> Iterator[Computed]:
    """Yields the columns that can be computed from these, with no other rows."""
    for each in spec.computed:
        if not each.over_time and names.issuperset(each.sources):
            names.add(each.name)
            yield each
