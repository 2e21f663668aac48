"""The commands `fit` and `compare`."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from typing import Any

import pandas as pd

from core.analysis import Analysis, analyse
from core.cli import best, exports, predictions
from core.cli.inputs import file_bytes, note, open_table
from core.cli.model import asked_for, with_model
from core.cli.output import print_json, print_sections, print_table, query
from core.cli.shaping import Shaper
from core.data.read import Dataset
from core.data.table import Table
from core.errors import SpecError
from core.explain.search import choices, line_kept, verdict
from core.explain.shares import shares
from core.predict import best_sentences
from core.predict.new_rows import read_new_rows
from core.predict.solve import solvable
from core.search.improve import improve
from core.share.records import parts_record, previewed_checks
from core.spec.link import Link
from core.words import percent

_NEED_A_REGRESSION = ("predict", "solve", "shares", "improve", "previews", "best")


def fit(options: Namespace) -> None:
    with _notes_held():
        dataset, link = _opened(options)
        result, record = _answered(dataset, link, options)
        link, new = link.but(spec=result.spec), _new_rows(result, link, options)
        settings = best.find(result, link, options) if result.spec.question.by_regression else None
        exports.write(result, link, exports.Files.of(options), dataset, options.row_labels)
    if options.json:
        record = result.spec.question.answerer.record(result) | record
        if options.previews:
            record["checks"] = previewed_checks(result)
        if options.shares:
            record["shares"] = shares(result).by_feature
        if settings:
            record["best"] = best.record(settings)
        lists = {"predictions": predictions.records(result, new, options.solve)} if new else {}
        print_json(record | {"link": query(link)}, **lists)
        return
    print_sections(result)
    if settings:
        print(*best_sentences.in_words(settings), "", sep="\n")
    if options.shares:
        rows = [(name, percent(share, 1)) for name, share in shares(result).by_feature.items()]
        print_table(pd.DataFrame(rows, columns=["Feature", "Share of R²"]))
    if new:
        predictions.print_csv(result, new, options.solve)


def compare(options: Namespace) -> None:
    with _notes_held():
        dataset, link = _opened(options)
        if not (question := link.spec.question).by_regression:
            raise SpecError(
                f"Only a regression can be compared with other models; use slopewise fit for a {question.name}."
            )
        analysis, _ = _answered(dataset, link, options)
    from core.cli import compare as compare_output  # its trees are slow to import

    compare_output.show(analysis, options.json)


def _opened(options: Namespace) -> tuple[Dataset, Link]:
    shaper = Shaper(*open_table(options), options)
    options.inputs = list(shaper.paths.values())
    dataset, link = shaper.shaped()
    asked = asked_for(link, options)
    if not link.spec.is_complete and (step := asked.question.answerer.shaping(dataset.table, asked)):
        dataset, link = shaper.shaped(step)
        options.time = None  # the step has made the time
    note(*dataset.steps, *(remark.text for remark in dataset.remarks))
    return dataset, with_model(link, dataset.table, options)


def _answered(dataset: Dataset, link: Link, options: Namespace) -> tuple[Any, dict[str, Any]]:
    """Returns the question's result, and what a search adds to its JSON."""
    question = link.spec.question
    given = [name for name in _NEED_A_REGRESSION if getattr(options, name, None)]
    if given and not question.by_regression:
        raise SpecError(f"--{given[0]} does not go with a {question.name}; leave one of them out.")
    result, record = question.answerer.answer(dataset.table, link.spec), dict[str, Any]()
    if options.improve:
        result, record = _improved(result)
    note(*question.answerer.notes(result))
    return result, record


def _improved(start: Analysis) -> tuple[Analysis, dict[str, Any]]:
    """Returns the analysis of the model that Improve gives, and what it adds to the JSON."""
    found = improve(start)
    best = start if found.spec == start.spec else analyse(start.table, found.spec)
    note(line_kept(found) if best is start else f"{choices(best)} {verdict(start, best)}")
    about = {"cv_gain": found.gain, "rows": found.rows, "test_before": start.test and start.test.scores.by_name}
    return best, {"improve": about, "parts": parts_record(best)}


def _new_rows(analysis: Analysis, link: Link, options: Namespace) -> Table | None:
    if options.solve and not (options.predict and options.solve in solvable(analysis)):
        raise SpecError("--solve needs a number among the features, and --predict with the target's wanted values.")
    if not options.predict:
        return None
    new = read_new_rows(analysis, file_bytes(options.predict, mapped=True), link.reading.of_values(), options.solve)
    note(*(remark.text for remark in new.remarks))
    return new.table


@contextmanager
def _notes_held() -> Iterator[None]:
    """Notes are printed once the work has succeeded; bad input gets its one message and no more."""
    with redirect_stderr(io.StringIO()) as notes:
        yield
    sys.stderr.write(notes.getvalue())
