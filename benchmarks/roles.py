"""The first answer: how often its unit is right, how often its intervals hold, and what finding the roles costs."""

from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.labelled import rdataset
from benchmarks.markdown import header, row
from benchmarks.timing import timed
from core.analysis import analyse
from core.checks.run import findings
from core.data.read import read
from core.data.table import Table
from core.questions.effect.estimate import Answer
from core.resolve import Wishes, resolve
from core.roles.choosing import unit_of
from core.roles.roles import roles_of
from core.threads import use_one_thread

RUNS = 1_000


def units() -> None:
    labels = pd.read_csv(Path(__file__).with_name("usual_units.csv"), keep_default_na=False)
    header("tables", "number", "with a unit", "right", "misses")
    for name, some in labels.groupby("set", sort=False):
        misses = []
        for each in some.itertuples():
            table = rdataset(each.package, each.name)
            found = unit_of(table, resolve(table, Wishes(stated=(("target", each.target),))).spec) or ""
            if found not in each.unit.split("|"):
                misses.append(f"{each.name}: {found or 'none'} for {each.unit or 'none'}")
        row(name, len(some), (some.unit != "").sum(), f"{1 - len(misses) / len(some):.1%}", "; ".join(misses))


def _grouped(rng: np.random.Generator, groups: int, between: float, alike: float) -> pd.DataFrame:
    """`between` is the share of x's variance that is between groups, and `alike` that of the noise. The slope is 1."""
    group = rng.permutation(np.repeat(np.arange(groups), rng.integers(8, 17, groups)))

    def mixed(share: float) -> np.ndarray:
        return share**0.5 * rng.normal(size=groups)[group] + (1 - share) ** 0.5 * rng.normal(size=len(group))

    frame = pd.DataFrame({"g": group + 1, "x": mixed(between), "z": mixed(0)})
    return frame.assign(y=frame.x + frame.z + mixed(alike))


def _holds(frame: pd.DataFrame) -> bool:
    table = Table.from_frame(frame)
    spec = resolve(table, Wishes(stated=(("target", "y"), ("effect", "x")))).spec
    estimate = Answer(analyse(table, spec)).estimate
    return estimate.low < 1 < estimate.high


def coverage() -> None:
    designs: dict[str, Callable[[np.random.Generator], pd.DataFrame]] = {
        "10 groups, x set for each group": lambda rng: _grouped(rng, 10, 1, 0.3),
        "10 groups, x varies within them too": lambda rng: _grouped(rng, 10, 0.5, 0.3),
        "50 groups, x set for each group": lambda rng: _grouped(rng, 50, 1, 0.3),
        "50 groups, x varies within them too": lambda rng: _grouped(rng, 50, 0.5, 0.3),
        "a column of 10 codes that groups nothing": lambda rng: _grouped(rng, 10, 0, 0),
        "no such column": lambda rng: _grouped(rng, 10, 0, 0).drop(columns="g"),
    }
    header("design", "95% intervals hold")
    for name, make in designs.items():
        rng = np.random.default_rng(0)
        row(name, f"{np.mean([_holds(make(rng)) for _ in range(RUNS)]):.1%}")


def _orders(rows: int, grouped: bool) -> bytes:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 10)).round(3)).add_prefix("x")
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 700, rows), "D")
    frame["customer"], frame["items"] = rng.integers(1, rows // 5, rows), rng.poisson(2, rows)
    frame["shop"], frame["age"] = rng.choice(list("ABCDEFGHIJKL"), rows), rng.integers(18, 80, rows)
    frame["sales"] = (frame.x0 + frame.x1 + rng.normal(size=rows)).round(2)
    return (frame if grouped else frame.drop(columns="customer")).to_csv(index=False).encode()


def _stages(data: bytes) -> tuple[float, float]:
    """Returns the seconds for the roles and the choice of rows, and for all else from the bytes to a checked answer."""
    reading, table = timed(lambda: read(data).table)
    roles, _ = timed(lambda: roles_of(table))
    choosing, _ = timed(lambda: resolve(table, Wishes(choose_rows=False)))
    again, _ = timed(lambda: resolve(table, Wishes(choose_rows=False)))
    with_rows, found = timed(lambda: resolve(table, Wishes()))
    answering, _ = timed(lambda: findings(analyse(table, found.spec)))
    return roles + max(0, with_rows - again), reading + choosing + answering


def speed() -> None:
    header("rows", "with a unit", "the roles", "reading, choosing, fitting and checking", "ratio")
    for (rows, repeats), grouped in product(((1_000, 15), (1_000_000, 3)), (True, False)):
        data = _orders(rows, grouped)
        roles, rest = np.median([_stages(data) for _ in range(repeats)], axis=0)
        row(f"{rows:,}", "yes" if grouped else "no", f"{roles:.3f} s", f"{rest:.3f} s", f"{roles / rest:.2f}")


def run() -> None:
    use_one_thread()
    units()
    speed()
    coverage()
