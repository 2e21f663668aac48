import ntpath
from types import SimpleNamespace

import pytest

from core.large import files
from core.large.table import open_large
from core.spec.reading import Reading
from tests.making import mixed_frame


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_link_to_a_file_or_to_a_folder_counts_as_what_it_leads_to(tmp_path, cluster, suffix):
    for name in ("table/own", "file/linked", "folder/within"):
        (path := tmp_path / f"{name}.{suffix}").parent.mkdir()
        getattr(mixed_frame(), f"to_{suffix}")(path, index=False)
    (tmp_path / f"table/linked.{suffix}").symlink_to(tmp_path / f"file/linked.{suffix}")
    (tmp_path / "table/more").symlink_to(tmp_path / "folder")
    assert len(open_large(str(tmp_path / "table"), Reading(), cluster)) == 3 * 120
    assert len(open_large(str(tmp_path / f"table/*.{suffix}"), Reading(), cluster)) == 2 * 120


def test_one_file_and_a_glob_are_named_with_windows_rules_for_paths(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("x\n1\n")
    monkeypatch.setattr(files, "os", SimpleNamespace(path=ntpath))
    assert [file.name for file in files.files_at(str(tmp_path / "a.csv"))] == ["a.csv"]
    assert [file.name for file in files.files_at(str(tmp_path / "*.csv"))] == ["a.csv", "b.csv"]
