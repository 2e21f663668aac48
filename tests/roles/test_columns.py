"""Codes, labels, other forms of the target, and what is no control."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.checks.run import findings, overruling
from core.explain.rows import offered_weights
from core.questions.effect.balance import balance
from core.questions.effect.estimate import Answer
from core.questions.effect.sentences import headline
from core.resolve import Wishes, resolve
from tests.making import RNG, noise, spec_of, table_of


def first(table, stated="target=y"):
    return resolve(table, Wishes(stated=tuple(tuple(each.split("=")) for each in stated.split("&") if each)))


def test_codes_are_levels_and_counts_are_amounts():
    table = table_of(
        diet=RNG.integers(1, 5, 300),
        q7=RNG.choice([1, 2, 3], 300, p=[0.5, 0.1, 0.4]),
        children=RNG.integers(1, 5, 300),
        q8=RNG.poisson(1.2, 300),
        y=noise(300),
    )
    assert {f.column: f.category for f in first(table).spec.features} == {
        "diet": True,
        "q7": True,
        "children": False,
        "q8": False,
    }


def test_a_surveys_design_is_no_driver_and_its_weights_are_offered():
    table = table_of(stratum=RNG.integers(1, 30, 100), sampwt=RNG.random(100), weight=70 + 9 * noise(), y=noise())
    spec = first(table).spec
    assert spec.feature_names == ["weight"] and offered_weights(table, spec) == ("sampwt",)


@pytest.mark.parametrize(
    "form",
    [
        lambda y: (1.8 * y + 32).round(1),
        lambda y: np.log(np.where(y > 0, y, 1)),
        lambda y: 1 * (y > 3),
        lambda y: pd.cut(y, [-1, 1, 4, 99], labels=["low", "mid", "high"]).astype(str),
    ],
)
def test_another_form_of_the_target_is_no_feature(form):
    y = np.maximum(0, 3 + 3 * noise(200)).round(2)
    assert first(table_of(x=y + 3 * noise(200), other=form(y), y=y)).spec.feature_names == ["x"]


def test_the_parts_of_a_sum_are_no_features_but_those_of_a_law_are():
    a, b, c = RNG.normal(50, 9, (3, 60))
    assert first(table_of(a=a.round(1), b=b.round(1), c=c, y=(a - b).round(1))).spec.feature_names == ["c"]
    assert first(table_of(a=a, b=b, c=c, y=2 * a + 3 * b)).spec.feature_names == ["a", "b", "c"]


def test_a_treatment_that_parts_the_values_and_a_dose_that_gives_them_stay():
    treated, dose = RNG.integers(0, 2, 100), RNG.uniform(0, 100, 100)
    assert "t" in first(table_of(t=treated, x=noise(), y=20 * treated + noise())).spec.feature_names
    table = table_of(dose=dose, x=noise(), y=dose + 0.1 * noise())
    spec = first(table).spec
    assert "dose" in spec.feature_names and overruling(findings(analyse(table, spec))) is None


def test_a_column_that_is_nearly_empty_or_nearly_constant_is_no_target():
    table = table_of(
        x=noise(), z=noise(), score=np.where(np.arange(100) < 12, noise(), np.nan), churned=1 * (np.arange(100) == 7)
    )
    assert first(table, "").spec.target in ("x", "z")


def trial(rows=200):
    treated, before = RNG.integers(0, 2, rows), noise(rows)
    columns = {"t": treated, "age": RNG.normal(50, 9, rows), "sex": RNG.choice(["f", "m"], rows), "pain_pre": before}
    columns |= {f"pain_{week}w": before - treated + noise(rows) for week in (2, 4, 8)}
    columns |= {"sessions": treated * RNG.poisson(3, rows), "other_arm": (1 - treated) * RNG.integers(0, 2, rows)}
    return pd.DataFrame(columns | {"income": np.where(RNG.random(rows) < 0.4, np.nan, noise(rows))})


def test_what_came_later_or_would_cost_many_rows_starts_outside_the_controls():
    found = first(table_of(trial()), "target=pain_4w&effect=t")
    assert found.spec.feature_names == ["t", "age", "sex", "pain_pre", "other_arm"]
    reasons = dict(found.left_out)
    assert (
        "no baseline" in reasons["pain_2w"] and "zero or blank" in reasons["sessions"] and "lost" in reasons["income"]
    )


def test_a_link_that_controls_for_a_form_of_the_target_is_told():
    frame = trial().assign(high=lambda frame: 1 * (frame.pain_4w > 0))
    finding, fix = overruling(findings(analyse(table_of(frame), spec_of("pain_4w", "t age high", "effect=t"))))
    assert finding.name == "controls" and fix.spec.feature_names == ["t", "age"]


def test_only_a_randomised_feature_causes():
    table = table_of(trial())
    said = [
        headline(Answer(analyse(table, spec_of("pain_4w", "t age", f"effect=t{more}"))), None)
        for more in ("", "&randomised=yes")
    ]
    assert ["causes" in each for each in said] == [False, True]


def test_the_groups_are_compared_on_each_control():
    frame = trial()
    found = balance(Answer(analyse(table_of(frame), spec_of("pain_4w", "t age sex", "effect=t&reference=sex:f"))))
    by_arm = frame.assign(male=frame.sex == "m").groupby("t")[["age", "male"]]
    means, variances = by_arm.mean().loc[[1, 0]], by_arm.var(ddof=0)
    assert [gap.name for gap in found.gaps] == ["age", "sex = m"] and found.sizes == (
        frame.t.sum(),
        200 - frame.t.sum(),
    )
    assert_allclose([gap.means for gap in found.gaps], means.T)
    assert_allclose([gap.standardized for gap in found.gaps], (means.loc[1] - means.loc[0]) / np.sqrt(variances.mean()))
