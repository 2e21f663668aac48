import numpy as np
import pandas as pd

from tests.making import mixed_frame
from tests.pages.reading import headline, words

PLANE = "a,b,y\n1,1,6\n1,2,8\n2,2,9\n2,3,11\n4,1,\n"
MODEL = "v=1&upload=0&target=y&feature=a&feature=b"


def test_inputs_travel_in_the_link_and_extrapolation_is_marked(open_page):
    app = open_page("predict", f"{MODEL}&at=a:3", file=PLANE)
    app.number_input(key="at b").set_value(5.0).run()
    assert headline(app) == "For these values, y is predicted to be 16."
    assert app.session_state.link.inputs == (("a", "3"), ("b", "5"))
    assert "a is outside the range seen (1 to 2)" in words(app)


def test_classical_intervals_are_those_of_r_for_a_row_of_the_table(open_page):
    # R gives 14.990, 8.393 to 21.588, and 14.317 to 15.663 for the average.
    features = "&feature=weight&feature=horsepower&feature=year&feature=origin"
    app = open_page("predict", f"v=1&sample=cars&target=mpg{features}&se=classical")
    app.number_input(key="from row").set_value(1).run()
    assert "mpg is predicted to be 15.0. The real value is likely to lie between 8.4 and 21.6" in headline(app)
    assert "between 14.3 and 15.7" in words(app)
    assert "of 79 test rows" in words(app)


def test_rows_with_a_blank_target_and_uploaded_rows_are_predicted(open_page):
    app = open_page("predict", MODEL, file=PLANE)
    assert app.dataframe[0].value["predicted y"].round(9).tolist() == [9]
    app.file_uploader(key="new rows").set_value(("new.csv", b"b;a\n5;3\n;1\n", "text/csv")).run()
    found = app.dataframe[0].value
    assert (round(found["predicted y"][0], 9), found["note"][1]) == (16, "b is missing")


def test_a_date_is_an_input(open_page):
    file = mixed_frame().to_csv(index=False)
    app = open_page("predict", "v=1&upload=0&target=y&feature=day&weekday=day&at=day:2021-03-01", file=file)
    before = headline(app)
    app.date_input(key="at day").set_value("2021-03-02").run()
    assert app.session_state.link.inputs == (("day", "2021-03-02"),)
    assert headline(app) != before


def test_a_postcode_follows_its_city_and_an_unrelated_category_stays(open_page):
    rng = np.random.default_rng(0)
    code = rng.choice(["a1", "a2", "b1", "c1"], 200, p=[0.4, 0.2, 0.3, 0.1])
    frame = pd.DataFrame({"city": [each[0] for each in code], "area": code, "y": rng.normal(size=200)})
    frame["roof"] = np.where(frame.city == "c", "flat", rng.choice(["flat", "tiled"], 200, p=[0.3, 0.7]))
    query = "upload=0&target=y&feature=city&feature=area&feature=roof"
    app = open_page("predict", query, file=frame.to_csv(index=False))
    app.selectbox("at city").set_value("c").run()
    assert [app.selectbox(f"at {name}").value for name in ("city", "area", "roof")] == ["c", "c1", "tiled"]
    assert "area is now" in app.warning[0].value
    app.selectbox("at area").set_value("a2").run()
    assert app.selectbox("at city").value == "a"
