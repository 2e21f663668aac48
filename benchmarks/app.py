"""Through the running app: revisits, what is sent to the browser, a crowd, and memory after many uploads."""

import os
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import patch

import psutil

from benchmarks.markdown import header, row
from benchmarks.tables import linear
from benchmarks.visitor import Response, Server, Visitor, serving
from core.analysis import analyse
from core.data.table import Table
from core.explain.performance import headline
from core.share.contents import Contents
from core.share.store import Store
from core.spec.link import Link, Origin, Source
from core.spec.spec import Spec

PAGES = ["", "data", "explore", "diagnostics", "predict", "compare"]
CROWD, CHANGES, UPLOADS = 20, 3, 200


def _visit(server: Server, rows: int) -> dict[str, tuple[float, int]]:
    """For each page, the median seconds of a return to it, and its bytes."""
    with closing(Visitor(server)) as visitor:
        visitor.open()
        visitor.upload("table.parquet", linear(rows, 8).to_parquet())
        laps = [{page: visitor.open(page) for page in PAGES} for _ in range(8)]
        visitor.open("explore")
        for lap in laps:
            other = visitor.choose("explore", "Columns shown", "7 to 8 of 8")
            lap["a switch on Explore"] = back = visitor.choose("explore", "Columns shown", "1 to 6 of 8")
            assert other.size < back.size
    assert not any(response.failed for lap in laps for response in lap.values())
    return {page: (statistics.median(lap[page].seconds for lap in laps[1:]), laps[-1][page].size) for page in laps[0]}


def revisits() -> None:
    with serving() as server:
        small, middle, large = (_visit(server, rows) for rows in (400, 10_000, 1_000_000))
    header("page", "return at 400 rows", "at 1,000,000", "ratio", "sent at 10,000 rows", "at 1,000,000", "ratio")
    for page in small:
        (quick, _), (_, usual), (slow, most) = small[page], middle[page], large[page]
        times = f"{quick * 1000:.0f} ms", f"{slow * 1000:.0f} ms", f"{slow / quick:.2f}"
        row(
            page[:1].upper() + page[1:] or "Model",
            *times,
            f"{usual / 1000:.0f} kB",
            f"{most / 1000:.0f} kB",
            f"{most / usual:.2f}",
        )


def _change_the_model(server: Server, link: Link, number: int) -> list[tuple[Spec, Response]]:
    """Each visitor has test shares of their own, so each headline shows whose state it came from."""
    with closing(Visitor(server)) as visitor:
        visitor.open(query=link.query())
        shares = [round(0.1 + (number * CHANGES + step) / 1000, 3) for step in range(CHANGES)]
        return [(link.spec.but(test_size=share), visitor.set_number("Test share", share)) for share in shares]


def crowd() -> None:
    table = Table.from_frame(linear(100_000, 8))
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, SLOPEWISE_STORE=folder), serving() as server:
        entry, _ = Store().put(table, Contents(tuple(table.names)))
        link = Link(Source(Origin.SHARED, entry.id), spec=Spec("y").with_features(table.names[:-1]))
        alone = [response for _, response in _change_the_model(server, link, CROWD)]
        with ThreadPoolExecutor(CROWD) as pool:
            visits = list(pool.map(lambda number: _change_the_model(server, link, number), range(CROWD)))
    together = [pair for visit in visits for pair in visit]
    wrong = sum(response.headline != headline(analyse(table, spec)) for spec, response in together)
    print()
    header("a change of model", "alone", f"median of {CROWD} at once", "slowest")
    for name, part in (("until the headline", "first_answer"), ("until the whole page", "seconds")):
        lone = statistics.median(getattr(response, part) for response in alone)
        times = [getattr(response, part) for _, response in together]
        row(
            name,
            f"{lone:.2f} s",
            *(f"{t:.1f} s ({t / lone:.0f} times)" for t in (statistics.median(times), max(times))),
        )
    print(
        f"\nOf {len(together)} responses, {sum(r.failed for _, r in together)} failed and {wrong} had a wrong headline."
    )


def uploads() -> None:
    held = []
    with serving(SLOPEWISE_MEMORY_MB="1000") as server:
        for number in range(1, UPLOADS + 1):
            with closing(Visitor(server)) as visitor:
                visitor.open()
                assert not visitor.upload("table.parquet", linear(50_000, 3, seed=number).to_parquet()).failed
            if number == 1 or number % 40 == 0:
                held.append((number, psutil.Process(server.pid).memory_info().rss))
    print()
    header("uploads so far, under a budget of 1,000 MB", *(str(number) for number, _ in held))
    row("the server's memory", *(f"{size / 1e6:.0f} MB" for _, size in held))


def run() -> None:
    revisits()
    crowd()
    uploads()
