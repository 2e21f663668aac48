"""Short ways to make tables and specs, and to read an analysis."""

import os
import re
import unicodedata

import numpy as np
import pandas as pd
import pytest

from core.data.table import Table
from core.spec.link import parse

RNG = np.random.default_rng(0)  # conftest.py rewinds it before each test


def noise(rows=100):
    return RNG.normal(size=rows)


def table_of(frame=None, **columns):
    return Table.from_frame(pd.DataFrame(columns) if frame is None else frame)


def spec_of(target, features, more=""):
    """`more` is written as in a link."""
    link, problems = parse("&".join([f"?target={target}", *(f"feature={f}" for f in features.split()), more]))
    assert not problems
    return link.spec


def raw(analysis, what="value"):
    return np.array([getattr(c.raw, what) for c in analysis.coefficients])


def standardized(analysis, what="value"):
    return np.array([getattr(c.standardized, what) for c in analysis.coefficients])


def mixed_frame(seed=0, rows=120):
    """Numbers, a category, a date, groups and weights, with a target that uses them."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": rng.normal(5, 2, rows),
            "b": rng.lognormal(1, 0.5, rows),
            "kind": rng.choice(["p", "q", "r"], rows, p=[0.55, 0.25, 0.2]),
            "day": pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.permutation(5 * rows)[:rows], "D"),
            "team": rng.integers(0, 12, rows),
            "w": rng.uniform(0.5, 3, rows),
        }
    )
    frame["y"] = 30 + 2 * frame.a - frame.b + 3 * (frame.kind == "q") + rng.normal(size=rows) * (1 + frame.b / 3)
    return frame


def monthly_frame(months=72, seed=0, ahead=0):
    """Sales with a trend, a December peak of 300, and 4 more for each unit of last month's advertising."""
    rng = np.random.default_rng(seed)
    dates, ads = (
        pd.date_range("2018-01-01", periods=months + ahead, freq="MS"),
        rng.uniform(10, 60, months + ahead).round(),
    )
    sales = (
        800
        + 3 * np.arange(len(dates))
        + 300 * (dates.month == 12)
        + 4 * np.roll(ads, 1)
        + rng.normal(0, 15, len(dates))
    )
    return pd.DataFrame(
        {"month": dates, "ads": ads, "sales": np.where(np.arange(len(dates)) < months, sales.round(), np.nan)}
    )


def unavailable(reason):
    """Skips a test that lacks an outside file or program. Under CI nothing may be missing, so it fails there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def as_printed(equation, frame, rare=None):
    """Works out the right side of a printed equation for each row, as a reader with a calculator would."""
    text = equation.partition(" = ")[2].translate(str.maketrans("−×", "-*"))
    text = re.sub(r"(?<=\d),(?=\d)", "", text)
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "**" + unicodedata.normalize("NFKC", power[0]), text)
    text = re.sub(r"\[(\w+) (month|weekday) = (\w+)\]", r"(\2('\1') == '\3')", text)
    text = re.sub(r"\[(\w+) = \(blank\)\]", r"\1.isna()", text)
    text = re.sub(
        r"\[(\w+) = \(other\)\]",
        lambda found: repr(np.isin(frame[found[1]], rare[found[1]]).tolist()).join(("array(", ")")),
        text,
    )
    text = re.sub(r"\[(\w+) = (\w+)\]", r"(\1.astype(str) == '\2')", text)
    days = {name: (frame[name] - pd.Timestamp(0)).dt.days for name in frame.select_dtypes("datetime")}
    functions = {"month": lambda name: frame[name].dt.month_name(), "weekday": lambda name: frame[name].dt.day_name()}
    return eval(text, {**frame, **days, **functions, "array": np.array, "log": np.log, "max": np.maximum})
