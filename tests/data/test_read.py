import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.cli.read import show
from core.data.formats.decode import _GUESSED, ENCODINGS
from core.data.read import read
from core.errors import FileError, LimitError, SlopewiseError
from core.spec.reading import Reading


def test_the_published_files_match_what_is_expected(shared):
    expectations = json.loads((shared / "files/expected.json").read_text("utf-8"))
    assert len(expectations) >= 23
    for name, expected in expectations.items():
        table = read((shared / "files" / name).read_bytes()).table
        assert (len(table), len(table.columns)) == (expected["rows"], expected["columns"]), name
        for check in expected["checks"]:
            column = table.columns[check["position"]]
            assert check["name"] in (None, column.name), name
            assert (column.count, np.nansum(column.numbers)) == (check["count"], pytest.approx(check["sum"])), name
        column = table.columns[expected["text_check"]["position"]]
        assert expected["text_check"]["contains"] in [column.name, *column.values], name
    assert read((shared / "files/noaa_co2.csv").read_bytes()).table["sdev"].count == 602


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("rows", "word"), [(1, "José"), (1, "it’s €5"), (1, "naïve"), (1, "Zoë"), (9_000, "Größe")])
def test_the_only_accent_may_be_on_the_last_line(encoding, rows, word):
    data = ("name,x\n" + "plain,1\n" * rows + f"{word},2\n").encode(encoding)
    assert read(data).table["name"].values.iloc[-1] == word


def test_the_encoding_can_be_chosen_and_a_wrong_one_is_pointed_out():
    data = "name,x\nŁódź,1\n".encode("cp1250")
    assert read(data, Reading(encoding="windows-1250")).table["name"].values[0] == "Łódź"
    assert "line 2" in read(data, Reading(encoding="utf-8")).doubts[0].text
    with pytest.raises(FileError, match="not offered"):
        read(data, Reading(encoding="unicode_escape"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"\xef\xbb\xbf", "no rows"),
        (b"a,b\n", "no rows"),
        (b",,\n,,\n", "no rows"),
        (bytes(range(256)) * 9, "neither text"),
        (np.random.default_rng(0).bytes(5000), "neither text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x02", "neither text"),
        (b"%PDF-1.4\n1 0 obj", "PDF"),
        (b"<!DOCTYPE html><table>", "web page"),
        (b'[{"a": 1, "b": 2}', "JSON is damaged"),
        (b"\x1f\x8b\x08\0", "compressed"),
        (b"PAR1\x15\0 cut short", "damaged"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b"<stata_dta><header>", "damaged"),
        (b"$FL2@(#) SPSS", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_gets_its_cause(data, cause):
    with pytest.raises(FileError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: b"1" * 8_000_000, "7 MB"),
        (lambda: b"a,b\n1,2\n3," + b"x" * 5_000_000 + b"\n4,5\n", "line 3 is longer than the limit of 2 MB"),
        (lambda: b"1," * 2_001 + b"1\n", "2,000 columns"),
        (lambda: b"a,b,c\n" + b"1,,\n" * 140_000, "138,000 rows"),
        (lambda: b"a," * 19 + b"b\n" + (b"1," * 19 + b"1\n") * 110_000, "2 million cells"),
    ],
)
def test_limits_are_named(monkeypatch, make, limit):
    monkeypatch.setenv("SLOPEWISE_MEMORY_MB", "780")
    with pytest.raises(LimitError, match=limit):
        read(make())


def test_the_digest_follows_bytes_and_overrides():
    results = [read(b"x\n1\n"), read(b"x\n2\n"), read(b"x\n1\n", Reading(keep_total=True)), read(b"x\n1\n")]
    assert len({result.table.digest for result in results}) == 3
    assert len({result.fingerprint for result in results}) == 2


def test_progress_rises_to_one():
    shares = []
    read(b"x,y\n1,2\n3,5\n", progress=shares.append)
    assert shares == sorted(shares) and shares[0] < shares[-1] == 1


PIECES = [*',,,;;\t| "\n\n\n\n#.-:%$()0123456789', "NA", "Total", "a", "é", "1/2/2020", "1,250", "1e999", "\r", "\0"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, None, 0, 2]))
def test_any_text_gives_a_table_or_a_plain_error(pieces, header_row):
    try:
        table = read("".join(pieces).encode(), Reading(header_row=header_row)).table
    except SlopewiseError as error:
        assert str(error).endswith(".")
    else:
        assert {len(column.values) for column in table.columns} == {len(table)} != {0}


def test_the_command_prints_the_table_or_its_description(capfdbinary):
    opened = read("Titel\nOrt;x\n=Köln;1,5\nBonn;?\nUlm;2\nHof;3\n".encode("cp1252"))
    show(opened, as_json=False)
    assert capfdbinary.readouterr().out.decode().split() == ["Ort,x", "'=Köln,1.5", "Bonn,", "Ulm,2", "Hof,3"]
    show(opened, as_json=True)
    described = json.loads(capfdbinary.readouterr().out)
    assert described["rows"] == 4 and "Titel" in described["notes"][0]
    assert described["columns"][1] == {"name": "x", "kind": "number", "count": 3, "sum": 6.5}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark_is_read(encoding):
    data = "name,x\r\nJosé,1\r\nit’s,2\r\n".encode(encoding)
    opened = read(data)
    assert (list(opened.table["name"].values), opened.doubts) == (["José", "it’s"], ())


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("£5", "cp1252"), ("Größe", "cp1252"), ("°C", "cp1252"), ("Eskişehir", "cp1254"), ("Москва", "cp1251"),
     ("เชียงใหม่", "cp874"), ("さいたま", "cp932"), ("서울", "cp949")],
)  # fmt: skip
def test_a_guessed_encoding_is_listed_with_a_word(word, encoding):
    dataset = read(f"name;size\nplain;1\n{word};2\nmore;3\nlast;4\n".encode(encoding))
    assert dataset.table["name"].values[1] == word and f"“{word}”" in dataset.doubts[0].text


def test_central_european_letters_are_one_button_away():
    data = "name;size\nKraków;1\nŁódź;2\n".encode("cp1250")
    (doubt,) = read(data).doubts
    assert "“£ódŸ”" in doubt.text
    assert list(read(data, doubt.offer.reading).table["name"].values) == ["Kraków", "Łódź"]


def test_every_encoding_that_may_be_guessed_can_be_chosen():
    assert {name.removesuffix("-sig") for name in _GUESSED} <= set(ENCODINGS)


@pytest.mark.parametrize("name", ["Größe", "année", "Area (m²)", "Price £", "región"])
def test_one_accent_above_many_numbers_is_western(name):
    rows = "".join(f"{row},{row * 1.37:.2f}\n" for row in range(200))
    assert read(f"id,{name}\n{rows}".encode("cp1252")).table.names == ["id", name]
