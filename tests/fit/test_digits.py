import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.data.read import read
from core.extended import Extended
from core.spec.spec import Feature, Spec, StandardErrorKind
from tests import exact
from tests.making import raw, spec_of, table_of

NIST = ["filip", "longley", "noint1", "noint2", "norris", "pontius", *(f"wampler{i}" for i in range(1, 6))]


@pytest.mark.parametrize("name", NIST)
def test_nist_sets_come_out_to_twelve_digits(shared, name):
    certified = json.loads((shared / "data/nist/certified.json").read_text())[name]
    table = read((shared / f"data/nist/{name}.csv").read_bytes()).table
    features = tuple(Feature(column, certified["degree"]) for column in table.names[1:])
    analysis = analyse(table, Spec("y", features, intercept=certified["intercept"], errors=StandardErrorKind.CLASSICAL))
    assert_allclose(raw(analysis), np.array(certified["coefficients"], float), rtol=1e-12)
    errors = np.array(certified["standard_errors"], float)
    assert_allclose(raw(analysis, "error"), errors, rtol=1e-12, atol=0 if errors.any() else 1e-12)


@given(
    seed=st.integers(0, 10_000),
    degree=st.integers(1, 8),
    origin=st.sampled_from([0, -7, 2000, 1e6]),
    noise=st.sampled_from([1e-6, 1, 1e6]),
)
def test_polynomials_agree_with_exact_arithmetic(seed, degree, origin, noise):
    rng = np.random.default_rng(seed)
    t = rng.integers(0, 4000, 30) / 128
    x, y = origin + t, np.polyval(np.ones(degree + 1), t) + noise * rng.normal(size=30)
    analysis = analyse(table_of(x=x, y=y), spec_of("y", "x", f"degree=x:{degree}&se=classical"))
    coefficients, errors = exact.least_squares(exact.powers(x, degree), y)
    assert_allclose(raw(analysis), coefficients, rtol=1e-11)
    assert_allclose(raw(analysis, "error"), errors, rtol=1e-10)


def test_huge_residuals_do_not_swamp_small_coefficients():
    # Sixth differences are orthogonal to every quintic, so the answer is exactly all ones.
    x = np.arange(21.0)
    y = np.polyval(np.ones(6), x) + 1e7 * np.tile([1, -6, 15, -20, 15, -6, 1], 3)
    assert_allclose(raw(analyse(table_of(x=x, y=y), spec_of("y", "x", "degree=x:5"))), 1, rtol=1e-13)


def test_a_large_table_is_refined_when_it_needs_to_be():
    x = np.tile(np.arange(21.0), 2_000)
    analysis = analyse(table_of(x=x, y=np.polyval(np.ones(8), x)), spec_of("y", "x", "degree=x:7"))
    assert_allclose(raw(analysis), 1, rtol=1e-12)


def test_nearly_collinear_features_agree_with_exact_arithmetic():
    rng = np.random.default_rng(1)
    a = rng.normal(size=40)
    b, y = a + 1e-6 * rng.normal(size=40), a + rng.normal(size=40)
    coefficients, errors = exact.least_squares(np.c_[np.ones(40), a, b].tolist(), y)
    analysis = analyse(table_of(a=a, b=b, y=y), spec_of("y", "a b", "se=classical"))
    assert_allclose(raw(analysis), coefficients, rtol=1e-11)
    assert_allclose(raw(analysis, "error"), errors, rtol=1e-9)


@given(st.lists(st.tuples(*2 * [st.floats(1e-6, 1e6)]), min_size=1, max_size=9))
def test_an_extended_dot_product_has_thirty_digits(pairs):
    a, b = np.array(pairs).T
    total = (Extended.of(a) * Extended.of(b)).sum()
    truth = sum(Fraction(x) * Fraction(y) for x, y in pairs)
    assert abs(Fraction(float(total.high)) + Fraction(float(total.low)) - truth) < truth * Fraction(1e-30)
