"""Units in sentences, and the lines and rows of the Data page."""

import numpy as np
import pandas as pd
import pytest

from core.analysis import analyse
from core.data.browse import in_order, matching
from core.data.read import read
from core.data.table import Column
from core.data.units import measure_of
from core.explain.contents import column_lines, gap_patterns
from core.explain.effects import Effects
from core.explain.performance import headline
from core.explain.sentences import describe
from core.questions.effect.estimate import Answer
from tests.making import spec_of, table_of

ROWS = table_of(
    pd.DataFrame(
        {
            "kind": ["b", "A", None, "b"],
            "size": [3.5, np.nan, np.nan, 1200],
            "day": pd.to_datetime(["2024-03-01", "2023-01-05", None, "2024-04-01"]),
        }
    )
)


@pytest.mark.parametrize(
    ("header", "name", "amount"),
    [
        ("area (m2)", "area", "10 m²"),
        ("Price [€]", "Price", "€10"),
        ("body_mass_g", "body_mass_g", "10 g"),
        ("revenue in USD", "revenue in USD", "10 USD"),
        *((name, name, "10") for name in ("sales ($000)", "birth_year", "temp_min", "check_in", "score (2020)", "m")),
    ],
)
def test_a_header_gives_a_unit_only_where_it_plainly_is_one(header, name, amount):
    measure = measure_of(Column(header, pd.Series([1.0])))
    assert (measure.name, measure.amount("10")) == (name, amount)


def test_sentences_carry_the_cells_and_the_headers_units():
    area = np.random.default_rng(0).uniform(80, 115, 200).round()
    prices = [f"${3_500 * each + noise:,.0f}" for each, noise in zip(area, np.resize([-900, 900], 200), strict=True)]
    table = read(pd.DataFrame({"area (m²)": area, "price": prices}).to_csv(index=False).encode()).table
    analysis = analyse(table, spec_of("price", "").adding("area (m²)"))
    said = describe(analysis, Effects(analysis).of("area (m²)"))
    assert said.startswith("A rise of 10 m² in area goes with $35,") and "more in price ($3" in said
    assert "typically off by $9" in headline(analysis)


def test_a_step_is_never_wider_than_the_features_own_spread():
    price = np.linspace(0.67, 1.78, 60)
    table = table_of(pd.DataFrame({"price": price, "sold": 100 - 20 * price + np.resize([-1, 1], 60)}))
    assert Answer(analyse(table, spec_of("sold", "price", "effect=price"))).estimand.step.size <= 0.5


@pytest.mark.parametrize(("query", "rows"), [("a", [1]), ("1,200", [3]), ("2024", [0, 3]), ("2024-04", [3]), ("(", [])])
def test_a_search_finds_words_numbers_and_periods(query, rows):
    assert np.flatnonzero(matching(ROWS, query)).tolist() == rows


@pytest.mark.parametrize(("name", "down", "rows"), [("kind", False, [1, 0, 3, 2]), ("size", True, [3, 0, 1, 2])])
def test_gaps_sort_last_either_way(name, down, rows):
    assert in_order(ROWS[name], np.arange(4), down).tolist() == rows


def test_every_column_has_its_line_and_gaps_are_counted_by_pattern():
    lines = column_lines(ROWS).set_index("Column")
    assert lines.loc["size", "Missing":"Greatest"].tolist() == ["50%", "3.5", "601.75", "601.8", "1,200"]
    assert lines.loc["kind", "Commonest"] == "b 67%, A 33%"
    assert {frozenset(names): rows for names, rows in gap_patterns(ROWS)} == {
        frozenset(["size"]): 1,
        frozenset(ROWS.names): 1,
    }
