import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.data.read import read
from core.errors import FileError
from core.explain.averages import Averages
from core.predict.new_rows import read_new_rows
from core.predict.predictor import Predictor, blank_target_rows, coverage
from core.predict.sentences import cautions, many_predictions
from core.predict.start import starting_values
from core.predict.what_if import complete_inputs, input_fields, one_row, values_of_row, waterfall
from core.share.contents import Contents
from core.share.store import Store, open_shared
from core.spec.reading import Reading
from tests.making import mixed_frame, spec_of, table_of

FRAME = mixed_frame()


def from_file(original, spec, new):
    dataset = read(original.encode())
    analysis = analyse(dataset.table, spec)
    return Predictor(analysis).predict(read_new_rows(analysis, new.encode()).table)


def test_the_plane_predicts_sixteen():
    found = from_file("a,b,y\n1,1,6\n1,2,8\n2,2,9\n2,3,11\n", spec_of("y", "a b"), "b,a\n5,3\n")
    assert found.estimate[0] == pytest.approx(16)
    assert found.extrapolated[0]


@pytest.mark.parametrize(("weighted", "block_rows"), [(False, 50), (True, 50), (True, 3)])
def test_classical_intervals_agree_with_statsmodels(monkeypatch, weighted, block_rows):
    monkeypatch.setattr("core.predict.predictor._BLOCK_ROWS", block_rows)
    new, spec = mixed_frame(1, 10), spec_of("y", "a kind", "se=classical&confidence=0.9" + "&weights=w" * weighted)
    found = Predictor(analyse(table_of(FRAME), spec)).predict(table_of(new))
    fit = smf.wls("y ~ a + kind", FRAME, weights=FRAME.w if weighted else 1).fit()
    theirs = fit.get_prediction(new, weights=new.w if weighted else 1).summary_frame(0.1).drop(columns="mean_se")
    assert_allclose(np.c_[found.estimate, found.average_low, found.average_high, found.low, found.high], theirs)


def test_default_intervals_follow_skew_and_a_growing_spread():
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 10, 12_000)
    y = 3 * x + x * (rng.exponential(size=len(x)) - 1)
    found = Predictor(analyse(table_of(x=x[:3000], y=y[:3000]), spec_of("y", "x"))).predict(table_of(x=x[3000:]))
    inside, third = (found.low < y[3000:]) & (y[3000:] < found.high), ((x[3000:] - 1) // 3).astype(int)
    assert_allclose(np.bincount(third, inside) / np.bincount(third), 0.95, atol=0.025)
    assert np.mean(y[3000:] > found.high) == pytest.approx(0.025, abs=0.01)


def test_coverage_counts_test_rows_inside_training_intervals():
    analysis = analyse(table_of(FRAME), spec_of("y", "a", "se=classical&confidence=0.6"))
    held = FRAME.loc[analysis.test.rows]
    bounds = smf.ols("y ~ a", FRAME.drop(held.index)).fit().get_prediction(held).conf_int(obs=True, alpha=0.4)
    assert coverage(analysis).startswith(f"{held.y.between(*bounds.T).sum()} of 24 test rows")


def test_a_row_that_cannot_be_predicted_keeps_its_place_with_the_reason():
    new = "KIND ,b,a,extra\n Q ,2,5,x\nq,2,5,x\nz,2,5,x\np,2,,x\np,0,5,x\n,2,5,x\np,2,inf,x\n"
    found = from_file(FRAME.to_csv(index=False), spec_of("y", "a b kind", "log=b"), new)
    assert found.estimate[0] == found.estimate[1] > 0
    assert np.isnan(found.estimate[2:]).all()
    reasons = ["", "", "never saw", "a is missing", "no log", "kind is missing", "not a usable number"]
    assert all(part in note and bool(part) == bool(note) for part, note in zip(reasons, found.notes, strict=True))


def test_new_rows_without_a_feature_are_refused_by_name():
    with pytest.raises(FileError, match="lack “b”"):
        from_file(FRAME.to_csv(index=False), spec_of("y", "a b"), "a,c\n1,2\n")


@pytest.mark.parametrize(
    ("original", "new", "expected"),
    [
        ("x;y\n0,5;1\n1,5;3\n2,5;5\n3,5;7\n", "x\n1,250\n", 2.5),
        ("x;y\n0,5;1\n1,5;3\n2,5;5\n3,5;7\n", "x;note\n1.250;big\n", 2500),
        ("x;y\n0,5;1\n1,5;3\n2,5;5\n3,5;7\n", "x,z\n1.250,0.5\n", 2.5),
        ("x;y\n0,5;1\n1,5;3\n2,5;5\n3,5;7\n", "x\n1.250\n", 2500),
        ('x,y\n"1,000.5",1\n"2,000.5",2\n"3,000.5",3\n', 'x,note\n"1,250",a\n', 1.2495),
        ("x,y\n13/01/2024,13\n14/01/2024,14\n20/01/2024,20\n", "x\n01/02/2024\n", 32),
        ("x,y\n01/13/2024,13\n01/14/2024,14\n01/20/2024,20\n", "x\n01/02/2024\n", 2),
    ],
)
def test_an_ambiguous_new_row_reads_as_the_models_own_file_did(original, new, expected):
    assert from_file(original, spec_of("y", "x"), new).estimate[0] == pytest.approx(expected)


def test_extrapolation_is_marked_in_range_and_in_combination(cars):
    predictor = Predictor(analyse(cars, spec_of("mpg", "horsepower weight")))
    found = predictor.predict(table_of(horsepower=[100, 300, 50], weight=[3000, 3000, 5100]))
    assert list(found.notes) == ["", "horsepower is outside the range seen (46 to 230)", found.notes[2]]
    assert list(found.extrapolated) == [False, True, True]
    assert not predictor.predict(cars).extrapolated.any()


def test_two_numbers_that_rarely_meet_are_an_extrapolation_despite_a_mistyped_row():
    rng = np.random.default_rng(0)
    length = rng.uniform(1, 10, 2_000)
    width = np.append(500, length[1:] + rng.normal(0, 0.2, 1_999))
    table = table_of(length=length, width=width, y=length + rng.normal(size=2_000))
    found = Predictor(analyse(table, spec_of("y", "length width"))).predict(table_of(length=[2, 2], width=[2.1, 9]))
    assert list(found.extrapolated) == [False, True] and "length and width go together" in found.notes[1]


def test_levels_that_never_met_are_an_extrapolation(penguins):
    predictor = Predictor(analyse(penguins, spec_of("body_mass_g", "species island bill_length_mm")))
    new = table_of(species=["Gentoo", "Gentoo"], island=["Biscoe", "Dream"], bill_length_mm=[47, 47])
    assert list(predictor.predict(new).extrapolated) == [False, True]


@pytest.mark.parametrize(
    ("y", "x", "warned"),
    [
        ([1, 1, 1, 1, 11], 0, True),  # the line is 2x − 1
        ([1, 1, 1, 1, 11], 1, False),
        ([-1, 1, 1, 1, 11], 0, False),  # a target that can be negative
        ([0, 0.1, 0.2, 0.3, 0.4], 0, False),  # zero, but for rounding
    ],
)
def test_a_prediction_below_zero_is_pointed_out_if_the_target_never_is(y, x, warned):
    analysis = analyse(table_of(x=[0, 1, 2, 3, 4], y=y), spec_of("y", "x"))
    found = Predictor(analysis).predict(table_of(x=[x]))
    assert ["below zero" in each for each in cautions(analysis, found)] == [True] * warned
    assert ("In 1 row the prediction is below zero" in many_predictions(analysis, found)) == warned


def test_missing_codes_hold_for_new_rows_too():
    dataset = read(b"x,y\n1,2\n2,4\n-99,5\n4,8\n", Reading(missing=(("x", "-99"),)))
    analysis = analyse(dataset.table, spec_of("y", "x"))
    found = Predictor(analysis).predict(read_new_rows(analysis, b"X,z\n-99,1\n3,1\n").table)
    assert_allclose(found.estimate, [np.nan, 6])


def test_rows_with_a_blank_target_are_offered():
    analysis = analyse(table_of(x=[1, 2, 3, 4, 5], y=[2, 4, None, 8, 10]), spec_of("y", "x"))
    assert_allclose(Predictor(analysis).predict(analysis.table, blank_target_rows(analysis)).estimate, [6])


@pytest.mark.parametrize("more", ["", "log=y", "intercept=no", "weights=w&estimator=lasso"])
def test_the_waterfall_sums_to_the_prediction(more):
    analysis = analyse(table_of(FRAME), spec_of("y", "a b kind day", f"degree=a:2&interact=a:kind&interact=a:b&{more}"))
    row = one_row(input_fields(analysis), values_of_row(analysis, 7))
    steps = waterfall(analysis, Averages(analysis), row)
    assert steps.start + sum(change for _, change in steps.steps) == pytest.approx(steps.end, rel=1e-13)
    assert steps.end == pytest.approx(analysis.model.predict(analysis.table, np.array([7]))[0])


def test_two_features_share_their_interaction_by_shapley_values():
    analysis, fit = analyse(table_of(FRAME), spec_of("y", "a b", "interact=a:b")), smf.ols("y ~ a * b", FRAME).fit()
    none, a, b, both = (fit.predict(FRAME.assign(**held)).mean() for held in ({}, {"a": 9}, {"b": 1}, {"a": 9, "b": 1}))
    steps = waterfall(analysis, Averages(analysis), table_of(a=[9], b=[1]))
    assert (steps.start, dict(steps.steps)["a"]) == pytest.approx((none, (a - none + both - b) / 2))


def test_predict_starts_from_values_that_occur_together():
    # Most work in research, but the commonest single job is in sales.
    jobs = {"seller": ("sales", 40), "chemist": ("research", 35), "physicist": ("research", 25)}
    frame = pd.DataFrame(
        [(job, unit) for job, (unit, size) in jobs.items() for _ in range(size)], columns=["job", "unit"]
    )
    frame = frame.assign(age=np.arange(100.0) % 7, y=np.random.default_rng(0).normal(size=100))
    nested, plain = (analyse(table_of(frame), spec_of("y", names)) for names in ("job unit age", "job age"))
    values, _ = complete_inputs(inputs := input_fields(nested), dict(starting_values(Predictor(nested), inputs)))
    assert jobs[values["job"]][0] == values["unit"]
    assert starting_values(Predictor(plain), input_fields(plain)) == ()


def test_a_bad_input_falls_back_to_a_typical_value_with_a_message():
    inputs = input_fields(analyse(table_of(FRAME), spec_of("y", "a kind")))
    values, problems = complete_inputs(inputs, {"a": "7", "kind": "zz", "gone": "1"})
    assert values == {"a": "7", "kind": "p"}
    assert "“zz”" in problems[0]


@pytest.mark.parametrize(
    ("original", "new", "expected"),
    [
        (["0,5", "1,5", "2,5", "3,5", "4,5"], "2,500", 2.5),
        (["13/01/2026", "14/01/2026", "20/01/2026", "25/01/2026"], "01/02/2026", 20_485),
        (["01/13/2026", "01/14/2026", "01/20/2026", "01/25/2026"], "01/02/2026", 20_455),
        (["1", "2", "3", "5", "-99", "-99"], "-99", np.nan),
        (["-150", "-99", "-40", "10"], "-99", -99),
        (["15/03/35", "15/03/40", "15/03/45", "15/03/50"], "01/01/36", -12_419),
        (["08:30", "09:15", "17:00", "12:00"], "5:30", 19_800),
    ],
)
def test_the_owner_and_a_links_visitor_read_new_rows_as_the_models_table_was(original, new, expected):
    table = read("\n".join(["x\ty", *(f"{cell}\t{row * row}" for row, cell in enumerate(original))]).encode()).table
    stored = open_shared(Store().put(table, Contents(("x", "y")))[0].id).table
    for each in (table, stored):
        dataset = read_new_rows(analyse(each, spec_of("y", "x")), f"x\tnote\n{new}\ta\n{new}\tb\n".encode())
        assert_allclose(dataset.table["x"].numbers, expected)
        assert not dataset.doubts


def test_where_the_models_table_does_not_show_the_order_new_rows_are_doubted_and_can_be_overridden():
    analysis, new = analyse(table_of(FRAME), spec_of("y", "day")), b"day,note\n01/02/2026,a\n"
    assert "could be swapped" in read_new_rows(analysis, new).doubts[0].text
    assert read_new_rows(analysis, new, Reading(day_first=True)).table["day"].values[0].month == 2
