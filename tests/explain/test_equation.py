import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.explain.equation import equation
from tests.making import as_printed, spec_of, table_of


def test_the_equation_reads_plainly():
    table = table_of(x=range(1, 7), y=[2.1, 3.9, 6.2, 7.8, 10.1, 12.2])
    assert equation(analyse(table, spec_of("y", "x"))) == "y = −0.02 + 2.02 × x"


@pytest.mark.parametrize("degree", range(1, 11))
def test_as_printed_a_polynomial_in_the_year_gives_the_fit_to_four_digits(case, degree):
    table = case("equation_cubic_year.csv")
    year, sales = table["year"].numbers, table["sales"].numbers
    printed = equation(analyse(table, spec_of("sales", "year", f"degree=year:{degree}")))
    expected = np.polynomial.Polynomial.fit(year, sales, degree)(year)
    assert_allclose(as_printed(printed, pd.DataFrame({"year": year})), expected, rtol=5e-5)
