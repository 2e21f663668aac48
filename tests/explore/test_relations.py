import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core.data.table import Table
from core.explain.contents import histogram
from core.explore.relations import correlations, explore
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
    assert not explore(noise, Spec("0")).clear


def test_evenly_spread_whole_numbers_give_even_bars():
    assert histogram(np.arange(30.0), 16)[0].tolist() == [2] * 15
