"""Carrying out a link's steps."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import Any

from core.data.read import Dataset
from core.data.table import Table
from core.pacing import checkpoint
from core.shape.base import Files, Shaped, with_trail
from core.shape.dates import date_from, find_parts
from core.shape.join import join
from core.shape.stack import stack
from core.shape.summarise import one_row_each
from core.shape.unpivot import period_columns, unpivot
from core.spec.reading import Kind
from core.spec.steps import DateFrom, Join, OneRowEach, OtherFile, ShapingStep, Stack, Unpivot
from core.words import count

_WORK: dict[type, Callable[[Table, Any, Files], Shaped]] = {
    Join: join,
    Unpivot: unpivot,
    DateFrom: date_from,
    OneRowEach: one_row_each,
}


def in_runs(steps: tuple[ShapingStep, ...]) -> list[list[ShapingStep]]:
    """Returns the steps as they are carried out and listed: files that are stacked one after another make one."""
    runs = groupby(enumerate(steps), lambda pair: isinstance(pair[1], Stack) or str(pair[0]))
    return [[step for _, step in run] for _, run in runs]


def shaped(dataset: Dataset, steps: tuple[ShapingStep, ...], files: Files) -> Dataset:
    """Returns the main file's dataset after the steps."""
    if not steps:
        return dataset
    table, sentences = with_trail(dataset, files.name(OtherFile())), []
    notes, doubts = list(dataset.notes), list(dataset.doubts)
    for run in in_runs(steps):
        checkpoint()
        if isinstance(run[0], Stack):
            done = stack(table, [step.file for step in run if isinstance(step, Stack)], files)
        else:
            done = _WORK[type(run[0])](table, run[0], files)
        table = done.table
        sentences.append(f"{done.sentence} That gives {count(len(table), 'row')}.")
        notes += done.notes
        doubts += done.doubts
    # The columns no longer stand where a spreadsheet shows them.
    columns = (
        replace(each, notation=replace(each.notation, column_number=None, first_line=None)) for each in table.columns
    )
    recipe = f"{dataset.table.digest}{steps!a}{sentences!a}{table.trail and table.trail.names!a}"
    table = Table(tuple(columns), hashlib.sha256(recipe.encode()).hexdigest(), trail=table.trail)
    return replace(dataset, table=table, notes=tuple(notes), doubts=tuple(doubts), lines=None, steps=tuple(sentences))


def step_to_a_time(table: Table) -> Unpivot | DateFrom | None:
    """Returns the step that gives a table its time, if that runs across the columns or is split between some."""
    if table.named(Kind.DATE):
        return None
    return Unpivot() if period_columns(table) else find_parts(table)
