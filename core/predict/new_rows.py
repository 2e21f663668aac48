"""Reading new rows, and matching their columns and levels to those that a model learnt from."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.computed.table import computing
from core.data.read import TEXT, Dataset, read
from core.data.remarks import Remark
from core.data.table import Column, Table
from core.errors import FileError
from core.predict.history import looking_back
from core.spec.computed import Computed
from core.spec.reading import Kind, Reading
from core.spec.spec import Spec
from core.words import listing, quoted

_MOST_SHEETS = 20  # that are tried for the model's columns


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()


def matching(table: Table, name: str) -> str | None:
    return name if name in table else next((n for n in table.names if _plain(n) == _plain(name)), None)


def read_new_rows(
    analysis: Analysis, data: bytes, overrides: Reading | None = None, unknown: str | None = None
) -> Dataset:
    """Reads a file with each feature's kind, scale, missing codes, decimal mark and date order taken from the model's.

    A few rows may not show how 2,500 or 01/02 is meant. Where the model's table did not either, `overrides` decide.
    No row is set aside as a total: each is predicted by itself, and a scenario may well be called Average.
    With an `unknown` feature to solve for, the file has the target in its place.
    """
    overrides = overrides or Reading()
    reading, spec = replace(overrides, keep_total=True), analysis.spec
    first = _best_sheet(spec, data, reading, unknown)
    if absent := _absent(spec, first.table, unknown):
        raise FileError(f"The new rows lack {listing(map(quoted, absent))}; give them a column for every feature.")
    useful = [*_may_be_given(spec), spec.target] if unknown else _may_be_given(spec)
    known = {match: analysis.table[name] for name in useful if (match := matching(first.table, name))}
    if not first.remarks and all(_written_alike(first.table[match], column) for match, column in known.items()):
        return first
    kinds = {match: Kind.NUMBER if column.name == spec.target else column.kind for match, column in known.items()}
    reading = replace(reading, sheet=first.detected.sheet, kinds=tuple(kinds.items()))
    del first
    dataset = read(data, reading, like={match: column.notation for match, column in known.items()})
    scaled = [_on_scale(column, known.get(column.name)) for column in dataset.table.columns]
    remarks = [remark for _, remark in scaled if remark]
    table = dataset.table.with_columns((column for column, _ in scaled), remarks)
    # The notes on a rescaled column would say that 12% is 12. One that names every column is about whole lines.
    rescaled = {column.name for column, _ in scaled if column is not dataset.table[column.name]}
    notes = [note for note in dataset.notes if rescaled.isdisjoint(note.columns) or note.columns == (*table.names,)]
    dataset = replace(dataset, table=table, notes=tuple(notes), doubts=(*remarks, *dataset.doubts))
    return _with_offers(dataset, reading, overrides)


def _with_offers(dataset: Dataset, reading: Reading, overrides: Reading) -> Dataset:
    """Rewrites each offer as a change to the user's `overrides`, and drops any that would change a column's kind."""

    def offering(remark: Remark) -> Remark:
        if not remark.offer or remark.offer.reading.kinds != reading.kinds:
            return replace(remark, offer=None)
        changes = {key: value for key, value in vars(remark.offer.reading).items() if value != getattr(reading, key)}
        return replace(remark, offer=replace(remark.offer, reading=replace(overrides, **changes)))

    return replace(dataset, notes=tuple(map(offering, dataset.notes)), doubts=tuple(map(offering, dataset.doubts)))


def _absent(spec: Spec, new: Table, unknown: str | None) -> list[str]:
    """Returns the columns that the new rows need and lack. One that looks back can be made from the time and group."""
    needed = [spec.target if name == unknown else name for name in spec.inputs]
    if any(name in spec.over_time and not matching(new, name) for name in needed):
        needed = [name for name in needed if name not in spec.over_time] + list(filter(None, [spec.time, spec.group]))
    return [name for name in needed if not matching(new, name)]


def _best_sheet(spec: Spec, data: bytes, reading: Reading, unknown: str | None) -> Dataset:
    """Reads the first sheet that has the model's columns, unless the user chose one.

    A sheet that also has every row's target comes last: it is more likely the data that the model learnt from.
    """

    def faults(dataset: Dataset) -> tuple[int, bool]:
        target = None if unknown else matching(dataset.table, spec.target)
        answered = target is not None and dataset.table[target].count == len(dataset.table)
        return len(_absent(spec, dataset.table, unknown)), answered

    best = first = read(data, reading)
    for sheet in () if reading.sheet else first.sheets[:_MOST_SHEETS]:
        if any(faults(best)) and sheet != first.detected.sheet:
            with suppress(FileError):  # it may hold no table
                best = min(best, read(data, replace(reading, sheet=sheet)), key=faults)
    return best


def _on_scale(new: Column, known: Column | None) -> tuple[Column, Remark | None]:
    """Returns a column of the new rows on the scale of the model's, and what the user should check about that.

    Where only one of the two has percent signs, the other may mean 10% by 10 or by 0.1. Their sizes show which.
    """
    if known is None or not (new.kind is known.kind is Kind.NUMBER):
        return new, None
    name, mine, theirs = quoted(new.name), new.notation, known.notation
    if mine.unit and theirs.unit and mine.unit.casefold().rstrip("s") != theirs.unit.casefold().rstrip("s"):
        text = f"{name} is in {quoted(mine.unit)} here, but in {quoted(theirs.unit)} in the model's table"
        return new, Remark(f"{text}; nothing was converted.", (new.name,), quotes_cells=True)
    sizes = [np.abs(column.numbers[np.isfinite(column.numbers) & (column.numbers != 0)]) for column in (new, known)]
    if mine.percent == theirs.percent or not all(map(len, sizes)):
        return new, None
    size, usual, largest = np.median(sizes[0]), np.median(sizes[1]), sizes[1].max()
    if mine.percent and (size > 10 * usual or largest < min(size, 1)):
        values, text = new.values / 100, f"The model's table has {name} as fractions, so 10% was read as 0.1."
    elif theirs.percent and size < usual / 10:
        values, text = new.values * 100, f"The model's table has {name} in percent, so 0.1 was read as 10%."
    else:
        return new, Remark(
            f"Only one of the two tables has % signs in {name}; 10% and 10 were read alike.", (new.name,)
        )
    return replace(new, values=values.map(_to_15_digits)), Remark(text, (new.name,))


def _to_15_digits(value: float) -> float:
    return float(f"{value:.15g}")  # 100 × 0.07 is 7.000000000000001


def _written_alike(one: Column, other: Column) -> bool:
    """If so, to read the one as the other was would change nothing."""
    mine, theirs = (replace(each.notation, column_number=None, first_line=None) for each in (one, other))
    return one.kind is other.kind is Kind.NUMBER and mine == theirs


def as_written(data: bytes, dataset: Dataset) -> pd.DataFrame:
    """Returns the rows with each cell of a text file as it was typed, to be given back beside the predictions."""
    if dataset.format != TEXT:
        return dataset.table.frame()
    plain = replace(
        dataset.detected, missing=(), keep_total=True, kinds=tuple((name, Kind.TEXT) for name in dataset.table.names)
    )
    typed = read(data, plain).table
    return (typed if (len(typed), typed.names) == (len(dataset.table), dataset.table.names) else dataset.table).frame()


def marks_of(dataset: Dataset) -> tuple[str, str]:
    """Returns the separator and the decimal mark with which to write a table's rows as its file had them.

    Where no cell shows the mark, semicolons go with a decimal comma.
    """
    marks = Counter(filter(None, (column.notation.decimal for column in dataset.table.columns)))
    separator = dataset.detected.separator
    decimal = marks.most_common(1)[0][0] if marks else "," if separator == ";" else "."
    if separator not in (",", ";", "\t", "|"):
        separator = ";" if decimal == "," else ","
    return separator, decimal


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
