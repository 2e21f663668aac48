"""Reading a clean 100 MB CSV file beside `pandas.read_csv`, and reading very wide ones."""

import io
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.markdown import header, row
from benchmarks.timing import seconds
from core.data.read import read


def _decimals(rng: np.random.Generator) -> dict[str, object]:
    return {f"x{j}": rng.normal(size=600_000).round(5) for j in range(20)}


def _whole_numbers(rng: np.random.Generator) -> dict[str, object]:
    return {f"x{j}": rng.integers(0, 1_000, 1_290_000) for j in range(20)}


def _mixed(rng: np.random.Generator) -> dict[str, object]:
    rows = 1_020_000
    return {
        "id": np.char.add("P", np.arange(rows).astype(str)),
        "day": np.datetime64("2000-01-01") + rng.integers(0, 9_000, rows),
        "region": rng.choice(["north", "south", "east"], rows),
        "paid": rng.choice(["yes", "no"], rows),
        **{f"x{j}": pa.array(rng.normal(size=rows).round(4), mask=rng.random(rows) < 0.02) for j in range(7)},
        **{f"n{j}": rng.integers(0, 9_000, rows) for j in range(4)},
    }


def _with_pandas(data: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(data))


def wide() -> None:
    rng, shape = np.random.default_rng(0), (2_000, 1_990)
    days = pd.date_range("2010-01-01", periods=5_000)
    cells = {
        "numbers": lambda: rng.normal(size=shape).round(4),
        "text with five levels": lambda: rng.choice(["north", "south", "east", "west", "centre"], shape),
        "text that never repeats": lambda: rng.integers(97, 123, (*shape, 8), np.uint8).view("S8")[..., 0].astype(str),
        "dates such as 2024-02-29": lambda: rng.choice(days.strftime("%Y-%m-%d").to_numpy(), shape),
        "dates such as 29/02/2024": lambda: rng.choice(days.strftime("%d/%m/%Y").to_numpy(), shape),
    }
    header("2,000 rows of 1,990 columns of", "seconds", "over numbers")
    found = {}
    for name, make in cells.items():
        data = pd.DataFrame(make()).add_prefix("c").to_csv(index=False).encode()
        found[name] = min(seconds(partial(read, data)) for _ in range(2))
        row(name, f"{found[name]:.1f}", f"{found[name] / found['numbers']:.1f}")


def run() -> None:
    long()
    print()
    wide()


def long() -> None:
    header("file", "MB", "Slopewise", "pandas", "ratio")
    files = {"decimals": _decimals, "whole numbers": _whole_numbers, "IDs, dates, categories and gaps": _mixed}
    for name, make in files.items():
        out = io.BytesIO()
        table = pa.table(make(np.random.default_rng(0)))
        pyarrow.csv.write_csv(table, out, pyarrow.csv.WriteOptions(quoting_style="none"))
        data = out.getvalue()
        times = [[seconds(partial(reader, data)) for reader in (read, _with_pandas)] for _ in range(3)]
        ours, theirs = np.min(times, axis=0)
        row(name, f"{len(data) / 1e6:.0f}", f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}")
