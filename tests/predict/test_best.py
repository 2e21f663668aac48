"""The best settings."""

import numpy as np
import pandas as pd
import pytest

from core.analysis import analyse
from core.errors import SpecError
from core.predict import best_sentences
from core.predict.best import best_settings
from core.spec.goal import Bound, Goal
from tests.making import spec_of, table_of

RNG = np.random.default_rng(0)
ROWS = pd.DataFrame({"a": RNG.uniform(0, 10, 900), "b": RNG.uniform(0, 10, 900), "kind": RNG.choice([*"uv"], 900)})


def fitted(frame, formula, more="", features="a b"):
    noise = np.random.default_rng(1).normal(0, 0.01, len(frame))
    return analyse(table_of(frame.assign(y=frame.eval(formula) + noise)), spec_of("y", features, more))


PEAK = fitted(ROWS, "50 - (a - 3) ** 2 - (b - 6) ** 2 - (a - 3) * (b - 6)", "degree=a:2&degree=b:2&interact=a:b")


def test_a_peak_is_found_with_how_far_each_setting_can_move():
    best = best_settings(PEAK, Goal("max"))
    assert best.point == pytest.approx([3, 6], abs=0.01) and not best.onward
    assert best.leeway["a"] == pytest.approx(3 + np.array([-1, 1]) * best.allowance**0.5, abs=0.04)
    assert "only observed" in best_sentences.caveats(best)[-1]


def test_a_held_or_bounded_feature_moves_the_best_of_the_other():
    assert best_settings(PEAK, Goal("max", held=("a",)), (("a", "7"),)).point == pytest.approx([7, 4], abs=0.01)
    bounded = best_settings(PEAK, Goal("max", bounds=(Bound("b", high=4),)))
    assert bounded.point == pytest.approx([4, 4], abs=0.01) and not bounded.onward
    with pytest.raises(SpecError, match="only from"):
        best_settings(PEAK, Goal("max", held=("a",)), (("a", "70"),))


def test_a_corner_without_data_is_not_recommended_and_the_way_on_is_named():
    best = best_settings(fitted(ROWS[ROWS.a + ROWS.b < 12], "a + b"), Goal("max"))
    assert 11.7 < best.point.sum() <= 12.01 and best.onward == {"a": True, "b": True}


def test_a_wanted_value_is_reached_or_said_to_be_out_of_reach():
    assert best_settings(PEAK, Goal("40")).prediction.estimate[0] == pytest.approx(40, abs=0.05)
    assert best_sentences.headline(best_settings(PEAK, Goal("60"))).startswith("No settings")


def test_each_level_is_searched_only_among_its_own_rows():
    frame = ROWS[(ROWS.kind == "u") | (ROWS.a < 5)]
    analysis = fitted(frame, "a + 2 * (kind == 'v')", features="a kind")
    assert best_settings(analysis, Goal("max")).settings["kind"] == "u"
    held = best_settings(analysis, Goal("max", held=("kind",)), (("kind", "v"),))
    assert held.point == pytest.approx([5], abs=0.05)


@pytest.mark.parametrize("more", ["family=logistic", "estimator=ridge", "estimator=additive&spline=a:5"])
def test_it_works_for_other_models(more):
    frame = ROWS.assign(y=1.0 * (np.random.default_rng(2).uniform(0, 10, 900) < ROWS.a))
    assert best_settings(analyse(table_of(frame), spec_of("y", "a", more)), Goal("min")).point[0] < 0.6
