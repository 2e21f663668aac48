"""The report as a workbook: the answer, the coefficients, the rows with their predictions, and a calculator."""

import io

from core.forecast import tables
from core.forecast.forecast import Forecast
from core.share import sheets
from core.share.report import calculator
from core.share.report.document import Document
from core.share.report.sheet import Book

MOST_CELLS = 500_000  # of the rows
_LINE = 110  # characters


def as_workbook(document: Document) -> bytes:
    book, result = Book(saved := io.BytesIO()), document.result
    rows = sheets.rows(result, result.spec.with_sources(result.spec.columns))
    most = max(1, MOST_CELLS // rows.shape[1])
    cut = f"The sheet Rows has the first {most:,} of {len(rows):,}. The Rows download has them all." * (
        len(rows) > most
    )
    _summary(book, document, cut)
    if isinstance(result, Forecast):
        ahead = tables.for_download(result)
        book.table("Forecast", ahead, set(ahead) - set(result.table.names))
    if len(coefficients := sheets.coefficients(result)):
        book.table("Coefficients", coefficients)
    book.table("Rows", rows.head(most), set(rows) - set(result.table.names))
    if isinstance(result, Forecast):
        calculator.of_forecast(book, result)
    else:
        calculator.of_regression(book, result, dict(document.link.inputs))
    book.file.close()
    return saved.getvalue()


def _summary(book: Book, document: Document, cut: str) -> None:
    sheet, brief = book.file.add_worksheet("Summary"), document.brief
    parts = {
        "The answer": [brief.answer],
        "What matters most": [f"{name}. {sentence}" for name, sentence in brief.matters],
        "How far to trust it": brief.trust,
        "The data and the model": [*(f"{name}: {value}" for name, value in document.facts), cut],
    }
    lines = [(document.title, book.title), (document.subtitle, book.wrapped), (document.link.note, book.wrapped)]
    for heading, sentences in parts.items():
        lines += [(" ", None), (heading, book.heading), *((each, book.wrapped) for each in sentences)] * bool(sentences)
    for row, (words, style) in enumerate(line for line in lines if line[0]):
        book.put(sheet, row, 0, words.strip(), style)
    sheet.set_column(0, 0, _LINE)
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)
