"""Rows that sum up others are set aside, and no other row is."""

import numpy as np
import pytest

from core.data.read import read


def generators(count):
    """The judgement is one of chance, so the seeds are fixed: Hypothesis draws anew whenever the source changes."""
    return map(np.random.default_rng, range(count))


def name(place):
    """Returns a made-up name that no other place has, and that holds no digit."""
    return "".join("bdfgklmnprstvz"[digit % 14] + "aeiou"[digit % 5] for digit in divmod(place, 70)).title() + "ia"


def line(label, values, places=0):
    return ",".join([label, *(f"{value:.{places}f}" for value in values)])


def opened(lines, names=None):
    names = names or ",".join(["name", *"abcdefgh"[: lines[-1].count(",")]])
    return read("\n".join([names, *lines]).encode())


def amounts(rng, rows, columns):
    return rng.lognormal(rng.uniform(5, 9, columns), rng.uniform(0.2, 1), (rows, columns))


@pytest.mark.parametrize("label", ["", "Yhteensä"])
def test_a_total_of_hidden_digits_is_set_aside(label):
    for rng in generators(50):
        values, places = amounts(rng, rng.integers(8, 150), rng.integers(1, 5)), rng.integers(3)
        body = [line(name(place), row, places) for place, row in enumerate(values)]
        table = opened([*body, line(label, values.sum(axis=0), places)]).table
        assert table.frame().equals(opened(body).table.frame()) and len(table) == len(values)


def test_a_total_may_be_off_by_half_a_percent():
    for rng in generators(40):
        values, slip = amounts(rng, rng.integers(12, 100), 2), rng.uniform(-0.0049, 0.0049)
        body = [line(name(place), row) for place, row in enumerate(values)]
        assert len(opened([*body, line("Σύνολο", values.sum(axis=0) * (1 + slip))]).table) == len(values)


@pytest.mark.parametrize(("label", "columns"), [("", 1), ("Subtotal", 1), ("Ukupno", 2), ("Összesen", 3)])
def test_subtotals_of_hidden_digits_are_nearly_always_set_aside(label, columns):
    missed = 0
    for rng in generators(40):
        groups, lines = np.split(amounts(rng, 19, columns), [5, 7, 16]), []
        for group in groups:
            lines += [line(name(len(lines) + place), row) for place, row in enumerate(group)]
            lines.append(line(label and f"{label} {name(len(lines))}", group.sum(axis=0)))
        table = opened([*lines, line(label, np.vstack(groups).sum(axis=0))]).table
        assert set(table["a"].numbers) >= set(np.vstack(groups)[:, 0].round())
        missed += len(table) > 19
    assert missed <= (2 if columns == 1 else 0)


def _orders(rng, rows):
    quantity = rng.integers(1, 6, rows)
    net = quantity * rng.choice([9.99, 24.5, 130], rows)
    return np.c_[quantity, net, 0.19 * net, 1.19 * net]


WITHOUT_TOTALS = {
    "amounts": lambda rng, rows: amounts(rng, rows, 3),
    "one heavy-tailed column, sorted": lambda rng, rows: np.sort(100 * rng.pareto(1.5, (rows, 1)), axis=0),
    "small counts": lambda rng, rows: rng.poisson(rng.uniform(0.1, 6, 6), (rows, 6)),
    "gains and losses": lambda rng, rows: rng.normal(0, 300, (rows, 2)),
    "orders with their tax": _orders,
    "slow trends": lambda rng, rows: 1_000 + rng.normal(2, 1, (rows, 5)).cumsum(axis=0),
    "steady levels": lambda rng, rows: 100 * np.arange(1, rows + 1)[:, None] + rng.normal(0, 2, (rows, 8)),
    "doubling doses": lambda rng, rows: 2.0 ** (np.arange(rows) % 12)[:, None] * [1, 5],
}


@pytest.mark.parametrize("make", WITHOUT_TOTALS.values(), ids=WITHOUT_TOTALS)
def test_a_table_without_totals_loses_no_row(make):
    for rng in generators(24):
        rows, places, blank_share = rng.choice([6, 15, 60, 400]), rng.choice([0, 2]), rng.choice([0, 0.1])
        values = enumerate(make(rng, rows))
        lines = [line("" if rng.random() < blank_share else name(k), row, places) for k, row in values]
        assert len(opened(lines).table) == rows


def test_inside_the_table_one_column_that_adds_up_is_not_enough():
    rows = [[4211, 17.2], [1873, 55.1], [6084, 31.9], [2950, 48.3], [3317, 12.6], [5102, 77.4]]
    lines = [line(name(place), row, 1) for place, row in enumerate(rows)]
    assert len(opened(lines).table) == 6
    assert len(opened([*lines[:2], line("", rows[2], 1), *lines[3:]]).table) == 5


STATEMENT = [
    ("Tuotteet", 84_213, 79_551), ("Palvelut", 31_877, 35_102), ("LIIKEVAIHTO", 116_090, 114_653),
    ("Ostot", 47_316, 44_870), ("MYYNTIKATE", 68_774, 69_783),
    ("Palkat", 28_455, 30_019), ("Vuokrat", 9_612, 9_047), ("Muut", 3_391, 5_228), ("KULUT", 41_458, 44_294),
    ("LIIKEVOITTO", 27_316, 25_489), ("Korot", 1_204, 1_733), ("Verot", 5_222, 4_751), ("TULOS", 20_890, 19_005),
]  # fmt: skip


@pytest.mark.parametrize("columns", [1, 2])
def test_a_statement_keeps_its_items_and_loses_its_totals_and_their_differences(columns):
    table = opened([line(label, values[:columns]) for label, *values in STATEMENT]).table
    assert list(table["name"].values) == [label for label, *_ in STATEMENT if not label.isupper()]


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [1, 2, 0], [1, 2]])
def test_several_totals_may_end_a_report(order):
    values = amounts(np.random.default_rng(0), 20, 2).round()
    kinds = np.array(["Haku", "Video"])[np.arange(20) % 3 // 2]
    body = [line(f"{name(place)},{kinds[place]}", row) for place, row in enumerate(values)]
    totals = [
        line("Kaikki: kampanjat,", values.sum(axis=0)),
        *(line(f"Kaikki: {kind},{kind}", values[kinds == kind].sum(axis=0)) for kind in ("Haku", "Video")),
        line("Kaikki: tili,", 1.3 * values.sum(axis=0)),  # with campaigns that are not listed
    ]
    dataset = opened([*body, *(totals[place] for place in order)])
    assert dataset.table["b"].numbers.tolist() == values[:, 0].tolist()
    assert dataset.notes[0].offer.reading.keep_total


@pytest.mark.parametrize("label", ["", "Total"])
def test_a_total_may_stand_above_its_parts(label):
    values = amounts(np.random.default_rng(0), 20, 2)
    body = [line(name(place), row) for place, row in enumerate(values)]
    assert len(opened([line(label, values.sum(axis=0)), *body]).table) == 20


@pytest.mark.parametrize("size", [1, 10, 3_000, 6_000])
def test_a_long_table_loses_its_totals(size):
    values, lines = amounts(np.random.default_rng(0), 6_000, 2), []
    starts = [0, 4, 5, *range(10, 6_000, 10)] if size == 1 else range(0, 6_000, size)  # 4 starts a group of one
    for group in np.split(values, starts[1:]):
        lines += [*(line("shop", row, 2) for row in group), line("", group.sum(axis=0), 2)]
    assert opened(lines).table["a"].numbers.tolist() == values[:, 0].round(2).tolist()


def test_a_statement_may_mark_only_some_totals_and_repeat_its_result():
    lines = [
        *("Sales,48211.40", "Discounts,-431.20", "Total income,47780.20"),
        *("Materials,9118.02", "Labour,14002.77", "Total cost,23120.79", "Gross profit,24659.41"),
        *("Rent,7200.00", "Phone,612.45", "Total expenses,7812.45", "Operating income,16846.96", "Net income,16846.96"),
    ]
    assert list(opened(lines).table["name"].values) == ["Sales", "Discounts", "Materials", "Labour", "Rent", "Phone"]


def test_columns_that_are_nearly_in_proportion_each_count_if_they_add_up_exactly():
    men = np.random.default_rng(0).integers(200_000, 900_000, 12)
    people = np.c_[men, men + np.arange(12) ** 3, np.full(12, 1990)]
    lines = [line(name(place), row) for place, row in enumerate(people)]
    assert len(opened([*lines[:6], line("Ukupno", [*people[:6, :2].sum(axis=0), 1990]), *lines[6:]]).table) == 12
