"""The workbook's calculator: live formulas that give the app's prediction for any inputs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from core.analysis import Analysis
from core.data.table import Column, Notation, Table
from core.explain.formula import Printer, formula_number
from core.predict.predictor import Predictor
from core.predict.what_if import Field, complete_inputs, input_fields, one_row
from core.share.report.lookup import LevelsSheet, Lookup, LookupPrinter
from core.share.report.sheet import Book
from core.spec.reading import Kind

_FIRST_INPUT = 5  # its row, from 0
_OUTSIDE = "Outside the range seen"
_EXTRAPOLATES = "An input is outside the range that the model learnt from, so trust this less."


def as_typed(table: Table) -> Table:
    """The calculator's cells hold plain values, whatever way the user's file had of writing them."""
    return Table(tuple(replace(column, notation=Notation()) for column in table.columns))


def write(book: Book, analysis: Analysis, given: Mapping[str, str]) -> None:
    """The inputs start at those `given` on the Predict page. Each part of the equation has a row of its own."""
    sheet, design, model = book.file.add_worksheet("Calculator"), analysis.design, analysis.model
    inputs = input_fields(analysis)
    values, _ = complete_inputs(inputs, given)
    sheet.set_column(0, 1, 34)
    sheet.set_column(2, 3, 36)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    book.put(sheet, 0, 0, "Change the yellow cells, and the prediction follows.", book.aside)
    first = _FIRST_INPUT + len(inputs) + 2
    printer, workings = _inputs(book, sheet, analysis, inputs, values, first)
    first += workings
    parts = list(_parts(analysis, printer))
    book.put_row(sheet, first - 1, ["Parts of the equation", f"Adds to {design.target.label}"], book.heading)
    for row, (name, formula) in enumerate(parts, first):
        book.put(sheet, row, 0, name, book.aside)
        sheet.write_formula(row, 1, "=" + formula, book.aside, "")

    total = f"SUM({xl_range_abs(first, 1, first + len(parts) - 1, 1)})"
    now = float(Predictor(analysis).predict(one_row(inputs, values)).estimate[0])
    chance, family = design.target.family.predicts_chance, design.target.family
    name = design.target.name if design.target.yes else with_unit(analysis.table[design.target.column])
    book.put(sheet, 2, 0, f"{'Chance of' if chance else 'Predicted'} {name}", book.result)
    style = book.rounded(now, bold=True, font_size=13)
    formula = family.spreadsheet_mean(total, formula_number(model.smearing))
    sheet.write_formula(2, 1, "=" + formula, style, now if np.isfinite(now) else "")
    warnings = xl_range_abs(_FIRST_INPUT, 3, _FIRST_INPUT + len(inputs) - 1, 3)
    sheet.write_formula(3, 0, f'=IF(SUMPRODUCT(LEN({warnings}))>0,"{_EXTRAPOLATES}","")', book.warning, "")
    if chance:
        threshold = analysis.spec.threshold
        flag = f'IF(B3>={formula_number(threshold)},"Flagged","Not flagged")&" at a threshold of {100 * threshold:g}%"'
        sheet.write_formula(2, 2, "=" + flag, None, "")


def _inputs(
    book: Book, sheet: Any, analysis: Analysis, inputs: Sequence[Field], values: Mapping[str, str], below: int
) -> tuple[LookupPrinter, int]:
    """Writes the yellow cells and, from the row `below`, the row of each one's level. Returns the rows that took."""
    book.put_row(sheet, _FIRST_INPUT - 1, ["Input", "Value", "The model learnt from"], book.heading)
    cells: dict[str, str] = {}
    lookups: dict[str, Lookup] = {}
    levels = LevelsSheet(book)
    for row, field in enumerate(inputs, _FIRST_INPUT):
        name, column = field.column, analysis.table[field.column]
        cells[name] = cell = xl_rowcol_to_cell(row, 1, True, True)
        book.put(sheet, row, 0, with_unit(column))
        book.put(sheet, row, 1, _value(column, field, values[name]), book.entry)
        book.put(sheet, row, 2, field.seen, book.beside)
        if field.kind is Kind.CATEGORY:
            listed = levels.add(name, [_value(column, field, level) for level in field.levels])
            sheet.data_validation(row, 1, row, 1, {"validate": "list", "source": listed})
            place = below + len(lookups)
            book.put(sheet, place, 0, name, book.aside)
            sheet.write_formula(place, 1, "=" + Lookup.row_formula(cell, listed, len(field.levels)), book.aside, "")
            blank = getattr(analysis.design.categories.get(name), "blank", None)
            lookups[name] = Lookup(field.levels, blank, xl_rowcol_to_cell(place, 1, True, True))
        else:
            value = Printer(as_typed(analysis.table), analysis.spec, cells).value(name)
            warn_outside(book, sheet, row, 3, cell, value, (field.low, field.high))
    if lookups:
        book.put_row(sheet, below - 1, ["Levels", "Place in the sheet Levels"], book.heading)
    printer = LookupPrinter(as_typed(analysis.table), analysis.spec, cells, lookups, levels)
    return printer, len(lookups) + 2 if lookups else 0


def warn_outside(
    book: Book, sheet: Any, row: int, column: int, cell: str, value: str, seen: tuple[float, float]
) -> None:
    slack = 1e-12 * max(map(abs, seen))  # a formula's numbers have only 15 digits
    low, high = formula_number(seen[0] - slack), formula_number(seen[1] + slack)
    test = f"AND(ISNUMBER({cell}),OR({value}<{low},{value}>{high}))"
    sheet.write_formula(row, column, f'=IF({test},"{_OUTSIDE}","")', book.warning, "")


def _parts(analysis: Analysis, printer: LookupPrinter) -> Iterator[tuple[str, str]]:
    """Yields each part's name and formula. The last add nothing, but give #DIV/0! for an input that is unusable."""
    design, model = analysis.design, analysis.model
    parts = [
        (" × ".join(dict.fromkeys(names)) or "Constant", text) for names, text in printer.parts(model.expression())
    ]
    times, seen = Counter(name for name, _ in parts), Counter[str]()
    for name, formula in parts:
        seen[name] += 1
        yield f"{name} (part {seen[name]} of {times[name]})" if times[name] > 1 else name, formula
    yield from ((f"{name} is given", f"0/{test}") for name, test in printer.requirements(design).items())


def with_unit(column: Column) -> str:
    unit = "%" if column.notation.percent else column.notation.unit
    return f"{column.name} ({unit})" if unit and unit not in column.name else column.name


def _value(column: Column, field: Field, text: str) -> object:
    if field.kind is Kind.CATEGORY and column.kind in (Kind.NUMBER, Kind.DATE) and text in column.levels.labels:
        return float(text) if column.kind is Kind.NUMBER else pd.Timestamp(text)
    return field.parse(text)
