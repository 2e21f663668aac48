"""The prediction as one spreadsheet formula, to paste beside the user's own rows."""

from dataclasses import dataclass

from core.analysis import Analysis
from core.data.table import Table
from core.errors import LimitError, SpecError
from core.explain.formula import MOST_CHARACTERS, Printer, formula_number
from core.words import listing, quoted


@dataclass(frozen=True)
class Formula:
    text: str
    row: int  # the spreadsheet's row that it is written for
    cells: tuple[tuple[str, str], ...]  # (cell, column)
    guarded: bool  # it gives an error for a row that lacks a value

    @property
    def instructions(self) -> str:
        cells = listing((f"{column} from {cell}" for cell, column in self.cells), 100)
        words = f"Paste it in row {self.row} beside your data and fill down. It reads {cells}."
        if self.guarded:
            words += " A row that lacks one of them, or has a level that the model never saw, gives #DIV/0!."
        return words


def spreadsheet_formula(analysis: Analysis) -> Formula:
    """Returns the prediction for the first row of data, where a spreadsheet shows it on opening the user's file.

    Numbers stay centred, as they were fitted: raw powers would cancel beyond a spreadsheet's 15 digits.
    """
    design, model, table, spec = analysis.design, analysis.model, analysis.table, analysis.spec

    if looking_back := [name for name in spec.inputs if name in spec.over_time]:
        raise SpecError(
            f"A formula for one row cannot look back as {quoted(looking_back[0])} does; download the workbook instead."
        )
    row = table.columns[0].notation.first_line or 2
    cells = {name: f"{_column(table, name)}{row}" for name in spec.inputs}
    printer = Printer(table, spec, cells)
    linear = printer.sum(model.expression())

    guard = printer.guard(design)
    text = "=" + design.target.family.spreadsheet_mean(linear, formula_number(model.smearing)) + guard
    if len(text) > MOST_CHARACTERS:
        raise LimitError("This model has too many terms for one spreadsheet formula; download the workbook instead.")
    return Formula(text, row, tuple((cell, name) for name, cell in cells.items()), bool(guard))


def _column(table: Table, name: str) -> str:
    from xlsxwriter.utility import xl_col_to_name  # slow to import

    if table[name].notation.date_digits:
        raise SpecError(f"A spreadsheet takes the dates in {quoted(name)} for numbers; download predictions instead.")
    return xl_col_to_name((table[name].notation.column_number or table.names.index(name) + 1) - 1)
