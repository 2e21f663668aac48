"""`slopewise fit` and `compare` against the notebook that a user would write, each from one Parquet file.

Every run has a process of its own, which imports its libraries before the clock starts.
"""

import contextlib
import importlib
import io
import multiprocessing
import os
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow.parquet as pq
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from statsmodels.stats.diagnostic import het_breuschpagan

from benchmarks.markdown import header, row
from benchmarks.peak import peak_bytes
from benchmarks.tables import linear
from core.analysis import analyse
from core.cli import main
from core.data.read import read
from core.data.write import to_csv
from core.share import sheets
from core.spec.spec import Spec

CASES = {
    "100,000 × 20": (100_000, 20, 0),
    "1,000,000 × 20": (1_000_000, 20, 0),
    "80,000 × 200": (80_000, 200, 0),
    "300,000 × 20, and 100 levels": (300_000, 20, 100),
}
REPEATS, FIT = 3, "fit --json"


def notebook(path: Path) -> None:
    frame = pd.get_dummies(pd.read_parquet(path), drop_first=True, dtype=float)
    x, y = frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()
    x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.2, random_state=42)
    LinearRegression().fit(x_train, y_train).score(x_test, y_test)
    cross_val_score(LinearRegression(), x_train, y_train, cv=KFold(5, shuffle=True, random_state=42))
    result = sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3")
    _ = result.bse, result.get_influence().hat_matrix_diag
    het_breuschpagan(result.resid, result.model.exog)
    np.diag(np.linalg.inv(np.corrcoef(x, rowvar=False)))


def _once(task: str, path: Path, features: list[str]) -> tuple[float, int]:
    """`task` is "notebook", "rows" for the Rows download, or a command with any options of its own."""
    importlib.import_module("core.cli.commands")
    idle, start = psutil.Process().memory_info().rss, time.perf_counter()
    if task == "notebook":
        notebook(path)
    elif task == "rows":
        to_csv(sheets.rows(analyse(read(path.read_bytes()).table, Spec("y").with_features(features))), for_excel=True)
    else:
        command, *options = task.split()
        notes = io.StringIO()
        with (
            Path(os.devnull).open("w") as nowhere,
            contextlib.redirect_stdout(nowhere),
            contextlib.redirect_stderr(notes),
        ):
            status = main.run([command, str(path), *options, "--target", "y", "--features", *features])
        assert status == 0, notes.getvalue()
    return time.perf_counter() - start, peak_bytes() - idle


def measure(tasks: list[str], path: Path) -> dict[str, tuple[float, int]]:
    """Each task's median seconds, and its largest peak above the idle process. Tasks take turns."""
    runs: dict[str, list[tuple[float, int]]] = {task: [] for task in tasks}
    for task in tasks * REPEATS:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            runs[task].append(pool.submit(_once, task, path, pq.read_schema(path).names[:-1]).result())
    return {task: (statistics.median(t for t, _ in own), max(m for _, m in own)) for task, own in runs.items()}


def against_the_notebook(path: Path) -> None:
    header("rows × features", "notebook", "`fit`", "times faster", "peak memory over the table's: `fit`", "notebook")
    for name, shape in CASES.items():
        (frame := linear(*shape)).to_parquet(path)
        (theirs, their_peak), (ours, peak) = measure(["notebook", FIT], path).values()
        size = frame.memory_usage().sum()
        row(
            name,
            f"{theirs:.2f} s",
            f"{ours:.2f} s",
            *(f"{r:.1f}" for r in (theirs / ours, peak / size, their_peak / size)),
        )


def against_the_fit(path: Path) -> None:
    header("work", "rows × features", "seconds", "`fit` alone", "ratio", "peak memory")
    linear(1_000_000, 20, seed=1).iloc[:, :-1].to_parquet(new := path.with_name("new.parquet"))
    works = {
        (1_000_000, 20): {
            "`fit --predict --json`, a million new rows": f"{FIT} --predict {new}",
            "the same as CSV, with all their columns": f"fit --predict {new}",
            "the fit and its Rows download, which is held in memory": "rows",
            "`compare`": "compare --json",
        },
        (2_000, 499): {"`compare`": "compare --json"},
    }
    for (rows, features), tasks in works.items():
        linear(rows, features).to_parquet(path)
        found = measure([FIT, *tasks.values()], path)
        for name, task in tasks.items():
            (seconds, peak), alone = found[task], found[FIT][0]
            row(
                name,
                f"{rows:,} × {features}",
                f"{seconds:.1f}",
                f"{alone:.1f}",
                f"{seconds / alone:.1f}",
                f"{peak / 1e6:.0f} MB",
            )


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        against_the_notebook(path := Path(folder) / "table.parquet")
        print()
        against_the_fit(path)
