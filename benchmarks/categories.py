"""Tables with categories: the whole of `fit --json`, less its imports, beside the fastest peer for each job."""

import contextlib
import io
import multiprocessing
import os
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks import peers
from benchmarks.markdown import header, row
from benchmarks.tables import ORDER_FEATURES, ORDER_LEVELS, ORDER_NUMBERS, orders, shops
from benchmarks.timing import seconds
from core.analysis import analyse
from core.cli import main
from core.data.read import read
from core.data.write import write_csv
from core.estimators import ESTIMATORS
from core.evaluate.evaluation import evaluate
from core.predict.predictor import Predictor, with_predictions
from core.spec.spec import Spec

FEATURES = f"--features {' '.join(ORDER_FEATURES)}"
PLAIN = f"--target amount {FEATURES} --independent"
LOGISTIC, POISSON = f"{PLAIN} --target returned", f"{PLAIN} --target items --family poisson"
ABSORBED = ("customer", "product", "city")


def command(path: Path, options: str, verb: str = "fit") -> None:
    notes = io.StringIO()
    with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stdout(nowhere), contextlib.redirect_stderr(notes):
        assert main.run([verb, str(path), *options.split(), "--json"]) == 0, notes.getvalue()


def _warm(work: Callable[..., object], small: Path, path: Path, *arguments: object) -> float:
    """A run on a small table first loads the libraries, and compiles what they compile."""
    work(small, *arguments)
    first = seconds(partial(work, path, *arguments))
    return first if first > 5 else min(first, seconds(partial(work, path, *arguments)))


def _estimate_alone(path: Path) -> None:
    table, spec = read(path.read_bytes()).table, Spec("amount").adding(*ORDER_NUMBERS).absorbing(ABSORBED)
    _ = analyse(table, spec, evaluate(table, spec.for_fitting, scored=False)).coefficients


def _csv_seconds(path: Path) -> tuple[float, float]:
    table = read(path.read_bytes()).table
    analysis = analyse(table, Spec("amount").adding(*ORDER_FEATURES))
    frame = with_predictions(analysis, table.frame(), Predictor(analysis).predict(table))
    ours = min(seconds(lambda: write_csv(frame, io.BytesIO())) for _ in range(2))
    return ours, min(seconds(lambda: pyarrow.csv.write_csv(pa.table(frame), io.BytesIO())) for _ in range(2))


def _report(name: str, ours: float, peer: str, theirs: float, aim: float) -> None:
    row(name, f"{ours:.2f} s", peer, f"{theirs:.2f} s", f"{ours / theirs:.2f}", f"{aim:g}")


def run() -> None:
    # The peers have a process of their own, where the numeric libraries keep all their threads.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:

        def saved(frame: pd.DataFrame, name: str) -> Path:
            frame.to_parquet(path := Path(folder) / f"{name}.parquet")
            return path

        def theirs(*arguments: object) -> float:
            return pool.submit(_warm, *arguments).result()  # type: ignore[arg-type]

        small, middle, large = (saved(orders(rows), str(rows)) for rows in (1_000, 10_000, 500_000))
        ours = partial(_warm, command, middle)
        header("work", "Slopewise", "against", "its time", "ratio", "aim")
        for name, options, *model in (
            ("logistic", LOGISTIC, "returned", "binomial"),
            ("Poisson", POISSON, "items", "poisson"),
        ):
            _report(name, ours(large, options), "glum", theirs(peers.glum, middle, large, *model), 0.6)
        peer = theirs(peers.pyfixest, middle, large, *ORDER_LEVELS)
        _report("clustered errors", ours(large, f"{PLAIN} --se cluster=customer"), "pyfixest", peer, 1)
        grouped = ours(large, f"--target amount {FEATURES} --group customer")
        _report("`--group`: the cluster jackknife", grouped, "the same", peer, 1)
        _report("`--effect`", ours(large, f"{PLAIN} --effect x0"), "the plain fit", ours(large, PLAIN), 2)
        peer = theirs(peers.pyfixest, middle, large, *ABSORBED)
        _report("three absorbed columns: the estimate", _warm(_estimate_alone, middle, large), "pyfixest", peer, 1)
        absorbing = f"--target amount --features {' '.join(ORDER_NUMBERS)} --absorb {' --absorb '.join(ABSORBED)}"
        _report("with all that follows", ours(large, absorbing), "the same", peer, 2)

        plain = _warm(command, small, small, PLAIN)
        others = {each.label: f"{PLAIN} --estimator {name}" for name, each in ESTIMATORS.items() if name != "ols"}
        for name, options in (others | {"Logistic": LOGISTIC, "Poisson": POISSON}).items():
            aim = 4 if options.endswith("lad") else 2
            _report(f"1,000 rows: {name}", _warm(command, small, small, options), "least squares", plain, aim)
        lad = _warm(command, small, middle, f"{PLAIN} --estimator lad")
        _report("LAD, 10,000 rows", lad, "one fit by quantreg", peers.quantreg_seconds(middle), 1)

        for count, unit, periods, season, ahead, most in ((100, "MS", 96, 12, 12, 0.5), (10, "D", 1_095, 7, 28, 1)):
            few, many = saved(shops(2, unit, periods), "few"), saved(shops(count, unit, periods), "many")
            own = _warm(command, few, many, f"--target sales --time day --group shop --ahead {ahead}")
            _report(
                f"{count} series of {periods:,} periods",
                own,
                "AutoETS",
                theirs(peers.autoets, few, many, season, ahead),
                most,
            )
        own, peer = _csv_seconds(large)
        _report("predictions as CSV", own, "pyarrow", peer, 1.3)
