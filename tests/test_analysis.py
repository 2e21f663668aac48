"""Known answers, and what must not change them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.data.read import read
from core.errors import SlopewiseError
from core.resolve import Wishes, resolve
from tests.making import mixed_frame, raw, spec_of, standardized, table_of

RICH = "degree=a:2&interact=a:kind&interact=a:b&reference=kind:p"


def test_a_plane_through_four_points():
    analysis = analyse(table_of(a=[1, 1, 2, 2], b=[1, 2, 2, 3], y=[6, 8, 9, 11]), spec_of("y", "a b"))
    assert_allclose(raw(analysis), [3, 1, 2], rtol=1e-14)


def test_a_line_through_six_points_needs_no_choice():
    table = table_of(x=range(1, 7), y=[2.1, 3.9, 6.2, 7.8, 10.1, 12.2])
    assert_allclose(raw(analyse(table, resolve(table, Wishes()).spec)), [-0.02, 2.02])


def test_the_houses_match_a_scikit_learn_tutorial(houses):
    analysis = analyse(houses, spec_of("price", "sqft bedrooms age", "test=0.3&seed=0&train-only=yes"))
    assert analysis.test.scores.r2 == pytest.approx(0.966, abs=5e-4)
    assert raw(analysis)[0] == pytest.approx(15.7, abs=0.05)
    assert_allclose(raw(analysis)[1:], [0.232, -0.670, -0.776], atol=5e-4)


def test_the_houses_standardized(houses):
    analysis = analyse(houses, spec_of("price", "sqft bedrooms age"))
    assert_allclose(standardized(analysis)[1:], [124.07, 2.20, -14.96], atol=5e-3)


def test_california_uploaded_with_no_choice(shared):
    table = read((shared / "data/california.csv").read_bytes()).table
    scores = analyse(table, resolve(table, Wishes()).spec).test.scores
    assert_allclose([scores.r2, scores.rmse**2], [0.575788, 0.555892], atol=5e-7)


@given(st.integers(0, 999), st.sampled_from(["", "weights=w", "group=team", "time=day", "time=team", "log=y"]))
def test_row_order_changes_no_coefficient_or_error(seed, more):
    frame, spec = mixed_frame(seed), spec_of("y", "a b kind", f"{RICH}&{more}")
    one, other = analyse(table_of(frame), spec), analyse(table_of(frame.sample(frac=1, random_state=seed)), spec)
    assert_allclose(raw(other), raw(one), rtol=1e-9)
    assert_allclose(raw(other, "error"), raw(one, "error"), rtol=1e-9)


@given(st.integers(0, 999), st.integers(-30, 30), st.integers(-30, 30))
def test_units_only_rescale_the_results(seed, feature, target):
    frame, spec = mixed_frame(seed), spec_of("y", "a b kind", RICH)
    one = analyse(table_of(frame), spec)
    other = analyse(table_of(frame.assign(a=frame.a * 10.0**feature, y=frame.y * 10.0**target)), spec)
    assert_allclose(standardized(other) / 10.0**target, standardized(one), rtol=1e-8)
    assert_allclose(raw(other, "p"), raw(one, "p"), rtol=1e-7)
    assert_allclose(other.test.scores.r2, one.test.scores.r2, rtol=1e-10)


@given(st.integers(0, 999), st.sampled_from([-1e3, 1e9, 1e14]))
def test_an_origin_changes_no_slope_or_score(seed, shift):
    frame, spec = mixed_frame(seed), spec_of("y", "a b kind", RICH)
    frame = frame.assign(a=(frame.a * 8).round(), y=(frame.y * 8).round())  # whole, so that the shift is exact
    one, other = (analyse(table_of(frame.assign(a=frame.a + s, y=frame.y + s)), spec) for s in (0, shift))
    for what in ("value", "error"):
        assert_allclose(standardized(other, what)[1:], standardized(one, what)[1:], rtol=1e-10)
    for scores in (lambda a: a.test.scores, lambda a: a.test.baseline, lambda a: a.cv.scores):
        assert_allclose(list(scores(other).by_name.values()), list(scores(one).by_name.values()), rtol=1e-9)
    assert_allclose([other.summary.r2, other.summary.aic], [one.summary.r2, one.summary.aic], rtol=1e-10)


@pytest.mark.parametrize("storage", ["float32", "int16", "int64", "uint16"])
def test_the_storage_type_changes_nothing(storage):
    frame = (mixed_frame()[["b", "w", "y"]] * 100).round()
    stored, spec = read(frame.astype(storage).to_parquet()).table, spec_of("y", "b w", "degree=b:4")
    assert list(raw(analyse(stored, spec))) == list(raw(analyse(table_of(frame), spec)))


@given(
    st.integers(0, 999),
    st.sampled_from(["", "fill=yes", "log=y", "estimator=ridge", "estimator=ridge&fill=yes", "time=day", "group=team"]),
)
def test_test_rows_never_reach_the_training_fit(seed, more):
    frame, spec = mixed_frame(seed, 60), spec_of("y", "a b kind", f"degree=a:2&reference=kind:p&train-only=yes&{more}")
    frame.loc[::7, "b"] = np.nan
    one = analyse(table_of(frame), spec)
    frame.loc[one.split.test, ["a", "b", "y"]] *= 1e9
    frame.loc[one.split.test, "kind"] = "r"
    other = analyse(table_of(frame), spec)
    rows = one.split.train
    assert_allclose(other.test.model.predict(other.table, rows), one.test.model.predict(one.table, rows), rtol=1e-9)
    assert_allclose(other.cv.residuals, one.cv.residuals, rtol=1e-6, atol=1e-8)
    assert_allclose(standardized(other)[1:4], standardized(one)[1:4], rtol=1e-8)
    assert other.test.scores.rmse > 1e3


BAD = table_of(
    y=[1, 4, 2, 8, 5],
    x=[3, 1, 0, 2, -1],
    same=[7] * 5,
    word=list("abcab"),
    inf=[1, 2, np.inf, 4, 5],
    gaps=[1, None, None, None, 2],
    none=[np.nan] * 5,
    huge=[1e300, 1, 2, 3, 4],
)


@pytest.mark.parametrize(
    ("target", "features", "more", "cause"),
    [
        ("word", "x", "", "“word” has 3 levels"),
        ("same", "x", "", "“same” is the same in every row"),
        ("y", "", "", "no features"),
        ("y", "gaps", "", "2 can be used (3 rows with a missing value in “gaps”)"),
        ("y", "x", "degree=x:5", "5 rows cannot determine 6 terms"),
        ("y", "inf", "", "“inf” is infinite in 1 row (the first is row 3)"),
        ("inf", "x", "", "“inf” is infinite"),
        ("y", "x", "log=x", "zero or less in 2 rows"),
        ("y", "same", "weights=x", "negative in 1 row"),
        ("y", "none", "", "“none” is empty"),
        ("y", "huge", "", "too extreme"),
        ("y", "wort", "", "did you mean “word”"),
        ("y", "word", "reference=word:z", "choose “a”, “b” or “c”"),
        ("y", "word", "degree=word:2", "is a category"),
        ("y", "x", "se=cluster", "need a column of groups"),
        ("y", "x", "group=same", "has one group"),
        ("y", "x", "time=word", "no dates or numbers"),
    ],
)
def test_bad_input_gets_its_cause(target, features, more, cause):
    with pytest.raises(SlopewiseError) as refusal:
        analyse(BAD, spec_of(target, features, more))
    assert cause in str(refusal.value)


@pytest.mark.parametrize(("levels", "more", "limit"), [(201, "", "200"), (200, "interact=a:g&interact=b:g", "500")])
def test_levels_and_terms_have_limits(levels, more, limit):
    frame = mixed_frame(rows=1000).assign(g=np.arange(1000) % levels)
    with pytest.raises(SlopewiseError, match=f"limit of {limit}"):
        analyse(table_of(frame), spec_of("y", "a b g", f"category=g&{more}"))
