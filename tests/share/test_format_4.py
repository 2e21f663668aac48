"""An entry of format 4, with an owner and a viewer. Every later release must open it, for them and nobody else."""

import shutil
from pathlib import Path

import pytest

from core.analysis import analyse
from core.share.store import ForbiddenError, Store
from core.spec.link import parse
from tests.making import raw


def test_a_link_of_format_4_keeps_its_owner_its_viewers_and_its_numbers(tmp_path):
    store = Store(str(shutil.copytree(Path(__file__).with_name("format-4") / "store", tmp_path / "copy")))
    (entry,) = store.owned_by("owner@example.org")
    link, problems = parse(entry.owned.address)
    assert not problems and link.source.name == entry.id and entry.owned.title == "Größe → price"
    entry.require_viewer("colleague@example.org")
    with pytest.raises(ForbiddenError):
        entry.require_viewer("other@example.org")
    # The rows are x = 1 to 4 with y = 1, 3, 2, 6.
    assert raw(analyse(store.load(entry).table, link.spec)).tolist() == pytest.approx([-0.5, 1.4])
