"""Whether each kind of work takes no more memory than it says. The server admits work by those figures."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks.markdown import header, row
from benchmarks.peak import peak_bytes
from benchmarks.tables import orders
from core import limits, memory
from core.analysis import Analysis, analyse
from core.checks.fixes import recommended
from core.checks.run import findings
from core.compare.models import memory_of, result_of
from core.compare.shared_folds import shared_folds
from core.data.table import Table
from core.predict.predictor import coverage
from core.search.improve import improve
from core.sections.blocks import Cards, Medium, own_memo
from core.share.report.document import document
from core.share.report.workbook import as_workbook
from core.spec.link import Link, parse
from core.threads import use_one_thread
from ui import allocator

_NUMBERS = "".join(f"&feature=x{place}" for place in range(8))
_FEATURES = {9: _NUMBERS, 63: _NUMBERS + "&feature=channel&feature=region&feature=city"}
_FEATURES[212] = _FEATURES[63] + "&feature=product"
_SHAPES = ((200_000, 9), (30_000, 63), (9_400, 212))  # each near the limit of a budget of 1,000 MB
_MODELS = {
    "least squares": "target=amount",
    "with groups": "target=amount&group=customer",
    "with a time": "target=amount&time=x7",
    "absorbed": "target=amount&absorb=customer",
    "a spline": "target=amount&spline=x0:5",
    "an effect": "target=amount&effect=x0",
    "logistic": "target=returned&family=logistic",
    "ridge": "target=amount&estimator=ridge",
    "Huber": "target=amount&estimator=huber",
    "LAD": "target=amount&estimator=lad",
}


def _pages(analysis: Analysis) -> None:
    memo = own_memo()
    for section in analysis.spec.question.answerer.sections_for(analysis, Medium.PAGE):
        for block in section.blocks(analysis, memo) if not section.folded else ():
            if isinstance(block, Cards):
                for name in block.names[:3]:
                    block.card(name)
    for finding in memo(findings, analysis):
        recommended(analysis, finding.fixes)
    coverage(analysis)


def _compare(analysis: Analysis) -> None:
    for name in ("lad", "huber", "forest", "boosting"):
        result_of(shared_folds(analysis), name)


# What is done after the fit, and what that says it needs.
_WORK: dict[str, tuple[Callable[[Analysis], object], Callable[[Analysis], int]]] = {
    "the pages": (_pages, lambda analysis: 0),
    "Improve": (
        improve,
        lambda analysis: memory.of_search(analysis.table, analysis.spec),
    ),
    "Compare": (_compare, lambda analysis: max(memory_of(shared_folds(analysis), name) for name in ("lad", "forest"))),
    "the workbook": (
        lambda analysis: as_workbook(document(analysis, Link())),
        lambda analysis: memory.of_export(analysis.table, analysis.spec),
    ),
}


def _measure(rows: int, query: str, work: str) -> tuple[int, int]:
    """Returns the stated need and the growth of the peak, in a process that has done the same on a few rows."""
    use_one_thread()
    allocator.set_up()
    spec, (do, needs) = parse(query)[0].spec, _WORK[work]
    do(analyse(Table.from_frame(orders(300)), spec.with_features(["x0", "x1"])))
    table = Table.from_frame(orders(rows))
    allocator.release()
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = psutil.Process().memory_info().rss
    do(analysis := analyse(table, spec))
    return max(memory.of_analysis(table, spec), needs(analysis)), peak_bytes() - before


def run() -> None:
    cases = [(name, query, "the pages") for name, query in _MODELS.items()]
    cases += [(work, "target=amount", work) for work in _WORK if work != "the pages"]
    header("MB measured / stated", *(f"{rows:,} rows, {terms} terms" for rows, terms in _SHAPES))
    for name, query, work in cases:
        cells = []
        for rows, terms in _SHAPES:
            command = [sys.executable, "-m", "benchmarks.needs", json.dumps([rows, query + _FEATURES[terms], work])]
            stated, measured = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
            cells.append(f"{measured / limits.MB:.0f} / {stated / limits.MB:.0f}")
        row(name, *cells)


if __name__ == "__main__":
    print(json.dumps(_measure(*json.loads(sys.argv[1]))))
