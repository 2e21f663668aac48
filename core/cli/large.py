"""The command line with --dask."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from core.analysis import analyse
from core.checks.finding import Finding
from core.checks.run import findings, summary
from core.cli.inputs import link_of, note
from core.cli.model import with_model
from core.cli.output import print_json, print_table, query
from core.errors import SlopewiseError, SpecError
from core.large import answer, served
from core.large.cluster import Cluster, connected
from core.large.fitting import LargeFit, fit_large
from core.large.table import LargeTable, open_large
from core.questions.registry import QUESTIONS
from core.share.records import check_record, coefficient_record
from core.spec.link import Link
from core.spec.setting import Pair

_NOT_WITH_DASK = ("predict", "solve", "shares", "improve", "script", "report", "workbook", "previews", "best")
_UNAVAILABLE: tuple[Pair, ...] = (
    *(
        (setting.key, f"With --dask, Slopewise gives no {question.name}.")
        for question in QUESTIONS
        if not question.by_regression
        for setting in question.settings
    ),
    *((key, "With --dask, each row is one case.") for key in ("counts", "out-of")),
    *((key, "That is for a small table, and --dask for a large one.") for key in ("leave-one-out", "experiment")),
)


class _Progress:
    """A terminal gets one line that counts up. A log gets a line as each pass starts."""

    shown = ""

    def __call__(self, doing: str, share: float) -> None:
        if sys.stderr.isatty():
            line = f"{doing}: {share:.0%}" if share < 1 else ""
            print(f"\r\033[K{line}", end="", file=sys.stderr, flush=True)
        elif doing != self.shown:
            note(f"{doing}…")
        self.shown = doing


@contextmanager
def _opened(options: Namespace) -> Iterator[tuple[LargeTable, Cluster, Link]]:
    if not options.file:
        raise SpecError("Name a file, a folder or a glob before --dask.")
    if (link := link_of(options)).steps or options.shaping:
        raise SpecError("A table cannot be shaped with --dask; name a folder or a glob to stack its files.")
    with connected(options.dask, _Progress()) as cluster:
        table = open_large(options.file, link.reading, cluster)
        note(*(remark.text for remark in table.sample.remarks))
        yield table, cluster, link


@contextmanager
def serving(options: Namespace) -> Iterator[None]:
    """Within this, the dashboard opens on the table's sample."""
    with _opened(options) as (table, cluster, _):
        served.current = served.Served(table, cluster)
        yield


def fit(options: Namespace) -> None:
    if given := [name for name in _NOT_WITH_DASK if getattr(options, name)]:
        raise SpecError(f"--{given[0]} does not go with --dask; leave it out, or open the dashboard on a sample.")
    with _opened(options) as (table, cluster, link):
        options.no_counts = True
        link = with_model(link, table.sample.table, options, _UNAVAILABLE)
        found = fit_large(table, link.spec, cluster)
    checks: tuple[Finding, ...] = ()
    analysis = None
    try:
        checks = findings(analysis := analyse(table.sample.table, table.for_sample(link.spec)))
        checked = f"The checks use {table.about_sample}. {summary(checks)}"
    except SlopewiseError as error:
        checked = f"The checks could not be made on {table.about_sample}. {error}"
    if options.json:
        note(*answer.notes(found), checked)
        sample = {"rows": len(table.positions)}
        records = [check_record(each, each.fixes) for each in checks]
        answered = analysis and link.spec.question.answerer.of_coefficients(found.over(analysis))
        more = {"sample": sample, "checks": records, "link": query(link)}
        print_json(_record(found) | (answered[1] if answered else {}) | more)
        return
    print(answer.headline(found, analysis), *answer.notes(found), "", sep="\n")
    print_table(answer.score_rows(found))
    print_table(answer.coefficient_rows(found))
    print(checked, *(f"{each.shown.label}: {each.in_full}" for each in checks if each.shown.raised), sep="\n")


def _record(fit: LargeFit) -> dict[str, Any]:
    """The keys are those of a fit in memory."""
    test, gain, cv = fit.test, fit.gain, fit.cv
    return {
        "rows": {"read": fit.read, "used": fit.used, "train": fit.used - fit.tested, "test": fit.tested},
        "target": fit.spec.target,
        "family": fit.spec.family,
        "coefficients": list(map(coefficient_record, fit.coefficients)),
        "fit": asdict(fit.summary) | {"penalty": None, "converged": fit.model.converged},
        "test": test
        and gain
        and {
            "model": test.model.by_name,
            "baseline": test.baseline.by_name,
            "last_value": None,
            "gain": {"estimate": gain.value, "ci_low": gain.low, "ci_high": gain.high},
        },
        "cv": cv and {"model": cv.model.by_name, "baseline": cv.baseline.by_name, "folds": fit.folds},
    }
