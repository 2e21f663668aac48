"""Printing JSON, tables and the sections of the answer."""

import json
import math
import sys
from collections.abc import Iterable
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.analysis import Result
from core.cli.inputs import note
from core.data.write import joined
from core.errors import LimitError
from core.sections.blocks import Block, Cards, Grid, Medium, Rows, SideBySide, Text, Tone, Verdict, own_memo
from core.spec.link import Link
from core.threads import map_blocks

_BLOCK_ROWS = 50_000
_dumps = partial(json.dumps, ensure_ascii=False, allow_nan=False)


def print_json(record: dict[str, Any], **frames: pd.DataFrame) -> None:
    """Each of `frames` is added as a list of records, one to a line. They may be too long for `json`."""
    print(_dumps(_with_nulls(record), indent=2).removesuffix("\n}"), end="")
    for name, frame in frames.items():
        print(f',\n  "{name}": [', end="", flush=True)
        for place, lines in enumerate(map_blocks(partial(_json_lines, frame), len(frame), _BLOCK_ROWS)):
            sys.stdout.buffer.write(lines[0 if place else 1 :])
        print("\n  ]", end="")
    print("\n}")


def query(link: Link) -> str | None:
    """Returns the link's text, unless it is too long for one."""
    try:
        return link.query()
    except LimitError as error:
        note(str(error))
        return None


def _json_lines(frame: pd.DataFrame, rows: slice) -> pa.Buffer:
    """Each record has a comma before it."""
    parts: list[object] = []
    for name, values in frame.iloc[rows].items():
        if values.dtype.kind == "f":
            cells = pc.fill_null(
                pa.array(values.to_numpy(), mask=~np.isfinite(values.to_numpy())).cast(pa.string()), "null"
            )
        else:
            codes, distinct = pd.factorize(values)
            cells = pa.array(list(map(_dumps, distinct.tolist()))).take(codes)
        parts += [(", " if parts else ",\n    {") + f'"{name}": ', cells]
    return joined(pc.binary_join_element_wise(*parts, "}", ""))


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_nulls(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_with_nulls(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(frame: pd.DataFrame) -> None:
    """Names to the left, numbers to the right, and an empty line below."""
    if len(frame):
        lines = [list(frame.columns), *frame.to_numpy().tolist()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for name, *cells in lines:
            print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
        print()


def print_sections(analysis: Result) -> None:
    memo = own_memo()
    for section in analysis.spec.question.answerer.sections_for(analysis, Medium.TERMINAL):
        if blocks := list(section.blocks(analysis, memo)):
            _print_blocks(blocks)
            print()


def _print_blocks(blocks: Iterable[Block]) -> None:
    """Pictures are left out, with their captions. So are notes, which go to standard error."""
    for block in blocks:
        match block:
            case Text(sentences, tone) if sentences and tone not in (Tone.CAPTION, Tone.NOTE, Tone.TITLE):
                print(*sentences, sep="\n")
            case Grid(frame, optional=optional):
                print_table(frame.drop(columns=list(optional), errors="ignore"))
            case SideBySide(columns):
                _print_blocks(chain.from_iterable(columns))
            case Cards(names, card):
                _print_blocks(chain.from_iterable(map(card, names)))
            case Rows():
                _print_blocks([block.in_words])
            case Verdict(raised=True):
                print(f"{block.label}: {block.message}")
