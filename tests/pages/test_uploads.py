"""Settings belong to their file and sheet."""

import io

import numpy as np
import pandas as pd

from core.spec.link import Source, parse
from core.spec.reading import Reading
from tests.making import mixed_frame
from tests.pages.reading import headline, words

FRAME = mixed_frame()[["a", "b", "kind", "day", "y"]]
SET = "upload=abc&target=y&feature=a&feature=kind&degree=a:2&seed=3&keep=kind:p:q&missing=a:0&day-first=yes"


def send(app, name, frame):
    return app.sidebar.file_uploader[0].set_value((name, frame.to_csv(index=False).encode(), "text/csv")).run()


def pick(app, source):
    return app.selectbox(key="source").set_value(f"{source.origin} {source.name}").run()


def test_another_file_with_the_same_columns_keeps_the_model_alone_and_says_so(open_page):
    app = open_page(query=SET, file=FRAME.to_csv(index=False))
    first = app.session_state.link
    link = send(app, "next.csv", FRAME[10:]).session_state.link
    assert (link.reading, link.spec) == (Reading(), parse("target=y&feature=a&feature=kind&degree=a:2&seed=3")[0].spec)
    assert "Carried over: the model of y from a and kind, with these settings: degree = a:2; seed = 3." in words(app)
    assert pick(app, first.source).session_state.link == first


def test_a_visit_to_a_sample_loses_nothing(open_page):
    app = open_page(query=SET, file=FRAME.to_csv(index=False))
    first = app.session_state.link
    assert pick(app, Source(name="penguins")).session_state.link.spec.target == "body_mass_g"
    assert pick(app, first.source).session_state.link == first


def test_each_sheet_has_its_own_settings(open_page):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        FRAME.to_excel(book, sheet_name="One", index=False)
        FRAME.rename(columns={"b": "c", "y": "sales"}).to_excel(book, sheet_name="Two", index=False)
    app = open_page("data", SET, file.getvalue())
    first = app.session_state.link
    link = app.selectbox(key="reading sheet").select("Two").run().session_state.link
    assert (link.reading, link.spec.target, link.spec.filters, link.spec.seed) == (
        Reading(sheet="Two"),
        "sales",
        (),
        42,
    )
    assert app.selectbox(key="reading sheet").select("One").run().session_state.link == first


def test_the_file_can_be_removed(open_page):
    app = open_page(file=FRAME.to_csv(index=False))
    next(button for button in app.sidebar.button if "Remove" in button.label).click().run()
    assert "table.csv" not in app.selectbox(key="source").options and "mpg" in headline(app)


def test_a_column_whose_kind_is_corrected_enters_the_first_model(open_page):
    frame = FRAME.assign(size=[f"{row * 7 % 50:04d}" for row in range(120)])[["size", "a", "y"]]
    app = open_page("data", file=frame.to_csv(index=False))
    assert app.session_state.link.spec.feature_names == ["a"]
    app.selectbox(key="reading kind").select("Number").run()
    assert app.session_state.link.spec.feature_names == ["size", "a"]
    assert headline(app).endswith("with the changes that you asked for.")


def test_explores_choices_are_in_the_link(open_page):
    app = open_page("explore", "sample=penguins")
    app.selectbox(key="explore across").set_value("bill_depth_mm").run()
    app.selectbox(key="explore colour").set_value("").run()
    other = open_page("explore", app.session_state.link.query())
    assert [other.selectbox(key=f"explore {role}").value for role in ("across", "colour")] == ["bill_depth_mm", ""]


def test_the_files_name_guides_the_guess_and_no_year_is_a_runner_up(open_page):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=["silt", "algae", "reeds"])
    app = send(open_page(), "algae survey.csv", frame.assign(year=2000 + frame.index % 7))
    assert app.session_state.link.spec.target == "algae"
    assert {button.label for button in app.button if str(button.key).startswith("guess ")} == {"silt", "reeds"}


def test_a_third_upload_says_which_file_it_closes_and_keeps_its_settings(open_page):
    app = open_page(query=SET, file=FRAME.to_csv(index=False))
    first = app.session_state.link
    assert "was closed" not in words(send(app, "second.csv", FRAME[10:]))
    assert "“table.csv” was closed" in words(send(app, "third.csv", FRAME[20:]))
    assert send(app, "table.csv", FRAME).session_state.link == first


def send_new_rows(app, name, data):
    return app.main.file_uploader[0].set_value((name, data, "text/csv")).run()


def test_new_rows_belong_to_their_table(open_page):
    app = open_page("predict", "upload=0&target=y&feature=a", FRAME.to_csv(index=False))
    source = app.session_state.link.source
    assert "Predicted 2 of 2 rows" in words(send_new_rows(app, "plans.csv", b"a\n1\n2\n"))
    pick(app, Source(name="penguins"))
    assert not app.main.file_uploader[0].value and not any("plans" in button.label for button in app.button)
    assert "Predicted 2 of 2 rows" in words(pick(app, source))
    next(button for button in app.main.button if "plans" in button.label).click().run()
    assert "Predicted" not in words(app)


def test_the_sheet_of_new_rows_can_be_chosen_even_after_a_wrong_choice(open_page):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        for name, frame in {"Other": FRAME[["b"]], "Two": FRAME[["a"]][:2], "Five": FRAME[["a"]][:5]}.items():
            frame.to_excel(book, sheet_name=name, index=False)
    app = open_page("predict", "upload=0&target=y&feature=a", FRAME.to_csv(index=False))
    assert "Predicted 2 of 2 rows" in words(send_new_rows(app, "plans.xlsx", file.getvalue()))
    assert "Predicted 5 of 5 rows" in words(app.selectbox(key="new rows sheet").select("Five").run())
    assert "lack “a”" in words(app.selectbox(key="new rows sheet").select("Other").run())
    assert "Predicted 2 of 2 rows" in words(app.selectbox(key="new rows sheet").select("Automatic").run())
