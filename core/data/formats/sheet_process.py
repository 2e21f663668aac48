"""Opens a workbook in a process of its own, run as a script by `workbook.py`.

calamine sets aside memory for every cell of a sheet's bounding box, and aborts when it cannot. Here that
ends only this process. It reads one line of settings and then the workbook, answers with each sheet's
first rows, reads the name of the sheet that is wanted, and answers with that sheet and then its marks.
Every line is JSON.
"""

import contextlib
import io
import json
import runpy
import sys
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_HEAD_CELLS, _BATCH_CELLS = 20_000, 100_000


def main() -> None:
    settings = json.loads(sys.stdin.buffer.readline())
    _cap_memory(settings["memory"])
    data = sys.stdin.buffer.read(settings["size"])
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    _send([sheet.name for sheet in about])
    visible = [sheet.name for sheet in about if sheet.visible == SheetVisibleEnum.Visible]
    sheets = {name: book.get_sheet_by_name(name) for name in (settings["sheets"] or visible)}
    heads = []
    for name, sheet in sheets.items():
        count = settings["skip"] + max(30, min(1_000, _HEAD_CELLS // (sheet.width or 1)))
        rows = list(islice(_rows(sheet), count))
        left = sheet.start[1] if sheet.start else 0
        heads.append({"name": name, "height": sheet.height, "width": sheet.width, "left": left, "rows": rows})
    _send(heads)
    sheet = sheets[json.loads(sys.stdin.buffer.readline())]
    remaining = _rows(sheet)
    while batch := list(islice(remaining, _BATCH_CELLS // sheet.width + 1)):
        _send(batch)
    _send([])
    last_row, last_column = sheet.end or (0, 0)
    # Run by its path, since importing the app's package would load pandas into this process.
    marks_of = runpy.run_path(str(Path(__file__).with_name("sheet_marks.py")))["marks_of"]
    marks = marks_of(data, sheet.name, last_row + 1, last_column + 1)
    marks.merged += [(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges or () if bottom > top]
    _send(vars(marks))


def _cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put the upload on disk
        with contextlib.suppress(ValueError):  # macOS refuses
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list]]:
    if sheet.start is not None:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if cells.count("") < len(cells):
                yield line, cells


def _send(message: object) -> None:
    print(json.dumps(message, default=_as_text), flush=True)


def _as_text(cell: object) -> str:
    """Returns a date or a time as it would be typed. A duration of a day or more is still given in hours."""
    if not isinstance(cell, timedelta):
        return str(cell)
    minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
    sign = "-" if cell < timedelta() else ""
    return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")


if __name__ == "__main__":
    try:
        main()
    except MemoryError:
        sys.exit(3)
    except Exception as error:
        sys.exit(3 if "limit exceeded" in str(error) else 2)
