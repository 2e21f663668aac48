"""An entry of format 2, with withheld rows and a stored split. Every later release must open it."""

import json
import shutil
from pathlib import Path

import pytest

from core.analysis import analyse
from core.share.store import open_shared
from core.spec.link import parse
from tests.making import raw

FOLDER = Path(__file__).with_name("format-2")


def test_a_link_of_format_2_gives_its_numbers(tmp_path, monkeypatch):
    monkeypatch.setenv("SLOPEWISE_STORE", str(shutil.copytree(FOLDER / "store", tmp_path / "store")))
    expected = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
    link, problems = parse(expected["link"])
    table = open_shared(link.source.name).table
    analysis = analyse(table, link.spec)

    assert not problems and table.names == ["team", "site", "bonus", "start", "pay"]
    assert (len(table), len(table.visible_rows)) == (90, expected["rows"])
    assert (table["bonus"].notation.percent, table["pay"].notation.decimal, table["start"].notation.day_first) == (
        True,
        ",",
        True,
    )
    assert analysis.test.rows.tolist() == expected["test_rows"]
    assert raw(analysis).tolist() == pytest.approx(expected["coefficients"])
    assert analysis.test.scores.rmse == pytest.approx(expected["test_rmse"])
