"""The picture of an effect: the average prediction as one feature varies, with the partial residuals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.explain.averages import Held
from core.explain.effects import Condition, Effects
from core.rows.sampling import sample, thin
from core.spec.reading import Kind
from core.words import count

_GRID = 60
_BINS, _BINNED_ROWS = 15, 20_000
_MOST_LEVELS, _FEW_POINTS = 25, 100


@dataclass(frozen=True, eq=False)
class Curve:
    feature: str
    target: str
    kind: Kind  # of x: a number, a date, or a category
    partner: str | None  # the feature that has a line for each of some values
    lines: pd.DataFrame  # x, y, low, high, line
    points: pd.DataFrame  # x, y, line, row
    rows: int  # how many the points were drawn from; 0 if they are averages


def effect_curve(effects: Effects, feature: str, partner: str | None = None, marks: int = 500) -> Curve:
    """Returns the curve in the target's own units, with a line for each of some values of any `partner`.

    With one feature, the points are the data themselves.
    """
    analysis, design, place = effects.analysis, effects.design, effects.place(feature)
    table, model, in_sample, category = (
        analysis.table,
        analysis.model,
        analysis.in_sample,
        design.categories.get(feature),
    )
    positions = design.encoder(feature).positions(table, in_sample.rows)
    shown = thin([in_sample.residuals] if category else [in_sample.residuals, positions], marks)
    if design.target.generalised:
        shown = sample(len(positions), _BINNED_ROWS)
    rows, residuals, values = in_sample.rows[shown], in_sample.residuals[shown], positions[shown]

    conditions = effects.conditions(partner) if partner else [Condition("", 0)]
    member = _members(effects, partner, conditions, rows)
    lines, points = [], []
    for index, condition in enumerate(conditions):
        held: Held = {effects.place(partner): condition.position} if partner else {}
        own = member == index
        if category:
            grid = category.commonest(_MOST_LEVELS)
            own &= np.isin(values, grid)
        else:
            # A line stops where its own rows do.
            span = values[own] if own.any() else values
            grid = np.linspace(span.min(), span.max(), _GRID)
            if design.numbers[feature].is_smooth:  # its knots are where the rows are
                grid = np.union1d(grid, np.quantile(span, np.linspace(0, 1, _GRID)))
        y, low, high = effects.margins.in_own_units(_band(effects, effects.margins.prediction({**held, place: grid})))
        lines.append(pd.DataFrame({"x": grid, "y": y, "low": low, "high": high, "line": condition.label}))
        if design.target.generalised:
            points.append(_bins(effects, rows[own], values[own], grid, y, bool(category)).assign(line=condition.label))
            continue
        on_line = effects.averages.row({**held, place: values[own]}) @ model.coefficients
        partial = design.target.back_transform(on_line + residuals[own])
        names = table.row_names(rows[own])
        points.append(pd.DataFrame({"x": values[own], "y": partial, "line": condition.label, "row": names}))

    kind = Kind.CATEGORY if category else table[feature].kind
    frames = [pd.concat(parts, ignore_index=True) for parts in (lines, points)]
    for frame in frames:
        if category:
            frame["x"] = [category.levels[int(k)] for k in frame["x"]]
        elif kind is Kind.DATE:
            frame["x"] = (frame["x"] * 86_400_000).round()  # milliseconds, as charts count time
        else:
            frame["x"] = design.numbers[feature].back_transform(frame["x"].to_numpy())
    target = design.target.name + (f" per {design.exposure}" if design.exposure else "")
    target = f"Chance of {target}" if design.target.family.predicts_chance else target
    return Curve(
        feature, target, kind, partner, frames[0], frames[1], 0 if design.target.generalised else len(in_sample.rows)
    )


def common_scale(curves: Sequence[Curve]) -> tuple[float, float]:
    """Returns a range of the target that holds all their lines, and the bands but for their widest ends.

    Where the points are so few that one would be missed, it holds those too.
    """
    lines = pd.concat([curve.lines for curve in curves])
    low, high = lines["y"].min(), lines["y"].max()
    points = pd.concat([curve.points["y"] for curve in curves])
    if len(points) and (len(curves) == 1 or len(points) <= _FEW_POINTS * len(curves)):
        low, high = min(low, points.min()), max(high, points.max())
        return float(low - 0.03 * (high - low)), float(high + 0.03 * (high - low))
    room = max(0.1 * (high - low), np.nan_to_num((lines["high"] - lines["low"]).median() / 2)) or 1.0
    return float(low - room), float(high + room)


def _band(effects: Effects, predictions: np.ndarray) -> np.ndarray:
    """Returns the values and their intervals' ends. Where only differences have errors, those from the average."""
    average = 0 * predictions[0] if effects.design.intercepts.level_is_known else effects.margins.prediction({})
    return (
        average[-1]
        + np.array([(each.value, each.low, each.high) for each in effects.estimate(predictions - average)]).T
    )


def _bins(
    effects: Effects, rows: np.ndarray, x: np.ndarray, grid: np.ndarray, line: np.ndarray, levels: bool
) -> pd.DataFrame:
    """Returns a point for each slice of the rows: the line, moved as far as the slice's average is from its prediction.

    Single rows would show nothing, since each is only a yes or a no, or a small count.
    """
    analysis, family = effects.analysis, effects.design.target.family
    actual, predicted = effects.design.target.actual(analysis.table, rows), analysis.model.predict(analysis.table, rows)
    frame = pd.DataFrame({"x": x, "actual": actual, "predicted": predicted})
    slices = x if levels else frame["x"].rank() * min(_BINS, len(x) // 10 + 1) // (len(x) + 1)
    means, sizes = frame.groupby(slices).mean(), frame.groupby(slices).size()
    steadied = (sizes * means["actual"] + means["predicted"]) / (sizes + 1)  # a slice of only noes has no log odds
    order = np.argsort(grid)
    moved = (
        family.link(np.interp(means["x"], grid[order], line[order]))
        + family.link(steadied)
        - family.link(means["predicted"])
    )
    names = [count(size, "row") for size in sizes]
    return pd.DataFrame({"x": means["x"], "y": family.inverse_link(moved), "row": names})


def _members(effects: Effects, partner: str | None, conditions: list[Condition], rows: np.ndarray) -> np.ndarray:
    """Returns the line that each row belongs with: its own level's, or the nearest value's; -1 for none."""
    if partner is None:
        return np.zeros(len(rows), int)
    positions = effects.design.encoder(partner).positions(effects.analysis.table, rows)
    distance = np.abs(positions[:, None] - [condition.position for condition in conditions])
    if partner in effects.design.categories:
        return np.where(distance.min(axis=1) == 0, distance.argmin(axis=1), -1)
    return distance.argmin(axis=1)
