import pytest

from core.checks import fixes, run
from tests.pages.reading import headline, plain, words

CARS = "v=1&sample=cars"


def press(app, label):
    next(button for button in app.main.button if plain(button.label) == label).click().run()
    assert not app.exception


def charts(app):
    return [element.proto.spec for element in app.main.get("vega_lite_chart")]


def test_findings_come_worst_first_with_the_passed_ones_folded(open_page):
    app = open_page("diagnostics", CARS)
    assert headline(app) == "The checks found 1 problem and 2 cautions. First, “mpg” bends with “weight”."
    said = words(app)
    assert said.index("Bends and interactions :red-badge[Problem]") < said.index("Related rows :orange-badge[Caution]")
    assert "6 checks passed" in [expander.label for expander in app.main.expander]
    # Four standard scatter plots, the VIFs, three features and the order of the file: each once.
    assert len(charts(app)) == len(set(charts(app))) == 9


def test_a_fix_shows_its_effect_beforehand_and_changes_the_link(open_page):
    app = open_page("diagnostics", CARS)
    assert "falls by 13%, from 3.48 to 3.03." in words(app)
    press(app, "Add the square of “weight”")
    assert app.session_state.link.spec.feature("weight").degree == 2
    assert "bends with “weight”" not in words(app)


def test_a_fix_for_honesty_says_why_a_worse_score_is_right(open_page):
    app = open_page("diagnostics", "v=1&sample=galton")
    assert "that is right" in words(app)
    press(app, "Use “family” as the group column")
    assert headline(app) == "All 9 checks passed."


def test_a_stray_row_is_listed_left_out_stated_and_put_back(open_page):
    rows = [f"{x},{500 if x == 40 else 2 * x + x * 7 % 5}" for x in [(7 * k) % 41 for k in range(41)]]
    app = open_page("diagnostics", file="\n".join(["![](a.b),y ($)", *rows]))
    assert app.main.dataframe[0].value.index.tolist() == [36]
    press(app, "Refit without row 36")
    assert "1 row left out by hand" in words(app)
    press(app, "Put back 1 row")
    assert "All 41 rows are used." in words(app)


def test_a_second_visit_works_nothing_out_again(open_page, monkeypatch):
    open_page("diagnostics", CARS)
    monkeypatch.setattr(run, "CHECKS", None)
    monkeypatch.setattr(fixes, "Trainer", None)
    monkeypatch.setattr("core.charts.diagnostics.scatter", None)
    assert "from 3.48 to 3.03" in words(open_page("diagnostics", CARS))


@pytest.mark.parametrize("file", ["x,y\n1,2\n2,4\n4,8", "x,y\n1,2\n1,5\n4,8"])
def test_three_rows_still_give_a_page(open_page, file):
    app = open_page("diagnostics", file=file)
    assert headline(app).startswith("The checks found") and not app.error
