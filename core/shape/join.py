"""Adding another table's columns. No row of ours is lost or doubled."""

from dataclasses import replace

import numpy as np

from core.data.read import Dataset
from core.data.remarks import Remark, quoted_list
from core.data.table import Table
from core.errors import SpecError
from core.shape.base import Files, Shaped, doubts_of, taken, unused_name
from core.shape.keys import Match, find_key, key_text, match, repeated_key
from core.shape.summarise import summarised
from core.spec.reading import Reading
from core.spec.steps import Join
from core.words import count, listing, quoted

_MOST_SHOWN = 3


def table_to_join(step: Join, files: Files) -> Dataset:
    """It comes from elsewhere, so no change to how the main file is read holds for it."""
    return files.open(step.file, Reading(sheet=step.file.sheet or None))


def join(table: Table, step: Join, files: Files) -> Shaped:
    name, dataset = files.name(step.file), table_to_join(step, files)
    other, notes = dataset.table, list[Remark]()
    if not (on := step.on or find_key(table, other)):
        raise SpecError(f"No column of {name} matches one of this table; choose the two that do.", option="--on")
    ours, theirs = [pair[0] for pair in on], [pair[1] for pair in on]
    if repeated := repeated_key(other, theirs):
        if not step.repeats:
            raise SpecError(
                f"{name} has several rows for {repeated}, so joining would double rows; sum or average its rows first.",
                option="--repeats",
            )
        other, _, notes = summarised(other, theirs, step.repeats)
    found = match(table, other, on)
    if (found.partners < 0).all():
        raise SpecError(f"No row finds a partner in {name} by {quoted_list(ours)}; choose another key.", option="--on")
    files.make_room(len(table), len(table.columns) + len(other.columns) - len(set(theirs)))
    columns, paired = list(table.columns), found.partners >= 0
    for column in (taken(each, found.partners) for each in other.columns if each.name not in theirs):
        if column.name in table and np.array_equal(
            *(c.values[paired].astype(object) for c in (column, table[column.name]))
        ):
            continue  # both tables have it
        columns.append(replace(column, name=unused_name(column.name, (each.name for each in columns))))
    added = [column.name for column in columns[len(table.columns) :]]
    sentence = f"Added {quoted_list(added) or 'no new column'} from {name}, by {quoted_list(ours)}."
    doubts = [Remark(each, tuple(ours), quotes_cells=True) for each in outcome(table, ours, found, name)[1:]]
    return Shaped(replace(table, columns=tuple(columns)), sentence, tuple(notes), (*doubts_of(dataset, name), *doubts))


def outcome(table: Table, key: list[str], found: Match, name: str) -> list[str]:
    """Returns how many rows find a partner, and then anything about that which the user should check."""
    lonely = np.flatnonzero(found.partners < 0)
    paired = f"{len(table) - len(lonely):,} of the {len(table):,} rows" if len(lonely) else f"All {len(table):,} rows"
    sentences = [f"{paired} find a partner."]
    if len(lonely):
        examples = list(dict.fromkeys(key_text(table, key, row) for row in lonely[:200]))[:_MOST_SHOWN]
        sentences.append(
            f"{count(len(lonely), 'row')} with no partner in {name} {'get' if lonely[1:].size else 'gets'} gaps in its "
            f"columns, such as {listing(map(quoted, examples))}."
        )
    if found.loosely:
        sentences.append(f"{count(found.loosely, 'row')} matched only if case, spaces and leading zeros are ignored.")
    return sentences
