import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.explain.effects import Effects
from core.explain.sentences import describe
from core.explain.tables import coefficient_rows
from core.predict.predictor import Predictor
from tests.making import raw, spec_of, table_of

RNG = np.random.default_rng(1)
TOWNS = RNG.permutation(np.repeat(["a", "b", "c", "d", "e", "f", None], [60, 30, 11, 4, 2, 1, 12]))
FRAME = pd.DataFrame({"town": TOWNS, "x": RNG.normal(size=120)})
FRAME["y"] = FRAME.x + FRAME.town.map({"b": 2, "c": -3, "d": 5}).fillna(0) + RNG.normal(size=120)
TABLE, POOLED = table_of(FRAME), spec_of("y", "town x", "pool=town:10&blank-level=yes")


def recoded(frame, seen):
    towns, counts = frame.town.fillna("m"), seen.town.fillna("m").value_counts()
    return frame.assign(town=towns.where(towns.map(counts) >= 10, "z"))


def test_pooled_and_blank_levels_equal_a_recoded_column():
    analysis = analyse(TABLE, POOLED)
    assert [t.name for t in analysis.design.terms][1:5] == [f"town = {n}" for n in ("b", "c", "(blank)", "(other)")]
    assert_allclose(raw(analysis), smf.ols("y ~ town + x", recoded(FRAME, FRAME)).fit().params)


def test_each_fold_decides_for_itself_which_levels_are_rare():
    analysis = analyse(TABLE, POOLED)
    for fold in analysis.folds.folds:
        seen, held = FRAME.iloc[analysis.split.of(fold.learn)], FRAME.iloc[analysis.split.of([fold.held])]
        expected = held.y - smf.ols("y ~ town + x", recoded(seen, seen)).fit().predict(recoded(held, seen))
        assert_allclose(analysis.cv.residuals[np.searchsorted(analysis.cv.rows, held.index)], expected)


def test_a_new_level_counts_as_rare_and_is_flagged():
    found = Predictor(analyse(TABLE, POOLED)).predict(table_of(town=["d", "elsewhere", None], x=[0.0] * 3))
    assert found.estimate[0] == found.estimate[1] != found.estimate[2]
    assert found.extrapolated.tolist() == [False, True, False] and not found.filled.any()


def test_an_effect_that_rests_on_one_or_two_rows_is_marked():
    analysis = analyse(TABLE, spec_of("y", "town x"))
    assert {"town = e (only 2 rows)", "town = f (only 1 row)", "town = d"} <= set(coefficient_rows(analysis).Term)
    assert "Too few rows have “" in describe(analysis, Effects(analysis).of("town"))
