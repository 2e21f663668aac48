"""An entry of format 3, with a stored lag, a split by time and lost rows. Every later release must open it."""

import json
import shutil
from pathlib import Path

import pytest

from core.analysis import analyse
from core.explain.performance import rows_used
from core.share.store import open_shared
from core.spec.link import parse
from tests.making import raw

FOLDER = Path(__file__).with_name("format-3")


def test_a_link_of_format_3_gives_the_numbers_that_statsmodels_gave_on_the_whole_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SLOPEWISE_STORE", str(shutil.copytree(FOLDER / "store", tmp_path / "store")))
    expected = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
    link, problems = parse(expected["link"])
    table = open_shared(link.source.name).table
    analysis = analyse(table, link.spec)

    assert not problems and table.names == ["shop", "year", "ads", "sales"]
    assert (len(table), len(table.visible_rows)) == (60, expected["rows"])
    assert "18 rows outside the filters, 1 row with a missing value in “sales” and 1 row left out" in rows_used(
        analysis
    )
    assert analysis.test.rows.tolist() == expected["test_rows"]
    assert raw(analysis).tolist() == pytest.approx(expected["coefficients"])
    assert analysis.test.scores.rmse == pytest.approx(expected["test_rmse"])
