"""How often the first model guesses the usual target of real tables, and how long that takes."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.labelled import Labelled, from_folder, from_rdatasets
from benchmarks.markdown import header, row
from benchmarks.tables import linear
from benchmarks.timing import seconds, timed
from core.data.read import read
from core.search.first_model import first_model
from core.search.guess.ranking import runners_up, target_guesses
from core.spec.spec import Spec
from core.threads import use_one_thread

SHARED = Path(__file__).parents[2] / "shared/tables/targets"


def hits(each: Labelled) -> list[bool]:
    guesses, unnamed = target_guesses(each.table, each.file_name), target_guesses(each.table)
    tried = (guesses[:1], [*guesses[:1], *runners_up(each.table, guesses)], unnamed[:1])
    return [*(not set(some).isdisjoint(each.targets) for some in tried), guesses[:1] == each.targets[:1]]


def score(title: str, tables: Iterable[Labelled]) -> None:
    found = np.array([hits(each) for each in tables])
    row(title, len(found), *(f"{share:.1%}" for share in found.mean(axis=0)))


def speed(rows: int, features: int) -> None:
    """Times the guess, and then the rest of the first model, on a file that also has a timestamp and free text."""
    when, note = pd.date_range("2020", periods=rows, freq="min"), [f"note {k} of {rows}" for k in range(rows)]
    data = linear(rows, features).round(3).assign(when=when, note=note).to_csv(index=False).encode()
    reading, table = timed(lambda: read(data).table)
    guess, target = timed(lambda: target_guesses(table)[0])
    rest = seconds(lambda: first_model(table, Spec(target)))
    row(f"{rows:,} × {features:,}", f"{reading:.1f} s", f"{guess / reading:.2f}", f"{rest / reading:.2f}")


def run() -> None:
    use_one_thread()
    header("tables", "number", "guessed", "among the four shown", "without the file's name", "main outcome only")
    score("Rdatasets, not fitted to", from_rdatasets("test"))
    if SHARED.exists():
        score("`../shared/tables/targets`", from_folder(SHARED))
    print()
    header("table", "reading its CSV", "the guess ÷ reading", "choosing features ÷ reading")
    for rows, features in ((1_000_000, 20), (50_000, 190), (5_000, 1_900)):
        speed(rows, features)
