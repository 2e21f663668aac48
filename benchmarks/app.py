"""Through the running app: revisits, what is sent to the browser, and memory after many uploads."""

import statistics
from contextlib import closing

import psutil

from benchmarks.markdown import header, row
from benchmarks.tables import linear
from benchmarks.visitor import Server, Visitor, serving

PAGES = ["", "data", "explore", "diagnostics", "predict", "compare"]
UPLOADS = 200


def _visit(server: Server, rows: int) -> dict[str, tuple[float, int]]:
    """For each page, the median seconds of a return to it, and its bytes."""
    with closing(Visitor(server)) as visitor:
        visitor.open()
        visitor.upload("table.parquet", linear(rows, 8).to_parquet())
        laps = [{page: visitor.open(page) for page in PAGES} for _ in range(8)]
        visitor.open("explore")
        for lap in laps:
            other = visitor.choose("explore", "Shown", "7 to 8 of 8")
            lap["a switch on Explore"] = back = visitor.choose("explore", "Shown", "1 to 6 of 8")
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
    uploads()
