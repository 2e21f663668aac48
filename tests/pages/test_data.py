from tests.pages.reading import click, headline, words

FILE = "Title\nn;price;weight;![](x)\n1;1,5;1.250;a\n2;-99;2.500;b\n3;3,5;3.100;a\n4;2,5;4.750;b\n5;6;5.200;a\n"


def lines(app):
    return app.main.dataframe[0].value.set_index("Column")


def test_the_page_says_how_the_file_was_read(open_page):
    app = open_page("data", file=FILE)
    assert headline(app) == (
        "Read 5 rows and 4 columns from UTF-8 text separated by semicolons, with decimal commas and the header on "
        "line 2; please check 1 point below."
    )
    assert "Skipped 1 line above the table" in words(app)
    assert lines(app).loc["![](x)"].tolist()[:4] == ["category", "not used", 0, "2 levels: a, b"]
    assert sum(lines(app).loc["price", "Distribution"]) == 5


def test_each_remark_takes_one_click_and_travels_in_the_link(open_page):
    app = open_page("data", file=FILE)
    for label in ("Read it as 1.25", "Read -99 as missing", "Use it as a label"):
        click(app, label)
    assert lines(app).loc["weight", "Range"] == "1.25 to 5.2"
    assert lines(app).loc["price"].tolist()[:4] == ["number", "the target", 1, "1.5 to 6"]
    assert lines(app).loc["n", "Kind"] == "text"
    assert {"decimal", "missing", "kind"} <= set(app.query_params)


def test_a_columns_kind_and_codes_can_be_set(open_page):
    app = open_page("data")
    app.selectbox(key="column to change").set_value("cylinders").run()
    app.selectbox(key="reading kind").set_value("Category").run()
    app.multiselect(key="reading Its missing codes").set_value(["0"]).run()
    assert lines(app).loc["cylinders", "Range"].startswith("5 levels: 4, 8, 6")
    assert app.session_state.link.reading.missing == (("cylinders", "0"),)


def test_an_override_that_makes_the_file_unreadable_can_be_undone(open_page):
    app = open_page("data", file=FILE)
    app.number_input(key="reading header_row").set_value(99).run()
    assert "Line 99" in words(app)
    click(app, "Undo these changes")
    assert headline(app).startswith("Read 5 rows")


def test_a_table_with_no_model_still_shows(open_page):
    assert headline(open_page("data", file="name,town\nAl,Aba\nBo,Cork\nCy,Hove\nDi,Ulm\n")).startswith("Read 4 rows")
