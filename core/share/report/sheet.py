"""Writing to a workbook so that the user's text stays text."""

import math
from collections.abc import Container, Iterable
from typing import Any

import pandas as pd
import xlsxwriter

from core.share.report.document import printable


class Book:
    def __init__(self, file: Any) -> None:
        # Nothing of the user's may reach the disk, so the parts are kept in memory and not in temporary files.
        self.file = xlsxwriter.Workbook(file, {"in_memory": True})
        add, entry = self.file.add_format, {"bg_color": "#fff6d6", "border": 1, "border_color": "#d5d9df"}
        self.title, self.heading = (
            add({"bold": True, "font_size": 15, "text_wrap": True}),
            add({"bold": True, "bottom": 1}),
        )
        self.wrapped, self.aside = add({"text_wrap": True, "valign": "top"}), add({"font_color": "#565e6c"})
        self.result, self.entry = add({"bold": True, "font_size": 13}), add(entry)
        self.beside = add({"font_color": "#565e6c", "indent": 1})
        self.warning = add({"font_color": "#b3440e"})
        days, times = {"num_format": "yyyy-mm-dd"}, {"num_format": "yyyy-mm-dd hh:mm:ss"}
        self._dates = {False: (add(days), add(times)), True: (add(days | entry), add(times | entry))}

    def rounded(self, typical: float, **style: Any) -> Any:
        """Returns a style that shows about four digits of numbers of this size. The cell keeps them all."""
        places = 3 - math.floor(math.log10(abs(typical))) if 1e-6 < abs(typical) < 1e15 else None
        shown = "General" if places is None else f"#,##0.{'0' * places}".removesuffix(".")
        return self.file.add_format({"num_format": shown} | style)

    def put(self, sheet: Any, row: int, column: int, value: object, style: Any = None) -> None:
        """Writes one cell by its type. A text never becomes a formula or a link."""
        if isinstance(value, pd.Timestamp) and value.year >= 1900:
            sheet.write_datetime(row, column, value, self._dates[style is self.entry][value != value.normalize()])
        elif isinstance(value, int | float) and math.isfinite(value):
            sheet.write_number(row, column, value, style)
        elif pd.isna(value) or value == "":
            sheet.write_blank(row, column, None, style)
        else:
            sheet.write_string(row, column, _plain(printable(str(value))), style)

    def put_row(self, sheet: Any, row: int, values: Iterable[object], style: Any = None) -> None:
        for column, value in enumerate(values):
            self.put(sheet, row, column, value, style)

    def table(self, name: str, frame: pd.DataFrame, rounded: Container[str] = ()) -> Any:
        """Adds a sheet that holds only this table. The `rounded` columns show few digits."""
        sheet = self.file.add_worksheet(name)
        self.put_row(sheet, 0, frame.columns, self.heading)
        for row, values in enumerate(frame.itertuples(index=False, name=None), 1):
            self.put_row(sheet, row, values)
        for place, (heading, cells) in enumerate(frame.head(200).items()):
            longest = (
                10 if cells.dtype.kind in "fi" else cells.astype(str).str.len().fillna(0).to_numpy().max(initial=0)
            )
            style = self.rounded(cells.abs().median()) if heading in rounded and cells.dtype.kind == "f" else None
            sheet.set_column(place, place, min(50, max(len(str(heading)), longest) + 2), style)
        sheet.freeze_panes(1, 0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet


def _plain(text: str) -> str:
    """XlsxWriter takes a text between these tags for markup of its own, and would write it unescaped."""
    return text + ("\u2060" if text.startswith("<r>") and text.endswith("</r>") else "")
