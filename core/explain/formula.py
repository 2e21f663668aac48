"""Prints a model's expressions as spreadsheet formulas.

They have no decimal mark and no function with two arguments, because both are written differently from one country to
the next. They count dates from a date that they name, because workbooks count days from 1900 or from 1904.
"""

import re
from collections.abc import Mapping
from decimal import Decimal

import pandas as pd

from core import expression as ex
from core.computed.base import constant
from core.computed.table import calculation
from core.data.table import Column, Table, as_date
from core.design.design import Design
from core.design.terms.category import Categorical
from core.errors import LimitError, SpecError
from core.spec.computed import Operand
from core.spec.reading import Kind
from core.spec.spec import Spec
from core.words import quoted

MOST_CHARACTERS = 8_192  # in one of Excel's formulas
_LONGEST_TEXT = 120  # within the 255 characters of a text in a formula, even if each is a doubled quote
_EPOCH = 'DATEVALUE("1970-01-01")'


class Printer:
    """`cells` gives the cell that holds each input."""

    def __init__(self, table: Table, spec: Spec, cells: Mapping[str, str]) -> None:
        self.table, self._cells = table, cells
        self._computed = {each.name: calculation(each) for each in spec.computed if each.name not in cells}

    def sum(self, total: ex.Sum) -> str:
        products = ("*".join([formula_number(value), *map(self.printed, factors)]) for factors, value in total.items())
        return "".join(text if text.startswith("-") or not k else f"+{text}" for k, text in enumerate(products)) or "0"

    def requirements(self, design: Design) -> dict[str, str]:
        """Returns, by feature, a test that gives 0 if it is blank or has an unknown level.

        Such a cell would count as zero, or as the reference level, and give a number that looks like a prediction.
        """
        needed = {name: f"(1-{self.missing(name)})" for name, number in design.numbers.items() if number.fill is None}
        return needed | {name: self._known(category) for name, category in design.categories.items()}

    def _known(self, category: Categorical) -> str:
        if category.column in self._computed:
            return f"(1-{self.missing(category.column)})"
        tests = [self.printed(category.indicator(k)) for k in range(len(category.levels))]
        if category.fill is not None:
            tests.append(self.missing(category.column))
        return f"({'+'.join(tests)})"

    def guard(self, design: Design) -> str:
        """Returns what adds nothing to a formula, but makes it an error unless the requirements are met."""
        return f"+0/({'*'.join(needed.values())})" if (needed := self.requirements(design)) else ""

    def value(self, operand: Operand) -> str:
        return (
            self._value(self.table[operand]) if isinstance(operand, str) else f"({formula_number(constant(operand))})"
        )

    def among(self, column: str, levels: tuple[str, ...]) -> str:
        return f"({'+'.join(self._equals(self.table[column], level) for level in levels)}>0)"

    def cells(self, name: str, /) -> str:
        if made := self._computed.get(name):
            known = "*".join(f"(1-{self.missing(source)})" for source in made.computed.sources)
            return f"({made.spreadsheet(self)}+0/({known}))"
        return self._cells[name]

    def missing(self, name: str) -> str:
        """Returns a test that gives 1 or 0."""
        column, cell = self.table[name], self.cells(name)
        if column.kind in (Kind.NUMBER, Kind.DATE) or name in self._computed:
            codes = [self._equals(column, code) for code in column.notation.missing if _is_number(code)]
            return f"({'+'.join([f'1-ISNUMBER({cell})', *codes])})"
        return f"({'+'.join(self._equals(column, code) for code in dict.fromkeys(['', *column.notation.missing]))}>0)"

    def printed(self, node: ex.Expression) -> str:
        match node:
            case ex.ByLevel(name):
                raise SpecError(
                    f"One formula cannot hold a number for each {quoted(name)}; download the workbook instead."
                )
            case ex.Value(name):
                return self._value(self.table[name])
            case ex.IfMissing(name, fill, otherwise):
                filled = f"+{formula_number(fill)}*{self.missing(name)}" if fill else ""
                return f"({self.printed(otherwise)}*(1-{self.missing(name)}){filled})"
            case ex.Log(of):
                return f"LN({self.printed(of)})"
            case ex.Minus(of, constant):
                return f"({self.printed(of)}{'+' if constant < 0 else '-'}{formula_number(abs(constant))})"
            case ex.Power(of, exponent):
                return f"{self.printed(of)}^{exponent}"
            case ex.PositivePart(of):
                return f"(({self.printed(of)}>0)*{self.printed(of)})"
            case ex.Clipped(of, low, high):
                x, bottom, top = self.printed(of), f"({formula_number(low)})", f"({formula_number(high)})"
                return f"({x}*({x}>={bottom})*({x}<={top})+{bottom}*({x}<{bottom})+{top}*({x}>{top}))"
            case ex.Cubic():
                raise LimitError("One formula cannot hold this model's curves; download the workbook instead.")
            case ex.IsLevel(name, level=level):
                return self._equals(self.table[name], level)
            case ex.NotAmong(name, levels=levels, or_missing=or_missing):
                tests = [self._equals(self.table[name], level) for level in levels]
                if not or_missing:
                    tests.append(self.missing(name))
                return f"({'-'.join(['1', *tests])})"
            case ex.InMonth(name, month=month):
                return f"(MONTH(N({self.cells(name)}))={month})"
            case ex.OnWeekday(name, weekday=weekday):
                return f"(WEEKDAY(N({self.cells(name)}))={(weekday + 1) % 7 + 1})"  # Sunday is 1
            case ex.Indicator(name):
                return self.missing(name)

    def _value(self, column: Column) -> str:
        value, factor = f"N({self.cells(column.name)})", column.notation.spreadsheet_factor
        if column.kind is Kind.DATE:
            return f"({value}-{_EPOCH})"
        return value if factor == 1 else f"({value}*{factor})"

    def _equals(self, column: Column, label: str) -> str:
        cell = self.cells(column.name)
        if (made := self._computed.get(column.name)) and label in made.levels:
            return f"({cell}={made.levels.index(label)})"
        if column.kind is Kind.DATE and label and not _is_number(label):
            days = (pd.Timestamp(label) - as_date(0)) / pd.Timedelta(days=1)
            return f"(ABS({self._value(column)}-{formula_number(days)})<1E-6)"
        # TRIM gives the text of any cell, but a spreadsheet may have taken 01 for the number 1, or true for TRUE.
        text = f"(TRIM({cell})={_literal(re.sub(' +', ' ', label).strip(' '))})"
        if _is_number(label):
            number = f"({cell}={formula_number(float(label) / column.notation.spreadsheet_factor)})*ISNUMBER({cell})"
            return f"({number})" if column.kind in (Kind.NUMBER, Kind.DATE) else f"({text}+{number}>0)"
        return (
            f"({text}+({cell}={label.upper()}())*ISLOGICAL({cell})>0)" if label.lower() in ("true", "false") else text
        )


def _literal(text: str) -> str:
    """Returns a text as a formula has it. A long one is joined from pieces, since Excel limits each."""
    pieces = (text[start : start + _LONGEST_TEXT] for start in range(0, max(1, len(text)), _LONGEST_TEXT))
    joined = '"&"'.join(piece.replace('"', '""') for piece in pieces)
    return '"' + re.sub(r"[\x00-\x1f]", lambda mark: f'"&CHAR({ord(mark[0])})&"', joined) + '"'


def _is_number(text: str) -> bool:
    return bool(pd.notna(number := pd.to_numeric(text, errors="coerce")) and abs(number) < float("inf"))


def formula_number(value: float) -> str:
    """Returns a number to a spreadsheet's 15 digits with no decimal mark: 2.02 is 202E-2."""
    sign, digits, exponent = Decimal(f"{value:.15g}").normalize().as_tuple()
    if 0 <= int(exponent) < 6:
        return f"{value:.0f}"
    return f"{'-' if sign else ''}{''.join(map(str, digits))}E{exponent}"
