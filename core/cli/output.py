"""Printing JSON, tables and the sections of the answer."""

import json
import math
from collections.abc import Iterable
from itertools import chain
from typing import Any

import pandas as pd

from core.sections import sections_for
from core.sections.blocks import Block, Cards, Grid, Medium, Result, SideBySide, Text, Tone, Verdict, own_memo


def print_json(value: Any) -> None:
    print(json.dumps(_with_nulls(value), indent=2, ensure_ascii=False, allow_nan=False))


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
    for section in sections_for(analysis, Medium.TERMINAL):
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
            case Verdict(raised=True):
                print(f"{block.label}: {block.message}")
