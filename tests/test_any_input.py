"""Random tables and settings, through everything. The only outcomes are a result or one of our own errors."""

import json
import os
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from core.analysis import analyse
from core.cli.main import run
from core.data.read import read
from core.errors import SlopewiseError
from core.estimators import ESTIMATORS
from core.spec.link import Link, Source, apply
from core.spec.spec import StandardErrorKind
from tests.pages.conftest import open_page  # noqa: F401
from tests.pages.reading import words

# SLOPEWISE_FUZZ=2000 tries more.
ROUNDS = int(os.environ.get("SLOPEWISE_FUZZ", "60"))
NAMES = ["a", "b.c", "it's", 'q"x', "![](x)", "=1+1", "x:y", "x\\", "<b>", "{0}", "image", "é語", "row", "y", "note"]
LEAKED = re.compile(r"\b(nan|inf|None(?! of))\b")


def random_column(rng, rows):
    normal = rng.normal(size=rows)
    makers = [
        *4 * [lambda: normal],
        *2 * [lambda: np.exp(2 * normal)],
        *2 * [lambda: rng.choice(["p", "q", "=r", "<i>s"][: rng.integers(1, 5)], rows)],
        lambda: rng.integers(0, rng.choice([1, 2, 3, 10]), rows),
        lambda: normal * 10.0 ** rng.choice([-40, -9, 9, 40]),
        lambda: 1e14 + (10 * normal).round(),
        lambda: np.where(np.arange(rows) == rows // 2, rng.choice([1, 1e12]), normal * rng.integers(2)),
        lambda: np.arange(rows),
        lambda: np.arange(rows) * 2.5 + 1,
        lambda: normal.cumsum(),
        lambda: [f"name {i}" for i in range(rows)],
        lambda: (
            pd.Timestamp("2020-01-01")
            + pd.to_timedelta(rng.integers(0, rng.choice([3, 900]), rows), "Dh"[rng.integers(2)])
        ),
    ]
    values = pd.Series(makers[rng.integers(len(makers))]())
    return values.mask(rng.random(rows) < rng.choice([0, 0, 0, 0.05, 0.4]))


def random_case(seed):
    """A Parquet file, and a link with settings that may or may not suit it."""
    rng = np.random.default_rng(seed)
    rows, names = (
        rng.choice([3, 5, 12, 30, 30, 60, 60, 60, 120, 120, 120, 120]),
        [str(n) for n in rng.permutation(NAMES)[: rng.integers(3, 8)]],
    )
    frame = pd.DataFrame({name: random_column(rng, rows) for name in names})
    numbers = frame.select_dtypes("number")
    careless = rng.random() < 0.15  # then settings go to any column, whether or not they suit it
    if not careless:
        frame[names[0]] = 20 + numbers.iloc[:, 1:3].sum(axis=1) + rng.choice([0, 1, 1, 1]) * rng.normal(size=rows)
    data = frame.to_parquet()

    def some(count=1, among=names[1:]):
        return ":".join(re.sub(r"([\\:])", r"\\\1", str(name)) for name in rng.choice(among, count))

    features = names[1 : rng.integers(2, len(names) + 1)]
    unique = [name for name in features if frame[name].dtype == "str" and frame[name].nunique() > 4]
    features = [name for name in features if careless or name not in unique] or features
    features = features if careless or rows > 5 else features[:1]
    numeric = [name for name in names if careless or name in numbers or name == names[0]]
    positive = [name for name in numeric if careless or (frame[name] > 0).all()]
    bendable = [name for name in features if name in numeric]
    choices = [
        *[("log", name) for name in positive[:2]],
        *[("category", name) for name in features if careless or frame[name].nunique() <= 10][:1],
        *[(flag, name) for flag in ("month", "weekday") for name in frame.select_dtypes("datetime")],
        *[(role, str(rng.choice(names[1:]))) for role in ("group", "cluster")],
        *[("weights", name) for name in positive[-1:]],
        *[("time", name) for name in numeric[-1:]],
        *[(switch, "yes") for switch in ("fill", "fill", "together", "train-only")],
        *[(switch, "no") for switch in ("intercept", "shuffle")],
        *[("estimator", str(rng.choice(list(ESTIMATORS.values())))) for _ in range(2)],
        *[("interact", some(2, features)) for _ in range(3)],
        *[
            (str(rng.choice(["degree", "spline"])), f"{some(1, bendable)}:{rng.choice([2, 3, 10])}")
            for _ in bendable[:2]
        ],
        ("se", str(rng.choice(list(StandardErrorKind)))),
        ("test", str(rng.choice([0, 0.01, 0.5, 0.9]))),
        ("folds", str(rng.choice([2, 20]))),
        ("penalty", str(rng.choice([1e-9, 1e9]))),
        *[("keep", f"{some(1, [name])}:p:q:1") for name in names if careless or frame[name].eq("p").any()][:1],
        ("range", f"{some(1, numeric)}:0:"),
        ("leave-out", "1,3"),
        ("at", f"{some()}:{rng.choice(['0', '-1e300', 'p', '2020-02-02'])}"),
        ("pin.target", str(rng.choice(names))),
    ]
    link = Link(Source.upload(read(data).fingerprint))
    picked = [choices[i] for i in rng.choice(len(choices), rng.integers(0, 6))]
    for setting in [("target", names[0]), *(("feature", name) for name in features), *picked]:
        with suppress(SlopewiseError):
            link = apply(link, *setting)
    if link.pin:
        link = link.but(pin=link.pin.with_features(name for name in names[:3] if name != link.pin.target))
    return data, link


def test_most_cases_are_fitted_and_some_are_refused():
    fitted = 0
    for data, link in map(random_case, range(60)):
        with suppress(SlopewiseError):
            fitted += bool(analyse(read(data).table, link.spec))
    assert 45 <= fitted < 60


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_the_command_line_and_the_exports(seed, tmp_path, capsys):
    data, link = random_case(seed)
    (file := tmp_path / "table.parquet").write_bytes(data)
    fit = ["fit", str(file), "--link", link.query()]
    if run([*fit, "--predict", str(file), "--json"]):
        assert capsys.readouterr().err.count("\n") == 1
        return
    assert len(json.loads(capsys.readouterr().out)["predictions"]) == len(read(data).table)
    exports = ["--report", str(tmp_path / "r.html"), "--script", str(tmp_path / "s.py")] if seed % 5 == 0 else []
    status = run([*fit, *exports])
    out, err = capsys.readouterr()
    assert status == 0 or "did not converge" in err  # such a fit gets no script
    assert not LEAKED.search(out)


@pytest.mark.parametrize("seed", range(ROUNDS // 2))
def test_every_page(seed, open_page):  # noqa: F811
    data, link = random_case(10_000 + seed)
    page = ["model", "diagnostics", "predict", "explore", "compare", "data"][seed % 6]
    assert not LEAKED.search(words(open_page(page, link.query(), file=data)))
