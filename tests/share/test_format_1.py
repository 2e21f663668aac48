"""An entry and its link as the first release stored them. Every later release must open them."""

import json
import shutil
from pathlib import Path

import pytest

from core.analysis import analyse
from core.share.store import open_shared
from core.spec.link import parse

FOLDER = Path(__file__).with_name("format-1")


def test_a_link_of_format_1_gives_its_numbers(tmp_path, monkeypatch):
    monkeypatch.setenv("SLOPEWISE_STORE", str(shutil.copytree(FOLDER / "store", tmp_path / "store")))
    expected = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
    link, problems = parse(expected["link"])
    dataset = open_shared(link.source.name)
    analysis = analyse(dataset.table, link.spec)

    assert not problems
    assert (link.pin.feature_names, link.inputs) == (["price"], (("price", "3"),))
    assert [column.kind for column in dataset.table.columns] == [
        *("text", "number", "number", "number", "category", "date", "number")
    ]
    assert dataset.table.row_names([79]) == ["Row 80: Shop №80"]
    (doubt,) = dataset.doubts
    assert (doubt.text, doubt.columns) == ("In “age”, 1 cell with no number became missing.", (*dataset.table.names,))
    assert len(analysis.split.rows) == expected["rows"]
    assert {c.term.name: c.raw.value for c in analysis.coefficients} == pytest.approx(expected["coefficients"])
    assert {c.term.name: c.raw.error for c in analysis.coefficients} == pytest.approx(expected["standard_errors"])
    assert analysis.test.scores.rmse == pytest.approx(expected["test_rmse"])
