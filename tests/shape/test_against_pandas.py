"""Each step gives what pandas gives, on random tables."""

import numpy as np
import pandas as pd
import pytest

from core.spec.spec import Combine, PeriodName
from core.spec.steps import DateFrom, Join, OneRowEach, Stack, Unpivot
from tests.shape.making import SECOND, THIRD, plain, shape

pytestmark = pytest.mark.parametrize("seed", range(12))


def orders(rng, rows=None):
    rows = rows or rng.integers(30, 200)
    frame = pd.DataFrame(
        {
            "shop": rng.choice(["north", "south", "east", "west", "port"], rows),
            "lane": rng.integers(101, 106, rows) * 1.0,
            "day": pd.Timestamp("2023-11-01") + pd.to_timedelta(rng.integers(0, 200, rows), "D"),
            "sales": rng.integers(-400, 400, rows) / 4,
        }
    )
    return frame.mask(rng.random(frame.shape) < [0.05, 0.05, 0, 0.1])


def test_join(seed):
    rng = np.random.default_rng(seed)
    left, key = orders(rng), [["shop"], ["lane"], ["shop", "lane"], ["day"]][seed % 4]
    right = orders(rng)[key].dropna().drop_duplicates().sample(frac=0.8, random_state=seed)
    right = right.assign(staff=rng.normal(size=len(right)).round(3), kind=rng.choice(["big", "small"], len(right)))
    found = shape(left, Join(SECOND, tuple((name, name) for name in key)), others=[right]).table.frame()
    assert plain(found) == plain(left.merge(right, "left", key))


def test_stack(seed):
    rng = np.random.default_rng(seed)
    frames = [orders(rng), orders(rng).sample(3, axis=1, random_state=seed), orders(rng).assign(extra=1.5)]
    expected = pd.concat([frame.assign(file=f"{name}.csv") for name, frame in zip("abc", frames, strict=True)])
    found = shape(frames[0], Stack(SECOND), Stack(THIRD), others=frames[1:]).table.frame()
    assert plain(found) == plain(expected[list(found)])


def test_unpivot(seed):
    rng = np.random.default_rng(seed)
    months = pd.date_range("2022-03-01", periods=rng.integers(4, 30), freq="MS")
    names = months.strftime(["%b %Y", "%Y-%m", "%b-%y", "%Y-%m-%d", "sales %B %Y", "%d.%m.%Y"][seed % 6])
    wide = pd.DataFrame(rng.normal(50, 9, (4, len(months))).round(2), columns=names).mask(lambda cells: cells > 65)
    wide.insert(0, "product", ["tea", "jam", "oil", "rye"])
    expected = wide.set_axis(["product", *months], axis=1).melt("product", ignore_index=False).sort_index(kind="stable")
    assert plain(shape(wide, Unpivot()).table.frame()) == plain(expected)


def test_date_from(seed):
    days = orders(np.random.default_rng(seed)).day
    parts, expected = [
        ({"year": days.dt.year, "month": days.dt.month, "day": days.dt.day}, days),
        ({"year": days.dt.year, "month": days.dt.month_name()}, days.dt.to_period("M").dt.start_time),
        ({"year": days.dt.year, "part": "Q" + days.dt.quarter.astype(str)}, days.dt.to_period("Q").dt.start_time),
        (dict(days.dt.isocalendar()[["year", "week"]].items()), days.dt.to_period("W").dt.start_time),
    ][seed % 4]
    assert shape(pd.DataFrame(parts), DateFrom(tuple(parts))).table["date"].values.tolist() == expected.tolist()


def test_one_row_each(seed):
    frame = orders(np.random.default_rng(seed), 200).drop(columns="lane")
    by, how = [("shop",), ("day",), ("shop", "day")][seed % 3], list(Combine)[seed % 2]
    found = shape(frame, OneRowEach(by, how, PeriodName.MONTH if "day" in by else None)).table.frame()
    within = frame.assign(day=frame.day.dt.to_period("M").dt.start_time).groupby(list(by)).sales
    expected = pd.concat([within.sum(min_count=1) if how == "sum" else within.mean(), within.size()], axis=1)
    assert sorted(plain(found), key=str) == sorted(plain(expected.astype(float).reset_index()), key=str)
