"""Each command, as an outline."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from typing import Any

from core.analysis import Analysis, analyse
from core.cli import compare as compare_output
from core.cli import exports
from core.cli import fit as fit_output
from core.cli import read as read_output
from core.cli.improve import improved
from core.cli.inputs import file_bytes, note, open_table, user_locale, with_model
from core.data.read import Dataset
from core.errors import SpecError
from core.explain.notes import dropped_terms, model_notes
from core.predict.new_rows import read_new_rows
from core.spec.link import Link


def read(options: Namespace) -> None:
    dataset, _ = open_table(options)
    note(*(remark.text for remark in dataset.remarks))
    read_output.show(dataset, options.json)


def fit(options: Namespace) -> None:
    with _notes_held():
        dataset, link, analysis, search = _analysed(options)
        new = None
        if options.solve and not (options.predict and options.solve in analysis.design.numbers):
            raise SpecError("--solve needs a number among the features, and --predict with the target's wanted values.")
        if options.predict:
            new = read_new_rows(
                analysis, file_bytes(options.predict), link.reading.of_values(), user_locale(), options.solve
            )
            note(*(remark.text for remark in new.remarks))
        exports.write(
            analysis,
            link,
            options.report,
            options.script,
            options.file,
            dataset.remarks,
            [options.predict],
            options.row_labels,
        )
    fit_output.show(analysis, link, new.table if new else None, options, search)


def compare(options: Namespace) -> None:
    with _notes_held():
        _, _, analysis, _ = _analysed(options)
    compare_output.show(analysis, options.json)


def _analysed(options: Namespace) -> tuple[Dataset, Link, Analysis, dict[str, Any] | None]:
    """The last is the record of the search, if one was asked for."""
    dataset, link = open_table(options)
    note(*(remark.text for remark in dataset.remarks))
    link = with_model(link, dataset.table, options)
    analysis, search = analyse(dataset.table, link.spec), None
    if options.improve:
        analysis, search = improved(analysis)
    note(*model_notes(analysis), *dropped_terms(analysis))
    return dataset, link.but(spec=analysis.spec), analysis, search


@contextmanager
def _notes_held() -> Iterator[None]:
    """Notes are printed once the work has succeeded; bad input gets its one message and no more."""
    with redirect_stderr(io.StringIO()) as notes:
        yield
    sys.stderr.write(notes.getvalue())
