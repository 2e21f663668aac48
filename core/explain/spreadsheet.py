"""The prediction as a spreadsheet formula.

It has no decimal mark and no function with two arguments, because both are written differently from one country to
the next. It counts dates from a date that it names, because workbooks count days from 1900 or from 1904.
"""

from dataclasses import dataclass
from decimal import Decimal

import pandas as pd

from core import expression as ex
from core.analysis import Analysis
from core.data.table import Column, Table, as_date
from core.errors import LimitError, SpecError
from core.spec.reading import Kind
from core.words import listing, quoted

_MOST_CHARACTERS = 8_192  # Excel's limit
_EPOCH = 'DATEVALUE("1970-01-01")'


@dataclass(frozen=True)
class Formula:
    text: str
    row: int  # the spreadsheet's row that it is written for
    cells: tuple[tuple[str, str], ...]  # (cell, column)
    guarded: bool  # it gives an error for a row that lacks a value

    @property
    def instructions(self) -> str:
        cells = listing((f"{column} from {cell}" for cell, column in self.cells), 100)
        return (
            f"Paste it in row {self.row} beside your data and fill down. It reads {cells}."
            + " A row that lacks one of them, or has a level that the model never saw, gives #DIV/0!." * self.guarded
        )


def spreadsheet_formula(analysis: Analysis) -> Formula:
    """Returns the prediction for the first row of data, where a spreadsheet shows it on opening the user's file.

    Numbers stay centred, as they were fitted: raw powers would cancel beyond a spreadsheet's 15 digits.
    """
    design, model, printer = analysis.design, analysis.model, _Printer(analysis.table)
    if design.absorb:
        raise SpecError("A formula cannot hold an intercept for every absorbed group; download predictions instead.")
    products = (
        "*".join([_number(value), *map(printer.printed, factors)]) for factors, value in model.expression().items()
    )
    linear = "".join(text if text.startswith("-") or not place else f"+{text}" for place, text in enumerate(products))
    if design.exposure:
        linear += f"+{printer.printed(ex.Log(ex.Value(design.exposure)))}"
    text = "=" + design.target.family.spreadsheet_mean(linear or "0", _number(model.mean_factor))

    # A blank cell would count as zero, or as the reference level, and give a number that looks like a prediction.
    needed = [f"(1-{printer.missing(name)})" for name, number in design.numbers.items() if number.fill is None]
    for name, category in design.categories.items():
        tests = [printer.printed(category.indicator(k)) for k in range(len(category.levels))]
        needed.append(f"({'+'.join(tests + [printer.missing(name)] * (category.fill is not None))})")
    guard = f"+0/({'*'.join(needed)})" if needed else ""
    if len(text + guard) > _MOST_CHARACTERS:
        raise LimitError("This model has too many terms for one spreadsheet formula; download predictions instead.")
    cells = tuple((printer.cell(name), name) for name in analysis.spec.inputs)
    return Formula(text + guard, printer.row, cells, bool(guard))


class _Printer:
    def __init__(self, table: Table) -> None:
        self.table, self.row = table, table.columns[0].notation.first_line or 2

    def cell(self, name: str) -> str:
        if self.table[name].notation.date_digits:
            raise SpecError(
                f"A spreadsheet takes the dates in {quoted(name)} for numbers; download predictions instead."
            )
        return f"{_letters(self.table[name].notation.column_number or self.table.names.index(name) + 1)}{self.row}"

    def missing(self, name: str) -> str:
        """Returns a test that gives 1 or 0."""
        column, cell = self.table[name], self.cell(name)
        if column.kind in (Kind.NUMBER, Kind.DATE):
            codes = [self._equals(column, code) for code in column.notation.missing if _is_number(code)]
            return f"({'+'.join([f'1-ISNUMBER({cell})', *codes])})"
        return f"({'+'.join(self._equals(column, code) for code in dict.fromkeys(['', *column.notation.missing]))}>0)"

    def printed(self, node: ex.Expression) -> str:
        match node:
            case ex.Value(name):
                return self._value(self.table[name])
            case ex.IfMissing(name, fill, otherwise):
                filled = f"+{_number(fill)}*{self.missing(name)}" if fill else ""
                return f"({self.printed(otherwise)}*(1-{self.missing(name)}){filled})"
            case ex.Log(of):
                return f"LN({self.printed(of)})"
            case ex.Minus(of, constant):
                return f"({self.printed(of)}{'+' if constant < 0 else '-'}{_number(abs(constant))})"
            case ex.Power(of, exponent):
                return f"{self.printed(of)}^{exponent}"
            case ex.PositivePart(of):
                return f"(({self.printed(of)}>0)*{self.printed(of)})"
            case ex.IsLevel(name, level=level):
                return self._equals(self.table[name], level)
            case ex.NotAmong(name, levels=levels, or_missing=or_missing):
                tests = [self._equals(self.table[name], level) for level in levels]
                return f"({'-'.join(['1', *tests, *[self.missing(name)] * (not or_missing)])})"
            case ex.InMonth(name, month=month):
                return f"(MONTH(N({self.cell(name)}))={month})"
            case ex.OnWeekday(name, weekday=weekday):
                return f"(WEEKDAY(N({self.cell(name)}))={(weekday + 1) % 7 + 1})"  # Sunday is 1
            case ex.Indicator(name):
                return self.missing(name)

    def _value(self, column: Column) -> str:
        value, factor = f"N({self.cell(column.name)})", column.notation.spreadsheet_factor
        if column.kind is Kind.DATE:
            return f"({value}-{_EPOCH})"
        return value if factor == 1 else f"({value}*{factor})"

    def _equals(self, column: Column, label: str) -> str:
        cell = self.cell(column.name)
        if column.kind is Kind.DATE and label and not _is_number(label):
            days = (pd.Timestamp(label) - as_date(0)) / pd.Timedelta(days=1)
            return f"(ABS({self._value(column)}-{_number(days)})<1E-6)"
        # TRIM gives the text of any cell, but a spreadsheet may have taken 01 for the number 1, or true for TRUE.
        text = f"""(TRIM({cell})="{label.replace('"', '""')}")"""
        if _is_number(label):
            number = f"({cell}={_number(float(label) / column.notation.spreadsheet_factor)})*ISNUMBER({cell})"
            return f"({number})" if column.kind in (Kind.NUMBER, Kind.DATE) else f"({text}+{number}>0)"
        return (
            f"({text}+({cell}={label.upper()}())*ISLOGICAL({cell})>0)" if label.lower() in ("true", "false") else text
        )


def _is_number(text: str) -> bool:
    return bool(pd.notna(number := pd.to_numeric(text, errors="coerce")) and abs(number) < float("inf"))


def _number(value: float) -> str:
    """Returns a number to a spreadsheet's 15 digits with no decimal mark: 2.02 is 202E-2."""
    sign, digits, exponent = Decimal(f"{value:.15g}").normalize().as_tuple()
    if 0 <= int(exponent) < 6:
        return f"{value:.0f}"
    return f"{'-' * sign}{''.join(map(str, digits))}E{exponent}"


def _letters(number: int) -> str:
    """Returns a column's letters: A for 1, AA for 27."""
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""
