"""Categories kept as codes, and the Gram matrix, against the same work on the full matrix."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.linear_model import QuantileRegressor

from benchmarks.tables import orders
from core.analysis import analyse
from core.fit import median
from core.fit.factor import factor, of_gram
from core.fit.matrix import Dummies, Matrix
from core.fit.rotated import Rotated
from tests.making import raw, spec_of, table_of

RNG = np.random.default_rng(0)
ORDERS = orders(4_000, levels={"channel": 5, "city": 40})


@pytest.mark.parametrize("roots", [None, RNG.random(50)])
def test_every_product_equals_that_of_the_full_matrix(roots):
    dense, a, b = RNG.normal(size=(2, 50)), RNG.integers(0, 4, 50), RNG.integers(0, 3, 50)
    matrix = Matrix(7, dense, np.array([0, 4]), (Dummies(1, 3, a), Dummies(5, 2, b)), roots)
    full = np.column_stack([dense[0], np.eye(4)[a, :3], dense[1], np.eye(3)[b, :2]])
    full = full if roots is None else full * roots[:, None]
    values, groups, own = RNG.normal(size=50), RNG.integers(0, 6, 50), RNG.normal(size=(6, 7))
    assert_allclose(matrix.array(), full)
    assert_allclose(matrix.times(own.T), full @ own.T)
    assert_allclose(matrix.times_own(own, groups), (full * own[groups]).sum(axis=1))
    assert_allclose(matrix.sums_by(values, groups, 6), np.eye(6)[groups].T @ (full * values[:, None]))
    assert_allclose(matrix.gram(values), full.T @ (full * values[:, None] ** 2))
    assert_allclose(matrix.quadratic(own.T @ own), ((full @ own.T) ** 2).sum(axis=1))


def test_both_roads_end_in_the_same_factor_and_an_ill_conditioned_gram_is_declined():
    x, no_dummies = RNG.normal(size=(200, 4)), np.zeros(4, bool)
    assert_allclose(np.abs(of_gram(x.T @ x, no_dummies)), np.abs(factor([x], 4)), atol=1e-12)
    x[:, 2] = x[:, 1] + 1e-4 * x[:, 2]
    assert of_gram(x.T @ x, no_dummies) is None


@pytest.mark.parametrize(("more", "errors"), [("", {"cov_type": "HC3"}), ("se=cluster&cluster=customer", None)])
def test_a_table_with_categories_agrees_with_statsmodels(more, errors):
    analysis = analyse(table_of(ORDERS), spec_of("amount", "x0 x1 channel city", more))
    errors = errors or {"cov_type": "cluster", "cov_kwds": {"groups": ORDERS["customer"]}}
    theirs = smf.ols("amount ~ x0 + x1 + channel + city", ORDERS).fit(**errors)
    assert_allclose(raw(analysis)[:3], theirs.params[["Intercept", "x0", "x1"]], rtol=1e-11)
    assert_allclose(raw(analysis, "error")[:3], theirs.bse[["Intercept", "x0", "x1"]], rtol=1e-9)


def test_firths_fit_of_many_thin_levels_solves_its_score_equations():
    frame = orders(500, levels={"product": 120})
    analysis = analyse(table_of(frame), spec_of("items", "x0 product", "family=poisson"))
    x = analysis.design.matrix(analysis.table, np.arange(500))
    mean = np.exp(x @ analysis.model.coefficients)
    leverage = (np.linalg.qr(x * np.sqrt(mean)[:, None])[0] ** 2).sum(axis=1)
    assert analysis.model.firth and analysis.cv.converged
    assert np.abs(x.T @ (frame["items"] - mean + leverage / 2)).max() < 1e-5


@pytest.mark.parametrize("whole_rows", [20_000, 0])
def test_the_median_fit_has_the_least_sum_of_errors(monkeypatch, whole_rows):
    monkeypatch.setattr(median, "_WHOLE_ROWS", whole_rows)
    q = np.linalg.qr(np.column_stack([np.ones(3_000), RNG.normal(size=3_000)]))[0]
    y = np.round(RNG.standard_t(2, 3_000) + 30 * q[:, 1], 1)
    theirs = QuantileRegressor(alpha=0, fit_intercept=False).fit(q, y).coef_
    ours = median.median_regression(Rotated(Matrix.of(q.T), None), y)
    assert np.abs(y - q @ ours).sum() == pytest.approx(np.abs(y - q @ theirs).sum(), rel=1e-9)
