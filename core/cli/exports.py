"""The files that `slopewise fit` writes."""

import hashlib
from argparse import Namespace
from pathlib import Path

from core.analysis import Analysis
from core.cli.inputs import file_bytes, note
from core.data.read import Dataset
from core.errors import FileError
from core.sections.blocks import Result
from core.spec.link import Link, Origin, Source


def write(result: Result, link: Link, dataset: Dataset, options: Namespace) -> None:
    """Writes those that the options name. Neither the data nor the rows to predict are overwritten."""
    outputs: list[tuple[Path, bytes]] = []
    file, script, keep = options.file, options.script, [options.predict]
    if options.report or options.workbook:
        from core.share.report.document import document
        from core.share.report.html import as_html
        from core.share.report.word import as_word
        from core.share.report.workbook import as_workbook

        report = document(result, link, file.name if file else None, dataset.remarks, options.row_labels)
        if options.report:
            outputs.append((options.report, (as_word if options.report.suffix.lower() == ".docx" else as_html)(report)))
        if options.workbook:
            outputs.append((options.workbook, as_workbook(report)))
    if script and isinstance(result, Analysis):
        from core.share.script import data
        from core.share.script.write import script as as_python

        table, columns, own = result.table, result.spec.file_columns, file_bytes(file) if file else None
        clean = None
        if own is None or not data.reads_plainly(own, table, columns):
            clean = data.Clean.of(f"{script.stem}-table.csv", own)
            outputs.append((script.parent / clean.name, data.clean_table(table, columns)))
            note(f"The script reads the clean table {script.parent / clean.name}; keep the two together.")
        outputs.append((script, as_python(result, clean).encode()))
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise FileError("Two of the outputs would be written to one file; give each a name of its own.")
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
