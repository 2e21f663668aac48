"""Each shaping step on a million rows, against the plain pandas call."""

from collections.abc import Callable
from timeit import repeat

import numpy as np
import pandas as pd

from benchmarks.markdown import header, row
from core.data.read import Dataset
from core.data.table import Table
from core.shape.base import Files
from core.shape.run import shaped
from core.spec.reading import Reading
from core.spec.steps import Join, OneRowEach, OtherFile, ShapingStep, Stack, Unpivot

ROWS = 1_000_000
OTHER = OtherFile("0" * 12)


def _compare(name: str, step: ShapingStep, frames: list[pd.DataFrame], plain: Callable[..., object]) -> None:
    """Both start from the same typed columns. Slopewise's time includes finding the key, and all that it says."""
    frames = [Table.from_frame(frame).frame() for frame in frames]

    def ours() -> None:
        first, *_, last = (Dataset(Table.from_frame(frame), "") for frame in (*frames, frames[-1]))
        shaped(first, (step,), Files({"": "a", OTHER.fingerprint: "b"}, lambda *_: last, Reading(), ""))

    def typing() -> None:
        for frame in (*frames, frames[-1]):
            Table.from_frame(frame)

    own, typed, theirs = (min(repeat(work, number=1, repeat=5)) for work in (ours, typing, lambda: plain(*frames)))
    row(name, f"{own - typed:.3f} s", f"{theirs:.3f} s", f"{(own - typed) / theirs:.2f}")


def run() -> None:
    rng = np.random.default_rng(0)
    orders = pd.DataFrame(rng.normal(size=(ROWS, 8))).add_prefix("x")
    header("step", "Slopewise", "pandas", "ratio")
    for name, count, as_key in (
        ("join by 100,000 numbers", 100_000, np.asarray),
        ("join by 100,000 words", 100_000, lambda ids: "C" + pd.Series(ids).astype("str")),
        ("join by a million numbers", ROWS, np.asarray),
    ):
        customers = (
            pd.DataFrame(rng.normal(size=(count, 4))).add_prefix("z").assign(customer=as_key(rng.permutation(count)))
        )
        frames = [orders.assign(customer=as_key(rng.integers(0, count, ROWS))), customers]
        _compare(name, Join(OTHER), frames, lambda left, right: left.merge(right, "left", "customer"))
    orders["customer"] = rng.integers(0, 100_000, ROWS)
    _compare("stack two halves", Stack(OTHER), [orders[::2], orders[1::2]], lambda *halves: pd.concat(halves))
    _compare("one row for each", OneRowEach(("customer",)), [orders], lambda frame: frame.groupby("customer").sum())
    months = pd.date_range("2020", periods=50, freq="MS").strftime("%b %Y")
    wide = pd.DataFrame(rng.normal(size=(ROWS // 50, 50)), columns=months).assign(item=range(ROWS // 50))
    _compare("unpivot 50 months", Unpivot(), [wide], lambda frame: frame.melt("item"))
