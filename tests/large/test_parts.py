"""Reading a table in parts."""

import numpy as np
import pandas as pd
import pytest

from core.errors import FileError
from core.large import table as large_table
from core.large.fitting import fit_large
from core.large.table import open_large
from core.spec.reading import Reading
from tests.making import mixed_frame, raw, spec_of

FRAME = mixed_frame(rows=1_500).round({"a": 3, "b": 3, "w": 3, "y": 3})


def slopes(frame):
    return np.linalg.lstsq(np.column_stack([np.ones(len(frame)), frame["a"], frame["b"]]), frame["y"])[0]


def fitted(path, cluster, features="a b", reading=None):
    return fit_large(open_large(str(path), reading or Reading(), cluster), spec_of("y", features), cluster)


@pytest.mark.parametrize(
    "written",
    [
        lambda frame: frame.to_csv(index=False).encode(),
        lambda frame: frame.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n").encode("utf-8-sig"),
        lambda frame: b"Sales of last year\n\n" + frame.to_csv(index=False).encode() + b"Total,1,,,,,99999\n",
        lambda frame: frame.assign(note='Café,\n"1,2",\n3').to_csv(index=False).encode("cp1252"),
        lambda frame: frame.assign(note="5in").to_csv(index=False).replace("5in", '5"', 1).encode(),
    ],
    ids=["plain", "German Excel", "title and total", "line breaks in cells", "stray quote"],
)
def test_a_csv_file_is_cut_between_its_rows(tmp_path, cluster, written):
    (path := tmp_path / "t.csv").write_bytes(written(FRAME))
    large = open_large(str(path), Reading(), cluster)
    assert len(large.parts) > 2 and len(large) == len(FRAME)
    assert large.sample.table["day"].values.tolist() == FRAME["day"].tolist()
    assert raw(fit_large(large, spec_of("y", "a b"), cluster)) == pytest.approx(slopes(FRAME), rel=1e-9)


def test_a_folder_gives_its_keys_as_columns_and_a_glob_picks_files(tmp_path, cluster):
    FRAME.to_parquet(tmp_path, partition_cols=["kind"])
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / "README.md").write_text("Sales")
    found = fitted(tmp_path, cluster, "kind")
    means = FRAME.groupby("kind")["y"].mean()
    assert raw(found) == pytest.approx([means["p"], means["q"] - means["p"], means["r"] - means["p"]])
    assert raw(fitted(tmp_path / "kind=[pq]/*.parquet", cluster)) == pytest.approx(slopes(FRAME[FRAME["kind"] != "r"]))


def test_spellings_and_missing_codes_are_settled_across_parts(tmp_path, cluster, monkeypatch):
    monkeypatch.setattr(large_table, "SAMPLE_ROWS", 100)
    frame = FRAME.assign(kind=FRAME["kind"].map({"p": "north", "q": "south", "r": "south"}))
    frame[:1_000].to_csv(tmp_path / "1.csv", index=False)
    later = frame[1_000:].assign(
        kind=frame["kind"].str.upper(), a=frame["a"].mask(frame.index.isin([1_200, 1_400]), -999)
    )
    later.to_csv(tmp_path / "2.csv", index=False)
    found = fitted(tmp_path, cluster, "a kind")
    assert [c.term.name for c in found.coefficients] == ["Intercept", "a", "kind = south"]
    assert found.used == len(frame) - 2


def test_the_sample_comes_from_all_over_the_table(tmp_path, cluster, monkeypatch):
    monkeypatch.setattr(large_table, "SAMPLE_ROWS", 300)
    FRAME.to_parquet(tmp_path / "t.parquet", row_group_size=400)
    large = open_large(str(tmp_path / "t.parquet"), Reading(), cluster)
    assert np.bincount(large.positions // 500) == pytest.approx([100] * 3, abs=30)
    assert large.sample.table["y"].numbers.tolist() == FRAME["y"][large.positions].tolist()
    assert large.about_sample == f"a seeded sample of {len(large.positions)} of the 1,500 rows"


def save(frame, path):
    frame.to_parquet(path) if path.suffix == ".parquet" else frame.to_csv(path, index=False)


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda frame, path: save(frame.drop(columns="b"), path), "no column “b”"),
        (lambda frame, path: save(frame.assign(b=frame["kind"]), path), "“b” holds text"),
        (lambda frame, path: path.write_bytes(np.random.default_rng(0).bytes(5_000)), "damaged|neither text"),
    ],
)
def test_a_bad_part_is_named(tmp_path, cluster, suffix, spoil, cause):
    for name in "acd":
        save(FRAME[:200], tmp_path / f"{name}.{suffix}")
    spoil(FRAME[:200], tmp_path / f"c.{suffix}")
    with pytest.raises(FileError, match=rf"c\.{suffix}.*({cause})"):
        fitted(tmp_path, cluster)


def test_damage_inside_a_parquet_file_is_named(tmp_path, cluster):
    FRAME.to_parquet(path := tmp_path / "t.parquet", row_group_size=500, write_page_checksum=True)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + bytes(200) + data[len(data) // 2 + 200 :])
    with pytest.raises(FileError, match=r"t\.parquet is damaged"):
        fitted(path, cluster)


def test_dates_that_turn_out_to_be_the_other_way_round_are_refused_until_the_user_says(tmp_path, cluster):
    days = {"1": ["03/01/2024", "04/02/2024", "07/05/2024"], "2": ["25/06/2024", "03/07/2024", "30/08/2024"]}
    for name, own in days.items():
        pd.DataFrame({"day": own, "y": [1, 2, 4]}).to_csv(tmp_path / f"{name}.csv", index=False)
    with pytest.raises(FileError, match=r"2\.csv.*--day-first"):
        open_large(str(tmp_path), Reading(), cluster)
    sample = open_large(str(tmp_path), Reading(day_first=True), cluster).sample.table
    assert sample["day"].values.dt.month.tolist() == [1, 2, 5, 6, 7, 8]


def test_a_file_that_changes_during_the_fit_is_named(tmp_path, cluster):
    FRAME[:100].to_parquet(path := tmp_path / "t.parquet")
    large = open_large(str(path), Reading(), cluster)
    FRAME[:90].to_parquet(path)
    with pytest.raises(FileError, match=r"t\.parquet changed"):
        fit_large(large, spec_of("y", "a"), cluster)
