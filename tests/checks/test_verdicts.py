"""The verdicts on tables whose faults are known."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.faults import FAULTS, SOUND
from core.analysis import analyse
from core.charts.diagnostics import picture
from core.checks.finding import Status
from core.checks.fixes import preview
from core.checks.run import findings, summary
from core.data.read import read
from core.data.samples import open_sample, sample
from core.data.table import Table
from core.estimators import ESTIMATORS
from core.spec.spec import LevelFilter, Spec, StandardErrorKind


def checked(table, spec):
    return {finding.name: finding for finding in findings(analyse(table, spec))}


def raised(found):
    return [name for name, finding in found.items() if finding.status.raised]


def on_frame(frame, features, **settings):
    return checked(Table.from_frame(pd.DataFrame(frame)), Spec("y", **settings).with_features(features))


def anscombe(name):
    return checked(open_sample("anscombe").table, sample("anscombe").spec.with_filter(LevelFilter("set", (name,))))


def fault(words):
    return next(case for case in FAULTS if words in case.description).draw(0, 300)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_anscombe_one_is_fine_and_too_small_to_acquit():
    found = anscombe("I")
    assert not raised(found)
    assert found["influence"].status is Status.OK
    assert found["influence"].statistics["max_cooks_distance"] == pytest.approx(0.49, abs=0.005)
    assert {found[name].status for name in ("linearity", "variance", "normality")} == {Status.NOT_APPLICABLE}


def test_anscombe_two_bends():
    found = anscombe("II")
    assert raised(found) == ["linearity"]
    assert summary(tuple(found.values())) == "The checks found 1 problem: “y” bends with “x”."


@pytest.mark.parametrize(("name", "y"), [("III", 12.74), ("IV", 12.5)])
def test_anscombe_three_and_four_are_pointed_to_their_row(name, y):
    found = anscombe(name)
    assert raised(found) == ["influence"]
    assert found["influence"].status is Status.PROBLEM
    assert open_sample("anscombe").table["y"].numbers[list(found["influence"].rows)].tolist() == [y]


@pytest.mark.parametrize(("name", "feature"), [("cars", "weight"), ("concrete", "age")])
def test_a_bend_leads_to_a_log_that_lowers_the_cross_validated_error(name, feature):
    table, spec = open_sample(name).table, sample(name).spec
    analysis = analyse(table, spec)
    worst = findings(analysis)[0]
    assert (worst.name, worst.status, worst.fixes[0].spec) == ("linearity", Status.PROBLEM, spec.with_log(feature))
    assert preview(analysis, worst.fixes[0].spec).change < -0.05


def test_cars_in_file_order_are_only_a_caution(cars):
    finding = checked(cars, sample("cars").spec)["independence"]
    assert finding.status is Status.CAUTION and "0.39" in finding.message


def test_galton_is_told_of_its_families_until_they_are_the_groups(galton):
    found = checked(galton, sample("galton").spec)
    finding = found["independence"]
    assert raised(found) == ["independence"]
    assert (finding.status, finding.columns) == (Status.CAUTION, ("family",))
    assert "1.28 times" in finding.message
    assert not raised(checked(galton, finding.fixes[0].spec))


def test_ten_houses_are_no_leak(houses):
    assert not checked(houses, sample("houses").spec)["leakage"].status.raised


def test_california_is_capped_and_has_a_far_row(shared):
    found = checked(read((shared / "data/california.csv").read_bytes()).table, sample("california").spec)
    assert "965 rows" in found["missing"].message and "5.00001" in found["missing"].message
    assert 19_006 in found["influence"].rows  # 1,243 people a household


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case.description)
def test_a_plain_fault_is_a_problem(case):
    assert checked(*case.draw(0, 300))[case.check].status is Status.PROBLEM


@pytest.mark.parametrize("case", SOUND, ids=lambda case: case.description)
def test_sound_tables_rarely_get_a_problem(case):
    worst = [findings(analyse(*case.draw(seed, rows)))[0] for rows in (30, 300) for seed in range(10)]
    assert sum(finding.status is Status.PROBLEM for finding in worst) <= 1


MENDABLE = ["square", "interaction", "AR(1) noise of 0.7", "unused date", "groups", "correlated", "off by", "copies"]


@pytest.mark.parametrize("words", [*MENDABLE, "too large", "2% noise", "third", "every 4 rows"])
def test_the_first_fix_clears_its_finding(words):
    table, spec = fault(words)
    name = next(case.check for case in FAULTS if words in case.description)
    assert checked(table, checked(table, spec)[name].fixes[0].spec)[name].status is Status.OK


@pytest.mark.parametrize(
    ("words", "name", "estimator"),
    [("too large", "influence", "huber"), ("t noise", "normality", "lad"), ("correlated", "collinearity", "ridge")],
)
def test_an_estimator_that_handles_a_fault_ends_the_nagging(words, name, estimator):
    table, spec = fault(words)
    assert checked(table, spec.with_estimator(ESTIMATORS[estimator]))[name].status is Status.OK


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case.description)
def test_verdicts_do_not_depend_on_units_or_origin(case):
    table, spec = case.draw(1, 150)
    frame = table.frame()
    moved = frame.assign(y=frame.y * 1e-9 - 3e-6, a=frame.a * 1e7 + 1e12, b=5 - frame.b / 1000)
    statuses = [{n: f.status for n, f in checked(t, spec).items()} for t in (table, Table.from_frame(moved))]
    assert statuses[0] == statuses[1]


def test_a_slight_bend_in_many_rows_is_no_fault(rng):
    x = rng.normal(size=50_000)
    assert not raised(on_frame({"x": x, "y": x + 0.05 * x**2 + rng.normal(size=len(x))}, "x"))


def test_an_uneven_spread_is_not_a_bend_and_gets_robust_errors_only_if_they_are_off():
    table, spec = fault("top quarter")
    for errors, offered in ((None, False), (StandardErrorKind.CLASSICAL, True)):
        found = checked(table, spec.but(errors=errors))
        assert found["linearity"].status is Status.OK
        assert ("Use robust standard errors" in [fix.label for fix in found["variance"].fixes]) is offered


def test_no_log_is_offered_for_values_that_have_none(rng):
    x = rng.uniform(0, 10, 200).round()
    fixes = on_frame({"x": x, "y": x**2 - 20 + rng.normal(size=200)}, "x")["linearity"].fixes
    assert [fix.label for fix in fixes] == [
        "Add the square of “x”",
        "Add the square and cube of “x”",
        "Give “x” a smooth curve of 4 terms",
    ]


def test_a_fix_that_would_bring_in_unfittable_rows_is_not_offered(rng):
    x, gappy = rng.normal(size=200), np.where(np.arange(200) < 80, np.nan, rng.normal(size=200))
    y = np.where(np.arange(200) == 0, 0, np.exp(x + rng.normal(size=200)))
    finding = on_frame({"x": x, "gappy": gappy, "y": y}, ["x", "gappy"], log_target=True)["missing"]
    assert finding.status is Status.PROBLEM and not finding.fixes


def test_a_missing_intercept_is_named(rng):
    x = rng.uniform(1, 5, 100)
    finding = on_frame({"x": x, "y": 10 + x + rng.normal(size=100)}, "x", intercept=False)["linearity"]
    assert [fix.spec.intercept for fix in finding.fixes] == [True]


def test_alternating_misses_are_no_fault(rng):
    x = rng.normal(size=300)
    y = x + np.diff(rng.normal(size=301))
    assert on_frame({"x": x, "y": y}, "x")["independence"].status is Status.OK


def test_a_steep_trend_is_not_taken_for_a_sorted_file(rng):
    x = np.arange(300.0) * 3
    y = 5 * x + np.convolve(rng.normal(size=309), np.ones(10), "valid")
    assert on_frame({"x": x, "y": y}, "x")["independence"].status is Status.PROBLEM


def test_an_unused_measurement_is_not_taken_for_groups(rng):
    x, age = rng.normal(size=1000), rng.integers(20, 60, 1000)
    found = on_frame({"x": x, "age": age, "y": x + age / 10 + rng.normal(size=1000)}, "x")
    assert found["independence"].status is Status.OK


def test_unrelated_random_walks_stay_a_problem_with_a_time_column(rng):
    x, y = rng.normal(size=(2, 300)).cumsum(axis=1)
    finding = on_frame({"t": np.arange(300), "x": x, "y": y}, "x", time="t")["independence"]
    assert finding.status is Status.PROBLEM and "share a trend" in finding.message


def test_ratings_repeat_by_chance_and_have_no_cap(rng):
    a, b = rng.integers(1, 6, (2, 2000))
    found = on_frame({"a": a, "b": b, "y": np.clip(np.round((a + b) / 2 + rng.normal(size=2000)), 1, 5)}, "ab")
    assert found["leakage"].status is found["missing"].status is Status.OK


def test_a_rare_yes_is_no_stray(rng):
    x = rng.normal(size=500)
    found = on_frame({"x": x, "y": np.where(np.arange(500) % 125 == 7, "yes", "no")}, "x")
    assert set(raised(found)) == {"family"}
    assert found["variance"].status is found["normality"].status is Status.NOT_APPLICABLE


def test_a_total_is_leaked_by_its_parts(rng):
    a, b, c = rng.normal(size=(3, 100))
    finding = on_frame({"a": a, "b": b, "c": c, "y": a + 2 * b}, "abc")["leakage"]
    assert finding.status is Status.PROBLEM
    assert [fix.label for fix in finding.fixes] == ["Drop “b”", "Drop “a”"]


def test_one_huge_row_is_influence_and_no_leak(rng):
    a, b = rng.normal(size=(2, 100))
    a[0] = 1e5
    found = on_frame({"a": a, "b": b, "y": a + b + rng.normal(size=100)}, "ab")
    assert found["leakage"].status is Status.OK
    assert found["influence"].rows == (0,)


def test_a_level_with_one_row_is_only_a_caution(rng):
    x, kind = rng.normal(size=100), ["rare", *rng.choice(["p", "q"], 99)]
    finding = on_frame({"x": x, "kind": kind, "y": x + rng.normal(size=100)}, ["x", "kind"])["influence"]
    assert (finding.status, finding.rows) == (Status.CAUTION, (0,))


def test_a_repeated_feature_is_named_with_its_source_and_a_constant_is_not(rng):
    a, b = rng.normal(size=(2, 100))
    frame = {"a": a, "b": b, "feet": 3.28 * a, "one": 1.0, "y": a + rng.normal(size=100)}
    assert on_frame(frame, ["a", "b", "feet"])["collinearity"].message.startswith("“feet” only repeats “a”,")
    assert on_frame(frame, ["a", "b", "one"])["collinearity"].status is Status.OK


@pytest.mark.parametrize("aspect", ["weekday", "month"])
def test_a_dates_cycle_is_found_and_its_fix_clears_it(aspect):
    days, rng = pd.date_range("2020-01-01", periods=1_400), np.random.default_rng(0)
    busy = days.day_of_week >= 5 if aspect == "weekday" else days.month == 12
    table = Table.from_frame(pd.DataFrame({"day": days, "y": 2.0 * busy + rng.normal(size=len(days))}))
    spec = Spec("y").adding("day")
    found = checked(table, spec)["linearity"]
    assert found.status is Status.PROBLEM
    assert [fix.spec for fix in found.fixes] == [spec.with_feature("day", **{aspect: True})]
    assert checked(table, found.fixes[0].spec)["linearity"].status is Status.OK
    assert ("Sunday" if aspect == "weekday" else "December") in picture(analyse(table, spec), found.plot).to_json()
