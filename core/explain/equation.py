"""The fitted equation, printed so that a reader who types it in gets the model's own numbers."""

from math import prod

import numpy as np

from core import expression as ex
from core.analysis import Analysis
from core.data.table import Table
from core.rows.sampling import thin
from core.words import short, superscript

_FEWEST_DIGITS, _MOST_DIGITS = 4, 15
_RELATIVE_ERROR = 5e-5  # half a unit in the fourth digit, at the least
_ROWS_CHECKED = 2_000


def equation(analysis: Analysis) -> str:
    """Returns the equation in raw coefficients, each with the digits that it needs to give the fit to four.

    High powers of a far-off number, such as a year, can cancel by more digits than a calculator has. The equation is
    then written in the centred values that were fitted.
    """
    design, model = analysis.design, analysis.model
    raw = design.expression(np.array([c.raw.value or np.nan for c in analysis.coefficients]), raw=True)
    digits, offsets = _digits_needed(analysis, raw), design.offsets_expression(model.coefficients)
    if max(digits, default=0) >= _MOST_DIGITS:
        raw = {factors: value for factors, value in model.expression().items() if factors not in offsets}
        digits = _digits_needed(analysis, raw)
    curves = dict.fromkeys(_columns(factors) for factors in raw if _has_curve(factors))
    text = ""
    for (factors, value), own in zip(raw.items(), digits, strict=True):
        if _has_curve(factors):
            continue
        signs = (" + ", " − ") if text else ("", "−")
        text += signs[value < 0] + " × ".join([short(abs(value), own), *map(_printed, factors)])
    text += "".join(f" + s({', '.join(columns)})" for columns in curves)
    text += "".join(f" + {_printed(factor)}" for (factor,) in offsets)
    return f"{design.target.label} = {text or '0'}"


def _has_curve(factors: tuple[ex.Expression, ...]) -> bool:
    """A penalised curve has too many pieces to print, so it stands as s(x), and a pair as s(x, z)."""
    return any(isinstance(each, ex.Cubic) for each in factors)


def _columns(factors: tuple[ex.Expression, ...]) -> tuple[str, ...]:
    return tuple(sorted(map(ex.column_of, factors)))


def _digits_needed(analysis: Analysis, total: ex.Sum) -> list[int]:
    in_sample = analysis.in_sample
    # Near zero no number of digits is enough, so the error there is measured against the spread of the fit.
    size = max(np.abs(in_sample.fitted).min(), 0.1 * in_sample.fitted.std(), 1e-6 * in_sample.spread)
    allowed = _RELATIVE_ERROR * size / max(1, len(total))
    rows = in_sample.rows[thin([in_sample.fitted, in_sample.leverage], _ROWS_CHECKED)]

    def needed(factors: tuple[ex.Expression, ...], value: float) -> int:
        largest = np.abs(prod(_largest(factor, analysis.table, rows) for factor in factors)).max()
        if abs(value) * largest * 10.0**-_MOST_DIGITS > allowed:
            return _MOST_DIGITS
        fitting = (
            d for d in range(_FEWEST_DIGITS, _MOST_DIGITS) if abs(float(f"{value:.{d}g}") - value) * largest <= allowed
        )
        return next(fitting, _MOST_DIGITS)

    return [needed(factors, value) for factors, value in total.items()]


def _largest(node: ex.Expression, table: Table, rows: np.ndarray) -> np.ndarray:
    """Returns an expression's value in each row, taking every indicator to be 1."""
    match node:
        case ex.Value(column):
            return table[column].numbers[rows]
        case ex.IfMissing(column, fill, otherwise):
            return np.where(table[column].missing[rows], fill, _largest(otherwise, table, rows))
        case ex.Log(of):
            return np.log(_largest(of, table, rows))
        case ex.Minus(of, constant):
            return _largest(of, table, rows) - constant
        case ex.Power(of, exponent):
            return _largest(of, table, rows) ** exponent
        case ex.PositivePart(of):
            return np.maximum(_largest(of, table, rows), 0)
        case ex.Clipped(of):
            return _largest(of, table, rows)
        case ex.Indicator() | ex.ByLevel() | ex.Cubic():
            return np.ones(len(rows))


def _printed(node: ex.Expression) -> str:
    match node:
        case ex.Value(column):
            return column
        case ex.IfMissing(otherwise=otherwise):
            return _printed(otherwise)  # the model's notes give the values that fill the gaps
        case ex.Log(of):
            return f"log({_printed(of)})"
        case ex.Minus(of, constant):
            return f"({_printed(of)} {'+' if constant < 0 else '−'} {short(abs(constant), _MOST_DIGITS)})"
        case ex.Power(of, exponent):
            return _printed(of) + superscript(exponent)
        case ex.PositivePart(of):
            return f"max(0, {_printed(of)})"
        case ex.Clipped(of) | ex.Cubic(of):
            return _printed(of)  # it holds within the range seen
        case ex.ByLevel(column):
            return f"the intercept of its {column}"
        case ex.Indicator(name=name):
            return f"[{name}]"
