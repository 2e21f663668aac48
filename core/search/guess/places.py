"""Clues in a column's place. An outcome stands at one end of its table, apart from any labels there."""

import math

import numpy as np
import pandas as pd

from core.search.guess.candidates import Candidates, Clues
from core.spec.reading import Kind

_USUAL_COLUMNS, _USUAL_LETTERS, _LETTERS = 6, 7, (5, 20)
_LABELS = ["person word", "design word", "statistic word"]
_OUTCOMES = ["target word", "amount word", "price word", "result word", "event word"]


def place_clues(candidates: Candidates, others: pd.DataFrame) -> Clues:
    """`others` are the other clues, which tell what to pass over on the way in from each end."""
    columns, two, places = candidates.columns, candidates.two_valued, np.arange(len(candidates.columns))
    passed = (others[_LABELS].max(axis=1) == 1) & (others[_OUTCOMES].max(axis=1) < 1)
    passed |= others[["repeats an earlier column", "ends like an ID"]].any(axis=1)
    passed |= np.array([column in candidates.design_factors for column in columns])
    inner = places if passed.all() else places[~passed]
    first, last = places == inner[0], places == inner[-1]

    outer = [c for c in candidates.table.columns if c.kind is not Kind.TEXT and c not in candidates.ids]
    very_first, very_last = (np.array([column is outer[end] for column in columns]) for end in (0, -1))
    width = math.log(len(candidates.table.columns) / _USUAL_COLUMNS)  # the wider the table, the more an end stands out
    # Researchers, who abbreviate, tend to put the outcome first. Those who spell their names out tend to put it last.
    spelt_out = math.log(np.clip(np.mean(list(map(len, candidates.table.names))), *_LETTERS) / _USUAL_LETTERS)
    return {
        "first, by length of names": first * spelt_out,
        "last, by length of names": very_last * spelt_out,
        "first": first,
        "second": np.isin(places, inner[1:2]),
        "next to last": np.isin(places, inner[-2:-1]),
        "last": last,
        "last, by width": last * width,
        "very first, by width": very_first * width,
        "very last": very_last,
        "one of a series, at an end": (first | last) & others["starts like another name"],
        "near the front": 1 / (1 + places),
        "only yes/no, at an end": (very_first | very_last) & ~passed & two & (two.sum() == 1 and len(columns) > 2),
    }
