import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.explain.notes import dropped_terms, model_notes
from tests.making import mixed_frame, raw, spec_of, standardized, table_of

FRAME = mixed_frame()
ONE, A, B = np.ones(len(FRAME)), FRAME.a, FRAME.b
P, Q, R = (FRAME.kind == level for level in "pqr")
DAYS = (FRAME.day - pd.Timestamp(0)).dt.days


def oracle(*columns, y=FRAME.y):
    return sm.OLS(np.asarray(y, float), np.column_stack(columns).astype(float)).fit(cov_type="HC3")


def others(values, order):
    """Indicators of all but the most frequent value."""
    counts = [(values == level).sum() for level in order]
    return [values == level for level in order if level != order[np.argmax(counts)]]


@pytest.mark.parametrize(
    ("features", "more", "columns"),
    [
        ("kind a", "", [ONE, Q, R, A]),
        ("kind", "reference=kind:q", [ONE, P, R]),
        ("a b", "log=b&degree=b:2&interact=a:b", [ONE, A, np.log(B), np.log(B) ** 2, A * np.log(B)]),
        ("a kind", "interact=kind:a&degree=a:2", [ONE, A, A**2, Q, R, A * Q, A * R]),
        ("a kind", "intercept=no&interact=a:kind", [A, P, Q, R, A * Q, A * R]),
        ("a", "intercept=no&degree=a:2", [A, A**2]),
        ("team", "category=team", [ONE, *others(FRAME.team, range(12))]),
        ("day", "month=day", [ONE, DAYS, *others(FRAME.day.dt.month, range(1, 13))]),
        ("day", "weekday=day", [ONE, DAYS, *others(FRAME.day.dt.day_of_week, range(7))]),
    ],
)
def test_terms_are_the_columns_one_would_build_by_hand(features, more, columns):
    analysis, theirs = analyse(table_of(FRAME), spec_of("y", features, more)), oracle(*columns)
    assert_allclose(raw(analysis), theirs.params, rtol=1e-7)
    assert_allclose(raw(analysis, "error"), theirs.bse, rtol=1e-7)


def test_inputs_are_standardized_before_their_powers_and_products():
    a, b = ((v - v.mean()) / v.std(ddof=0) for v in (A, np.log(B)))
    theirs = oracle(ONE, a, a**2, b, Q, R, a * b, b * Q, b * R)
    analysis = analyse(table_of(FRAME), spec_of("y", "a b kind", "degree=a:2&log=b&interact=a:b&interact=b:kind"))
    assert_allclose(standardized(analysis), theirs.params)
    assert_allclose(standardized(analysis, "error"), theirs.bse)
    assert analysis.coefficients[1].beta == pytest.approx(theirs.params[1] / FRAME.y.std(ddof=0))


def test_without_an_intercept_inputs_are_scaled_but_not_centred():
    analysis, theirs = analyse(table_of(FRAME), spec_of("y", "a", "intercept=no")), oracle(A / A.std(ddof=0))
    assert_allclose([*standardized(analysis), analysis.summary.r2], [*theirs.params, theirs.rsquared])


def test_a_redundant_term_is_dropped_and_named_with_what_it_repeats():
    analysis = analyse(table_of(FRAME.assign(c=2 * A - B + 1, same=4)), spec_of("y", "a w b c same"))
    assert_allclose(raw(analysis), [*oracle(ONE, A, FRAME.w, B).params, np.nan, np.nan])
    assert list(dropped_terms(analysis)) == [
        "The term “c” was dropped: it only repeats “a” and “b”.",
        "The term “same” was dropped: it is the same in every row used.",
    ]


def test_the_square_of_a_dropped_term_keeps_its_raw_meaning():
    c = 1.8 * A + 32
    analysis, theirs = analyse(table_of(FRAME.assign(c=c)), spec_of("y", "a c", "degree=c:2")), oracle(ONE, A, c**2)
    assert_allclose(raw(analysis), np.insert(theirs.params, 2, np.nan))
    assert_allclose(raw(analysis, "error"), np.insert(theirs.bse, 2, np.nan))


def test_gaps_are_filled_with_the_median_or_commonest_level_and_marked():
    frame = FRAME.copy()
    frame.loc[::9, "a"], frame.loc[1::11, "kind"] = np.nan, None
    q, r = frame.kind == "q", frame.kind == "r"
    theirs = oracle(ONE, frame.a.fillna(frame.a.median()), frame.a.isna(), q, r, frame.kind.isna())
    assert_allclose(raw(analyse(table_of(frame), spec_of("y", "a kind", "fill=yes"))), theirs.params)


@pytest.mark.parametrize(("no", "yes"), [("no", "yes"), ("Nein", "Ja"), ("False", "True"), ("cat", "dog")])
def test_a_two_level_target_is_fitted_as_zero_and_one(no, yes):
    high = FRAME.y > FRAME.y.median()
    analysis = analyse(table_of(FRAME.assign(y=np.where(high, yes, no))), spec_of("y", "a"))
    assert_allclose(raw(analysis), oracle(ONE, A, y=high).params)
    assert "can leave the range" in model_notes(analysis)[0]


def test_a_log_target_is_predicted_with_duans_smearing():
    test = analyse(table_of(FRAME), spec_of("y", "a", "log=y")).test
    theirs = smf.ols("np.log(y) ~ a", FRAME.drop(test.rows)).fit()
    expected = np.exp(theirs.predict(FRAME.loc[test.rows])) * np.exp(theirs.resid).mean()
    assert_allclose(test.actual - test.residuals, expected)


def test_a_level_that_training_lacks_gets_the_average_levels_effect():
    frame, spec = FRAME.copy(), spec_of("y", "a kind")
    rows = analyse(table_of(frame), spec).test.rows
    frame.loc[rows[0], "kind"] = "new"
    test, train = analyse(table_of(frame), spec).test, frame.drop(rows)
    expected = smf.ols("y ~ a + kind", train).fit().predict(train.assign(a=frame.a[rows[0]])).mean()
    assert test.actual[0] - test.residuals[0] == pytest.approx(expected)
    assert test.unknown_levels == 1
