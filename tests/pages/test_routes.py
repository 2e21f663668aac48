"""The same wishes give the same Spec and numbers through the sidebar, the command line and a link."""

import json
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from core.cli.main import run
from core.data.read import read
from core.estimators import ESTIMATORS
from core.spec.link import parse
from core.spec.spec import FamilyName, StandardErrorKind
from tests.pages.reading import headline


class Wish(NamedTuple):
    options: str
    in_link: str
    widgets: tuple  # the key and the value of each widget that is set


def wish(key, value, widget=None, shown=None):
    return Wish(f"--{key} {value}", f"{key}={value}", ((widget or key, shown or value),))


# At most one of each line is drawn. A line can rule out those below it, but not those above.
CHOICES = [
    [
        Wish("--effect t", "effect=t", (("question", "know the effect of"), ("effect", "t"))),
        Wish("--effect x", "effect=x", (("question", "know the effect of"), ("effect", "x"))),
        Wish("--time day --ahead 5", "time=day&ahead=5", (("question", "forecast"), ("ahead", 5))),
    ],
    [wish("family", "poisson", shown=FamilyName.POISSON)],
    [wish("estimator", name, shown=ESTIMATORS[name]) for name in ("ridge", "huber")],
    [wish("penalty", 0.5)],
    [wish("exposure", "w"), wish("weights", "w")],
    [wish("group", "shop")],
    [Wish("--together", "together=yes", (("together", True),))],
    [Wish("--fill", "fill=yes", (("fill", True),))],
    [wish("se", kind, "errors", StandardErrorKind(kind)) for kind in ("classical", "hc1")],
    [Wish("--test-size 0.3", "test=0.3", (("test_size", 0.3),))],
    [wish("confidence", 0.9)],
    [Wish("--degree x=2", "degree=x:2", (("degree x", 2),))],
]
MODEL = "--target y --features t x z"


@pytest.fixture
def file(tmp_path):
    rng, rows = np.random.default_rng(3), 120
    frame = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=rows), "shop": rng.choice(list("abcdef"), rows)})
    frame = frame.assign(t=rng.integers(0, 2, rows), w=rng.uniform(1, 3, rows).round(2))
    frame = frame.assign(x=rng.normal(size=rows).round(3), z=rng.normal(size=rows).round(3))
    frame["y"] = rng.poisson(np.exp(2 + 0.3 * frame.t + 0.2 * frame.x))
    frame.assign(z=frame.z.mask(frame.index % 40 == 7)).to_csv(path := tmp_path / "table.csv", index=False)
    return path


def set_widget(app, key, value):
    """Returns whether the page offers that value."""
    widgets = [*app.selectbox, *app.multiselect, *app.number_input, *app.checkbox]
    widget = next((each for each in widgets if each.key == key), None)
    if widget is None or (widget.type == "selectbox" and widget.format_func(value) not in widget.options):
        return False
    assert not widget.set_value(value).run().exception
    return True


def fitted(capsys, *arguments):
    status, printed = run(["fit", *map(str, arguments), "--json"]), capsys.readouterr()
    return json.loads(printed.out) if status == 0 else None, printed.err


@pytest.mark.parametrize("seed", range(10))
def test_every_route_gives_the_same_answer(open_page, file, capsys, seed):
    rng = np.random.default_rng(seed)
    drawn = [line[rng.integers(len(line))] for line in CHOICES if rng.random() < 0.65]
    app = open_page(file=file.read_bytes())
    assert set_widget(app, "target", "y")
    options, query = MODEL, "?v=1&target=y&feature=t&feature=x&feature=z"
    for each in [*drawn[:1], None, *drawn[1:]] if drawn[0] in CHOICES[0] else [None, *drawn]:
        if each is None:  # the features come after the question, which chooses its own
            assert set_widget(app, "features", ["t", "x", "z"])
        elif all(set_widget(app, key, value) for key, value in each.widgets):
            options, query = f"{options} {each.options}", f"{query}&{each.in_link}"
        else:
            # What the sidebar does not offer is refused on the command line, and reported in a link.
            assert "Leave out --" in fitted(capsys, file, *options.split(), *each.options.split())[1]
            assert "is off" in parse(f"{query}&{each.in_link}")[0].reconciled()[1][0]

    by_options, by_link = fitted(capsys, file, *options.split())[0], fitted(capsys, file, "--link", query)[0]
    on_page = app.session_state.link.spec
    assert on_page == parse(query)[0].spec == parse(by_options["link"])[0].spec
    assert by_options == by_link
    answerer = on_page.question.answerer
    result = answerer.answer(read(file.read_bytes()).table, on_page)
    assert [c["estimate"] for c in answerer.record(result)["coefficients"]] == [
        c["estimate"] for c in by_link["coefficients"]
    ]
    assert run(["fit", str(file), *options.split()]) == 0
    assert capsys.readouterr().out.splitlines()[0] == headline(app)


def test_a_link_that_fills_gaps_for_an_effect_opens_without_that_and_says_so(open_page):
    app = open_page(query="v=1&sample=cars&target=mpg&feature=weight&feature=horsepower&effect=weight&fill=yes")
    assert not app.session_state.link.spec.fill and "Gaps are not filled" in app.warning[0].value
