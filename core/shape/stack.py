"""Adding other tables' rows. Columns match by name."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.read import Dataset
from core.data.remarks import Remark, quoted_list
from core.data.table import Column, Table, Trail, words_as_read
from core.errors import SpecError
from core.shape.base import Files, Shaped, doubts_of, unused_name, with_trail
from core.spec.reading import Kind
from core.spec.steps import OtherFile
from core.words import count, listing, quoted

_WORDS = (Kind.CATEGORY, Kind.TEXT)


def stack(table: Table, others: list[OtherFile], files: Files) -> Shaped:
    of_sheets = not any(file.fingerprint for file in others)
    names = [files.sheet if of_sheets else files.name(OtherFile())]
    tables, doubts = [table], list[Remark]()
    spelling = {_plain(name): name for name in reversed(table.names)}
    for file in others:
        dataset = _read_like(tables, spelling, file, files)
        names.append(unused_name(file.sheet if of_sheets else files.name(file), names))
        own = with_trail(dataset, files.name(file))
        renamed = tuple(replace(each, name=_spelt(each.name, own, spelling)) for each in own.columns)
        if not any(each.name in table for each in renamed):
            raise SpecError(f"{names[-1]} has none of this table's columns, so its rows cannot be added.")
        tables.append(replace(own, columns=renamed))
        doubts += doubts_of(dataset, names[-1])
        files.make_room(sum(map(len, tables)), len(spelling) + 1)

    every = list(dict.fromkeys(name for each in tables for name in each.names))
    columns = [_stacked(name, tables) for name in every]
    which = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    heading = "sheet" if of_sheets else "file"
    columns.append(
        Column(unused_name(heading, every), pd.Series(pd.Categorical.from_codes(which, pd.Index(names, dtype="str"))))
    )
    if patchy := [name for name in every if not all(name in each for each in tables)]:
        lacking = [name for name, each in zip(names, tables, strict=True) if not set(patchy) <= set(each.names)]
        text = f"Not every {heading} has {quoted_list(patchy)}, so there are gaps in the rows of {listing(lacking, 3)}."
        doubts.append(Remark(text, tuple(patchy), quotes_cells=True))
    shared = [name for name in every if name not in patchy]
    whole = Table(tuple(columns), trail=_trail([each.trail for each in tables if each.trail]))
    sentence = f"Added the rows of {listing(names[1:], 4)}; {quoted(columns[-1].name)} says where each is from."
    return Shaped(whole, sentence, doubts=(*doubts, *_overlap(whole, shared, which, names)))


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _spelt(name: str, table: Table, spelling: dict[str, str]) -> str:
    """Returns a column's name as the first file that has it writes it."""
    usual = spelling.setdefault(_plain(name), name)
    return name if usual in table else usual


def _read_like(earlier: list[Table], spelling: dict[str, str], file: OtherFile, files: Files) -> Dataset:
    """Reads a file with each column of the kind that it has in the earlier ones."""
    reading = replace(files.reading.of_values(), sheet=file.sheet or None, keep_total=files.reading.keep_total)
    dataset = files.open(file, reading)
    kinds = {c.name: c.kind for each in reversed(earlier) for c in each.columns if c.kind is not Kind.EMPTY}
    differing = []
    for column in dataset.table.columns:
        kind = kinds.get(spelling.get(_plain(column.name), ""), column.kind)
        if column.kind not in (kind, Kind.EMPTY) and not (kind in _WORDS and column.kind in _WORDS):
            differing.append((column.name, kind))
    if not differing:
        return dataset
    forced = files.open(file, replace(reading, kinds=tuple(differing)))
    for name, kind in differing:
        if 2 * forced.table[name].count < dataset.table[name].count:
            raise SpecError(
                f"{quoted(name)} is a {kind} in the first file, but not in {files.name(file)}; set its kind to text, "
                "or mend that file."
            )
    return replace(forced, doubts=forced.remarks)


def _stacked(name: str, tables: list[Table]) -> Column:
    present = [each[name] for each in tables if name in each]
    first = next((column for column in present if column.kind is not Kind.EMPTY), present[0])
    dtype = "str" if first.kind in _WORDS else first.values.dtype
    pieces = [
        each[name].values.astype(dtype)
        if name in each and each[name].count
        else pd.Series(index=range(len(each)), dtype=dtype)
        for each in tables
    ]
    values = pd.concat(pieces, ignore_index=True)
    if first.kind in _WORDS:
        values = words_as_read(values)
    return replace(first, values=values)


def _trail(trails: list[Trail]) -> Trail:
    starts = np.cumsum([0, *(len(each.names) for each in trails[:-1])], dtype=np.int16)
    return Trail(
        tuple(name for each in trails for name in each.names),
        np.concatenate([each.files + start for each, start in zip(trails, starts, strict=True)]),
        np.concatenate([each.lines for each in trails]),
    )


def _overlap(table: Table, shared: list[str], which: np.ndarray, names: list[str]) -> list[Remark]:
    """Says if rows stand in two files. Where rows also repeat within the files, that is their nature."""
    if not shared:
        return []
    hashes = pd.util.hash_pandas_object(table.frame(shared), index=False).to_numpy()
    codes = pd.factorize(hashes)[0]
    first_file = which[np.unique(codes, return_index=True)[1]][codes]
    across = np.flatnonzero(first_file != which)
    within = np.count_nonzero(pd.Series(codes).duplicated()) - len(across)
    if len(across) <= 3 * within:
        return []
    row = across[0]
    text = (
        f"{count(len(across), 'row')} also {'stand' if across[1:].size else 'stands'} in an earlier file, and so "
        f"{'count' if across[1:].size else 'counts'} twice: {table.sources([row])[0]} is in "
        f"{names[first_file[row]]} too."
    )
    return [Remark(text, tuple(shared), quotes_cells=True)]
