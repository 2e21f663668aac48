import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core.data.table import Table
from core.explain.contents import histogram
from core.explain.groups import scatter, sentence
from core.explain.relations import correlations, explore, headline
from core.spec.spec import LevelFilter, Spec


@pytest.mark.parametrize("name", ["flipper_length_mm", "species", "sex", "year"])
def test_strength_agrees_with_statsmodels(penguins, name):
    relation = next(r for r in explore(penguins, Spec("body_mass_g")).relations if r.column == name)
    fit = smf.ols(f"body_mass_g ~ {name}", penguins.frame()).fit()
    assert (relation.share, relation.p_value) == pytest.approx(
        (max(0, fit.rsquared_adj), fit.f_pvalue), rel=1e-6, abs=0
    )


def test_correlations_follow_the_filters(penguins):
    matrix = correlations(penguins, explore(penguins, Spec("body_mass_g", filters=(LevelFilter("sex", ("male",)),))))
    males = penguins.frame().query("sex == 'male'")
    np.testing.assert_allclose(matrix, np.corrcoef(males[matrix.columns], rowvar=False))


def test_the_best_of_many_noise_columns_is_not_announced():
    noise = Table.from_frame(pd.DataFrame(np.random.default_rng(0).normal(size=(100, 60))))
    assert headline(explore(noise, Spec("0"))).startswith("No column")


def test_each_groups_line_is_least_squares(penguins):
    found = scatter(penguins, np.arange(len(penguins)), "bill_length_mm", "bill_depth_mm", "species")
    assert [line.direction for line in found.lines] == [-1, 1, 1, 1]
    gentoo = penguins.frame().query("species == 'Gentoo'").dropna(subset="bill_depth_mm")
    fitted = np.polyfit(gentoo["bill_length_mm"], gentoo["bill_depth_mm"], 1)
    np.testing.assert_allclose(found.lines[-1].y, np.polyval(fitted, found.lines[-1].x))


def test_evenly_spread_whole_numbers_give_even_bars():
    assert histogram(np.arange(30.0), 16)[0].tolist() == [2] * 15


def test_the_line_through_all_rows_includes_those_that_lack_the_colour():
    frame = pd.DataFrame({"x": np.arange(40.0), "g": ["a", "b"] * 10 + [None] * 20})
    frame["y"] = np.where(frame.g.isna(), 100 + frame.x, -frame.x) + frame.x % 3
    found = scatter(Table.from_frame(frame), np.arange(40), "x", "y", "g")
    np.testing.assert_allclose(found.lines[0].y, np.polyval(np.polyfit(frame.x, frame.y, 1), [0, 39]))
    assert sentence(found).startswith("Over all rows, “y” rises") and "20 rows with no “g”" in sentence(found)
