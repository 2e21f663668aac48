"""The rows of a change, by group and period, and the method that they call for."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np
import pandas as pd

from core import limits
from core.data.table import Column, Table, label
from core.data.yes_no import as_zero_one, is_an_answer, is_two_valued, likely_event
from core.design.design import Design
from core.design.learn import learn
from core.design.validate import validate_columns, validate_rows
from core.errors import LimitError, SpecError, UnansweredError
from core.evaluate.scores import dense_codes
from core.lazy import cached_property
from core.questions.change.question import ChangeQuestion
from core.rows.periods import Period, find_period, times_of
from core.rows.select import Selection, select
from core.spec.fields import finite
from core.spec.reading import Kind
from core.spec.spec import Spec
from core.words import listing, quoted

MOST_PERIODS = 2_200
_FEW_CHANGED, _FEW_GROUPS, _ROWS_A_CELL = 2, 3, 3
_MOST_STEPS = 200  # a plain number with more values than this is cut into periods
_NEVER = np.iinfo(np.int32).max


class Method(StrEnum):
    GROUPS = auto()  # some groups changed, and others did not or not yet
    ROWS = auto()  # the same, with different rows before and after in only a few groups
    PLACEBO = auto()  # only one or two groups changed
    SERIES = auto()  # there is no group to compare with


@dataclass(frozen=True, eq=False)
class Panel:
    """The arrays have an entry for each of `rows`."""

    table: Table
    spec: Spec
    design: Design
    selection: Selection
    rows: np.ndarray
    groups: np.ndarray  # places in `names`
    names: pd.Index
    times: np.ndarray  # places in `index`
    index: np.ndarray  # the numbers of the periods that have rows
    period: Period | None  # `None` where each distinct number is a period
    moments: np.ndarray  # the first time in each period, as the time column has it
    changed: np.ndarray
    always: tuple[str, ...]  # the groups that had the change from their first row, and are left out
    undone: tuple[str, ...]  # those that changed back; their rows from then on are left out

    @property
    def by(self) -> str:
        """The column of the groups, or an empty text."""
        return self.spec.group or ChangeQuestion.of(self.spec).treated

    @cached_property
    def weights(self) -> np.ndarray:
        given = self.design.weights(self.table, self.rows)
        return np.ones(len(self.rows)) if given is None else given

    @cached_property
    def starts(self) -> np.ndarray:
        """For each group, the number of its first changed period."""
        return _least(self.index[self.times[self.changed]], self.groups[self.changed], len(self.names), _NEVER)

    @property
    def is_changed(self) -> np.ndarray:
        """A mask of the groups that get the change at some time."""
        return self.starts != _NEVER

    @cached_property
    def since(self) -> np.ndarray:
        """The periods since each row's group changed. It is far below zero for a group that never does."""
        return self.index[self.times] - self.starts[self.groups]

    @cached_property
    def comparisons(self) -> int:
        """How many groups are unchanged in some period in which another is changed."""
        shared = np.bincount(self.times[self.changed], minlength=len(self.index)) > 0
        return len(pd.unique(self.groups[(self.since < 0) & shared[self.times]]))

    @cached_property
    def method(self) -> Method:
        if not self.comparisons:
            return Method.SERIES
        if len(self.names) <= _FEW_GROUPS and self.table.cases(self.rows) >= _ROWS_A_CELL * len(self.names) * len(
            self.index
        ):
            return Method.ROWS
        return Method.PLACEBO if self.is_changed.sum() <= _FEW_CHANGED else Method.GROUPS

    @property
    def noun(self) -> str:
        return self.period.noun if self.period else "period"

    def when(self, number: int) -> str:
        """Returns the period with this number as it reads in a sentence."""
        if self.period and self.period.unit and self.table[self.spec.time or ""].kind is Kind.DATE:
            return self.period.name(number)
        return label(round(float(np.interp(number, self.index, self.moments)), 6))


def panel_of(table: Table, spec: Spec) -> Panel:
    question = ChangeQuestion.of(spec)
    _validate(table, spec, question)
    selection = select(table, spec)
    time, by = table[spec.time or ""], spec.group or question.treated
    rows = usable(table, spec, selection)
    validate_rows(table, spec, rows)
    changed = _in_force(table, spec, rows)
    codes = table[by].levels.codes[rows] if by else np.zeros(len(rows), int)
    labels = table[by].levels.labels if by else pd.Index([""])

    moments = time.numbers[rows]
    first_on = _least(moments[changed], codes[changed], len(labels), np.inf)
    always = first_on <= _least(moments, codes, len(labels), np.inf)
    always &= np.isfinite(first_on)
    went_back = ~changed & (moments > first_on[codes])
    if not by:
        _require_one_date(question, moments, changed)
    first_off = _least(moments[went_back], codes[went_back], len(labels), np.inf)
    kept = ~always[codes] & (moments < first_off[codes])
    if not (changed & kept).any():
        raise SpecError(
            "Every row that has the change has had it from its group's first period, so nothing shows how things stood "
            "before. Add earlier rows, or check when the change came."
        )
    rows, codes, moments, changed = rows[kept], codes[kept], moments[kept], changed[kept]
    period, numbers = _periods(time, rows, spec)
    times = dense_codes(numbers - numbers.min())
    index = _least(numbers, times, int(times.max()) + 1, _NEVER)
    if len(index) > MOST_PERIODS and len(labels) > 1:
        raise LimitError(
            f"A change can have {MOST_PERIODS:,} periods, and this has {len(index):,}; choose a longer one."
        )
    present = np.bincount(codes, minlength=len(labels)) > 0
    limits.require_matrix(int(present.sum()), len(index) * (len(labels) > 1), "the question of a change")
    return Panel(
        table,
        spec,
        learn(table, spec, rows),
        selection,
        rows,
        dense_codes(codes),
        labels[present],
        times,
        index,
        period,
        _least(moments, times, len(index), np.inf),
        changed,
        tuple(labels[always]),
        tuple(labels[np.isfinite(first_off) & ~always]),
    )


def usable(table: Table, spec: Spec, selection: Selection) -> np.ndarray:
    """Returns the selected rows of which it is known whether they had the change."""
    rows = selection.rows
    for name in spec.question.columns:
        rows = rows[~table[name].missing[rows]]
    return rows


def _least(values: np.ndarray, codes: np.ndarray, count: int, otherwise: float) -> np.ndarray:
    found = np.full(count, otherwise, np.result_type(values, otherwise))
    np.minimum.at(found, codes, values)
    return found


def _validate(table: Table, spec: Spec, question: ChangeQuestion) -> None:
    if not spec.time:
        raise UnansweredError("Choose the column that says when: a time, or one for before and after.", option="--time")
    if not (question.column or question.at):
        raise UnansweredError("Say when the change came, or which column marks it.", option="--change-at")
    if question.treated and not question.levels:
        raise UnansweredError(f"Say which of {quoted(question.treated)} got the change.", option="--treated")
    if taken := {spec.target, spec.time, *spec.feature_names} & {*question.columns, spec.group}:
        raise SpecError(f"{quoted(taken.pop() or '')} has two parts in this question; give it only one.")
    if spec.target == spec.time:
        raise SpecError("The target cannot be the time; choose another column.")
    validate_columns(table, spec)


def _in_force(table: Table, spec: Spec, rows: np.ndarray) -> np.ndarray:
    question, time = ChangeQuestion.of(spec), table[spec.time or ""]
    if question.column:
        if not is_two_valued(column := table[question.column]):
            raise SpecError(f"{quoted(column.name)} does not have just two values, such as no and yes; choose another.")
        changed = as_zero_one(column, yes_of(column, time), rows) == 1
    else:
        changed = time.numbers[rows] >= moment_of(time, question.at)
        if question.treated:
            levels = table[question.treated].levels
            if unknown := [level for level in question.levels if level not in levels.labels]:
                raise SpecError(
                    f"{quoted(question.treated)} has no level {quoted(unknown[0])}; choose from "
                    f"{listing(map(quoted, levels.labels[:200]), last='or')}."
                )
            changed &= levels.labels.isin(question.levels)[levels.codes[rows]]
    if not changed.any():
        raise SpecError("No row in use has the change; check when it came and who got it, and the filters.")
    return changed


def yes_of(column: Column, time: Column) -> str:
    """Returns the level that marks the change. Of two words such as 'old' and 'new', it is the one that comes later."""
    if is_an_answer(column):
        return likely_event(column)
    means = pd.Series(time.numbers).groupby(column.levels.codes).mean().drop(-1, errors="ignore").dropna()
    return column.levels.labels[means.idxmax() if len(means) else -1]


def moment_of(time: Column, text: str) -> float:
    """Returns a typed time in the numbers of the time column."""
    try:
        if time.kind is not Kind.DATE:
            return finite(text)
        if not re.match(r"\d{4}(-|$|Q)", text):  # 01/02/2024 could be either of two days
            raise ValueError(text)
        return (pd.Timestamp(text).tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    except ValueError as error:
        form = "a date such as 2024-03-01" if time.kind is Kind.DATE else "a number"
        raise SpecError(f"{quoted(text)} is no time of {quoted(time.name)}; write {form}.") from error


def _require_one_date(question: ChangeQuestion, moments: np.ndarray, changed: np.ndarray) -> None:
    if np.isin(moments[~changed], moments[changed]).any():
        raise SpecError(
            f"At the same time, some rows have {quoted(question.column)} and some do not; choose the column that says "
            "which shop, place or person a row belongs to.",
            option="--group",
        )


def _periods(time: Column, rows: np.ndarray, spec: Spec) -> tuple[Period | None, np.ndarray]:
    """Returns the kind of period, and each row's number of it."""
    codes, distinct = pd.factorize(time.values.iloc[rows], sort=True)
    moments, dated = times_of(Column(time.name, pd.Series(distinct)))
    if not dated and len(distinct) <= _MOST_STEPS:
        return None, codes
    period = find_period(moments, dated, spec.period)
    return period, period.index(moments)[codes]
