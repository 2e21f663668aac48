"""The files that `slopewise fit` writes."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from core.analysis import Analysis
from core.cli.inputs import file_bytes, note
from core.data.remarks import Remark
from core.errors import FileError
from core.spec.link import Link, Origin, Source


def write(
    analysis: Analysis,
    link: Link,
    report: Path | None,
    script: Path | None,
    file: Path | None = None,
    remarks: Sequence[Remark] = (),
    keep: Sequence[Path | None] = (),
    row_labels: bool = False,
) -> None:
    """`file` is the table's own, with the reader's `remarks` on it. Neither it nor those in `keep` are overwritten."""
    outputs: list[tuple[Path, bytes]] = []
    if report:
        from core.share.report import report as as_html

        outputs.append((report, as_html(analysis, link, file.name if file else None, remarks, row_labels).encode()))
    if script:
        from core.share.script import data
        from core.share.script.write import script as as_python

        table, columns, own = analysis.table, analysis.spec.columns, file_bytes(file) if file else None
        clean = None
        if own is None or not data.reads_plainly(own, table, columns):
            clean = data.Clean.of(f"{script.stem}-table.csv", own)
            outputs.append((script.parent / clean.name, data.clean_table(table, columns)))
            note(f"The script reads the clean table {script.parent / clean.name}; keep the two together.")
        outputs.append((script, as_python(analysis, clean).encode()))

    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise FileError("The report and the script would be written to one file; give each a name of its own.")
    try:
        for path, _ in outputs:
            if path.is_file() and (any(path.samefile(given) for given in keep if given) or _holds(path, link.source)):
                raise FileError(f"{path} holds the data, and would be overwritten; choose another name.")
        for path, content in outputs:
            path.write_bytes(content)
    except OSError as error:
        raise FileError(f"{path} cannot be written ({error.strerror}); check the name and the folder.") from error


def _holds(path: Path, source: Source) -> bool:
    """By its bytes, whatever name or link leads to it."""
    if source.origin is not Origin.UPLOAD:
        return False
    with path.open("rb") as file:
        return Source.upload(hashlib.file_digest(file, "sha256").hexdigest()) == source
