import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from core.analysis import analyse
from core.explain.performance import doubts
from tests.making import spec_of, table_of


@pytest.mark.parametrize("mistyped", [0, 1, 2])
def test_a_headline_that_a_few_wild_predictions_set_says_so(mistyped):
    rng, spec = np.random.default_rng(0), spec_of("y", "x")
    x = rng.normal(size=1_000)
    y = 2 * x + rng.normal(size=1_000)
    _, test = train_test_split(np.arange(1_000), test_size=0.2, random_state=spec.seed)
    x[test[:mistyped]] = 100
    said = " ".join(doubts(analyse(table_of(x=x, y=y), spec)))
    assert ("wild prediction" in said) == bool(mistyped)
    if mistyped:  # the median size of standard normal noise is 0.67
        assert float(said.partition("less than ")[2][:4]) == pytest.approx(0.67, abs=0.1)
