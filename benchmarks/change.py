"""The question of a change: how often its intervals hold, and its speed beside pyfixest's `did2s`."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.markdown import header, row
from benchmarks.timing import timed
from core.data.table import Table
from core.questions.change.answer import change
from core.questions.change.question import ChangeQuestion
from core.spec.spec import Spec
from core.threads import use_one_thread

RUNS = 500
SPEC = Spec("y", time="period", group="shop", question=ChangeQuestion("on"))


def panel(rng: np.random.Generator, groups: int, periods: int, starts: list[int], rows: int = 1) -> pd.DataFrame:
    """Returns shops of which the first change at `starts`, by an `effect` that grows.

    With one row for each period, a shop's errors persist (AR(1), 0.7). With more, the rows are independent.
    """
    shop, period = np.divmod(np.arange(groups * periods).repeat(rows), periods)
    since = period - np.append(starts, np.full(groups - len(starts), periods))[shop]
    errors = lfilter([1], [1, -0.7], rng.normal(size=(groups, periods + 20)))[:, 20:].ravel()
    noise = errors if rows == 1 else rng.normal(size=len(shop)) * (1 + shop % 2)
    shared = rng.normal(0, 0.5, periods).cumsum() if groups > 1 else 0.1 * np.arange(periods)
    effect = (since >= 0) * (2 + 2 * since / periods)
    y = 50 + rng.normal(0, 3, groups)[shop] + shared[period] + effect + noise
    return pd.DataFrame({"shop": shop, "period": period, "on": 1 * (since >= 0), "effect": effect, "y": y})


DESIGNS: dict[str, Callable[[np.random.Generator], pd.DataFrame]] = {
    "20 of 40 groups, at once": partial(panel, groups=40, periods=12, starts=[6] * 20),
    "12 of 24, at four times": partial(panel, groups=24, periods=12, starts=[4, 6, 8, 10] * 3),
    "6 of 30, at once": partial(panel, groups=30, periods=12, starts=[6] * 6),
    "all 30, at three times": partial(panel, groups=30, periods=12, starts=[3, 6, 9] * 10),
    "different rows, in two groups": partial(panel, groups=2, periods=4, starts=[2], rows=40),
    "1 of 30": partial(panel, groups=30, periods=12, starts=[6]),
    "2 of 30": partial(panel, groups=30, periods=12, starts=[5, 8]),
    "one series of 72 periods": partial(panel, groups=1, periods=72, starts=[54]),
    "one series of 36 periods": partial(panel, groups=1, periods=36, starts=[24]),
}


def holds(frame: pd.DataFrame) -> bool:
    found = change(Table.from_frame(frame), SPEC).effect
    return bool(found.low <= frame["effect"][frame["on"] == 1].mean() <= found.high)


def run() -> None:
    import pyfixest

    rng = np.random.default_rng(0)
    use_one_thread()
    header("a million rows", "Slopewise, with its checks", "`did2s`", "ratio", "relative gap in the estimate")
    for groups, periods, rows in ((20, 20, 2), (200, 50, 100), (50_000, 20, 1), (1_000, 1_000, 1)):
        frame = panel(rng, groups, periods, rng.integers(periods // 4, periods, groups // 2).tolist(), rows)
        ours, found = timed(partial(change, Table.from_frame(frame), SPEC))
        name = f"{groups:,} groups × {periods:,} periods"
        if rows == 1:  # `did2s` writes out a column for each group and period
            row(name, f"{ours:.1f} s", "not run", "", "")
            continue
        theirs, fit = timed(partial(pyfixest.did2s, frame, "y", "~ 0 | shop + period", "~ on", "on", "shop"))
        if len(frame) > 100_000:  # the first only loads the libraries
            gap = abs(found.effect.value / fit.coef().iloc[-1] - 1)
            row(name, f"{ours:.1f} s", f"{theirs:.1f} s", f"{ours / theirs:.2f}", f"{gap:.0e}")
    print()
    header("changed", "95% intervals hold")
    for name, design in DESIGNS.items():
        row(name, f"{np.mean([holds(design(rng)) for _ in range(RUNS)]):.1%}")
