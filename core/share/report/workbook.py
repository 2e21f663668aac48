"""The report as a workbook: the answer, the coefficients, the rows with their predictions, and a calculator."""

import io
import textwrap
import unicodedata

from core import limits
from core.share.report.document import Document
from core.share.report.sheet import Book

_WIDTH = 80  # of the summary, in digits; it fits an upright page
_POINTS_A_LINE, _POINTS_A_TITLE_LINE = 15, 21


def as_workbook(document: Document) -> bytes:
    book, result = Book(saved := io.BytesIO()), document.result
    answerer = result.spec.question.answerer
    rows = answerer.rows(result)
    most = max(1, limits.MAX_WORKBOOK_CELLS // rows.shape[1])
    cut = ""
    if len(rows) > most:
        cut = f"The sheet Rows has the first {most:,} of {len(rows):,}. The Rows download has them all."
    _summary(book, document, cut)
    for name, (make, _) in answerer.more_tables.items():
        frame = make(result)
        book.table(name, frame, set(frame) - set(result.table.names))
    if len(coefficients := answerer.coefficients(result)):
        book.table("Coefficients", coefficients)
    book.table("Rows", rows.head(most), set(rows) - set(result.table.names))
    answerer.calculator(book, result, dict(document.link.inputs))
    book.file.close()
    return saved.getvalue()


def _summary(book: Book, document: Document, cut: str) -> None:
    sheet, brief = book.file.add_worksheet("Summary"), document.brief
    parts = {
        "The answer": [brief.answer],
        "What matters most": [f"{name}. {sentence}" for name, sentence in brief.matters],
        "How far to trust it": brief.trust,
        "What the checks found": [f"{each.title}. {each.message}" for each in document.raised],
        "The data and the model": [*(f"{name}: {value}" for name, value in document.facts), cut],
    }
    lines = [(document.title, book.title), (document.subtitle, book.wrapped), (document.link.note, book.wrapped)]
    for heading, sentences in parts.items():
        if sentences:
            lines += [(" ", None), (heading, book.heading), *((each, book.wrapped) for each in sentences)]
    for row, (words, style) in enumerate(line for line in lines if line[0]):
        book.put(sheet, row, 0, words.strip(), style)
        # LibreOffice does not make a row as tall as its wrapped text needs.
        if style is book.title:
            sheet.set_row(row, _POINTS_A_TITLE_LINE * _lines(words, _WIDTH * 2 // 3))
        else:
            sheet.set_row(row, _POINTS_A_LINE * _lines(words, _WIDTH) + 2)
    sheet.set_column(0, 0, _WIDTH)
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)


def _lines(words: str, width: int) -> int:
    """Returns the lines that a text takes. A Chinese or Japanese character is two wide."""
    padded = "".join(each * (1 + (unicodedata.east_asian_width(each) in "WF")) for each in words)
    return sum(len(textwrap.wrap(paragraph, width)) or 1 for paragraph in padded.split("\n"))
