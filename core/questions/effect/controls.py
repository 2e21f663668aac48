"""Which columns are no controls. The table gives only hints of what came after the feature, so this is a guess."""

import re

import numpy as np
import pandas as pd

from core.data.table import Column, Table
from core.data.yes_no import is_an_answer, is_two_valued, likely_event
from core.questions.effect.question import EffectQuestion
from core.roles.forms import other_forms
from core.roles.vocabulary import named, without
from core.rows.sampling import sample
from core.spec.reading import Kind
from core.spec.spec import Spec
from core.words import percent, quoted

_MOST_LOST, _MOST_LOST_IN_ALL = 0.15, 0.3  # shares of the rows, that the controls' gaps may cost
_PLAIN_STEMS = {"x", "v", "q", "f", "var", "col", "column", "item", "feature"}
_YEARS_FROM = 50  # a number in a name, from which it is a year and not that of a visit


def screen(table: Table, spec: Spec, columns: list[Column], rows: np.ndarray) -> dict[str, str]:
    """Returns the columns that start outside the controls, each with why."""
    reasons = later(table, spec, columns, rows) | forms_of_feature(table, spec, columns, rows)
    rows = rows[~table[EffectQuestion.of(spec).feature].missing[rows]]
    gappy = {c.name: c.missing[rows] for c in columns if c.name not in reasons and c.count < len(table) and len(rows)}
    lost = np.zeros(len(rows), bool)
    for name in sorted(gappy, key=lambda name: gappy[name].sum()):
        share, with_it = gappy[name].mean(), lost | gappy[name]
        if with_it.mean() > min(_MOST_LOST_IN_ALL, lost.mean() + _MOST_LOST):
            reasons[name] = f"it is blank in {percent(share)} of the rows, which would be lost"
        else:
            lost = with_it
    return reasons


def forms_of_feature(table: Table, spec: Spec, columns: list[Column], rows: np.ndarray) -> dict[str, str]:
    feature, rows = table[EffectQuestion.of(spec).feature], rows[sample(len(rows), 2_000)]
    if feature.kind is Kind.NUMBER:
        return other_forms(feature.name, feature.numbers[rows], columns, rows, exactly=True)
    codes = feature.levels.codes[rows]
    # Where its level settles a column, that column leaves less of it to compare, or none.
    settled = (c for c in columns if _is_settled_by(codes, c.values.take(rows).factorize()[0]))
    return {column.name: f"it follows from {quoted(feature.name)}" for column in settled}


def _is_settled_by(codes: np.ndarray, own: np.ndarray) -> bool:
    codes, own = codes[known := (codes >= 0) & (own >= 0)], own[known]
    levels = len(np.unique(codes))
    return 3 * levels <= len(codes) and np.ptp(own) > 0 and len(np.unique(codes * (own.max() + 1) + own)) == levels


def later(table: Table, spec: Spec, columns: list[Column], rows: np.ndarray) -> dict[str, str]:
    """Returns the columns with a sign of coming after the feature."""
    feature, target = table[EffectQuestion.of(spec).feature], table[spec.target]
    rows = rows[sample(len(rows), 5_000)]
    has_baseline = any(named(column, "before") for column in table.columns if _stem(column) in (_stem(target), ""))
    visits = [
        when for column in table.columns if _stem(column) == _stem(target) and (when := _when(column)) is not None
    ]
    found = {}
    for column in columns:
        when, own = _when(column), _when(target)
        if named(column, "before") or (when == 0 and own):
            continue
        if _stem(column) == _stem(target) and when is not None and _measures_the_same(column, target, rows):
            # Of earlier visits only the first can be a baseline. Earlier years are the past of those who took part.
            earlier = own is None or when < own
            if not earlier or (when < _YEARS_FROM and (has_baseline or own is None or when > min(visits))):
                found[column.name] = f"it is another measurement of {quoted(target.name)}, and no baseline"
        elif _stem(column) and (
            named(column, "after") or (when is not None and when == own and _is_series(target, visits))
        ):
            found[column.name] = "its name says that it was measured later"
        elif level := _empty_where(feature, column, rows):
            found[column.name] = f"it is zero or blank wherever {quoted(feature.name)} is {quoted(level)}"
    return found


def _is_series(target: Column, visits: list[int]) -> bool:
    return len(visits) > 1 and _stem(target) not in _PLAIN_STEMS


def _measures_the_same(column: Column, target: Column, rows: np.ndarray) -> bool:
    """Columns called V1, V2 and so on are only numbered. Measurements of one thing are of one kind and size."""
    if _stem(target) in _PLAIN_STEMS or column.kind is not target.kind:
        return False
    ours, theirs = (pd.Series(each.numbers[rows]).std() for each in (column, target))
    return not (ours > 4 * theirs or theirs > 4 * ours)


def _stem(column: Column) -> str:
    """Returns the name without what says when: 'bdi' for both 'bdi.pre' and 'bdi.2m'."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=\d)[^\W\d_]+", "", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name)))
    return " ".join(without([word.lower() for word in words], "before", "after", "time"))


def _when(column: Column) -> int | None:
    return int(digits[-1]) if (digits := re.findall(r"\d{1,8}", column.name)) else None


def _empty_where(feature: Column, column: Column, rows: np.ndarray) -> str:
    """Returns the no of a two-valued feature, if the column has values only under its yes."""
    if not is_two_valued(feature):
        return ""
    codes, empty = feature.levels.codes[rows], column.missing[rows] | (column.numbers[rows] == 0)
    for code, level in enumerate(feature.levels.labels):
        if is_an_answer(feature) and level == likely_event(feature):  # as one of several dummies is, under another
            continue
        here, there = empty[codes == code], empty[codes == 1 - code]
        # That must be no accident: as many rows from both levels would hardly all be empty.
        if len(there) and here.all() and there.mean() < 0.7 and np.r_[here, there].mean() ** len(here) < 1e-3:
            return level
    return ""
