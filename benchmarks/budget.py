"""Peak memory in the hardest cases: a server under a budget of 1,000 MB, and awkward files without one."""

import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import xlsxwriter

from benchmarks.markdown import header, row
from benchmarks.peak import with_children
from benchmarks.tables import ORDER_FEATURES, linear, orders
from benchmarks.visitor import ROOT, Response, Server, Visitor, serving
from core.estimators import ESTIMATORS

_FEATURES = "".join(f"&feature=x{place}" for place in range(15))
_PAGES = ("", "diagnostics", "predict")


def _table(seed: int = 0) -> bytes:
    """Returns a file of 99,000 × 19, about 13 MB."""
    frame = linear(99_000, 15, seed=seed).round(3)
    frame["count"], frame["yes"] = (frame["y"].abs() * 2).astype(int), (frame["y"] > 0).astype(int)
    return (
        frame.assign(day=pd.Timestamp("2015-01-01") + pd.to_timedelta(frame.index // 33, "D"))
        .to_csv(index=False)
        .encode()
    )


def _uploaded(visitor: Visitor, data: bytes) -> str:
    """Returns the start of a link to the file."""
    visitor.open()
    assert not visitor.upload("table", data).failed
    return f"v=1&upload={parse_qs(visitor.query)['upload'][0]}"


def _one_model(data: bytes, settings: str, server: Server, last: Callable[[Visitor], Response] | None = None) -> None:
    with closing(Visitor(server)) as visitor:
        query = f"{_uploaded(visitor, data)}&{settings}"
        responses = [visitor.open(page, query) for page in _PAGES[::-1]] + ([last(visitor)] if last else [])
    assert not any(response.failed for response in responses), settings


def _ten_tabs(server: Server) -> None:
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda data: _one_model(data, f"target=y{_FEATURES}", server), list(map(_table, range(10)))))


def _six_tabs_of_lad(server: Server) -> None:
    features = "".join(f"&feature={name}" for name in ORDER_FEATURES)
    files = [orders(9_400, seed).to_csv(index=False).encode() for seed in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda data: _one_model(data, f"target=amount{features}&estimator=lad&folds=2", server), files))


def _workbook(rows: int, far_cell: str = "") -> bytes:
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"constant_memory": True}) as book:
        (sheet := book.add_worksheet()).write_row(0, 0, [f"x{place}" for place in range(14)])
        for number, values in enumerate(np.random.default_rng(0).integers(0, 100, (rows, 14)).tolist(), 1):
            sheet.write_row(number, 0, values)
        if far_cell:
            sheet.write(far_cell, "A note")
    return saved.getvalue()


def _dense_workbook(server: Server) -> None:
    with closing(Visitor(server)) as visitor:
        _uploaded(visitor, _workbook(200_000))


def under_a_budget() -> None:
    one, line = partial(_one_model, _table()), f"target=y{_FEATURES}"
    cases: dict[str, Callable[[Server], None]] = {
        **{each.label: partial(one, f"{line}&estimator={name}") for name, each in ESTIMATORS.items()},
        "Logistic": partial(one, f"target=yes{_FEATURES}&family=logistic"),
        "Poisson": partial(one, f"target=count{_FEATURES}&family=poisson"),
        "Improve": partial(one, line, last=lambda visitor: visitor.press("Improve")),
        "Compare": partial(one, line, last=lambda visitor: visitor.open("compare")),
        "A forecast": partial(one, "target=y&time=day&ahead=28"),
        "Ten tabs at once, each with a file of its own": _ten_tabs,
        "Six tabs that each fit LAD to 9,400 rows and 212 terms": _six_tabs_of_lad,
        "A dense workbook of 200,000 × 14": _dense_workbook,
    }
    header("under a budget of 1,000 MB", "the server's peak", "seconds")
    for name, work in cases.items():
        with serving(SLOPEWISE_MEMORY_MB="1000") as server, with_children(server.pid) as peak:
            start = time.perf_counter()
            work(server)
            row(name, f"{peak() / 1e6:.0f} MB", f"{time.perf_counter() - start:.0f}")


def awkward_files() -> None:
    small = pd.DataFrame(np.random.default_rng(0).integers(0, 10, (10_000_000, 3)), columns=list("abc"))
    files = {
        "a workbook with one note in cell BXX49000": _workbook(50, "BXX49000"),
        "a CSV with one cell of 50 MB": b"a,b\n1,2\n3," + b"x" * 50_000_000 + b"\n4,5\n",
        "10,000,000 × 3 small integers": small.to_csv(index=False).encode(),
    }
    header("`slopewise read`, with no budget", "outcome", "peak", "seconds")
    # A child starts with its parent's peak, so a small process stands between this one and the command.
    between = "import resource as r, subprocess as s, sys; c = s.call(sys.argv[1:], stdout=-3); "
    between += "print(c, r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            (path := Path(folder) / "file").write_bytes(data)
            command, start = (
                [sys.executable, str(ROOT / "slopewise.py"), "read", str(path), "--json"],
                time.perf_counter(),
            )
            status, peak = map(
                int, subprocess.run([sys.executable, "-c", between, *command], capture_output=True).stdout.split()
            )
            row(
                name,
                {0: "read", 2: "refused"}[status],
                f"{peak * 1024 / 1e6:.0f} MB",
                f"{time.perf_counter() - start:.1f}",
            )


def run() -> None:
    under_a_budget()
    print()
    awkward_files()
