"""Opens a workbook in a process of its own, run as a script by `workbook.py`.

calamine sets aside memory for every cell of a sheet's bounding box, and aborts when it cannot. Here that
ends only this process. It reads one line of settings and then the workbook, answers with each sheet's
first rows, reads the name of the sheet that is wanted, and answers with that sheet. Every line is JSON.
"""

import contextlib
import io
import json
import sys
from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_HEAD_CELLS, _BATCH_CELLS = 20_000, 100_000


def main() -> None:
    settings = json.loads(sys.stdin.buffer.readline())
    _cap_memory(settings["memory"])
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read(settings["size"])))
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
    print(json.dumps(message, default=str), flush=True)


if __name__ == "__main__":
    try:
        main()
    except MemoryError:
        sys.exit(3)
    except Exception as error:
        sys.exit(3 if "limit exceeded" in str(error) else 2)
