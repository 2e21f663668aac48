"""The features of one series, with values for the periods ahead."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

import numpy as np
import pandas as pd

from core.computed.table import computing
from core.computed.timeline import Timeline
from core.data.table import Column, Table, as_date
from core.errors import SpecError
from core.lazy import cached_property
from core.questions.forecast.question import ForecastQuestion
from core.questions.forecast.series import Periods, Series, input_columns
from core.rows.periods import Period
from core.spec import fields
from core.spec.reading import Kind
from core.spec.spec import Spec
from core.words import quoted


@dataclass(frozen=True, eq=False)
class Inputs:
    spec: Spec
    period: Period
    frame: pd.DataFrame  # the series' own, with the values that the user typed
    past: int
    looked_back: pd.DataFrame  # as in `Series`
    lengths: np.ndarray
    flows: tuple[str, ...]  # the columns that grow with a period's length

    @classmethod
    def of(cls, series: Series, spec: Spec, periods: Periods, table: Table) -> Self:
        frame, period = series.frame.copy(), periods.period
        for typed in ForecastQuestion.of(spec).future:
            if typed.group == series.group and typed.column in input_columns(spec):
                for place, text in enumerate(typed.values[: ForecastQuestion.of(spec).ahead], series.past):
                    if text:
                        frame.loc[frame.index[place], typed.column] = _parsed(table[typed.column], text)
        if spec.time in spec.with_sources(spec.feature_names):
            times = pd.Series(period.time(frame.index.to_numpy()), frame.index)
            if table[spec.time].kind is Kind.DATE:
                times = times.map(as_date)
            frame[spec.time] = times if table[spec.time].kind is Kind.DATE or not period.unit else _years(times)
        spec, lengths = spec.but(group=None, filters=()), series.covered.lengths
        return cls(spec, period, frame, series.past, series.looked_back, lengths, periods.flows)

    @cached_property
    def unknown(self) -> dict[str, int]:
        """For each input that lacks a value in some periods ahead, how many those are."""
        lacking = {name: int(self.frame[name].iloc[self.past :].isna().sum()) for name in input_columns(self.spec)}
        return {name: periods for name, periods in lacking.items() if periods}

    def as_of(self, start: int) -> "Inputs":
        """Returns them as they stood before that period: those that are not known ahead today were not known then."""
        if start == self.past:
            return self
        frame = self.frame.copy()
        frame.loc[frame.index[start] :, list(self.unknown)] = np.nan
        return replace(self, frame=frame, past=start)

    def filled(self, guesses: Mapping[str, Any]) -> "Inputs":
        """Returns them with these values, by column and for every period, in the gaps ahead."""
        past = np.arange(len(self.frame)) < self.past
        columns = {name: self.frame[name].where(past | self.frame[name].notna(), new) for name, new in guesses.items()}
        return replace(self, frame=self.frame.assign(**columns))

    def table(self, per_length: bool = False, held: bool = True) -> Table:
        """Returns the periods with their computed columns.

        `per_length` gives the flows for a period of the usual length. With `held`, a gap ahead keeps the last value.
        """
        frame = self.frame
        if per_length and np.ptp(self.lengths):
            frame = frame.assign(**{name: frame[name] / self.lengths for name in self.flows})
        table = Table.from_frame(frame)
        rows, wanted = np.arange(len(frame)), self.spec.with_sources([self.spec.target, *self.spec.feature_names])
        for each in (each for each in self.spec.computed if each.name in wanted):
            table = computing(table, [each], lambda: Timeline(self.period, len(rows), rows, rows))
            if each.name in self.looked_back:
                table = _completed(table, each.name, self.looked_back[each.name].reset_index(drop=True)[: self.past])
        return _held(table, self.spec.feature_names, self.past) if held else table


def _completed(table: Table, name: str, from_rows: pd.Series) -> Table:
    """Fills the gaps that a filter left in a lag, if the table's rows are the periods and so give the same lag."""
    values = table[name].values
    if values.dtype.kind != "f" or not np.allclose((values - from_rows).dropna(), 0, atol=1e-9 * values.abs().max()):
        return table
    return table.with_columns([replace(table[name], values=values.fillna(from_rows))], name)


def _years(days: pd.Series) -> pd.Series:
    return days.map(as_date).map(lambda day: day.year + (day.month - 1) / 12)


def _held(table: Table, names: list[str], start: int) -> Table:
    past = np.arange(len(table)) < start
    columns = (table[name] for name in names)
    return table.with_columns(
        (Column(c.name, c.values.where(past, c.values.ffill()), derivation=c.derivation) for c in columns), start
    )


def _parsed(column: Column, text: str) -> object:
    try:
        if column.kind is Kind.NUMBER:
            return fields.finite(text)
        if column.kind is Kind.DATE:
            return pd.Timestamp(datetime.fromisoformat(text).replace(tzinfo=None))
        return column.levels.labels[column.levels.labels.get_loc(text)]
    except (ValueError, KeyError) as error:
        raise SpecError(f"{quoted(text)} is not a value that {quoted(column.name)} can take; change it.") from error
