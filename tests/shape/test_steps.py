"""What the steps find by themselves, what they say, and what they refuse."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from core.cli.main import run
from core.data.read import read
from core.errors import LimitError, SpecError
from core.shape.keys import find_key
from core.shape.run import step_to_a_time
from core.spec.link import Link, Source, from_pairs, parse
from core.spec.spec import Combine
from core.spec.steps import DateFrom, Join, OneRowEach, Stack, Unpivot
from tests.making import RNG, noise, table_of
from tests.shape.making import SECOND, as_bytes, plain, said, shape

ORDERS = "code,sales\nab1,5\nAB2,7\n00c3,2\nzz9,4\nab1,1\n"


def test_rows_that_are_left_over_match_loosely_and_the_rest_keep_their_place():
    found = shape(ORDERS, Join(SECOND), others=["code,staff\nab1,10\nab2,20\nc3,30\n"])
    assert plain(found.table.frame(["staff"])) == [[10], [20], [30], [None], [10]]
    assert "2 rows matched only if" in said(found) and "1 row with no partner" in said(found) and "zz9" in said(found)


def test_keys_that_would_become_equal_match_only_exactly():
    found = shape(ORDERS, Join(SECOND), others=["code,staff\nab1,10\nab2,20\nc3,30\n0c3,40\n"])
    assert plain(found.table.frame(["staff"])) == [[10], [None], [None], [None], [10]]


def test_a_number_matches_its_padded_code():
    found = shape("zip,y\n2134,1\n90210,2\n501,3\n", Join(SECOND), others=["zip,town\n02134,B\n90210,H\n00501,X\n"])
    assert plain(found.table.frame(["town"])) == [["B"], ["H"], ["X"]]


def test_a_key_that_repeats_doubles_no_row():
    other = "code,staff\nab1,10\nab1,30\nzz9,5\n"
    with pytest.raises(SpecError, match="several rows for code “ab1”"):
        shape(ORDERS, Join(SECOND), others=[other])
    found = shape(ORDERS, Join(SECOND, repeats=Combine.MEAN), others=[other])
    assert plain(found.table.frame(["staff"])) == [[20], [None], [None], [5], [20]]


def test_the_key_is_found_from_names_and_values():
    shops, years = list("ABCDEF"), [2021, 2022, 2023]
    ours = table_of(store=RNG.choice(shops, 90), year=RNG.choice(years, 90), items=RNG.integers(1, 7, 90))
    assert find_key(ours, table_of(rank=np.arange(1, 7), branch=shops)) == (("store", "branch"),)
    by_year = table_of(store=np.repeat(shops, 3), year=years * 6, rent=noise(18))
    assert set(find_key(ours, by_year)) == {("store", "store"), ("year", "year")}
    assert find_key(ours, table_of(rank=np.arange(1, 7), rent=noise(6))) == ()


def test_a_stack_says_what_is_lacking_and_what_stands_twice_and_knows_each_line():
    first, second = (
        "Day,Sales\n2024-01-01,5\n2024-01-02,7\n",
        "Report\nday,sales,tax\n2024-01-02,7,1\n\n2024-01-03,9,2\n",
    )
    found = shape(first, Stack(SECOND), others=[second])
    assert found.table.names == ["Day", "Sales", "tax", "file"]
    assert "Not every file has “tax”" in said(found) and "b.csv, line 3 is in a.csv too" in said(found)
    assert found.table.row_names(np.array([1, 3])) == ["Row 2 (a.csv, line 3)", "Row 4 (b.csv, line 5)"]


def test_a_column_has_one_kind_in_all_files():
    found = shape("size,y\nS,1\nM,2\nS,3\n", Stack(SECOND), others=["size,y\n38,4\n40,5\n"])
    assert found.table["size"].values.tolist() == ["S", "M", "S", "38", "40"]
    with pytest.raises(SpecError, match="“size” is a number in the first file, but not in b"):
        shape("size,y\n38,4\n40,5\n", Stack(SECOND), others=["size,y\nS,1\nM,2\nS,3\n"])


@pytest.mark.parametrize("total", ["Total", "Yhteensä", "2024"])
def test_a_column_of_totals_is_left_out(total):
    wide = pd.DataFrame(RNG.integers(100, 900, (3, 6)), columns=[f"2024-0{month}" for month in range(1, 7)])
    wide = wide.assign(**{total: wide.sum(axis=1)}, item=["tea", "jam", "oil"])
    found = shape(wide, Unpivot())
    assert found.table.names == ["item", "month", "value"] and found.table["value"].numbers.sum() == wide[total].sum()


def test_years_down_the_side_of_a_fiscal_year():
    found = shape("Jahr,Okt,Nov,Dez,Jan,Feb\n2022,1,2,3,4,5\n2023,6,7,8,9,10\n", Unpivot()).table
    assert found["month"].values.dt.strftime("%y-%m").tolist()[2:6] == ["22-12", "23-01", "23-02", "23-10"]


def test_any_other_columns_keep_their_names_in_their_order():
    found = shape("who,before,after\nAnn,5,7\nBo,4,8\n", Unpivot("before", "after")).table
    assert plain(found.frame())[:2] == [["Ann", "before", 5], ["Ann", "after", 7]]
    assert found["column"].levels.labels.tolist() == ["before", "after"]


@pytest.mark.parametrize(
    ("columns", "step"),
    [
        ("year,month,x", DateFrom(("year", "month"))),
        ("Jahr,KW,x", DateFrom(("Jahr", "KW"))),
        ("year built,month sold,x", None),
        ("year,rooms,x", None),
        ("year,day of week,x", None),
    ],
)
def test_the_parts_of_a_date_are_found(columns, step):
    table = read(f"{columns}\n2021,1,0.5\n2021,2,0.7\n2022,3,0.1\n2022,4,0.9\n".encode()).table
    assert step_to_a_time(table) == step


def test_one_row_each_keeps_what_describes_the_group_and_averages_a_price():
    rows = "customer,age,price,spent,item\nA,30,2,4,x\nA,30,4,8,y\nB,50,6,6,x\n"
    found = shape(rows, OneRowEach(("customer",)))
    assert plain(found.table.frame()) == [["A", 30, 3, 12, 2], ["B", 50, 6, 6, 1]] and "Left out “item”" in said(found)


def test_a_result_past_the_limit_is_refused_before_it_is_built(monkeypatch):
    wide = pd.DataFrame(np.ones((3_000, 40)), columns=range(1980, 2020)).assign(x=noise(3_000))
    monkeypatch.setenv("SLOPEWISE_MEMORY_MB", "700")
    with pytest.raises(LimitError, match="120,000 rows"):
        shape(wide.add_prefix("YR").rename(columns={"YRx": "x"}), Unpivot())


def test_a_link_keeps_its_steps_in_order_however_its_settings_are_shuffled():
    steps = (
        OneRowEach(("a:b",)),
        Join(SECOND, (("a", "b"),), Combine.SUM),
        Unpivot(),
        Stack(SECOND),
        Unpivot("x", "y"),
    )
    link = Link(Source.upload("a" * 12), steps=steps)
    assert from_pairs(sorted(link.pairs(), key=lambda pair: pair[0])) == parse(link.query()) == (link, [])
    assert len(parse("?join=/etc/passwd&unpivot=x&each=sum:&steps=stack")[1]) == 4


def test_the_steps_hold_for_next_months_files(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for month in (1, 2):
        shops = pd.DataFrame({"id": list("ABCDEFGH"), "area": RNG.integers(50, 500, 8)})
        sales = shops.sample(60, replace=True, random_state=month)
        sales["y"] = month * sales.area
        (tmp_path / f"shops{month}.csv").write_bytes(as_bytes(shops))
        (tmp_path / f"sales{month}.csv").write_bytes(
            as_bytes(sales.drop(columns="area").rename(columns={"id": "shop"}))
        )
    assert run("fit sales1.csv --join shops1.csv --target y --features area --json".split()) == 0
    link = json.loads(capsys.readouterr().out)["link"]
    assert run(["fit", "sales2.csv", "--link", link]) == 2 and "--join" in capsys.readouterr().err
    assert run(["fit", "sales2.csv", "--link", link, "--join", "shops2.csv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["coefficients"][1]["estimate"] == pytest.approx(2)
    assert run("fit sales1.csv --join shops1.csv --target y --report shops1.csv".split()) == 2


def test_all_the_sheets_of_a_workbook(tmp_path, capsys):
    with pd.ExcelWriter(file := tmp_path / "book.xlsx") as book:
        for name in ("Jan", "Feb"):
            pd.DataFrame({"x": noise(5), "y": noise(5)}).to_excel(book, sheet_name=name, index=False)
    assert run(["read", str(file), "--stack-sheets"]) == 0
    assert pd.read_csv(io.StringIO(capsys.readouterr().out)).sheet.tolist() == ["Jan"] * 5 + ["Feb"] * 5
