"""A fit in parts, against statsmodels and against the fit in memory."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from core.analysis import analyse
from core.computed.table import with_computed
from core.data.read import read
from core.errors import SpecError
from core.evaluate.evaluation import Evaluation, usable_rows
from core.large import table as large_table
from core.large.fitting import fit_large
from core.large.rows import split_parts
from core.large.table import open_large
from core.rows.split import TEST, Split
from core.spec.reading import Reading
from tests.making import raw, spec_of, standardized
from tests.share.scripts import shop

FRAME = shop(900).sort_values("branch", ignore_index=True)  # so each part has levels of its own
FRAME["late"] = FRAME["size"].mask(FRAME.index < 500)  # and this is empty in the first


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    FRAME.to_parquet(path := tmp_path_factory.mktemp("large") / "shop.parquet", row_group_size=170)
    return path


@pytest.fixture
def large(path, cluster):
    return open_large(str(path), Reading(), cluster)


def in_memory(path, spec):
    """The ordinary analysis, on the large table's split."""
    table = with_computed(read(path.read_bytes()).table, spec)
    selection = usable_rows(table, spec)
    parts = split_parts(table, spec, np.arange(len(table)), len(table))[selection.rows]
    return analyse(
        table, spec, Evaluation(table, spec, selection, Split(selection.rows, parts, False), np.empty(0, int))
    )


def assert_same(ours, theirs):
    def same(a, b):
        np.testing.assert_allclose(a, b, rtol=1e-9, atol=1e-13)

    assert [c.term.name for c in ours.coefficients] == [c.term.name for c in theirs.coefficients]
    for what in ("value", "error", "low"):
        same(raw(ours, what), raw(theirs, what))
        same(standardized(ours, what), standardized(theirs, what))
    for a, b in [
        (ours.test.model, theirs.test.scores),
        (ours.test.baseline, theirs.test.baseline),
        (ours.cv.model, theirs.cv.scores),
        (ours.cv.baseline, theirs.cv_baseline),
    ]:
        same(list(a.by_name.values()), list(b.by_name.values()))
    same(list(vars(ours.gain).values()), list(vars(theirs.test.gain).values()))
    for name in ("r2", "adjusted_r2", "residual_sd", "f", "aic"):
        same(getattr(ours.summary, name), getattr(theirs.summary, name))
    assert (ours.used, ours.tested) == (len(theirs.split.rows), len(theirs.test.rows))


@pytest.mark.parametrize(
    ("features", "more"),
    [
        ("price twice one size", "se=classical"),
        ("price branch region", "degree=price:3&interact=price:region&weights=trust&se=hc1"),
        ("price size day", "spline=price:4&log=size&log=sales&month=day&weekday=day"),
        ("age kind due late", "fill=yes&month=due&weights=trust"),
        ("kind rare doors", "fill=yes&blank-level=yes&pool=rare:3&category=doors&reference=doors:5"),
        ("price rare", "intercept=no&shuffle=no&folds=3"),
        ("year", "degree=year:7&train-only=yes"),
        ("price region", "se=cluster&cluster=branch&keep=region:north:east&range=late:10:"),
        ("price branch", "se=cluster&cluster=branch"),
        ("price region", "test=0.02&weights=trust"),
        ("price region", "group=branch&weights=trust&seed=3"),
        ("price band", "compute=band:bands:size:15:30&together=yes&leave-out=3,500-600"),
    ],
)
def test_every_number_equals_the_one_in_memory(large, path, cluster, features, more):
    spec = spec_of("sales", features, more)
    assert len(large.parts) > 2
    assert_same(fit_large(large, spec, cluster), in_memory(path, spec))


def test_a_yes_no_target_is_fitted_as_a_line(large, path, cluster):
    assert_same(fit_large(large, spec := spec_of("sold", "price region"), cluster), in_memory(path, spec))


@pytest.mark.parametrize(
    ("target", "more"),
    [
        ("sold", "family=logistic"),
        ("sold", "family=logistic&group=branch&seed=3"),
        ("sales", "family=poisson&exposure=size"),
    ],
)
def test_a_generalised_model_equals_the_one_in_memory(large, path, cluster, target, more):
    spec = spec_of(target, "price region", more)
    ours, theirs = fit_large(large, spec, cluster), in_memory(path, spec)
    assert standardized(ours) == pytest.approx(standardized(theirs), rel=1e-7)
    assert raw(ours, "error") == pytest.approx(raw(theirs, "error"), rel=1e-7)
    assert (ours.summary.aic, ours.summary.r2) == pytest.approx((theirs.summary.aic, theirs.summary.r2), rel=1e-8)
    assert ours.cv.model.by_name == pytest.approx(theirs.cv.scores.by_name, rel=2e-3)  # the AUC is from bins
    assert ours.test.baseline.by_name == pytest.approx(theirs.test.baseline.by_name, rel=1e-8)


def test_an_effect_is_that_of_all_rows_though_the_sample_is_small(path, cluster, monkeypatch):
    monkeypatch.setattr(large_table, "SAMPLE_ROWS", 60)
    large, spec = (
        open_large(str(path), Reading(), cluster),
        spec_of("sales", "price size", "effect=price&interact=price:size"),
    )
    analysis = fit_large(large, spec, cluster).over(analyse(large.sample.table, spec))
    sentence, record = spec.question.answerer.of_coefficients(analysis)
    theirs = smf.ols("sales ~ price * center(size)", FRAME).fit(cov_type="HC3")
    assert (record["effect"]["estimate"], record["effect"]["std_error"]) == pytest.approx(
        (theirs.params["price"], theirs.bse["price"]), rel=1e-8
    )
    assert "price goes with" in sentence


@pytest.mark.parametrize("more", ["", "&range=year:2000:2000"])
def test_all_rows_count_though_the_sample_lacks_most_levels(path, cluster, monkeypatch, more):
    monkeypatch.setattr(large_table, "SAMPLE_ROWS", 12)
    large, spec = (
        open_large(str(path), Reading(), cluster),
        spec_of("sales", "price doors" if more else "price branch", "category=doors" * bool(more) + more),
    )
    assert len(large.sample.table["branch"].levels.labels) < FRAME["branch"].nunique()
    assert_same(fit_large(large, spec, cluster), in_memory(path, spec))


def test_it_agrees_with_statsmodels_and_scikit_learn(large, cluster):
    spec = spec_of("sales", "price size", "degree=price:2")
    found, formula = fit_large(large, spec, cluster), "sales ~ price + I(price**2) + size"
    theirs = smf.ols(formula, FRAME).fit(cov_type="HC3")
    assert raw(found) == pytest.approx(theirs.params.to_numpy(), rel=1e-9)
    assert raw(found, "error") == pytest.approx(theirs.bse.to_numpy(), rel=1e-9)
    tested = split_parts(large.sample.table, spec, np.arange(len(FRAME)), len(FRAME)) == TEST
    pair = FRAME["sales"][tested], smf.ols(formula, FRAME[~tested]).fit().predict(FRAME[tested])
    expected = [score(*pair) for score in (r2_score, root_mean_squared_error, mean_absolute_error)]
    assert list(found.test.model.by_name.values()) == pytest.approx(expected, rel=1e-9)


def test_the_split_has_the_shares_asked_for_and_follows_the_seed():
    def parts(more):
        return split_parts(None, spec_of("y", "x", more), np.arange(100_000), 100_000)

    assert pd.Series(parts("")).value_counts(normalize=True).sort_index().tolist() == pytest.approx(
        [0.2] + [0.16] * 5, abs=0.005
    )
    assert np.mean((parts("") == TEST) & (parts("seed=43") == TEST)) == pytest.approx(0.04, abs=0.003)


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("time=day", "a split by time"),
        ("estimator=lasso", "not .*lasso"),
        ("estimator=ridge", "by ridge"),
        ("absorb=branch", "absorbed"),
        ("keep=region:nowhere", "at least 3 rows, and 0 can be used"),
        ("feature=trust&log=trust", "In shop.parquet: “trust” is zero or less"),
    ],
)
def test_what_it_cannot_do_gets_a_plain_message(large, cluster, more, reason):
    with pytest.raises(SpecError, match=reason):
        fit_large(large, spec_of("sales", "price", more), cluster)
