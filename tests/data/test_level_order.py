"""Levels are shown in the order that a reader expects."""

import numpy as np
import pandas as pd
import pytest

from core.analysis import analyse
from core.data.level_order import reading_order
from core.data.table import Table
from core.explain.curves import effect_curve
from core.explain.effects import Effects
from core.explore.summary import summary
from core.explore.view import view_of
from core.spec.link import Explored
from core.spec.spec import Spec


@pytest.mark.parametrize(
    "expected",
    [
        ["Low", "Medium", "High", "Very_High"],
        ["S", "M", "L", "XL"],
        ["L", "M", "H"],
        ["Strongly disagree", "Disagree", "Agree", "Strongly agree", "Don't know"],
        ["Jan", "Feb", "Sept", "Dec"],
        ["Tues", "Thur", "Fri", "Sun"],
        ["before", "after"],
        ["Week 2", "Week 9", "Week 10"],
        ["Control", "T2", "T10"],
        ["Under 18", "18-24", "25-64", "65+", "Unknown"],
        ["<$5,000", "$5,000-$9,999", "$10,000-$24,999", ">$25,000"],
        ["A-1", "A-2", "A-10", "B-1"],
        ["Bergen", "Low Fell", "Oslo"],
        ["F", "M"],
    ],
)
def test_alphabetical_levels_are_put_in_the_order_for_reading(expected):
    labels = sorted(expected, key=str.lower)
    assert [labels[place] for place in reading_order(labels)] == expected


@pytest.mark.parametrize(
    "labels", [["-2", "-1", "0.5", "10"], ["1e-05", "0.1"], ["2020-01-31", "2020-02-01"], ["z1", "b2", "a3"], []]
)
def test_levels_that_have_an_order_keep_it(labels):
    assert reading_order(labels).tolist() == list(range(len(labels)))


def test_pictures_and_summaries_keep_each_figure_with_its_level():
    rng, means = np.random.default_rng(0), {"Low": 1.0, "Medium": 2.0, "High": 7.0}
    frame = pd.DataFrame({"dose": rng.choice(list(means), 90)})
    frame["y"] = frame["dose"].map(means) + rng.normal(size=90)
    table, expected = Table.from_frame(frame), frame.groupby("dose")["y"].mean()[list(means)]

    lines = effect_curve(Effects(analyse(table, Spec("y").adding("dose"))), "dose").lines
    groups = summary(view_of(table, np.arange(90), Explored("dose", "y")))
    assert lines["x"].tolist() == groups["dose"].tolist() == list(means)
    np.testing.assert_allclose([lines["y"], groups["Mean"]], [expected, expected])
