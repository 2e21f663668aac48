"""A report's charts as images."""

import base64
import json
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.charts.base import Chart
from core.errors import FileError
from core.sections.blocks import Picture
from core.share.report.document import Document

NOT_DRAWN = "This picture could not be drawn on the computer that made the report."
HALF, WHOLE = 370, 700  # widths in pixels
_MOST_SECONDS = 120
_ONE_AT_A_TIME = threading.Lock()  # the renderer takes a few hundred megabytes
_STYLE = {
    "aria": False,  # or every mark would carry its tooltip, row label included
    "background": "white",
    "view": {"stroke": None},
    "axis": {"gridColor": "#e6e8eb", "domainColor": "#b9bec6", "tickColor": "#b9bec6", "titleFontWeight": "normal"},
}


def images(document: Document, kind: str) -> dict[tuple[Picture, bool], bytes]:
    """Returns each of the document's pictures as "svg" or "png". If the renderer fails, the rest are left out."""
    wanted = document.pictures
    charts = (picture.build(document.result, document.memo, *picture.args) for picture, _ in wanted)
    specs = [_sized(chart, HALF if narrow else WHOLE) for chart, (_, narrow) in zip(charts, wanted, strict=True)]
    return dict(zip(wanted, rendered(specs, kind), strict=False))


def as_png(chart: Chart) -> bytes:
    """Returns one chart, which has its own width, as a file."""
    for image in rendered([_sized(chart, WHOLE)], "png"):
        return image
    raise FileError(NOT_DRAWN)


def rendered(specs: list[dict[str, Any]], kind: str) -> list[bytes]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("renderer.py")), kind]
    with _ONE_AT_A_TIME, suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(command, input=json.dumps(specs).encode(), capture_output=True, timeout=_MOST_SECONDS)
        return [base64.b64decode(line) for line in done.stdout.split(b"\n")[:-1]]
    return []


def _sized(chart: Chart, width: int) -> dict[str, Any]:
    spec = chart.to_dict(validate=False) | {"config": _STYLE}
    if "mark" in spec or "layer" in spec:
        spec |= {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    return spec
