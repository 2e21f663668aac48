"""The commands `fit` and `compare`, as outlines."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from functools import partial
from typing import Any

from core.analysis import Analysis, analyse
from core.cli import exports
from core.cli import fit as fit_output
from core.cli.improve import improved
from core.cli.inputs import file_bytes, note, open_table
from core.cli.model import with_model
from core.data.read import Dataset
from core.errors import SpecError
from core.explain.notes import dropped_terms, model_notes
from core.forecast.forecast import forecast
from core.forecast.sentences import notes as forecast_notes
from core.predict.new_rows import read_new_rows
from core.predict.solve import solvable
from core.spec.link import Link


def fit(options: Namespace) -> None:
    with _notes_held():
        dataset, link = _opened(options)
        show = (_forecast if link.spec.ahead else _regression)(dataset, link, options)
    show()


def _regression(dataset: Dataset, link: Link, options: Namespace) -> Callable[[], None]:
    """Does all that can fail, and returns what prints the result."""
    analysis, search = _analysed(dataset, link, options)
    link, new = link.but(spec=analysis.spec), None
    if options.solve and not (options.predict and options.solve in solvable(analysis)):
        raise SpecError("--solve needs a number among the features, and --predict with the target's wanted values.")
    if options.predict:
        new = read_new_rows(analysis, file_bytes(options.predict, mapped=True), link.reading.of_values(), options.solve)
        note(*(remark.text for remark in new.remarks))
    exports.write(analysis, link, exports.Files.of(options), dataset.remarks, options.row_labels)
    return partial(fit_output.show, analysis, link, new.table if new else None, options, search)


def _forecast(dataset: Dataset, link: Link, options: Namespace) -> Callable[[], None]:
    if given := [name for name in ("predict", "solve", "shares", "improve", "script") if getattr(options, name)]:
        raise SpecError(f"--{given[0]} does not go with --ahead; leave one of them out.")
    found = forecast(dataset.table, link.spec)
    note(*forecast_notes(found))
    exports.write(found, link, exports.Files.of(options), dataset.remarks, options.row_labels)
    return partial(fit_output.show_forecast, found, link, options)


def compare(options: Namespace) -> None:
    with _notes_held():
        dataset, link = _opened(options)
        if link.spec.ahead:
            raise SpecError("slopewise fit compares a forecast with the naive ones; use that, or leave out --ahead.")
        analysis, _ = _analysed(dataset, link, options)
    from core.cli import compare as compare_output  # its trees are slow to import

    compare_output.show(analysis, options.json)


def _opened(options: Namespace) -> tuple[Dataset, Link]:
    dataset, link = open_table(options)
    note(*(remark.text for remark in dataset.remarks))
    return dataset, with_model(link, dataset.table, options)


def _analysed(dataset: Dataset, link: Link, options: Namespace) -> tuple[Analysis, dict[str, Any] | None]:
    """The second is the record of the search, if one was asked for."""
    analysis, search = analyse(dataset.table, link.spec), None
    if options.improve:
        analysis, search = improved(analysis)
    note(*model_notes(analysis), *dropped_terms(analysis))
    return analysis, search


@contextmanager
def _notes_held() -> Iterator[None]:
    """Notes are printed once the work has succeeded; bad input gets its one message and no more."""
    with redirect_stderr(io.StringIO()) as notes:
        yield
    sys.stderr.write(notes.getvalue())
