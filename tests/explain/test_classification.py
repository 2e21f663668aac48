"""The headline of a yes/no model."""

import numpy as np
import pandas as pd
from scipy import special, stats

from core.analysis import analyse
from core.explain.classification import headline, outcomes
from core.spec.spec import FamilyName
from tests.making import spec_of, table_of

DOUBT = "not shown to beat"


def said(slope, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=400)
    frame = pd.DataFrame({"x": x, "y": 1.0 * (rng.random(400) < special.expit(slope * x - 1.5))})
    analysis = analyse(table_of(frame), spec_of("y", "x").with_family(FamilyName.LOGISTIC))
    found = outcomes(analysis)
    ranking = stats.mannwhitneyu(
        found.chances[found.actual > 0], found.chances[found.actual == 0], alternative="greater"
    )
    return headline(analysis, found), analysis.test.gain, ranking.pvalue


def test_a_model_that_clearly_ranks_its_test_rows_is_not_called_unproven():
    runs = [said(1.3, seed) for seed in range(25)]
    clear = [sentence for sentence, gain, p in runs if gain.low < 0 < gain.value and p < 0.0005]
    assert clear and not any(DOUBT in sentence for sentence in clear)


def test_a_model_of_noise_is():
    assert all(DOUBT in sentence or "Too few" in sentence for sentence, _, _ in (said(0, seed) for seed in range(5)))
