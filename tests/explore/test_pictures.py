"""Each picture of the Explore page, and whether its sentence is true of it."""

import numpy as np
import pandas as pd
import pytest

from core.explore import pictures
from core.explore.modelling import model_settings
from core.explore.summary import summary
from core.explore.view import groupings, view_of
from core.resolve import Wishes, resolve
from core.share.report.pictures import as_png
from core.spec.link import Explored
from tests.making import table_of

RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, 300)
MADE = pd.DataFrame({"x": X, "u": X**2 + RNG.normal(0, 0.1, 300), "noise": RNG.normal(size=300)}).assign(
    day=pd.date_range("2020-01-01", periods=300, freq="D"),
    growth=np.exp(np.arange(300) / 40 + RNG.normal(0, 0.1, 300)) - 1.5,
    bought=np.where(RNG.uniform(-1, 1, 300) < X, "yes", "no"),
    far=np.r_[RNG.normal(size=299), 500],
    out=np.r_[RNG.normal(size=299), 500],
)


def view(table, up, across, colour="", panels="", logs=()):
    return view_of(table, np.arange(len(table)), Explored(across, up, colour, panels), frozenset(logs))


@pytest.mark.parametrize(
    ("up", "across", "kind", "words"),
    [
        ("u", "x", "Scatter", "u falls until about"),
        ("noise", "x", "Scatter", "no clear pattern"),
        ("out", "far", "Scatter", "A few far-out rows"),
        ("growth", "day", "Timeline", "Over time, growth stays level until about 2020-0"),
        ("bought", "x", "Shares", "the share with bought = yes rises"),
        ("x", "bought", "Boxes", "highest for “yes”"),
        ("x", "", "Spread", "Over 300 rows"),
    ],
)
def test_the_columns_decide_the_picture_and_its_sentence(up, across, kind, words):
    shown = view(table_of(MADE), up, across)
    assert type(pictures.picture_for(shown)).__name__ == kind
    assert words in pictures.drawn(shown).sentence


def test_a_table_of_counts_is_the_crosstab(penguins):
    (chart,) = pictures.drawn(view(penguins, "island", "species")).panels.values()
    ours = chart.frames["0.0"].pivot(index="y", columns="x", values="rows")
    assert (
        ours.to_numpy().tolist() == pd.crosstab(penguins["island"].values, penguins["species"].values).values.tolist()
    )


def test_a_slope_that_reverses_within_groups_is_pointed_out_with_or_without_the_colour(penguins):
    bills = "bill_depth_mm", "bill_length_mm"
    assert pictures.hidden_reversal(view(penguins, *bills), groupings(penguins)) == "species"
    assert "same species, it rises" in pictures.drawn(view(penguins, *bills, "species")).sentence
    assert not pictures.hidden_reversal(view(penguins, "body_mass_g", "flipper_length_mm"), groupings(penguins))


def test_a_log_axis_says_which_rows_it_drops_and_straightens_the_words():
    found = pictures.drawn(view(table_of(MADE.assign(n=range(300), y=MADE.growth + 1.5)), "y", "n", logs=["up"]))
    assert found.sentence == "As n goes up, y rises."
    dropped = pictures.drawn(view(table_of(MADE), "growth", "x", logs=["up"]))
    assert f"the {(MADE.growth <= 0).sum()} rows at or below zero" in dropped.caption


def test_panels_share_their_axes_and_are_saved_as_one_picture(penguins):
    found = pictures.drawn(view(penguins, "body_mass_g", "flipper_length_mm", "sex", "species"))
    domains = {
        tuple(chart.description["layer"][0]["encoding"]["y"]["scale"]["domain"]) for chart in found.panels.values()
    }
    assert len(found.panels) == 3 and domains == {(2700, 6300)}
    assert as_png(pictures.as_one(found, 700)).startswith(b"\x89PNG")


def test_the_summary_is_pandas_own(penguins):
    ours = summary(view(penguins, "body_mass_g", "species", "sex")).query("sex in ('female', 'male')")
    theirs = penguins.frame().groupby(["species", "sex"]).body_mass_g.agg(["count", "mean", "median", "std"])
    assert ours.iloc[:, 2:6].to_numpy(float) == pytest.approx(theirs.to_numpy())


def test_the_picture_becomes_a_model_with_its_colour_as_an_interaction(penguins):
    shown = view(penguins, "body_mass_g", "flipper_length_mm", "species", logs=["up"])
    spec = resolve(penguins, Wishes(stated=model_settings(shown))).spec
    assert (spec.target, spec.log_target) == ("body_mass_g", True)
    assert spec.interactions == (("flipper_length_mm", "species"),)


def test_a_count_has_a_point_for_each_common_value_and_its_thin_tail_makes_no_turn():
    sizes, yeses = [900, 1_800, 1_100, 600, 250, 100, 30, 8, 2, 2], [99, 190, 120, 66, 110, 60, 20, 4, 0, 0]
    left = np.concatenate([np.arange(size) < yes for size, yes in zip(sizes, yeses, strict=True)])
    shown = view(table_of(calls=np.arange(10).repeat(sizes), left=np.where(left, "yes", "no")), "left", "calls")
    points = pictures.picture_for(shown).layers(shown, 100)[-1].frame
    assert points["x"][:6].tolist() == [0, 1, 2, 3, 4, 5] and points["y"].tolist()[4:] == [0.44, 0.6, 24 / 42]
    assert pictures.drawn(shown).sentence.endswith("stays level until about 3, then rises.")
