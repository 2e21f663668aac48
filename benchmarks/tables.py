"""Seeded tables to measure on."""

import numpy as np
import pandas as pd


def linear(rows: int, features: int, levels: int = 0, seed: int = 0) -> pd.DataFrame:
    """Correlated features in mixed units, half of which matter; and a category if `levels` is given."""
    rng = np.random.default_rng(seed)
    common, target, columns = rng.normal(size=rows), rng.normal(size=rows), {}
    for place in range(features):
        values = rng.normal(size=rows) + 0.5 * common
        columns[f"x{place}"] = 100 + values * 10.0 ** (place % 4 - 1)
        target += values * (place % 2) / 3
    frame = pd.DataFrame(columns)
    if levels:
        codes = rng.integers(levels, size=rows)
        frame["kind"] = pd.Categorical.from_codes(codes, [f"level {k}" for k in range(levels)])
        target += rng.normal(size=levels)[codes]
    return pd.concat([frame, pd.Series(target, name="y")], axis=1)


def orders(rows: int, seed: int = 0) -> pd.DataFrame:
    """Returns eight numbers and four categories, which make 212 terms, with customers, days and two targets."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 8)).round(2), columns=[f"x{place}" for place in range(8)])
    signal = frame.sum(axis=1).to_numpy()
    for name, levels in zip("abcd", (5, 12, 40, 150), strict=True):
        codes = random.integers(0, levels, rows)
        frame[name] = pd.Categorical.from_codes(codes, [f"{name}{level}" for level in range(levels)])
        signal = signal + random.normal(size=levels)[codes]
    customers = random.integers(0, rows // 10, rows)
    y = (signal + random.normal(size=rows // 10)[customers] + random.standard_t(4, rows)).round(2)
    return frame.assign(customer=customers, day=random.integers(0, 1_000, rows), y=y, yes=1 * (y > 0))
