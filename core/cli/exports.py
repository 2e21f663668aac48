"""The files that `slopewise fit` writes."""

import hashlib
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.analysis import Result
from core.cli.inputs import file_bytes, note
from core.data.read import Dataset
from core.errors import FileError
from core.spec.link import Link, Origin, Source


@dataclass(frozen=True)
class Files:
    """The files that the options name. Neither the data nor the rows to predict are ever overwritten."""

    file: Path | None = None
    predict: Path | None = None
    report: Path | None = None
    workbook: Path | None = None
    script: Path | None = None
    inputs: Sequence[Path] = ()  # the files that were joined or stacked

    @classmethod
    def of(cls, options: Namespace) -> "Files":
        names = ("file", "predict", "report", "workbook", "script")
        paths = {name: Path(path) for name in names if (path := getattr(options, name))}
        return cls(**paths, inputs=options.inputs)


def write(result: Result, link: Link, files: Files, dataset: Dataset | None = None, row_labels: bool = False) -> None:
    """Writes the files that were asked for. With `dataset`, a report says how the table was read and shaped."""
    outputs: list[tuple[Path, bytes]] = []
    file, script = files.file, files.script
    if files.report or files.workbook:
        from core.share.report.document import document
        from core.share.report.html import as_html
        from core.share.report.word import as_word
        from core.share.report.workbook import as_workbook

        report = document(result, link, file.name if file else None, dataset, row_labels)
        if files.report:
            outputs.append((files.report, (as_word if files.report.suffix.lower() == ".docx" else as_html)(report)))
        if files.workbook:
            outputs.append((files.workbook, as_workbook(report)))
    if script:
        table = script.with_name(f"{script.stem}-table.csv")
        written = result.spec.question.answerer.script(result, table.name, file_bytes(file) if file else None)
        if written.table:
            outputs.append((table, written.table()))
            note(f"The script reads the table {table}; keep the two together.")
        outputs.append((script, written.text.encode()))
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise FileError("Two of the outputs would be written to one file; give each a name of its own.")
    try:
        for path, _ in outputs:
            read = (each for each in (files.predict, *files.inputs) if each and each.exists())
            if path.is_file() and (any(map(path.samefile, read)) or _holds(path, link.source)):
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
