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


ORDER_NUMBERS = [f"x{k}" for k in range(8)]
ORDER_LEVELS = {"channel": 5, "region": 12, "city": 40, "product": 150}
ORDER_FEATURES = [*ORDER_NUMBERS, *ORDER_LEVELS]


def orders(rows: int, seed: int = 0, levels: dict[str, int] = ORDER_LEVELS) -> pd.DataFrame:
    """Returns orders with 8 numbers and some categories, from customers with ten each. Two numbers have 1% of gaps.

    The targets are an `amount`, a yes or no (`returned`) and a count (`items`).
    """
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 8)).round(2), columns=ORDER_NUMBERS)
    signal = frame.to_numpy() @ np.linspace(0.2, 1, 8)
    for name, size in levels.items():
        shares = 1 / np.sqrt(np.arange(1, size + 1))
        codes = rng.choice(size, rows, p=shares / shares.sum())
        frame[name] = pd.Categorical.from_codes(codes, [f"{name} {k}" for k in range(size)])
        signal += rng.normal(0, 0.5, size)[codes]
    frame["customer"] = rng.integers(0, rows // 10, rows)
    signal += rng.normal(0, 0.5, rows // 10)[frame["customer"]]
    frame["amount"] = (50 + 5 * (signal + rng.standard_t(6, rows))).round(2)
    frame["returned"] = (signal / 2 - 1 > rng.logistic(size=rows)).astype(int)
    frame["items"] = rng.poisson(np.exp(0.5 + signal / 5))
    for name in ORDER_NUMBERS[-2:]:
        frame.loc[rng.random(rows) < 0.01, name] = np.nan
    return frame


def shops(count: int, unit: str, periods: int, seed: int = 0) -> pd.DataFrame:
    """Returns the sales of some shops, by `day`. They drift, and follow the year and the week."""
    rng, days = np.random.default_rng(seed), pd.date_range("2015-01-01", periods=periods, freq=unit)
    seasons = 0.2 * np.sin(2 * np.pi * days.day_of_year / 365) + 0.3 * (days.day_of_week > 4) * (unit == "D")
    frames = []
    for shop in range(count):
        logs = rng.normal(6, 1) + rng.normal(0, 0.1 / np.sqrt(periods), periods).cumsum() + rng.normal(0, 0.05, periods)
        frames.append(pd.DataFrame({"day": days, "shop": f"shop {shop}", "sales": np.exp(logs + seasons)}))
    return pd.concat(frames)
