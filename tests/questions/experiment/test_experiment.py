"""Designed experiments, against statsmodels and published analyses."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.linalg import hadamard
from statsmodels.stats.anova import anova_lm

from core.analysis import analyse
from core.checks.run import findings
from core.cli.main import run
from core.compare.models import result_of
from core.compare.shared_folds import shared_folds
from core.predict import best_sentences
from core.predict.best import best_settings
from core.questions.experiment.effects import findings_of
from core.questions.experiment.sections import sources
from core.resolve import Wishes, resolve
from core.roles.roles import roles_of
from core.search.improve import improve
from core.spec.goal import Goal
from tests.making import table_of

# The peas of Yates (1935), which R has as npk: each plot's N, P and K, and its yield.
PLOTS = "011 110 000 101 100 111 001 010 010 111 100 001 100 111 001 010 110 000 101 011 101 110 011 000".split()
PEAS = pd.DataFrame([map(int, plot) for plot in PLOTS], columns=[*"NPK"]).assign(
    block=np.repeat(range(1, 7), 4),
    crop=np.ravel(
        [
            [49.5, 62.8, 46.8, 57, 59.8, 58.5, 55.5, 56, 62.8, 55.8, 69.5, 55],
            [62, 48.8, 45.5, 44.2, 52, 51.5, 49.8, 48.8, 57.2, 59, 53.2, 56],
        ]
    ),
)
# Table 7.6 of Myers, Montgomery and Anderson-Cook (2009), which Lenth (2009) analyses with R's rsm.
REACTION = pd.DataFrame(
    {
        "Time": [80, 80, 90, 90, 85, 85, 85, 85, 85, 85, 92.07, 77.93, 85, 85],
        "Temp": [170, 180, 170, 180, 175, 175, 175, 175, 175, 175, 175, 175, 182.07, 167.93],
        "Block": ["B1"] * 7 + ["B2"] * 7,
        "Yield": [80.5, 81.5, 82, 83.5, 83.9, 84.3, 84, 79.7, 79.8, 79.5, 78.4, 75.6, 78.5, 77],
    }
)


def first(frame):
    return analyse(table := table_of(frame), resolve(table, Wishes()).spec)


def corners(names):
    return pd.DataFrame(product([-1, 1], repeat=len(names)), columns=[*names])


def measured(runs, formula="0 * A", seed=0):
    return runs.assign(y=(50 + runs.eval(formula) + np.random.default_rng(seed).normal(size=len(runs))).round(2))


def composite(names):
    axial = np.vstack([np.eye(len(names)), -np.eye(len(names))]) * round(2 ** (len(names) / 4), 3)
    more = pd.DataFrame(np.vstack([axial, np.zeros((5, len(names)))]), columns=[*names])
    return pd.concat([corners(names), more], ignore_index=True)


def test_the_peas_have_the_effects_and_the_anova_of_the_full_model():
    analysis, theirs = first(PEAS), anova_lm(smf.ols("crop ~ C(block) + (N + P + K) ** 2", PEAS).fit())
    assert [each.sum_of_squares for each in sources(analysis)] == pytest.approx(theirs.sum_sq.tolist())
    assert [each.p_value for each in sources(analysis)][:-1] == pytest.approx(theirs["PR(>F)"].tolist()[:-1])
    found, signs = findings_of(analysis), 2 * PEAS[[*"NPK"]] - 1
    for effect in found.effects:
        assert effect.estimate.value == pytest.approx(signs[[*effect.features]].prod(axis=1) @ PEAS.crop / 12)
    assert found.with_blocks == ("N × P × K",) and [each.name for each in found.clear] == ["N", "K"]


def test_a_published_response_surface_has_its_lack_of_fit_and_its_optimum():
    analysis = first(REACTION)
    *_, residuals, lack, pure = sources(analysis)
    assert (residuals.df, lack.df, pure.df) == (7, 3, 4)
    assert (lack.f, lack.p_value) == pytest.approx((0.5307, 0.6851), abs=1e-4)
    best = best_settings(analysis, Goal("max"))
    assert best.point == pytest.approx([86.86148, 176.67190], abs=0.01) and not best.onward


def test_levels_are_tested_together_as_in_the_anova():
    runs = pd.DataFrame([*product("abc", "uvw", range(3))], columns=["alloy", "coating", "A"])
    frame = measured(runs, "1.0 * (alloy == 'a') * (coating == 'u')").drop(columns="A")
    theirs = anova_lm(smf.ols("y ~ alloy * coating", frame).fit())["PR(>F)"].dropna()
    ours = {each.name.replace(" × ", ":"): each.p_value for each in findings_of(first(frame)).effects}
    assert ours == pytest.approx(theirs.to_dict())
    cells = frame.pivot_table("y", "alloy", "coating").to_numpy()
    largest = max(np.ptp(one - other) / 2 for one in cells for other in cells)
    (pair,) = (each for each in findings_of(first(frame)).effects if each.features[1:])
    assert abs(pair.estimate.value) == pytest.approx(largest)


def test_a_half_fraction_names_its_aliases_and_is_judged_by_lenths_method():
    frame = measured(corners("ABC").eval("D = A * B * C"), "9 * A + 7 * C * D")
    found = findings_of(analysis := first(frame))
    assert {each.name: each.aliases for each in found.effects if each.aliases} == {
        "A × B": ("C × D",),
        "A × C": ("B × D",),
        "A × D": ("B × C",),
    }
    sizes = np.abs([frame[[*each.features]].prod(axis=1) @ frame.y / 4 for each in found.effects])
    pseudo_error = 1.5 * np.median(sizes[sizes < 2.5 * 1.5 * np.median(sizes)])
    margin = found.effects[0].estimate.high - found.effects[0].estimate.value
    assert margin == pytest.approx(3.76 * pseudo_error, rel=0.002)  # Lenth's table, for seven effects
    assert [each.name for each in found.clear] == ["A", "A × B"] and analysis.cv is None


@pytest.mark.parametrize(
    ("runs", "pairs", "squares"),
    [
        (corners("ABCD"), 6, 0),
        (corners("ABCD").drop(index=5), 6, 0),  # a lost run
        (pd.concat([corners("ABC"), 0 * corners("ABC")[:3]]), 3, 0),  # centre points
        (composite("ABC").sample(frac=1, random_state=1).assign(order=range(1, 20)), 3, 3),
        (pd.DataFrame(hadamard(8)[:, 1:], columns=[*"ABCDEFG"]), 0, 0),
    ],
)
def test_the_first_model_is_the_one_that_the_design_was_made_for(runs, pairs, squares):
    spec = (analysis := first(measured(runs, "3 * A + 2 * A * B"))).spec
    assert (spec.question.name, spec.target, analysis.test) == ("experiment", "y", None)
    assert spec.feature_names == [name for name in runs if name != "order"]
    assert (len(spec.interactions), sum(feature.degree == 2 for feature in spec.features)) == (pairs, squares)
    assert improve(analysis).spec == spec


def test_a_second_response_is_no_feature_and_a_balanced_census_is_no_experiment():
    frame = measured(corners("ABC"), "3 * A")
    frame["cost"] = frame.y * 2 + np.random.default_rng(1).normal(size=8)
    assert first(frame).spec.feature_names == [*"ABC"]
    assert not roles_of(table_of(frame.rename(columns={"A": "sex", "B": "region"}))).experiment


def test_a_correct_quadratic_is_seldom_flagged_and_a_missed_bend_is():
    right = (first(measured(composite("AB"), "2 * A - 3 * A ** 2 - 2 * B ** 2 + A * B", seed)) for seed in range(40))
    assert sum(any(each.status.raised for each in findings(analysis)) for analysis in right) <= 5
    bent = measured(pd.concat([corners("ABC"), 0 * corners("ABC")[:4]]), "2 * A - 12 * A ** 2")
    assert "lack_of_fit" in [each.name for each in findings(first(bent)) if each.status.raised]


def test_the_reports_the_script_and_the_link(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    REACTION.to_csv("runs.csv", index=False)
    outputs = "--best max --report r.html --workbook w.xlsx --script s.py --json".split()
    assert run(["fit", "runs.csv", *outputs]) == 0
    found = json.loads(capsys.readouterr().out)
    assert "The highest Yield is expected at Time 86.86" in (tmp_path / "r.html").read_text()
    assert run(["fit", "runs.csv", "--link", found["link"], "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == found


def test_an_effect_runs_from_low_to_high_whatever_the_alphabet_says():
    runs = measured(pd.concat([corners("AB")] * 4, ignore_index=True), "3 * A")
    table = table_of(runs.assign(A=runs.A.map({-1: "Low", 1: "High"})))
    largest = findings_of(analyse(table, resolve(table, Wishes()).spec)).effects[0]
    assert [end.label for end in largest.ends[0]] == ["Low", "High"]
    assert largest.estimate.value == pytest.approx(runs.y[runs.A > 0].mean() - runs.y[runs.A < 0].mean())


def test_a_large_grid_is_offered_as_an_experiment_but_not_taken_for_one():
    roles = roles_of(table_of(measured(pd.concat([corners("AB")] * 80, ignore_index=True))))
    assert roles.design.factors == ("A", "B") and roles.experiment is None


def test_a_result_in_whole_numbers_is_not_taken_for_a_table_of_frequencies():
    # The pilot plant of Box, Hunter and Hunter (1978), whose effects they give as 23, −5, 1.5 and 10.
    runs = pd.DataFrame(product("AB", [20, 40], [160, 180]), columns=["catalyst", "concentration", "temperature"])
    found = findings_of(first(runs.assign(result=[60, 72, 54, 68, 52, 83, 45, 80])))
    effects = {frozenset(each.features): each.estimate.value for each in found.effects}
    names = (["temperature"], ["concentration"], ["catalyst"], ["temperature", "catalyst"])
    assert [effects[frozenset(each)] for each in names] == pytest.approx([23, -5, 1.5, 10])

    people = pd.DataFrame(product("AB", [0, 1], ["city", "village"]), columns=["party", "voted", "home"])
    assert roles_of(table_of(people.assign(result=[60, 72, 54, 68, 52, 83, 45, 80]))).counts == "result"


def test_compare_gives_a_small_table_about_the_r2_of_leaving_out_each_row():
    analysis = first(REACTION)
    scores = result_of(shared_folds(analysis), "ols").scores
    assert scores.r2 > 0.9 and 1 - scores.r2 == pytest.approx(
        np.mean(result_of(shared_folds(analysis), "ols").rmses ** 2) / REACTION["Yield"].var(ddof=0)
    )


def test_the_best_settings_never_point_below_zero_and_name_what_does_not_matter():
    runs = pd.DataFrame([*product([0, 10], [20, 40], [5, 7])] * 2, columns=["salt", "heat", "speed"])
    runs["y"] = runs.eval("2 * heat - 3 * salt") + np.repeat([-0.5, 0.5], 8)
    best = best_settings(first(runs), Goal("max"))
    assert best.onward == {"heat": True}
    assert "no clear effect of speed" in " ".join(best_sentences.details(best))


def test_a_column_that_numbers_the_repeats_is_no_feature():
    frame = pd.DataFrame(product([0, 1, 2, 5, 10, 20, 50], [1, 2, 3]), columns=["Conc", "Replicate"])
    frame["Absorbance"] = 0.02 * frame["Conc"] + np.random.default_rng(0).normal(0, 0.005, 21)
    assert list(first(frame).spec.feature_names) == ["Conc"]


def test_an_interaction_of_words_has_the_sign_of_its_low_to_high_settings():
    runs = pd.DataFrame([*product(["Low", "High"], ["fast", "slow"])] * 3, columns=["heat", "feed"])
    runs["y"] = 8.0 * ((runs["heat"] == "High") & (runs["feed"] == "fast")) + np.repeat([-0.1, 0.0, 0.1], 4)
    (pair,) = (each for each in findings_of(first(runs)).effects if each.features[1:])
    assert pair.estimate.value == pytest.approx(4)
