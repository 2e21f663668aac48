"""The picture of an effect: the average prediction as one feature varies, with the partial residuals."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.design.inputs import Category, Number
from core.explain.averages import Held
from core.explain.effects import Effects, Setting
from core.rows.sampling import thin
from core.spec.reading import Kind

_GRID = 60
_MOST_LEVELS = 25


@dataclass(frozen=True, eq=False)
class Curve:
    feature: str
    target: str
    kind: Kind  # of x: a number, a date, or a category
    partner: str | None  # the feature that has a line per setting
    lines: pd.DataFrame  # x, y, low, high, line
    points: pd.DataFrame  # x, y, line, row
    rows: int  # how many the points stand for


def effect_curve(effects: Effects, feature: str, marks: int = 1_000) -> Curve:
    """In the target's own units. With one feature, the points are the data themselves."""
    analysis, place = effects.analysis, effects.place(feature)
    table, source, model = analysis.table, effects.design.inputs[place], analysis.model
    extremes = [analysis.in_sample.residuals]
    if isinstance(source, Number):
        extremes.append(source.raw(table, analysis.in_sample.rows))
    shown = thin(extremes, marks)
    rows, residuals = analysis.in_sample.rows[shown], analysis.in_sample.residuals[shown]
    values = _values(effects, feature, rows)

    partner = next(iter(effects.partners(feature)), None)
    settings = effects.settings(partner) if partner else [Setting("", 0)]
    member = _members(effects, partner, settings, rows)
    lines, points = [], []
    for index, setting in enumerate(settings):
        held: Held = {effects.place(partner): setting.value} if partner else {}
        own = member == index
        if isinstance(source, Category):
            grid = np.sort(
                np.argsort(-source.shares, kind="stable")[: min(_MOST_LEVELS, np.count_nonzero(source.shares))]
            )
            own &= np.isin(values, grid)
        else:
            # A line stops where its own rows do.
            span = values[own] if own.any() else values
            grid = np.linspace(span.min(), span.max(), _GRID)
        fitted = effects.estimate([effects.averages.row({**held, place: value}) for value in grid])
        y, low, high = np.array([(e.value, e.low, e.high) for e in fitted]).T
        band = {"low": model.restore(low), "high": model.restore(high)}
        lines.append(pd.DataFrame({"x": grid, "y": model.restore(y), **band, "line": setting.label}))
        distinct, inverse = np.unique(values[own], return_inverse=True)
        on_line = np.array([effects.averages.row({**held, place: v}) @ model.coefficients for v in distinct])
        partial = effects.design.target.restore(on_line[inverse] + residuals[own])
        names = table.row_names(rows[own])
        points.append(pd.DataFrame({"x": values[own], "y": partial, "line": setting.label, "row": names}))

    kind = Kind.CATEGORY if isinstance(source, Category) else table[feature].kind
    frames = [pd.concat(parts, ignore_index=True) for parts in (lines, points)]
    for frame in frames:
        if isinstance(source, Category):
            frame["x"] = [source.levels[int(k)] for k in frame["x"]]
        elif kind is Kind.DATE:
            frame["x"] = (frame["x"] * 86_400_000).round()  # milliseconds, as charts count time
        elif source.log:
            frame["x"] = np.exp(frame["x"])
    return Curve(feature, effects.design.target.name, kind, partner, frames[0], frames[1], len(analysis.in_sample.rows))


def _values(effects: Effects, feature: str, rows: np.ndarray) -> np.ndarray:
    source, table = effects.design.main_input(feature), effects.analysis.table
    return source.codes(table, rows) if isinstance(source, Category) else source.raw(table, rows)


def _members(effects: Effects, partner: str | None, settings: list[Setting], rows: np.ndarray) -> np.ndarray:
    """The line that each row belongs with: its own level's, or the nearest value's; -1 for none."""
    if partner is None:
        return np.zeros(len(rows), int)
    distance = np.abs(_values(effects, partner, rows)[:, None] - [setting.value for setting in settings])
    if isinstance(effects.design.main_input(partner), Category):
        return np.where(distance.min(axis=1) == 0, distance.argmin(axis=1), -1)
    return distance.argmin(axis=1)
