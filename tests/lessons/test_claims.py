"""What each lesson says, held against the numbers that it computes."""

import itertools
import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from core.checks.run import findings
from core.estimators import ESTIMATORS, OLS
from core.lessons import average, bad_point, before_after, by_hand, curve, downhill, galton, lookalikes, others_fixed
from core.lessons.data import equation, line_of, table
from core.lessons.downhill import Outcome, descend
from core.questions.change.answer import change


@pytest.mark.parametrize(
    ("name", "check"), [("I", None), ("II", "linearity"), ("III", "influence"), ("IV", "influence")]
)
def test_anscombes_sets_share_their_statistics_and_only_the_first_passes(name, check):
    example = lookalikes.anscombe(name)
    found = lookalikes.statistics(example)
    assert equation(found.intercept, found.slope, 3) == "y = 3.00 + 0.500x"
    assert np.round([found.r, found.mean_x, found.mean_y, found.sd_x, found.sd_y], 2).tolist() == [
        0.82,
        9,
        7.5,
        3.32,
        2.03,
    ]
    assert next((finding.name for finding in findings(example.analysis) if finding.status.raised), None) == check


def test_the_datasaurus_statistics_stand_still():
    assert len(lookalikes.shapes()) == 13
    for example in map(lookalikes.datasaurus, lookalikes.shapes()):
        found = lookalikes.statistics(example)
        assert np.round([found.mean_x, found.mean_y, found.sd_x, found.sd_y], 1).tolist() == [54.3, 47.8, 16.8, 26.9]
        assert found.r == pytest.approx(stats.pearsonr(example.values("x"), example.values("y")).statistic)
        assert -0.07 < found.r < -0.06


def test_no_line_by_hand_beats_least_squares():
    assert by_hand.best_line() == pytest.approx((-0.02, 2.02))
    best = by_hand.mse(-0.02, 2.02)
    assert round(best, 3) == 0.021
    assert all(by_hand.mse(-0.02 + a, 2.02 + b) > best for a, b in itertools.product((-0.01, 0.01, 3), repeat=2))


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize("rate", downhill.RATES)
def test_descent_reaches_the_exact_line_unless_the_rate_passes_its_known_bound(rate, scaled):
    steepest = 1 if scaled else np.linalg.eigvalsh([[1, 3.5], [3.5, 91 / 6]]).max()
    descent = descend(rate, scaled)
    assert np.isfinite(descent.path).all()
    if rate * steepest > 1:
        assert descent.outcome is Outcome.DIVERGED
    else:
        assert descent.outcome is Outcome.ARRIVED
        assert descent.line == pytest.approx((-0.02, 2.02), abs=1e-3)


def test_scaling_ends_the_zig_zag():
    raw, scaled = descend(0.06, False), descend(0.06, True)
    turns = [np.count_nonzero(np.diff(np.sign(np.diff(each.path[:21, 1])))) for each in (raw, scaled)]
    assert turns == [19, 0] and scaled.steps < raw.steps / 4


def test_r2_runs_from_perfect_through_the_average_to_minus_three():
    assert average.predictions(-1).tolist() == [3, 2, 1]
    assert [average.scores(tilt).r2 for tilt in (1, 0.5, 0, -1)] == pytest.approx([1, 0.75, 0, -3])
    assert "from 2 to 8" in average.r2_sentences(-1)[1] and "R² is −3." in average.r2_sentences(-1)[1]


def test_one_big_miss_counts_for_more_in_rmse():
    even, uneven = average.with_one_miss(1), average.with_one_miss(20)
    assert (even.rmse, even.mae) == (1, 1)
    assert (uneven.rmse, uneven.mae) == pytest.approx((40.9**0.5, 2.9))
    for size in range(1, average.LARGEST_MISS + 1):
        assert ("counts for more" in average.miss_sentence(size)) == (
            ((9 + size**2) / 10) ** 0.5 > (9 + size) / 10 + 0.005
        )


def test_a_high_degree_fits_closer_and_predicts_worse():
    training, test = np.array([curve.errors(degree, 0) for degree in range(1, 11)]).T
    assert (np.diff(training) <= 0).all()
    assert test[1] < test[0] < test[9] / 4


def test_ridge_calms_the_curve_among_the_data_but_not_beyond():
    assert curve.errors(10, 0.01)[1] < curve.errors(10, 0)[1] / 4
    for penalty in (0, 0.01):
        assert not 0 < curve.predict(10, penalty, np.array([curve.BEYOND]))[0] < 50


def moved(found):
    return {estimator: abs(slope - found.without[1]) for estimator, (_, slope) in found.lines.items()}


def test_an_outlier_drags_least_squares_alone():
    found = bad_point.pull(9, 35)
    assert found.outlying and not found.far_out
    assert moved(found)[OLS] > 0.5 and max(moved(found)[ESTIMATORS["huber"]], moved(found)[ESTIMATORS["lad"]]) < 0.05


def test_leverage_is_harmless_on_the_trend_and_captures_every_line_off_it():
    on, off = bad_point.pull(40, 42), bad_point.pull(40, -10)
    hat = sm.OLS(np.zeros(12), sm.add_constant([*range(1, 12), 40])).fit().get_influence().hat_matrix_diag
    assert on.leverage == pytest.approx(hat[-1]) and on.far_out and not on.outlying
    assert max(moved(on).values()) < 0.05 and min(moved(off).values()) > 1


def test_bedrooms_look_valuable_until_size_enters():
    alone, held = others_fixed.HOUSES.slope(False), others_fixed.HOUSES.slope(True)
    assert alone.low > 0 and not held.clear and abs(held.value) < alone.value / 10


def test_the_penguins_slope_flips_with_species():
    assert others_fixed.PENGUINS.slope(False).high < 0 < others_fixed.PENGUINS.slope(True).low


@pytest.mark.parametrize("way", galton.DIRECTIONS.values())
def test_heights_regress_to_the_mean_in_both_directions(way):
    expected = stats.linregress(way.example.values(way.feature), way.example.values(way.target))
    assert line_of(way.example.analysis) == pytest.approx((expected.intercept, expected.slope))
    known, guessed = way.averages
    assert all(0 < (way.predict(height) - guessed) / (height - known) < 0.5 for height in galton.HEIGHTS)


@pytest.mark.parametrize("x", [0, 3, 5.5, 6, 6.5, 9, 13, 15, 20, 30, 40])
def test_the_bad_point_is_said_to_do_only_what_it_does(x):
    others = np.polyfit(bad_point._X, bad_point._Y, 1)
    for y in np.arange(-10, 45.1, 5):
        found = bad_point.pull(x, y)
        said, change = bad_point.sentences(found)[1], np.polyfit([*bad_point._X, x], [*bad_point._Y, y], 1) - others
        assert ("it tilts" in said) == (abs(change[0]) >= 0.1), (y, said)
        if "it tilts" in said:
            robust = [moved(found)[ESTIMATORS[name]] >= 0.1 for name in ("huber", "lad")]
            assert ("resist" in said, "even the two" in said) == (not any(robust), all(robust)), (y, said)
        else:
            shift = np.polyval(change, 6)
            assert ("lifts" in said, "lowers" in said) == (shift >= 0.3, shift <= -0.3), (y, said)


def figures(sentence):
    return [float(text.replace("−", "-").replace(",", "")) for text in re.findall(r"−?\d[\d,]*(?:\.\d+)?", sentence)]


@pytest.mark.parametrize("way", galton.DIRECTIONS.values())
def test_the_relative_is_always_said_to_be_nearer_the_average_and_on_the_same_side(way):
    for height in np.arange(62, 78.1, 0.5):
        said = galton.sentences(way, height)[0]
        known, guessed = figures(said)
        assert guessed < known and ("above" in said) != ("below" in said), said


def test_the_r2_sentence_adds_up_at_every_tilt():
    for tilt in np.arange(-10, 11) / 10:
        said = average.r2_sentences(tilt)[1]
        assert figures(said)[-1] == pytest.approx(1 - (1 - tilt) ** 2, abs=0.005)
        assert ("worse than no model" in said) == (tilt < 0)


def test_a_line_by_hand_is_called_close_only_when_it_is():
    for intercept, slope in itertools.product((-5, -0.1, -0.02, 0, 0.1, 5), (0, 2, 2.01, 2.02, 2.05, 4)):
        times = np.mean((by_hand.Y - intercept - slope * by_hand.X) ** 2) / (0.128 / 6)
        said = by_hand.sentences(intercept, slope)[2]
        assert "within a tenth" in said if times < 1.1 else figures(said) == [pytest.approx(times, rel=0.05)]


@pytest.mark.parametrize("rate", downhill.RATES)
def test_a_descent_is_said_to_overshoot_only_if_its_error_grows(rate):
    for scaled in (False, True):
        descent = descend(rate, scaled)
        last = [np.mean((downhill._columns(scaled) @ step - by_hand.Y) ** 2) for step in descent.path[-2:]]
        assert ("overshoots more" in downhill.sentences(descent)[1]) == (last[1] > last[0])


def test_the_curves_sentence_has_the_errors_of_numpys_polynomial_at_every_degree(cars):
    split, x, y = curve.example(1, 0).analysis.split, cars["horsepower"].numbers, cars["mpg"].numbers
    for degree in range(1, 11):
        fit = np.polynomial.Polynomial.fit(x[split.train], y[split.train], degree)
        training, test = (np.sqrt(np.mean((y[rows] - fit(x[rows])) ** 2)) for rows in (split.train, split.test))
        assert figures(curve.sentences(degree, 0)[0])[1::2] == pytest.approx([training, test], rel=0.05)


def test_homicides_fell_after_the_law_but_by_less_than_elsewhere():
    story = before_after.story()
    assert story.rise(False) < story.rise(True) < 0
    assert change(table("castle"), story.example.spec).effect.value > 0
