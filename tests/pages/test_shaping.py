"""Putting files together, and reshaping a table, in the dashboard."""

import numpy as np
import pandas as pd
import pytest

from core.share.contents import least_contents, shared_link
from tests.making import RNG, monthly_frame, noise, table_of
from tests.pages.reading import click, headline, words

SCHOOLS = pd.DataFrame({"school": np.arange(201, 221), "sector": ["state", "private"] * 10})


def pupils():
    school = RNG.choice(SCHOOLS.school, 200)
    return pd.DataFrame(
        {"school": school, "income": noise(200).round(2), "score": (3 * (school % 2) + noise(200)).round(2)}
    )


def drop(app, **frames):
    files = [(f"{name}.csv", frame.to_csv(index=False).encode(), "text/csv") for name, frame in frames.items()]
    assert not app.sidebar.file_uploader[0].set_value(files).run().exception


@pytest.mark.parametrize("drops", [["pupils schools"], ["schools", "pupils"], ["pupils", "schools"]])
def test_two_files_become_one_table_in_any_order(open_page, drops):
    app, frames = open_page(), {"pupils": pupils(), "schools": SCHOOLS}
    for names in drops:
        drop(app, **{name: frames[name] for name in names.split()})
    assert "All 200 rows find a partner." in words(app)
    click(app, "Add these columns to pupils.csv" if drops[-1] == "schools" else "Add its columns")
    spec = app.session_state.link.spec
    assert (spec.target, spec.feature_names, spec.group) == ("score", ["income", "sector"], "school")
    assert "find a partner" not in words(app)

    drop(app, next_year=pupils())
    assert app.session_state.link.spec == spec and "Carried over" in app.warning[0].value and not app.error


def test_files_of_one_kind_are_stacked_and_the_step_can_be_removed(open_page):
    app = open_page("data")
    drop(app, **{f"week {number}": pupils() for number in (10, 2, 1)})
    assert "Added the rows of week 2.csv and week 10.csv" in words(app) and "600 rows" in words(app)
    click(app, "Remove")
    assert not app.session_state.link.steps and not app.error


def test_a_forecast_of_months_across_the_columns_just_works(open_page):
    long = monthly_frame(36)
    wide = pd.DataFrame([long.sales, 2 * long.sales]).set_axis(pd.to_datetime(long.month).dt.strftime("%b %Y"), axis=1)
    app = open_page(file=wide.round().assign(shop=["A", "B"]).to_csv(index=False))
    assert "a column for each period" in words(app)
    app.selectbox("question").set_value("forecast").run()
    assert headline(app).startswith("Total value over the next 12 months")


def test_one_row_for_each(open_page):
    app = open_page("data", file=pupils().to_csv(index=False))
    app.button_group("kind of step").set_value("One row for each…").run()
    next(each for each in app.multiselect if each.label == "One row for each").select("school").run()
    click(app, "Make those rows")
    assert "Made one row for each school, with sums. That gives 20 rows." in words(app).replace("\\", ""), words(app)


def test_a_shared_link_names_no_step(open_page):
    app = open_page()
    drop(app, one=pupils(), two=pupils())
    link, table = app.session_state.link, table_of(pupils().assign(file="one"))
    assert link.steps and not shared_link(link, "0" * 32, table, least_contents(table, link.spec)).steps
