import numpy as np
import pytest

from core.large import served
from core.large import table as large_table
from core.large.table import open_large
from core.spec.reading import Reading
from tests.making import mixed_frame
from tests.pages.conftest import open_page  # noqa: F401
from tests.pages.reading import words
from ui import sampled

FRAME = mixed_frame(rows=3_000)[["a", "b", "y"]]


@pytest.fixture
def opened(tmp_path, cluster, monkeypatch, open_page):  # noqa: F811
    monkeypatch.setattr(large_table, "SAMPLE_ROWS", 200)
    FRAME.to_parquet(tmp_path / "sales.parquet", row_group_size=1_000)
    table = open_large(str(tmp_path / "sales.parquet"), Reading(), cluster)
    monkeypatch.setattr(served, "current", served.Served(table, cluster))
    sampled.upload.cache_clear()
    yield open_page
    sampled.upload.cache_clear()


def test_the_sample_is_labelled_and_a_button_fits_all_rows_beside_it(opened):
    assert "a seeded sample of" in words(opened("diagnostics"))
    app = opened()
    assert "of the 3,000 rows of sales.parquet" in words(app)
    next(button for button in app.button if button.label == "Fit on all 3,000 rows").click().run()
    both, expected = app.dataframe[0].value, np.linalg.lstsq(FRAME[["a", "b"]].assign(one=1), FRAME["y"])[0]
    assert both["All rows"][1] == f"{expected[0]:.3f}" != both["In the sample"][1]


def test_another_table_gets_no_such_button(opened):
    app = opened(query="sample=cars")
    assert "seeded sample" not in words(app) and not [b for b in app.button if b.label.startswith("Fit on all")]
