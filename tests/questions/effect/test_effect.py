from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.checks.finding import Status
from core.checks.run import findings
from core.cli.exports import Files, write
from core.explain import shares as lmg
from core.predict.predictor import Predictor
from core.predict.solve import solve
from core.questions.effect import sentences
from core.questions.effect.alternatives import alternatives
from core.questions.effect.decomposition import REMAINDER, explained
from core.questions.effect.estimate import Answer
from core.questions.effect.fragility import fragility
from core.questions.effect.question import asking_effect_of
from core.questions.effect.sensitivity import sensitivity
from core.search.first_model import first_model
from core.search.improve import improve
from core.spec.conflicts import reconcile
from core.spec.link import Link, parse
from core.spec.spec import Spec
from tests.making import mixed_frame, noise, spec_of, table_of
from tests.share.scripts import run

FRAME = mixed_frame(rows=200)
FRAME["t"] = 1 * (FRAME.a + np.random.default_rng(5).normal(0, 3, 200) > 5)
FRAME["y"] += 1.2 * FRAME.t
TABLE = table_of(FRAME)


def answer_of(more="", features="t a b kind", table=TABLE):
    return Answer(analyse(table, spec_of("y", features, f"effect={features.split()[0]}&{more}")))


def found(analysis, name):
    return next(finding for finding in findings(analysis) if finding.name == name)


@pytest.mark.parametrize("more", ["", "interact=t:a&interact=a:kind", "spline=a:3&weights=w&log=y", "absorb=team"])
def test_the_controls_parts_add_up_to_the_change(more):
    answer = answer_of(more)
    parts = explained(answer)
    assert REMAINDER not in parts
    assert sum(parts.values()) == pytest.approx(answer.unadjusted.value - answer.estimate.value)


def test_with_an_interaction_the_effect_is_an_average_and_is_given_at_each_level():
    answer, fit = answer_of("interact=t:kind"), smf.ols("y ~ t * kind + a + b", FRAME).fit()
    gaps = fit.predict(FRAME.assign(t=1)) - fit.predict(FRAME.assign(t=0))
    assert answer.estimate.value == pytest.approx(gaps.mean())
    assert_allclose([each.change.value for each in answer.by_partner()["kind"]], gaps.groupby(FRAME.kind).mean())


def test_a_hidden_factor_exactly_as_strong_as_the_control_takes_the_estimate_to_the_bound():
    columns = np.linalg.qr(np.column_stack([np.ones(300), noise((300, 4))]))[0][:, 1:]  # exactly uncorrelated
    frame = pd.DataFrame(columns, columns=["x", "hidden", "u", "v"]).eval("t = x + hidden + 2 * u")
    frame["y"] = frame.eval("0.3 * t + x + hidden + 1.5 * v")
    found = sensitivity(answer_of(features="t x", table=table_of(frame)))
    assert found.if_hidden_as_strong == pytest.approx(smf.ols("y ~ t + x + hidden", frame).fit().params["t"])


def test_a_control_that_explains_half_of_the_feature_gives_no_bound():
    answer = answer_of(features="c a b", table=table_of(FRAME.assign(c=FRAME.a + FRAME.w)))
    assert np.isnan(sensitivity(answer).if_hidden_as_strong)
    assert "could account for all of it" in sentences.hidden_factor(answer, sensitivity(answer))


def test_leaving_out_the_rows_found_does_what_is_claimed():
    fragile = fragility(answer_of())
    unclear, flipped = (
        smf.ols("y ~ t + a + b + kind", FRAME.drop(list(rows))).fit(cov_type="HC3", use_t=True)
        for rows in (fragile.to_unclear, fragile.to_flip)
    )
    assert unclear.pvalues["t"] > 0.05 and flipped.params["t"] < 0
    assert smf.ols("y ~ t + a + b + kind", FRAME.drop(list(fragile.to_flip[:-1]))).fit().params["t"] > 0
    assert fragility(answer_of(features="a b kind")).to_flip is None


def test_other_choices_use_the_same_rows():
    frame = FRAME.assign(b=FRAME.b.mask(FRAME.index % 4 == 0))
    tried = {each.label: each.change.value for each in alternatives(answer_of(table=table_of(frame)))}
    assert tried["Without b"] == pytest.approx(smf.ols("y ~ t + a + kind", frame.dropna()).fit().params["t"])
    assert {"With curved controls", "With outliers damped (Huber)"} <= set(tried)


def test_asking_turns_off_filling_and_the_feature_is_never_filled():
    table = table_of(FRAME.assign(b=FRAME.b.mask(FRAME.index % 4 == 0), t=FRAME.t.mask(FRAME.index % 10 == 1)))
    first = first_model(table, Spec("y")).spec
    assert first.fill and not reconcile(asking_effect_of(first, "t"))[0].fill


def test_overlap_among_controls_is_no_problem_and_no_fix_touches_the_feature():
    table = table_of(FRAME.eval("twin = a + w / 50"))
    assert found(answer_of(features="t a twin", table=table).analysis, "collinearity").status is Status.OK
    analysis = answer_of(features="a twin b", table=table).analysis
    assert found(analysis, "collinearity").status is Status.PROBLEM
    assert all(
        fix.spec.question.features == ("a",) and not fix.spec.estimator.penalised
        for f in findings(analysis)
        for fix in f.fixes
    )


def test_groups_that_hardly_overlap_are_pointed_out():
    assert found(answer_of().analysis, "overlap").status is Status.OK
    assert (
        found(answer_of(table=table_of(FRAME.assign(t=1 * (FRAME.a + FRAME.w / 2 > 6)))).analysis, "overlap").status
        is Status.PROBLEM
    )


@pytest.mark.parametrize(("treated", "status"), [(1, Status.CAUTION), (2, Status.CAUTION), (6, Status.OK)])
def test_one_or_two_treated_clusters_get_a_caution(treated, status):
    analysis = answer_of("group=team", table=table_of(FRAME.assign(t=1 * (FRAME.team < treated)))).analysis
    assert found(analysis, "variation").status is status


def test_improve_only_adds_terms_among_the_controls():
    analysis = answer_of(
        features="b a w t", table=table_of(FRAME.eval("y = exp(y / 9) + 9 * (a - 5) ** 2 + b ** 2"))
    ).analysis
    best = improve(analysis).spec
    assert best.feature("a").degree > 1
    assert (best.feature("b"), best.feature_names, best.log_target) == (analysis.spec.feature("b"), [*"bawt"], False)
    assert analyse(analysis.table, best).parts["b",].effective_terms == pytest.approx(1)
    assert not any("b" in pair for pair in best.interactions)


@pytest.mark.parametrize(
    "more", ["", "absorb=team&weights=w", "category=t&interact=t:a", "absorb=team&estimator=ridge"]
)
def test_the_link_the_report_and_the_script_carry_the_question(more, tmp_path):
    analysis = answer_of(more).analysis
    write(
        analysis,
        link := Link(spec=analysis.spec, appendix=True),
        Files(report=tmp_path / "r.html", script=tmp_path / "s.py"),
    )
    printed = run(tmp_path / "s.py")[1]
    assert parse(link.query())[0] == link and "Would it survive?" in (tmp_path / "r.html").read_text()
    assert "Everything matches" in printed


def test_shares_are_the_mean_gain_over_all_orders(monkeypatch):
    analysis, gains = analyse(TABLE, spec_of("y", "a b kind", "interact=a:kind")), []

    def r2(names):
        return (
            smf.ols("y ~ " + " + ".join(["1", *names, *["a:kind"] * ({"a", "kind"} <= set(names))]), FRAME)
            .fit()
            .rsquared
        )

    for order in permutations(["a", "b", "kind"]):
        gains.append({name: r2(order[: k + 1]) - r2(order[:k]) for k, name in enumerate(order)})
    expected = pd.DataFrame(gains).mean().to_dict()
    assert lmg.shares(analysis).by_feature == pytest.approx(expected)
    monkeypatch.setattr(lmg, "_MOST_EXACT", 2)
    assert lmg.shares(analysis).by_feature == pytest.approx(expected, abs=0.002)


def solved(frame, more, *wanted):
    predictor = Predictor(analyse(table_of(frame), spec_of("y", "a", f"se=classical&{more}")))
    return solve(predictor, "a", table_of(other=[0] * len(wanted)), np.array(wanted, float))


def test_a_solutions_ends_are_where_the_prediction_interval_meets_the_value():
    (solution,) = solved(FRAME, "", 40)
    band = (
        smf.ols("y ~ a", FRAME)
        .fit()
        .get_prediction(pd.DataFrame({"a": [solution.estimate, solution.low, solution.high]}))
        .summary_frame()
    )
    assert_allclose([band["mean"][0], band.obs_ci_upper[1], band.obs_ci_lower[2]], 40)


def test_two_answers_none_and_no_bound_are_said():
    two, none = solved(FRAME.eval("y = (a - 5) ** 2 + w"), "degree=a:2", 6, -50)
    assert (
        "would give it too" in two.note
        and none.note.startswith("no value of a gives this: over the range")
        and np.isnan(none.estimate)
    )
    (vague,) = solved(FRAME.eval("y = w"), "", 1.7)
    assert (vague.low, vague.high) == (-np.inf, np.inf) and "no lower bound" in vague.note


@pytest.mark.parametrize("wanted", [2, 5, 9])
def test_a_counts_solution_holds_every_value_whose_interval_covers_it(wanted):
    frame = FRAME.assign(y=np.random.default_rng(0).poisson(np.exp(FRAME.a / 3)))
    (solution,) = solved(frame, "family=poisson", wanted)
    grid = np.linspace(-3, 14, 3_401)
    band = Predictor(analyse(table_of(frame), spec_of("y", "a", "se=classical&family=poisson"))).predict(
        table_of(a=grid)
    )
    covering = grid[(band.low <= wanted) & (wanted <= band.high)]
    assert_allclose([max(solution.low, -3), solution.high], covering[[0, -1]], atol=0.006)
