"""What a row is, and what each column is for, on the pages."""

import pytest

from tests.pages.reading import click, headline, words
from tests.roles.test_columns import trial
from tests.roles.test_counts import campaigns, grid
from tests.roles.test_units import panel


def spec(app):
    return app.session_state.link.spec


def test_the_unit_and_who_is_scored_can_be_changed(open_page):
    app = open_page(file=panel().rename(columns={"u": "patient"}).to_csv(index=False))
    assert spec(app).group == "patient" and "Each row is one" in words(app)
    app.radio("known").set_value(True).run()
    assert spec(app).feature("patient").category and (spec(app).group, spec(app).cluster) == (None, "patient")
    app.selectbox("group").set_value(None).run()
    assert spec(app).independent and not spec(app).errors and not app.exception


def test_the_controls_are_chosen_for_the_question_and_move_between_two_lists(open_page):
    app = open_page(file=trial().to_csv(index=False))
    for key, value in (("target", "pain_4w"), ("question", "know the effect of"), ("effect", "t")):
        app.selectbox(key).set_value(value).run()
    assert app.multiselect("after").value == ["pain_2w", "pain_8w", "sessions", "income"] and "Our guess" in words(app)
    app.multiselect("after").select("age").unselect("income").run()
    assert app.multiselect("before").value == ["sex", "pain_pre", "other_arm", "income"]
    app.toggle("randomised").set_value(True).run()
    assert "causes" in headline(app) and "hidden factor" not in words(app)


def test_a_released_link_says_what_it_ignores_and_offers_the_fix(open_page):
    app = open_page(file=grid().to_csv(index=False))
    app.query_params.pop("counts")
    assert "Do not rely" in app.run().warning[0].value
    click(app, "Count each row “Freq” times")
    assert spec(app).counts == "Freq" and not app.warning


def test_trials_are_offered(open_page):
    app = open_page(file=campaigns(30).to_csv(index=False))
    app.selectbox("target").set_value("clicks").run()
    click(app, "Is clicks out of sent?")
    assert "trials that it never saw" in headline(app) and spec(app).feature_names == ["price"]


def test_the_data_page_changes_a_role(open_page):
    app = open_page("data", file=panel().to_csv(index=False))
    app.selectbox("role of").set_value("y").run().selectbox("role").select("the target").run()
    assert "what rows belong to" in [role for each in app.main.dataframe for role in each.value.get("Used as", [])]
    app.selectbox("role of").set_value("k").run().selectbox("role").select("a feature: levels").run()
    assert spec(app).feature("k").category


@pytest.mark.parametrize("page", ["explore", "diagnostics", "predict", "compare"])
@pytest.mark.parametrize(
    ("frame", "more"), [(grid, {}), (lambda: campaigns(30), {"target": "clicks", "feature": "price", "out-of": "sent"})]
)
def test_every_page_takes_rows_that_stand_for_many(open_page, page, frame, more):
    app = open_page(page, file=frame().to_csv(index=False))
    app.query_params.update(more)
    assert not app.run().exception and not app.error and app.session_state.link.spec.columns[-1] in ("Freq", "sent")
