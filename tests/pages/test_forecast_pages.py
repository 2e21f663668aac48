from datetime import date

import pytest

from tests.making import monthly_frame
from tests.pages.reading import click, headline, words


def test_a_table_with_a_date_is_offered_a_forecast_and_can_go_back(open_page):
    assert "forecast" not in open_page(query="sample=houses").selectbox("question").options
    app = open_page(file=monthly_frame(36).to_csv(index=False))
    app.selectbox("question").set_value("forecast").run()
    assert headline(app).startswith("Total sales over the next 12 months: about ") and "December runs" in words(app)
    assert "Test set" not in [each.label for each in app.sidebar.expander]
    app.selectbox("question").set_value("predict").run()
    assert "later rows" in headline(app)


@pytest.mark.parametrize(
    ("page", "says"),
    [
        ("diagnostics", "The misses over time"),
        ("predict", "The forecast as a table"),
        ("compare", "Tried from 8 earlier dates"),
        ("explore", "turnover_index"),
    ],
)
def test_every_page_answers_for_a_forecast(open_page, page, says):
    app = open_page(page, "sample=equipment")
    assert says in words(app) and not app.error


def test_a_decision_can_be_taken_the_other_way_and_holidays_can_be_chosen(open_page):
    app = open_page(file=monthly_frame(36).drop(7).to_csv(index=False))
    app.selectbox("question").set_value("forecast").run()
    assert "1 month is taken as unknown" in words(app)
    assert "1 month counts as zero" in words(app.button("other way 1").click().run())
    assert headline(app.button("other way 0").click().run()).startswith("Average sales")
    app.selectbox("holidays").set_value("AU").run().selectbox("region").set_value("VIC").run()
    app.date_input("event first").set_value(date(2019, 3, 4))
    click(app, "Add")
    assert (app.query_params["holidays"], app.query_params["event"]) == ("AU-VIC", "Promotion:2019-03-04:2019-03-04")
