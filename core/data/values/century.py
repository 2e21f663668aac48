"""The century of two-digit years."""

import re
from collections.abc import Collection
from datetime import date

import numpy as np

_BIRTH = re.compile(r"(?i)birth|born|\bdob\b|geb|naiss|nacim|nasci")
_YEARS_AHEAD = 10


def full_year(short: int, last_year: int) -> int:
    return last_year - (last_year - short) % 100


def guess_last_year(years: Collection[int], name: str) -> int:
    """Returns the end of the hundred years in which a column's two-digit years most likely fall.

    That is ten years from now, or this year for births. But a run of years is never cut in two: it then goes whole
    into the latest century in which its middle is not in the future.
    """
    now = date.today().year
    if _BIRTH.search(name):
        return now
    ordered = np.sort([full_year(year, now + _YEARS_AHEAD) for year in years])
    gaps = np.diff(ordered, append=ordered[0] + 100)
    if gaps[-1] >= min(_YEARS_AHEAD, gaps.max()):
        return now + _YEARS_AHEAD
    last = int(ordered[gaps.argmax()])
    middle = np.median([full_year(year, last) for year in years])
    return last + 100 * int((now + 1 - middle) // 100)
