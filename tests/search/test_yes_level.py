import pytest

from core.analysis import analyse
from core.checks.run import findings
from core.explain import classification
from core.search.first_model import first_model, targeting
from core.spec.spec import Spec
from tests.making import RNG, noise, spec_of, table_of

PAIRS = ["case control", "Dead Alive", "treated placebo", "Churned Stayed", "malignant benign", "spam ham"]
PAIRS += ["positive negative", "relapse none", "Fall Kontrolle", "smoker non-smoker", "drug control"]


@pytest.mark.parametrize("share", [0.2, 0.8])
@pytest.mark.parametrize("pair", PAIRS)
def test_the_yes_goes_by_meaning_however_common_it_is_and_the_headline_names_it(pair, share):
    table = table_of(x=noise(200), status=RNG.choice(pair.split(), 200, p=[share, 1 - share]))
    analysis = analyse(table, first_model(table, targeting(table, Spec(), "status")).spec)
    assert f"status = {pair.split()[0]}" in classification.headline(analysis, classification.outcomes(analysis))


def test_a_link_that_names_no_yes_keeps_the_later_level():
    table = table_of(x=noise(), status=RNG.choice(["case", "control"], 100))
    assert analyse(table, spec_of("status", "x", "family=logistic")).design.target.yes == "control"


def test_a_measurement_with_two_values_in_a_few_rows_is_no_yes_or_no():
    table = table_of(y=[3, 4, 4], x=[4, 5, 6])  # NIST's NoInt2
    analysis = analyse(table, targeting(table, spec_of("", "x", "intercept=no"), "y"))
    assert analysis.coefficients[0].raw.value == pytest.approx(56 / 77)
    assert "family" not in [finding.name for finding in findings(analysis)]
