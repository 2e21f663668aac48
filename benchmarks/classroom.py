"""A change of model, twenty visitors at once, abandoned work, and the time to start."""

import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from timeit import timeit

import numpy as np
import psutil

from benchmarks.markdown import header, row
from benchmarks.tables import linear
from benchmarks.visitor import ROOT, Response, Server, Visitor, serving
from core.analysis import analyse
from core.data.table import Table
from core.estimators import ESTIMATORS
from core.explain.performance import headline
from core.spec.link import Link, Source
from core.spec.spec import Spec

CROWD, CHANGES, FEATURES, AFTER_LEAVING = 20, 3, 8, 15
SPEC = Spec("y").with_features(f"x{place}" for place in range(FEATURES))
# An installed program starts from compiled modules.
_COMPILING = {"PYTHONDONTWRITEBYTECODE": ""}


@contextmanager
def _opened(ROOT: Path, rows: int, features: int = FEATURES) -> Iterator[tuple[Server, Source]]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "table.parquet").write_bytes(data := linear(rows, features).to_parquet())
        with serving(SLOPEWISE_FILE=str(path)) as server:
            source = Source.upload(hashlib.sha256(data).hexdigest())
            _changes(server, source, CROWD + 9)
            yield server, source


def _changes(server: Server, source: Source, number: int) -> list[tuple[Spec, Response]]:
    """Each visitor has test shares of their own, so each headline shows whose state it came from."""
    specs = [SPEC.but(test_size=round(0.1 + (number * CHANGES + step) / 1000, 3)) for step in range(CHANGES)]
    with closing(Visitor(server)) as visitor:
        found = [(spec, visitor.open(query=Link(source, spec=spec).query())) for spec in specs]
    assert all(response.headline and not response.failed for _, response in found)
    return found


def _cpu_so_far(server: Server) -> float:
    return sum(psutil.Process(server.pid).cpu_times()[:2])


def _cpu(server: Server, source: Source) -> float:
    before, visits = _cpu_so_far(server), [_changes(server, source, CROWD + k) for k in range(3)]
    return (_cpu_so_far(server) - before) / len(visits) / CHANGES


def _in_the_app() -> list[float]:
    with _opened(ROOT, 400) as opened:
        small = _cpu(*opened)
    with _opened(ROOT, 100_000) as opened, ThreadPoolExecutor(CROWD) as pool:
        large = _cpu(*opened)
        together = [pair for visit in pool.map(lambda k: _changes(*opened, k), range(CROWD)) for pair in visit]
    if ROOT == ROOT:
        table = Table.from_frame(linear(100_000, FEATURES))
        assert all(
            response.headline.replace("\u2060", "") == headline(analyse(table, spec)) for spec, response in together
        )
    return [small, large, statistics.median(response.seconds for _, response in together)]


def _abandoned() -> float:
    """Returns the CPU that the server uses after a visitor has changed a slow model's seed three times, and left."""
    spec = SPEC.with_features(f"x{place}" for place in range(30)).with_estimator(ESTIMATORS["lad"])
    with _opened(ROOT, 20_000, 30) as (server, source):
        with closing(Visitor(server)) as visitor:
            for seed in range(4):
                visitor.ask(query=Link(source, spec=spec.but(seed=seed)).query())
                time.sleep(1)
        before = _cpu_so_far(server)
        time.sleep(AFTER_LEAVING)
        return _cpu_so_far(server) - before


def _starts() -> list[Callable[[], object]]:
    def command(*arguments: str) -> Callable[[], object]:
        whole = [sys.executable, "slopewise.py", arguments[0], str(ROOT / "core/data/samples/cars.csv"), *arguments[1:]]
        return lambda: subprocess.run(whole, cwd=ROOT, env=os.environ | _COMPILING, capture_output=True, check=True)

    def first_page() -> None:
        with serving(**_COMPILING) as server, closing(Visitor(server)) as visitor:
            assert visitor.open().headline

    return [command("read"), command("fit", "--target", "mpg", "--features", "weight", "horsepower"), first_page]


def _import_pandas() -> None:
    subprocess.run([sys.executable, "-c", "import pandas"], env=os.environ | _COMPILING, check=True)


def run() -> None:
    times = [[timeit(work, number=1) for work in (_import_pandas, *_starts())] for _ in range(6)]
    yardstick, *starts = np.min(times, axis=0).tolist()
    names = [
        "the whole process of `read`, on a small file",
        "the whole process of `fit`, on a small file",
        "from starting the server to the end of its first page",
        "CPU for one change of model, whole page, 400 rows",
        "the same at 100,000 rows",
        f"median wait of {CROWD} visitors at once, 100,000 rows",
        f"CPU in the {AFTER_LEAVING} seconds after a visitor abandons four slow fits",
    ]
    header("work", "time", "over starting Python with pandas")
    for name, seconds in zip(names, [*starts, *_in_the_app(), _abandoned()], strict=True):
        row(name, f"{seconds:.2f} s", f"{seconds / yardstick:.1f}")
