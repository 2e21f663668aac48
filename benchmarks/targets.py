"""How often the first model guesses the usual target of real tables."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.labelled import Labelled, from_folder, from_rdatasets
from benchmarks.markdown import header, row
from core.search.guess.ranking import runners_up, target_guesses
from core.threads import use_one_thread

SHARED = Path(__file__).parents[2] / "shared/tables/targets"


def hits(each: Labelled) -> list[bool]:
    guesses, unnamed = target_guesses(each.table, each.file_name), target_guesses(each.table)
    tried = (guesses[:1], [*guesses[:1], *runners_up(each.table, guesses)], unnamed[:1])
    return [*(not set(some).isdisjoint(each.targets) for some in tried), guesses[:1] == each.targets[:1]]


def score(title: str, tables: Iterable[Labelled]) -> None:
    found = np.array([hits(each) for each in tables])
    row(title, len(found), *(f"{share:.1%}" for share in found.mean(axis=0)))


def run() -> None:
    use_one_thread()
    header("tables", "number", "guessed", "among the four shown", "without the file's name", "main outcome only")
    score("Rdatasets, not fitted to", from_rdatasets("test"))
    if SHARED.exists():
        score("`../shared/tables/targets`", from_folder(SHARED))
