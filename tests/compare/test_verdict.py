"""Verdicts on fold errors that are set by the test."""

import numpy as np
import pytest

from core.analysis import analyse
from core.compare.models import LABELS
from core.compare.shared_folds import ModelScores, shared_folds
from core.compare.verdict import judge
from core.estimators import ESTIMATORS, OLS
from core.evaluate.scores import Scores
from core.spec.spec import Spec

USUAL = np.array([10.0, 11, 9, 10.5, 9.5])


@pytest.fixture
def verdict(cars):
    def of(estimator=OLS, **rmses):
        folds = dict.fromkeys(LABELS, USUAL) | {"baseline": 3 * USUAL} | rmses
        results = {name: ModelScores(tuple(Scores(0, e, e) for e in errors)) for name, errors in folds.items()}
        return judge(shared_folds(analyse(cars, Spec("mpg", estimator=estimator).adding("weight"))), results)

    return of


def test_a_clear_gain_is_stated(verdict):
    assert verdict(boosting=0.48 * USUAL).sentence == "Boosting cuts the error by 52%: the line is missing something."


def test_the_simplest_model_within_the_noise_of_the_best_is_preferred(verdict):
    found = verdict(huber=0.5 * USUAL, boosting=0.5 * USUAL + [-1, 0.5, -1, 0.5, 0])
    assert (found.choice, found.missing) == ("huber", False)


def test_a_steady_but_trifling_gain_does_not_count(verdict):
    assert verdict(ridge=USUAL - 0.01).choice == "ols"


def test_a_gain_within_the_noise_is_not_claimed(verdict):
    found = verdict(forest=USUAL - [3, -1, 2, 0, 1])
    assert found.choice == "ols" and "10% less" in found.sentence and "within the noise" in found.sentence


def test_a_line_that_goes_wild_in_one_fold_is_not_kept(verdict):
    found = verdict(ols=USUAL * [1, 1, 1, 1, 1e4])
    assert found.choice == "nonnegative" and "over 99%" in found.sentence and "swings widely" in found.sentence


def test_a_needless_estimator_gives_way_to_least_squares(verdict):
    assert verdict(ESTIMATORS["huber"]).choice == "ols"


def test_nothing_beating_the_average_is_said(verdict):
    assert verdict(baseline=USUAL).choice == "baseline"


def test_the_average_is_not_preferred_merely_because_the_folds_are_noisy(verdict):
    assert verdict(baseline=USUAL + np.array([1, 12, 2, 9, 3])).choice == "ols"


def test_rounding_does_not_rank_exact_fits(verdict):
    assert verdict(ols=USUAL * 1e-15, lad=USUAL * 0).choice == "ols"
