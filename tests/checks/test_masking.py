"""One typo must not hide what is wrong with the other rows."""

import numpy as np
import pytest

from core.analysis import analyse
from core.charts.scatter import scatter_data
from core.checks.finding import Status
from core.checks.run import findings
from tests.making import RNG, noise, spec_of, table_of


def checked(x, y):
    analysis = analyse(table_of(x=x, y=y), spec_of("y", "x"))
    return analysis, {finding.name: finding for finding in findings(analysis)}


@pytest.mark.parametrize("check", ["linearity", "variance"])
def test_a_fault_that_shows_without_the_typo_is_reported_with_it(check):
    x = RNG.uniform(1, 10, 200)
    y = 100 + (x**2 + 3 * noise(200) if check == "linearity" else 5 * x + x * noise(200))
    assert checked(x, y)[1][check].status is Status.PROBLEM
    y[17] *= 1_000
    analysis, found = checked(x, y)
    assert found["influence"].rows == (17,)
    assert found[check].status is Status.PROBLEM and "without row 18" in found[check].message
    assert scatter_data(analysis, found[check].plot).rows.tolist() == np.delete(np.arange(200), 17).tolist()


def test_a_typo_in_a_sound_table_raises_neither():
    x = RNG.uniform(1, 10, 200)
    _, found = checked(x, np.where(np.arange(200) == 17, 1e5, 5 * x + noise(200)))
    assert found["influence"].status.raised and not found["linearity"].status.raised
