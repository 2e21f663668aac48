"""Every feature through the command line and through the dashboard, on a CSV file of orders, at three sizes."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs

from benchmarks.categories import command
from benchmarks.markdown import header, row
from benchmarks.tables import ORDER_FEATURES, ORDER_NUMBERS, orders
from benchmarks.timing import seconds, timed
from benchmarks.visitor import Server, Visitor, serving
from core import limits

SIZES = (1_000, 50_000, 500_000)
_NUMBERS, _ALL = (
    "".join(f"&feature={name}" for name in names) + "&independent=yes" for names in (ORDER_NUMBERS, ORDER_FEATURES)
)
_LINE = f"target=amount{_ALL}"
MODELS = {
    "Least squares": _LINE,
    "Logistic": f"target=returned{_ALL}&family=logistic",
    "Poisson": f"target=items{_ALL}&family=poisson",
    "Ridge": f"{_LINE}&estimator=ridge",
    "Lasso": f"{_LINE}&estimator=lasso",
    "Huber": f"{_LINE}&estimator=huber",
    "LAD": f"{_LINE}&estimator=lad",
    "Clustered errors": f"{_LINE}&se=cluster&cluster=customer",
    "Absorbed columns": f"target=amount{_NUMBERS}&absorb=customer&absorb=product",
    "An effect": f"{_LINE}&effect=x0",
}
PAGES = ("data", "explore", "diagnostics", "predict", "compare")
Timings = Iterator[tuple[str, str]]


def _on_the_command_line(path: Path) -> Timings:
    line, folder = f"--link ?v=1&{_LINE}", path.parent
    works = {
        "The first answer": partial(command, path, "--target amount"),
        **{name: partial(command, path, f"--link ?v=1&{settings}") for name, settings in MODELS.items()},
        "Data": partial(command, path, "", "read"),
        "Predict": partial(command, path, f"{line} --predict {path}"),
        "Compare": partial(command, path, line, "compare"),
        "Improve": partial(command, path, f"{line} --improve"),
        "The Word report": partial(command, path, f"{line} --report {folder / 'report.docx'}"),
    }
    return ((name, f"{seconds(work):.1f}") for name, work in works.items())


def _in_the_dashboard(server: Server, path: Path) -> Timings:
    """A model gets two figures: until its first sentence, and until the page is complete."""
    with closing(Visitor(server)) as visitor:
        visitor.open()
        found = visitor.upload(path.name, path.read_bytes())
        source = f"upload={parse_qs(visitor.query)['upload'][0]}"
        yield "The first answer", f"{found.first_answer:.1f} / {found.seconds:.1f}"
        for name, settings in MODELS.items():
            found = visitor.open("", f"v=1&{source}&{settings}")
            assert not found.failed, name
            yield name, f"{found.first_answer:.1f} / {found.seconds:.1f}"
        for page in PAGES:
            found = visitor.open(page, f"v=1&{source}&{_LINE}")
            assert not found.failed, page
            yield page.capitalize(), f"{found.first_answer:.1f} / {found.seconds:.1f}"
        visitor.open()
        yield "Improve", f"{visitor.press('Improve').seconds:.1f}"


def _at_the_limit(server: Server) -> None:
    some = orders(100_000).to_csv(index=False).encode()
    names, _, rows = some.partition(b"\n")
    copies = min(limits.sizes().file_bytes // len(some), limits.sizes().cells // (100_000 * (names.count(b",") + 1)))
    with closing(Visitor(server)) as visitor:
        visitor.open()
        whole, found = timed(partial(visitor.upload, "limit.csv", data := names + b"\n" + rows * copies))
    assert not found.failed
    print(f"\nA file at the limit ({len(data) / 1e6:.0f} MB): {whole - found.seconds + found.first_answer:.1f} s.")


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, serving() as server:
        paths = [Path(folder) / f"{rows}.csv" for rows in (2_000, *SIZES)]  # the first loads the libraries
        for path in paths:
            orders(int(path.stem)).to_csv(path, index=False)
        by_command = [dict(_on_the_command_line(path)) for path in paths][1:]
        by_page = [dict(_in_the_dashboard(server, path)) for path in paths][1:]
        header("seconds", *(f"{door}, {rows:,} rows" for door in ("command line", "dashboard") for rows in SIZES))
        for name in by_command[0] | by_page[0]:
            row(name, *(found.get(name, "") for found in (*by_command, *by_page)))
        _at_the_limit(server)
