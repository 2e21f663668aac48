import pandas as pd

from tests.pages.reading import click, headline, words

FILE = "Title\nn;price;weight;![](x)\n1;1,5;1.250;a\n2;-99;2.500;b\n3;3,5;3.100;a\n4;2,5;4.750;b\n5;6;5.200;a\n"


def lines(app):
    return pd.concat([each.value for each in app.main.dataframe if "Used as" in each.value]).set_index("Column")


def test_the_page_says_how_the_file_was_read(open_page):
    app = open_page("data", file=FILE)
    assert headline(app) == (
        "Read 5 rows and 4 columns from UTF-8 text separated by semicolons, with decimal commas and the header on "
        "line 2; please check 1 point below."
    )
    assert "Skipped 1 line above the table" in words(app)
    assert lines(app).loc["![](x)", ["Kind", "Used as", "Commonest"]].tolist() == [
        "category",
        "not used",
        "a 60%, b 40%",
    ]
    assert sum(lines(app).loc["price", "Distribution"]) == 5


def test_each_remark_takes_one_click_and_travels_in_the_link(open_page):
    app = open_page("data", file=FILE)
    for label in ("Read it as 1.25", "Read -99 as missing", "Use it as a label"):
        click(app, label)
    assert lines(app).loc["weight", ["Least", "Greatest"]].tolist() == ["1.25", "5.2"]
    assert lines(app).loc["price", ["Used as", "Missing", "Median"]].tolist() == ["the target", "20%", "3"]
    assert lines(app).loc["n", "Kind"] == "text"
    assert {"decimal", "missing", "kind"} <= set(app.query_params)


def test_a_columns_kind_and_codes_can_be_set(open_page):
    app = open_page("data")
    app.selectbox(key="column to change").set_value("cylinders").run()
    app.selectbox(key="reading kind").set_value("Category").run()
    app.multiselect(key="reading Its missing codes").set_value(["0"]).run()
    assert lines(app).loc["cylinders", "Commonest"] == "4 51%, 8 26%, 6 21%, and 2 more"
    assert app.session_state.link.reading.missing == (("cylinders", "0"),)


def test_an_override_that_makes_the_file_unreadable_can_be_undone(open_page):
    app = open_page("data", file=FILE)
    app.number_input(key="reading header_row").set_value(99).run()
    assert "Line 99" in words(app)
    click(app, "Undo these changes")
    assert headline(app).startswith("Read 5 rows")


def test_a_table_with_no_model_still_shows(open_page):
    assert headline(open_page("data", file="name,town\nAl,Aba\nBo,Cork\nCy,Hove\nDi,Ulm\n")).startswith("Read 4 rows")


def test_all_rows_can_be_sorted_searched_and_paged_with_one_page_sent(open_page, cars):
    app = open_page("data")
    app.selectbox(key="rows by").set_value("weight").run().number_input(key="rows page").set_value(2).run()
    assert app.main.dataframe[-1].value["weight"].tolist() == sorted(cars["weight"].values)[25:50]
    app.text_input(key="rows query").set_value("PINTO").run()
    assert len(app.main.dataframe[-1].value) == cars["name"].values.str.contains("pinto").sum() > 0


def test_a_link_opens_just_some_rows(open_page):
    app = open_page("data", "v=1&sample=cars&show-rows=3,7-8")
    assert app.main.dataframe[0].value.index.tolist() == [3, 7, 8]
    click(app, "Show all rows")
    assert headline(app).startswith("Read 392 rows")
