"""What a sheet shows beyond its values: percentages, merged cells, hidden rows and formulas without a result.

calamine reads none of these but merged cells, and those not in OpenDocument. `sheet_process.py` runs this file, which
therefore imports nothing of the app. Rows and columns count from 0.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile


@dataclass
class Marks:
    percent: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # each column's rows
    uncalculated: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # the column, and the first and last row
    hidden: list[int] = field(default_factory=list)


def marks_of(data: bytes, sheet: str, rows: int, columns: int) -> Marks:
    """`rows` and `columns` say how far the sheet's values reach."""
    if not data.startswith(b"PK"):
        return _xls(data, sheet)
    archive = ZipFile(io.BytesIO(data))
    if "content.xml" in archive.namelist():
        return _ods(archive, sheet, rows, columns)
    return _xlsx(archive, sheet) if "xl/workbook.xml" in archive.namelist() else Marks()


def _shows_percent(number_format: str) -> bool:
    """A % in quotes, or after a backslash, is only a sign and multiplies nothing."""
    return "%" in re.sub(r'"[^"]*"|[\\_].', "", number_format)


def _local(element: Element) -> dict[str, str]:
    """Returns the element's attributes without their namespaces."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _contains(archive: ZipFile, path: str, pattern: bytes) -> bool:
    """A search of the raw bytes spares most sheets a second, slower parse."""
    with archive.open(path) as file:
        tail = b""
        while chunk := file.read(1 << 22):
            if any(re.search(each, tail + chunk) for each in pattern.split(b"|")):
                return True
            tail = chunk[-50:]
    return False


def _rows(archive: ZipFile, path: str, tag: str) -> Iterator[Element]:
    for _, element in iterparse(archive.open(path)):
        if element.tag.endswith(tag):
            yield element
            element.clear()


def _xlsx(archive: ZipFile, sheet: str) -> Marks:
    book, marks = fromstring(archive.read("xl/workbook.xml")), Marks()
    key = next(_local(each)["id"] for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    target = next(
        r.get("Target", "") for r in fromstring(archive.read("xl/_rels/workbook.xml.rels")) if r.get("Id") == key
    )
    path, percent = target[1:] if target.startswith("/") else f"xl/{target}", set()
    if "xl/styles.xml" in archive.namelist():
        styles = fromstring(archive.read("xl/styles.xml"))
        formats = {"9": "0%", "10": "0%"} | {
            f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")
        }
        percent = {
            str(k)
            for k, xf in enumerate(styles.iterfind("{*}cellXfs/*"))
            if _shows_percent(formats.get(xf.get("numFmtId"), ""))
        }
    # Some programs store 0 for every formula, and ask the spreadsheet to calculate on opening.
    stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    if not percent and not _contains(
        archive, path, b'hidden="[1t]|' + (b"</f>|:f>" if stale else b"f></c>|<v/>|<v></v>|<v />")
    ):
        return marks
    place, calculated, zeros = -1, False, []
    for row in _rows(archive, path, "}row"):
        place, column = int(row.get("r", place + 2)) - 1, -1
        if row.get("hidden") in ("1", "true"):
            marks.hidden.append(place)
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = sum(26**k * (ord(c) - 64) for k, c in enumerate(reversed(letters))) - 1 if letters else column + 1
            if cell.get("s") in percent:
                marks.percent[column].append(place)
            if len(cell) and cell[0].tag.endswith("}f"):
                value = cell.findtext("{*}v")
                if not value and cell.get("t") != "str":
                    marks.uncalculated[column].append(place)
                if stale and value == "0":
                    zeros.append((column, place))
                calculated |= bool(value) and value != "0"
    for column, place in [] if calculated else zeros:
        marks.uncalculated[column].append(place)
    return marks


def _ods(archive: ZipFile, sheet: str, rows: int, columns: int) -> Marks:
    marks, place, inside = Marks(), 0, False
    if not _contains(archive, "content.xml", b'"percentage"|rows-spanned|visibility=|formula='):
        return marks
    for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start" and element.tag.endswith("}table"):
            inside = _local(element).get("name") == sheet
        elif event == "end" and element.tag.endswith("}table-row"):
            if inside:
                row, column = _local(element), 0
                down = range(place, min(rows, place := place + int(row.get("number-rows-repeated", 1))))
                marks.hidden += down if row.get("visibility") in ("collapse", "filter") else ()
                for cell in map(_local, element):
                    across = range(column, min(columns, column := column + int(cell.get("number-columns-repeated", 1))))
                    percent, blank = (
                        cell.get("value-type") == "percentage",
                        "formula" in cell and "value-type" not in cell,
                    )
                    for j, i in product(across, down) if percent or blank else ():
                        (marks.percent if percent else marks.uncalculated)[j].append(i)
                    if (span := int(cell.get("number-rows-spanned", 1))) > 1:
                        marks.merged.append((across.start, down.start, down.start + span - 1))
            element.clear()
    return marks


def _xls(data: bytes, name: str) -> Marks:
    import xlrd

    book, marks = (
        xlrd.open_workbook(file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()),
        Marks(),
    )
    formats = (book.format_map.get(xf.format_key) for xf in book.xf_list)
    percent = {k for k, each in enumerate(formats) if each and _shows_percent(each.format_str or "")}
    sheet = book.sheet_by_name(name)
    for row, column in product(range(sheet.nrows), range(sheet.ncols)) if percent else ():
        if sheet.cell_xf_index(row, column) in percent:
            marks.percent[column].append(row)
    marks.hidden = sorted(row for row, about in sheet.rowinfo_map.items() if about.hidden)
    return marks
