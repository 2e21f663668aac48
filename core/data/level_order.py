"""The order in which a reader expects a category's levels: Low before High, March before April, 9 before 10.

It is only for pictures and lists. Fits and splits keep the alphabetical order, as R does, so that no link changes.
"""

import calendar
import re
from collections.abc import Sequence

import numpy as np

_WORDS = """
    none, very low, low, lower, medium, med, mid, middle, moderate, normal, upper, high, very high
    none, extra small, very small, small, medium, large, big, very large, extra large
    xxs, xs, s, m, l, xl, xxl
    l, m, h
    --, -, −, 0, +, ++
    never, rarely, seldom, occasionally, sometimes, often, frequently, usually, always
    never, yearly, quarterly, monthly, weekly, daily
    strongly disagree, disagree, somewhat disagree, neutral, somewhat agree, agree, strongly agree
    very dissatisfied, dissatisfied, somewhat dissatisfied, neutral, somewhat satisfied, satisfied, very satisfied
    very bad, very poor, bad, poor, fair, medium, average, ok, good, very good, great, excellent
    none, some, mild, slight, moderate, marked, severe, extreme
    before, pre, baseline, during, after, post
    first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth
    zero, one, two, three, four, five, six, seven, eight, nine, ten
    morning, noon, midday, afternoon, evening, night
    winter, spring, summer, autumn, fall
"""
_SCALES = [
    *(line.strip().split(", ") for line in _WORDS.strip().splitlines()),
    *(
        [form.lower() for name in names for form in (name, name[:3], name[:4], name[:5])]
        for names in (calendar.month_name[1:], calendar.day_name)
    ),
]
_NUMBER = re.compile(r"(?<!\w)-?\d[\d,]*\.?\d*|\d+")
_BELOW, _ABOVE = r"[<≤]=?|under|below|less than|up to", r"[>≥]=?|over|above|more than"


def reading_order(labels: Sequence[str]) -> np.ndarray:
    """Returns the places of the labels in that order. One stray, such as "Other", goes last."""
    words = [re.sub(r"(?<=\D)[\s_.-]+(?=[^\W\d])", " ", label.strip().lower()) for label in labels]
    scale = max(_SCALES, key=lambda scale: len(set(scale).intersection(words)))
    if sum(word in scale for word in words) >= max(2, len(words) - 1):
        return np.argsort([scale.index(word) if word in scale else len(scale) for word in words], kind="stable")
    keys = [_by_number(word) for word in words]
    lowered = [label.lower() for label, key in zip(labels, keys, strict=True) if key]
    if lowered != sorted(lowered) or keys.count(None) > 1:  # they have an order of their own, or no numbers
        return np.arange(len(labels))
    last = [not key and word != "control" for word, key in zip(words, keys, strict=True)]
    return np.array(sorted(range(len(labels)), key=lambda place: (last[place], keys[place] or ())), int)


def _by_number(word: str) -> tuple[str, float, int] | None:
    """Returns the words before a label's first number, the number, and the side of it that the label is on."""
    if not (number := _NUMBER.search(word)):
        return None
    before = word[: number.start()]
    side = -1 if re.search(_BELOW, before) else int(bool(re.search(_ABOVE, before)))
    return re.sub(rf"{_BELOW}|{_ABOVE}|\W", "", before), float(number[0].replace(",", "")), side
