"""A sentence gives the real change over its step, and no number where there is none to give."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

from core.analysis import analyse
from core.explain.effects import Effects
from core.explain.sentences import describe
from core.questions.effect.estimate import Answer
from core.questions.effect.question import asking_effect_of
from core.questions.effect.sentences import headline
from tests.making import RNG, noise, spec_of, table_of


def houses():
    frame = pd.DataFrame({"area": RNG.uniform(40, 220, 400), "town": RNG.choice(["p", "q"], 400)})
    return frame.assign(y=2_000 * frame.area - 4 * frame.area**2 + 9_000 * noise(400))


@pytest.mark.parametrize(
    ("more", "formula"),
    [("degree=area:2", "area + I(area**2) + town"), ("degree=area:2&interact=area:town", "area * town + I(area**2)")],
)
def test_a_curves_step_is_the_change_in_its_predictions(more, formula):
    frame = houses()
    analysis, fit = analyse(table_of(frame), spec_of("y", "area town", more)), smf.ols(f"y ~ {formula}", frame).fit()
    effect = Effects(analysis).of("area")
    assert effect.step.size == 50
    change = (fit.predict(frame.assign(area=frame.area + 50)) - fit.fittedvalues).mean()
    assert effect.changes[0].change.value == pytest.approx(change)
    answer = Answer(analyse(table_of(frame), asking_effect_of(analysis.spec, "area")))
    assert answer.stepped(answer.estimate).value == pytest.approx(change)


def test_a_high_power_is_not_followed_beyond_the_values_seen():
    frame = houses()
    effect = Effects(analyse(table_of(frame), spec_of("y", "area", "degree=area:9"))).of("area")
    curve, inside = (
        np.polynomial.Polynomial.fit(frame.area, frame.y, 9),
        frame.area[frame.area + 50 <= frame.area.max()],
    )
    assert effect.changes[0].change.value == pytest.approx((curve(inside + 50) - curve(inside)).mean())


def test_an_effect_on_a_chance_is_a_difference_of_two_predictions():
    frame = pd.DataFrame({"x": noise(600), "member": RNG.integers(0, 2, 600)})
    frame["y"] = 1 * (RNG.random(600) < expit(5 * frame.x + 3 * frame.member))
    effects = Effects(analyse(table_of(frame), spec_of("y", "x member", "family=logistic")))
    predict = smf.logit("y ~ x + member", frame).fit(disp=0).predict
    expected = {
        "x": predict(frame.assign(x=frame.x + 1)) - predict(frame),
        "member": predict(frame.assign(member=1)) - predict(frame.assign(member=0)),
    }
    for name, changes in expected.items():
        assert effects.of(name).changes[0].change.value == pytest.approx(changes.mean(), rel=1e-5)


@pytest.mark.parametrize("family", ["linear", "logistic"])
def test_near_copies_get_words_in_place_of_a_number(family):
    frame = pd.DataFrame({"minutes": RNG.normal(180, 50, 2_000).round(1), "calls": RNG.poisson(2, 2_000)})
    frame["charge"] = (0.17 * frame.minutes).round(2)
    frame["y"] = 1 * (RNG.random(2_000) < expit(frame.minutes / 70 + frame.calls / 2 - 5))
    analysis = analyse(table_of(frame), spec_of("y", "minutes charge calls", f"family={family}&effect=minutes"))
    said = {name: describe(analysis, Effects(analysis).of(name)) for name in ("minutes", "calls")}
    assert "cannot be told apart from that of charge" in said["minutes"] and "points" not in said["minutes"]
    assert headline(Answer(analysis), None) == said["minutes"]
    assert "points higher" in said["calls"]


def test_near_copies_keep_their_numbers_where_the_rows_do_tell_them_apart():
    frame = pd.DataFrame({"a": noise(500)}).assign(b=lambda frame: frame.a + 0.05 * noise(500))
    analysis = analyse(table_of(frame.assign(y=frame.a + 2 * frame.b + 0.05 * noise(500))), spec_of("y", "a b"))
    assert Effects(analysis).of("b").changes[0].change.value == pytest.approx(2, abs=0.15)
