import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.read import read
from core.errors import FileError, LimitError, SlopewiseError
from core.limits import MAX_JSON_DEPTH

RECORDS = [
    {"day": f"2024-03-{n + 1:02d}", "sales": 1.25 * n, "open": n % 2 == 0, "shop": {"town": "Köln", "staff": n}}
    for n in range(6)
]
CSV = "day,sales,open,shop.town,shop.staff\n" + "".join(
    f"{each['day']},{each['sales']},{each['open']},Köln,{each['shop']['staff']}\n" for each in RECORDS
)
FORMS = {
    "a list": json.dumps(RECORDS, indent=2, ensure_ascii=False),
    "under a key": json.dumps({"count": 6, "tags": ["a"], "errors": [], "results": RECORDS}),
    "under two keys": json.dumps({"response": {"items": RECORDS}}),
    "pasted with a comment": f"```json\n# export\n{json.dumps(RECORDS)}\n```\n",
    "lines": "\r\n".join(map(json.dumps, RECORDS)) + "\r\n\r\n",
}


def opened(value):
    return read(json.dumps(value).encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_records_read_as_the_same_table_in_csv(text, encoding):
    dataset = read(text.encode(encoding))
    assert dataset.table.frame().equals(read(CSV.encode()).table.frame()) and not dataset.remarks


def test_records_may_differ_in_their_fields_and_types():
    dataset = opened(
        [
            {"id": 2**63 + 1, "price": "1.5", "shop": None, "tags": ["a"]},
            {"id": 7, "price": 2, "shop": {"staff": 3}},
            {"price": None, "paid": True},
        ]
    )
    frame = dataset.table.frame().astype(object)
    assert frame.where(frame.notna(), None).to_dict("list") == {
        "id": [str(2**63 + 1), "7", None],
        "price": [1.5, 2, None],
        "shop.staff": [None, 3, None],
        "paid": [None, None, "True"],
    }
    assert "Left out “tags”" in dataset.notes[0].text


def test_of_several_lists_the_longest_is_read_and_the_others_offered():
    data = json.dumps({"links": [{"page": 2}], "rows": RECORDS}).encode()
    dataset = read(data)
    assert (len(dataset.table), read(data, dataset.doubts[0].offer.reading).table.names) == (6, ["page"])


def test_a_lone_record_is_one_row():
    assert opened({"x": 3, "y": 4}).table.frame().to_dict("records") == [{"x": 3, "y": 4}]


@pytest.mark.parametrize("value", [[], {}, [[1, 2], [3, 4]], {"x": [1, 2]}, {"x": {"0": 1, "1": 2}}])
def test_other_shapes_are_refused_with_an_example(value):
    with pytest.raises(FileError, match="no list of records"):
        opened(value)


def nested(levels):
    return b"[" + b'{"a":' * levels + b"1" + b"}" * levels + b"]"


def test_the_limits_are_named():
    assert read(nested(MAX_JSON_DEPTH)).table.names == [".".join("a" * MAX_JSON_DEPTH)]
    for data in (nested(MAX_JSON_DEPTH + 1), nested(100_000), nested(20)[1:-1]):
        with pytest.raises(LimitError, match=f"{MAX_JSON_DEPTH} levels"):
            read(data)
    with pytest.raises(LimitError, match="2,000 columns"):
        opened([{"by day": {str(n): n}} for n in range(3_000)])


def test_damage_is_located():
    with pytest.raises(FileError, match="line 2, at character 7"):
        read(b'{"a": 1}\n{"a": }\n')


KEYS = st.sampled_from(["a", "b", "a.b", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.lists(st.dictionaries(KEYS, VALUES, max_size=4), max_size=5))
def test_any_records_give_a_row_each_or_a_plain_error(records):
    try:
        assert len(opened(records).table) == len(records)
    except SlopewiseError as error:
        assert "no list of records" in str(error) or "no rows" in str(error)
