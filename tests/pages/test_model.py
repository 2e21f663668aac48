import numpy as np
import pytest

from core.spec.link import parse
from tests.making import mixed_frame
from tests.pages.reading import headline, plain, words
from ui import analyses

CSV = mixed_frame().drop(columns=["day", "w"]).to_csv(index_label="id")


def coefficients(app):
    return app.main.dataframe[0].value.set_index("Term")


def spec(app):
    return app.session_state.link.spec


def test_the_app_opens_on_the_cars_and_writes_no_address(open_page):
    app = open_page()
    assert headline(app) == (
        "Predictions of mpg are typically off by 3.3, on 79 rows that the model never saw. Guessing the average "
        "is off by 7.2."
    )
    assert [metric.label for metric in app.metric] == ["Typical error (RMSE)", "Average error (MAE)", "Explained (R²)"]
    assert list(coefficients(app).index) == ["Intercept", "horsepower", "weight", "year"]
    assert not app.query_params


def test_an_upload_gets_a_model_with_its_guess_and_reasons_shown(open_page):
    app = open_page(file=CSV)
    assert (app.main.selectbox(key="target").value, spec(app).feature_names) == ("y", ["a", "b", "kind", "team"])
    assert "id (it numbers the rows)" in words(app)
    app.main.button(key="guess a").click().run()
    assert (spec(app).target, spec(app).feature_names) == ("a", ["b", "kind", "team", "y"])


@pytest.mark.parametrize(
    ("kind", "key", "value", "setting"),
    [
        ("number_input", "degree weight", 2, "degree=weight:2"),
        ("checkbox", "smooth weight", True, "spline=weight:4"),
        ("multiselect", "logs", ["mpg", "weight"], "log=mpg&log=weight"),
        ("selectbox", "partner", "year", "interact=weight:year"),
        ("multiselect", "categories", ["year"], "category=year"),
        ("selectbox", "reference origin", "Japan", "reference=origin:Japan"),
        ("multiselect", "filters", ["origin", "year"], "keep=origin&range=year::"),
        ("checkbox", "fill", True, "fill=yes"),
        ("selectbox", "weights", "cylinders", "weights=cylinders"),
        ("number_input", "test_size", 0.3, "test=0.3"),
        ("number_input", "seed", 7, "seed=7"),
        ("selectbox", "time", "year", "time=year"),
        ("selectbox", "group", "cylinders", "group=cylinders"),
        ("checkbox", "intercept", False, "intercept=no"),
        ("checkbox", "from_training", True, "train-only=yes"),
        ("number_input", "confidence", 0.9, "confidence=0.9"),
        ("toggle", "classical", True, "se=classical"),
    ],
)
def test_a_control_puts_its_setting_in_the_address(open_page, kind, key, value, setting):
    start = "v=1&sample=cars&target=mpg&feature=weight&feature=year&feature=origin"
    app = open_page(query=start)
    getattr(app, kind)(key=key).set_value(value).run()
    assert not app.exception and not app.error
    assert spec(app) == parse(f"{start}&{setting}")[0].spec
    assert setting.partition("=")[0] in app.query_params


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "empty"),
        (np.random.default_rng(0).bytes(3000), "file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "file"),
    ],
)
def test_a_bad_file_gets_one_sentence_and_the_settings_stay(open_page, file, cause):
    app = open_page(query="v=1&sample=houses&target=price&feature=age&seed=3", file=file)
    (error,) = app.error
    assert cause in error.value
    assert (spec(app).feature_names, spec(app).seed) == (["age"], 3)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("a,b\nx,p\ny,q\nz,r\n", "No column holds numbers"),
        ("x,y\n3,1\n", "no features"),
        ("x,y\n3,1\n5,4\n", "at least 3 rows"),
        ("x,y\n3,1\n5,4\ninf,2\n6,9\n", "infinite"),
    ],
)
def test_a_table_that_cannot_be_fitted_says_why(open_page, file, cause):
    assert cause in plain(open_page(file=file).error[0].value)


def test_removing_every_feature_says_so_and_keeps_the_sidebar(open_page):
    app = open_page()
    app.multiselect(key="features").set_value([]).run()
    assert "no features" in app.error[0].value
    app.multiselect(key="features").set_value(["weight"]).run()
    assert not app.error


def test_a_damaged_link_keeps_what_was_valid(open_page):
    app = open_page(query="v=1&sample=houses&target=price&feature=sqft&feature=gone&seed=x&test=0.3")
    assert "seed=x" in words(app) and "“gone”" in words(app)
    assert (spec(app).feature_names, spec(app).test_size) == (["sqft"], 0.3)


def test_an_uploads_address_asks_for_the_file_and_then_keeps_the_model(open_page):
    query = "v=1&upload=0123456789ab&target=y&feature=a&degree=a:2&leave-out=4"
    assert "Upload the file again" in open_page(query=query).error[0].value
    app = open_page(query=query, file=CSV)
    assert list(coefficients(app).index) == ["Intercept", "a", "a²"]
    assert "another file" in words(app)


def test_settings_too_long_for_a_link_still_work_and_say_so(open_page):
    rng = np.random.default_rng(0)
    rows = [
        ",".join(f"{'x' * 200}{i}" for i in range(45)),
        *(",".join(map(str, r)) for r in rng.normal(size=(200, 45))),
    ]
    app = open_page(file="\n".join(rows))
    app.number_input(key="seed").set_value(1).run()
    assert (len(spec(app).features), spec(app).seed) == (44, 1)
    assert "8,000 characters" in words(app)


def test_a_second_run_refits_nothing(open_page, monkeypatch):
    fits, fit = [], analyses.evaluate
    monkeypatch.setattr(analyses, "evaluate", lambda *given: fits.append(given) or fit(*given))
    open_page(query="v=1&sample=houses&seed=987").run()
    open_page("predict", "v=1&sample=houses&seed=987")
    assert len(fits) == 1


def test_a_file_that_cannot_be_read_does_not_displace_the_one_in_use(open_page):
    app = open_page(file=CSV)
    before = headline(app)
    for junk in (b"", b"%PDF-1.4", b" "):
        app.sidebar.file_uploader[0].set_value(("junk.csv", junk, "text/csv")).run()
        assert len(app.error) == 1
    assert headline(app) == before
    assert "junk.csv" not in app.selectbox(key="source").options
