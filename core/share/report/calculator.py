"""The workbook's calculator: live formulas that give the app's prediction for any inputs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_range, xl_range_abs, xl_rowcol_to_cell

from core import expression as ex
from core.analysis import Analysis
from core.data.table import Column, Notation, Table
from core.explain.formula import MOST_CHARACTERS, Printer, formula_number
from core.forecast.forecast import Forecast
from core.forecast.outlook import Outlook
from core.predict.predictor import Predictor
from core.predict.what_if import Field, complete_inputs, input_fields, one_row
from core.share.report.sheet import Book
from core.spec.reading import Kind

_FIRST_INPUT = 5  # its row, from 0


def _as_typed(table: Table) -> Table:
    """The calculator's cells hold plain values, whatever way the user's file had of writing them."""
    return Table(tuple(replace(column, notation=Notation()) for column in table.columns))


def of_regression(book: Book, analysis: Analysis, given: Mapping[str, str]) -> None:
    """The inputs start at those `given` on the Predict page. Each part of the equation has a row of its own."""
    sheet, design, model = book.file.add_worksheet("Calculator"), analysis.design, analysis.model
    inputs = input_fields(analysis)
    values, _ = complete_inputs(inputs, given)
    sheet.set_column(0, 1, 30)
    sheet.set_column(2, 2, 40)
    book.put(sheet, 0, 0, "Change the yellow cells, and the prediction follows.", book.aside)
    book.put_row(sheet, _FIRST_INPUT - 1, ["Input", "Value", "The model learnt from"], book.heading)
    cells, levels = {}, _Levels(book)
    for row, field in enumerate(inputs, _FIRST_INPUT):
        cells[field.column] = xl_rowcol_to_cell(row, 1, True, True)
        book.put(sheet, row, 0, field.column)
        book.put(sheet, row, 1, _value(analysis.table[field.column], field, values[field.column]), book.entry)
        book.put(sheet, row, 2, field.seen, book.aside)
        if field.kind is Kind.CATEGORY:
            choices = [_value(analysis.table[field.column], field, level) for level in field.levels]
            sheet.data_validation(row, 1, row, 1, {"validate": "list", "source": levels.add(field.column, choices)})

    printer = Printer(_as_typed(analysis.table), analysis.spec, cells)
    parts = [
        (" × ".join(dict.fromkeys(map(ex.column_of, factors))) or "Constant", printer.sum({factors: weight}))
        for factors, weight in model.expression().items()
    ]
    times, seen = Counter(name for name, _ in parts), Counter[str]()
    for place, (name, formula) in enumerate(parts):
        seen[name] += 1
        parts[place] = (name + f" (part {seen[name]} of {times[name]})" * (times[name] > 1), formula)
    if design.exposure:
        parts.append((design.exposure, printer.printed(ex.Log(ex.Value(design.exposure)))))
    if absorbed := design.absorbed:
        for column, effects, totals in zip(absorbed.columns, absorbed.effects, absorbed.totals, strict=True):
            own = (np.append(-model.coefficients, 1) @ effects)[:-1][totals > 0]
            names, intercepts = levels.ranges[column.name], levels.add(f"{column.name}: intercept", own.tolist())
            parts.append(
                (
                    column.name,
                    f"SUMPRODUCT(({names}={cells[column.name]})*{intercepts})/SUMPRODUCT(1*({names}={cells[column.name]}))",
                )
            )
    parts += [(f"{name} is given", f"0/{test}") for name, test in printer.requirements(design).items()]

    first = _FIRST_INPUT + len(inputs) + 2
    book.put_row(sheet, first - 1, ["Parts of the equation", f"Adds to {design.target.label}"], book.heading)
    for row, (name, formula) in enumerate(parts, first):
        book.put(sheet, row, 0, name, book.aside)
        sheet.write_formula(row, 1, "=" + (formula if len(formula) < MOST_CHARACTERS else "NA()"), book.aside, "")
    total = f"SUM({xl_range_abs(first, 1, first + len(parts) - 1, 1)})"
    now = Predictor(analysis).predict(one_row(inputs, values)).estimate[0]
    formula = design.target.family.spreadsheet_mean(total, formula_number(model.mean_factor))
    book.put(
        sheet,
        2,
        0,
        f"{'Chance of' if design.target.family.predicts_chance else 'Predicted'} {design.target.name}",
        book.result,
    )
    sheet.write_formula(
        2, 1, "=" + formula, book.rounded(now, bold=True, font_size=13), float(now) if np.isfinite(now) else ""
    )


def _value(column: Column, field: Field, text: str) -> object:
    if field.kind is Kind.CATEGORY and column.kind in (Kind.NUMBER, Kind.DATE) and text in column.levels.labels:
        return float(text) if column.kind is Kind.NUMBER else pd.Timestamp(text)
    return field.parse(text)


class _Levels:
    """A sheet with a list in each column, which is added when it is first needed."""

    def __init__(self, book: Book) -> None:
        self.book, self.ranges = book, dict[str, str]()

    def add(self, name: str, values: Sequence[object]) -> str:
        file, place = self.book.file, len(self.ranges)
        sheet = file.get_worksheet_by_name("Levels") or file.add_worksheet("Levels")
        sheet.set_column(place, place, 20)
        for row, value in enumerate([name, *values]):
            self.book.put(sheet, row, place, value, None if row else self.book.heading)
        self.ranges[name] = f"Levels!{xl_range_abs(1, place, len(values), place)}"
        return self.ranges[name]


def of_forecast(book: Book, forecast: Forecast) -> None:
    """A row for each period ahead. The forecast is the mean of the models in the last columns."""
    sheet, row = book.file.add_worksheet("Calculator"), 3
    names = forecast.outlooks[0].inputs.spec.inputs
    models = ["Model of amounts", "Model of percentages"]
    headings = [forecast.period.noun.capitalize(), f"Forecast of {forecast.target}", *names, *models]
    sheet.set_column(0, len(headings), 24)
    sheet.set_landscape()
    about = (
        "Change the yellow cells, and the forecast follows." if names else "This forecast has no features to change."
    )
    book.put(sheet, 0, 0, about, book.aside)
    book.put(
        sheet,
        1,
        0,
        "It is the mean of the last two columns: a model of steady amounts, and one of steady percentages.",
        book.aside,
    )
    book.put_row(sheet, row - 1, headings, book.heading)
    for each in forecast.outlooks:
        table = each.inputs.table()
        for step, estimate in enumerate(each.band.estimate[:-1].tolist()):
            book.put(
                sheet, row, 0, (each.group and f"{each.group}: ") + forecast.period.name(int(forecast.ahead[step]))
            )
            for place, name in enumerate(names, 2):
                book.put(sheet, row, place, table[name].values.iloc[each.past + step], book.entry)
            cells = {name: xl_rowcol_to_cell(row, place) for place, name in enumerate(names, 2)}
            _models(book, sheet, row, 2 + len(names), each, step, Printer(_as_typed(table), each.inputs.spec, cells))
            mean = f"AVERAGE({xl_range(row, len(headings) - 2, row, len(headings) - 1)})"
            sheet.write_formula(
                row, 1, f"=MAX(0,{mean})" if each.ensemble.floor == 0 else f"={mean}", book.rounded(estimate), estimate
            )
            row += 1


def _models(book: Book, sheet: Any, row: int, first: int, outlook: Outlook, step: int, printer: Printer) -> None:
    style = book.rounded(outlook.band.estimate[step], font_color="#565e6c")
    for member in outlook.ensemble.members:
        formula = printer.sum(outlook.expression(member, step))
        formula = f"EXP({formula})" if member.scale.log else formula
        formula += printer.guard(outlook.regressors.design) if outlook.regressors else ""
        sheet.write_formula(
            row, first + member.scale.log, "=" + (formula if len(formula) < MOST_CHARACTERS else "NA()"), style, ""
        )
