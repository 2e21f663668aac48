"""How often the effect's 95% interval holds the truth, and what absorbing many groups costs beside pyfixest."""

import time

import numpy as np
import pandas as pd
import pyfixest

from benchmarks.markdown import header, row
from core.analysis import analyse
from core.data.table import Table
from core.evaluate.evaluation import evaluate
from core.fit.covariance import Estimate
from core.questions.effect.estimate import Answer
from core.questions.effect.question import asking_effect_of
from core.spec.spec import Spec
from core.threads import use_one_thread

TABLES = 1_000
ASKED = asking_effect_of(Spec("y").adding("x", "z"), "x")


def estimate(frame: pd.DataFrame, spec: Spec) -> Estimate:
    table = Table.from_frame(frame)
    return Answer(analyse(table, spec, evaluate(table, spec, scored=False))).estimate


def unequal_spread(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    z = rng.normal(size=rows)
    x = 1.0 * (z + rng.normal(size=rows) > 1)
    return pd.DataFrame({"x": x, "z": z, "y": x + z + (1 + 2 * x) * rng.normal(size=rows)})


def clustered(rng: np.random.Generator, groups: int) -> pd.DataFrame:
    """Half of the groups are treated, and a third of the noise is shared within a group."""
    g = np.repeat(np.arange(groups), rng.integers(10, 30, groups))
    z, shared, own = rng.normal(size=len(g)), rng.normal(0, 0.7, groups)[g], rng.normal(size=len(g))
    return pd.DataFrame({"g": g, "x": g % 2, "z": z, "y": g % 2 + z + shared + own})


def panel(rng: np.random.Generator, groups: int) -> pd.DataFrame:
    """Eight years of each group. The feature and the noise both wander, and the group's level confounds."""
    g, year = np.divmod(np.arange(8 * groups), 8)
    x, noise = (rng.normal(size=(groups, 8)).cumsum(axis=1).ravel() for _ in range(2))
    level, z = rng.normal(size=groups)[g] + year / 3, rng.normal(size=len(g))
    return pd.DataFrame({"g": g, "year": year, "x": x + level, "z": z, "y": x + 3 * level + z + noise})


def run() -> None:
    use_one_thread()
    rng = np.random.default_rng(0)
    header("design", "95% intervals hold")
    for name, draw, size, spec in [
        ("100 rows, three times the spread where treated", unequal_spread, 100, ASKED),
        ("8 clusters, half treated", clustered, 8, ASKED.but(group="g")),
        ("50 clusters, half treated", clustered, 50, ASKED.but(group="g")),
        ("12 groups and 8 years absorbed", panel, 12, ASKED.absorbing(["g", "year"])),
        ("50 groups and 8 years absorbed", panel, 50, ASKED.absorbing(["g", "year"])),
    ]:
        found = (estimate(draw(rng, size), spec) for _ in range(TABLES))
        row(name, f"{np.mean([each.low <= 1 <= each.high for each in found]):.1%}")

    frame = pd.DataFrame({name: rng.integers(0, levels, 10**6) for name, levels in (("g", 50_000), ("year", 20))})
    frame = frame.assign(x=rng.normal(size=10**6) + frame.g % 3, z=rng.normal(size=10**6))
    frame["y"] = frame.x + frame.g % 7 + frame.year / 5 + rng.normal(size=10**6)
    times = []
    for _ in range(3):
        started = time.perf_counter()
        theirs = pyfixest.feols("y ~ x + z | g + year", frame, vcov={"CRV1": "g"})
        between = time.perf_counter()
        ours = estimate(frame, ASKED.absorbing(["g", "year"]))
        times.append((time.perf_counter() - between, between - started))
    mine, peer = np.min(times, axis=0)
    gaps = (abs(a / b - 1) for a, b in ((ours.value, theirs.coef()["x"]), (ours.error, theirs.se()["x"])))
    print()
    header("Slopewise", "pyfixest", "ratio", "relative gap in the estimate", "in its error")
    row(f"{mine:.2f} s", f"{peer:.2f} s", f"{mine / peer:.2f}", *(f"{gap:.0e}" for gap in gaps))
