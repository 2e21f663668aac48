"""A handful of rows from a laboratory."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from core.analysis import analyse
from core.checks.run import findings
from core.errors import LimitError
from core.resolve import Wishes, resolve, revised
from core.sections import line
from tests.making import spec_of, table_of

STANDARDS = pd.DataFrame({"signal": [0.071, 0.283, 0.452, 0.549, 0.618, 0.797], "conc": [1, 3, 5, 6, 7, 9]}).eval(
    "conc = conc / 10"
)


def first(frame, *stated):
    return analyse(table := table_of(frame), resolve(table, Wishes(stated=stated)).spec)


@pytest.mark.parametrize(
    "doses",
    [[0.1, 0.3, 0.5, 0.6, 0.7, 0.9], [3, 6, 9, 12, 15, 18], [1, 2, 4, 8, 16, 32], [1.3, 1.3, 2.7, 2.7, 4.1, 4.1]],
)
def test_round_stepped_or_replicated_values_were_set_and_are_no_target(doses):
    assert first(STANDARDS.assign(conc=doses).rename(columns={"signal": "u", "conc": "v"})).spec.target == "u"


def test_few_rows_get_no_test_set_and_are_scored_by_press():
    analysis, theirs = first(STANDARDS), smf.ols("signal ~ conc", STANDARDS).fit()
    press = np.sum(theirs.get_influence().resid_press ** 2)
    assert analysis.test is None and analysis.cv.count == 6
    assert analysis.cv.scores.rmse == pytest.approx((press / 6) ** 0.5)
    assert analysis.cv.scores.r2 == pytest.approx(1 - press / theirs.centered_tss)
    assert analysis.cv_baseline.r2 == pytest.approx(1 - (6 / 5) ** 2)
    assert line.headline(analysis).endswith(f"R² = {theirs.rsquared:.4f}.")
    assert not [each.name for each in findings(analysis) if each.status.raised]


@pytest.mark.parametrize("stated", [("test", "0.2"), ("seed", "1")])
def test_a_split_that_was_asked_for_stays(stated):
    assert first(STANDARDS, stated).test is not None


def test_a_longer_table_gets_its_test_set_back_and_cannot_leave_out_each_row():
    small, spec = table_of(STANDARDS), first(STANDARDS).spec
    large = table_of(pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=STANDARDS.columns))
    assert revised(small, spec, spec, large).test_size == 0.2
    with pytest.raises(LimitError, match="At most 100 rows"):
        analyse(large, spec)


def test_whole_groups_are_left_out_and_a_yes_no_baseline_ranks_as_a_coin_does():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=40), "g": np.repeat(range(8), 5), "y": random.integers(0, 2, 40)})
    analysis = analyse(table_of(frame), spec_of("y", "x", "group=g&test=0&leave-one-out=yes&family=logistic"))
    assert (analysis.cv.count, analysis.cv_baseline.more["auc"]) == (8, 0.5)


def test_replicated_standards_test_the_lack_of_fit_against_pure_error():
    frame = pd.DataFrame({"conc": np.repeat([0, 10, 20, 30, 40], 3)})
    frame["signal"] = (frame.conc - 0.004 * frame.conc**2 + np.random.default_rng(0).normal(0, 0.1, 15)).round(3)
    theirs = anova_lm(*(smf.ols(f"signal ~ {terms}", frame).fit() for terms in ("conc", "C(conc)"))).iloc[1]
    (found,) = (each for each in findings(first(frame)) if each.name == "lack_of_fit")
    assert found.status.raised
    assert (found.statistics["f"], found.statistics["p_value"]) == pytest.approx((theirs.F, theirs["Pr(>F)"]))
