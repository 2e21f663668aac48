"""The report as a Word document, with real headings, tables and pictures, so that it can be edited."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import docx
import numpy as np
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from core.sections.blocks import Block, Grid, Picture, SideBySide, Text, Tone, Verdict
from core.share.report.document import Document, printable
from core.share.report.pictures import NOT_DRAWN, images

_PAGE, _MARGIN = (Mm(210), Mm(297)), Mm(20)
_LETTER = Mm(1.7)  # of a table's text
_WIDTH, _FRONT_HEIGHT = _PAGE[0] - 2 * _MARGIN, Mm(68)
_INK, _GREY = RGBColor(0x1D, 0x23, 0x30), RGBColor(0x56, 0x5E, 0x6C)
# Each style of our own: its size in points, whether it is bold, its colour and its font.
_STYLES = {
    "Answer": (12.5, True, _INK, None),
    "Aside": (9, False, _GREY, None),
    "Equation": (8.5, False, _INK, "Consolas"),
    "Cell": (8, False, _INK, None),
}
_TONES = {
    Tone.LEAD: "Answer",
    Tone.TITLE: "Heading 3",
    Tone.ASIDE: "Aside",
    Tone.CAPTION: "Aside",
    Tone.CODE: "Equation",
}


def as_word(document: Document) -> bytes:
    writer, brief = _Writer(document), document.brief
    file = writer.file
    writer.say(file, document.title, "Title")
    writer.say(file, document.subtitle, "Aside")
    if document.link.note:
        writer.say(file, document.link.note)
    writer.say(file, brief.answer, "Answer")
    writer.blocks(file, brief.picture)
    for shape in file.inline_shapes:
        scale = min(1, _FRONT_HEIGHT / shape.height)
        shape.width, shape.height = int(shape.width * scale), int(shape.height * scale)
    if brief.matters:
        file.add_heading("What matters most", 2)
    for name, sentence in brief.matters:
        item = file.add_paragraph(style="List Number")
        item.add_run(printable(f"{name}. "), "Strong")
        item.add_run(printable(sentence))
    file.add_heading("How far to trust it", 2)
    for sentence in brief.trust:
        writer.say(file, sentence, "List Bullet")

    heading = file.add_heading("Appendix" if document.link.appendix else "In more detail", 1)
    heading.paragraph_format.page_break_before = True
    for title, blocks in document.parts:
        if title:
            file.add_heading(title, 2)
        writer.blocks(file, blocks)
    file.add_heading("The data and the model", 2)
    writer.table(file, [("Setting", "Value"), *document.facts], _WIDTH, numbers=False)
    writer.say(file.sections[0].footer, "Made with Slopewise.", "Aside")
    file.save(saved := io.BytesIO())
    return saved.getvalue()


def _widths(rows: Sequence[Sequence[str]], width: int) -> list[int]:
    """Each column gets room for its longest word. What is left goes to those whose cells would wrap."""
    columns = list(zip(*rows, strict=True))
    least = np.array([3 + 1.15 * min(12, max(map(len, re.split(r"[\s-]", " ".join(cells))))) for cells in columns])
    wanted = np.array([2 + min(60, max(map(len, cells))) for cells in columns])
    lacking, spare = np.maximum(wanted - least, 0), max(0, width / _LETTER - least.sum())
    letters = least + lacking * min(1, spare / max(1, lacking.sum()))
    return (width * letters / letters.sum()).astype(int).tolist()


class _Writer:
    """A `place` is the document, or a cell of one of its tables."""

    def __init__(self, document: Document) -> None:
        self.images, self.file = images(document, "png"), docx.Document()
        page, about, styles = self.file.sections[0], self.file.core_properties, self.file.styles
        page.page_width, page.page_height = _PAGE
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
        about.title, about.author, about.comments = printable(document.title)[:255], "", ""
        normal = styles["Normal"]
        normal.font.name, normal.font.size, styles["Title"].font.size = "Calibri", Pt(10), Pt(20)
        normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(5), 1.05
        for name, (size, bold, colour, font) in _STYLES.items():
            style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.base_style, style.font.name = normal, font
            style.font.size, style.font.bold, style.font.color.rgb = Pt(size), bold or None, colour
        styles["Cell"].paragraph_format.space_after = Pt(1)

    def say(self, place: Any, words: str, style: str = "Normal") -> None:
        place.add_paragraph(printable(words), style)

    def blocks(self, place: Any, blocks: Iterable[Block], width: int = _WIDTH) -> None:
        for block in blocks:
            match block:
                case Text(sentences, tone) if sentences:
                    self.say(place, " ".join(sentences), _TONES.get(tone, "Normal"))
                case Picture() if image := self.images.get((block, width < _WIDTH)):
                    shape = (line := place.add_paragraph()).add_run().add_picture(io.BytesIO(image), width=width)
                    shape._inline.attrib.update({"distL": "0", "distR": "0"})  # or LibreOffice shifts and clips it
                    line.paragraph_format.keep_with_next = width == _WIDTH  # its caption
                case Picture():
                    self.say(place, NOT_DRAWN, "Aside")
                case Grid(frame, optional=optional) if len(frame):
                    frame = frame.drop(columns=list(optional), errors="ignore")
                    self.table(place, [list(frame.columns), *frame.to_numpy().tolist()], width)
                case SideBySide(columns):
                    row = place.add_table(1, 2).rows[0]
                    row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
                    for cell, column in zip(row.cells, columns, strict=False):
                        self.blocks(cell, column, width // 2 - Mm(4))
                        if cell.paragraphs[1:]:  # a cell starts with an empty one
                            cell._tc.remove(cell.paragraphs[0]._p)
                case Verdict():
                    self.say(place, f"{block.title}: {block.label.lower()}", "Heading 3")
                    self.say(place, block.message)

    def table(self, place: Any, rows: Sequence[Sequence[str]], width: int, numbers: bool = True) -> None:
        """The first row is the header, and is repeated on each page."""
        table = place.add_table(0, len(rows[0]))
        table.style, table.autofit = "Light Shading", False
        table._tbl.tblPr.find(qn("w:tblLook")).attrib.update({qn("w:noHBand"): "1", qn("w:val"): "0620"})  # no stripes
        for column, own in zip(table.columns, _widths(rows, width), strict=True):
            column.width = own
        style = self.file.styles["Cell"].style_id
        for values in rows:
            for at, (cell, value) in enumerate(zip(table.add_row().cells, values, strict=True)):
                line = cell.paragraphs[0]
                line._p.style, line.alignment = style, WD_ALIGN_PARAGRAPH.RIGHT if at and numbers else None
                line.paragraph_format.keep_with_next = values is rows[0] or None
                line.add_run(printable(value)).bold = values is rows[0]
        table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        self.say(place, "", "Cell")
