"""The workbook's calculator for a forecast: a row of live formulas for each period ahead."""

from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from core.explain.formula import MOST_CHARACTERS, Printer, formula_number
from core.questions.forecast.forecast import Forecast
from core.questions.forecast.outlook import Outlook
from core.share.report.calculator import as_typed, warn_outside, with_unit
from core.share.report.sheet import Book
from core.spec.reading import Kind


def write(book: Book, forecast: Forecast) -> None:
    """A row for each period ahead. The forecast is the mean of the models in the last columns."""
    sheet, row = book.file.add_worksheet("Calculator"), 3
    names = forecast.outlooks[0].inputs.spec.inputs
    models = ["Model of amounts", "Model of percentages"]
    target = forecast.target if forecast.target not in forecast.table else with_unit(forecast.table[forecast.target])
    features = (with_unit(forecast.table[name]) for name in names)
    headings = [forecast.period.noun.capitalize(), f"Forecast of {target}", *features, *models]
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
            numbers = (name for name in names if table[name].kind is Kind.NUMBER)
            for place, name in enumerate(numbers, len(headings)):
                past = table[name].numbers[: each.past]
                seen = float(np.nanmin(past)), float(np.nanmax(past))
                warn_outside(book, sheet, row, place, cells[name], cells[name], seen)
            if (length := each.inputs.lengths[each.past + step]) != 1:
                cells |= {
                    name: f"({cells[name]}/{formula_number(length)})" for name in cells if name in each.inputs.flows
                }
            _models(book, sheet, row, 2 + len(names), each, step, Printer(as_typed(table), each.inputs.spec, cells))
            mean = f"AVERAGE({xl_range(row, len(headings) - 2, row, len(headings) - 1)})"
            sheet.write_formula(
                row, 1, f"=MAX(0,{mean})" if each.floor == 0 else f"={mean}", book.rounded(estimate), estimate
            )
            row += 1


def _models(book: Book, sheet: Any, row: int, first: int, outlook: Outlook, step: int, printer: Printer) -> None:
    style = book.rounded(outlook.band.estimate[step], font_color="#565e6c")
    for member in outlook.estimates:
        formula = printer.sum(outlook.expression(member, step))
        formula = f"EXP({formula})" if member.scale.log else formula
        if (size := outlook.sizes[outlook.past + step]) != 1:
            formula = f"{formula_number(size)}*({formula})"
        formula += printer.guard(outlook.regressors.design) if outlook.regressors else ""
        sheet.write_formula(
            row, first + member.scale.log, "=" + (formula if len(formula) < MOST_CHARACTERS else "NA()"), style, ""
        )
