import pytest

from core.data.read import read
from core.errors import FileError
from core.spec.reading import Reading

NAMES = ["town", "x", "y"]
ROWS = [["Aba", 1.5, 10], ["Bo", 2.25, 30], ["Cork", 4, 25], ["Derby", 8, 70]]
BODY = "Aba,1.5,10\nBo,2.25,30\nCork,4,25\nDerby,8,70\n"
CLEAN = "town,x,y\n" + BODY


def opened(text, **overrides):
    return read(text.encode(), Reading(**overrides))


def rows(result):
    frame = result.table.frame().astype(object)
    return frame.where(frame.notna(), None).to_numpy().tolist()


def remarks(result):
    return " ".join(remark.text for remark in result.remarks)


SAME_TABLE = {
    "no final line end": CLEAN.rstrip(),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "pasted cells": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "runs of spaces": "  " + CLEAN.replace(",", "   "),
    "padding": CLEAN.replace(",", " , "),
    "padded quotes": 'town, "x", "y"\n' + BODY.replace("10", ' "10"'),
    "a sep line": "sep=^\n" + CLEAN.replace(",", "^"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the rows": "town,x,y\n" + BODY.replace("\n", ",\n"),
    "a trailing separator in the header": "town,x,y,\n" + BODY,
    "empty leading columns": "".join(f",,{line}\n" for line in CLEAN.split()),
    "titles": "Sales, by town\nSpring 2020\n\n" + CLEAN,
    "padded titles": "Sales,,\n,,\nYear:,2020,\n" + CLEAN,
    "details": "Exported,2024-01-05\nRows,4\nOwner,Sales\n\n" + CLEAN,
    "a small table first": "name,min,max\nx,1,8\n\n" + CLEAN,
    "comments": "# a, b, c\n# 1, 2, 3\n" + CLEAN.replace("Cork", "# checked\nCork"),
    "a commented header": "# " + CLEAN.replace(",", " "),
    "a header commented without a space": "# " + CLEAN,
    "units": "town,x,y\n,kg,(m)\n" + BODY,
    "units and dashes": "town,x,y\n-,kg,-\n" + BODY,
    "a block of statistics": CLEAN + "\nMin,1.5,10\nMax,8,70\nMean,3.9,33.8\nSD,2.9,25.6\n",
    "prose above spaces": "Towns of the north and their sizes in the spring\n" + CLEAN.replace(",", " "),
    "groups": ",Size,Size\n" + CLEAN,
    "questions": "town,x,y\nWhere are you?,How wide?,How tall?\n" + BODY,
    "notes": CLEAN + "\nSource: the census\nFigures are rounded, and may not add up, sorry, truly\n",
    "padded notes": CLEAN + "Source: the census,,\n1 Provisional,,\n",
    "a count below": CLEAN + "(4 rows)\n",
    "empty rows": CLEAN.replace("Cork", "\n,,\n   \nCork") + ",,\n\n",
    "a repeated header": CLEAN.replace("Cork", "town,x,y\nCork"),
    "a total": CLEAN + "Total,15.75,135\n",
    "a total and a mean": CLEAN + "Total,15.75,135\nAverage,3.9,33.8\n",
    "a total without a name": CLEAN + ",15.75,135\n",
    "a total named otherwise": CLEAN + "All towns,15.75,135\n",
    "a second table": CLEAN + "\nCosts\nitem,price,tax\nink,3,1\npen,4,1\n",
    "Markdown": "```\n| town | x | y |\n|---|--:|:-:|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.split())
    + "```\n",
    "whole lines in quotes": "".join(f'"{line}"\n' for line in CLEAN.split()),
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_layout_reads_as_the_clean_file(text):
    result = opened(text)
    assert (result.table.names, rows(result)) == (NAMES, ROWS)


def test_a_clean_file_draws_no_remark():
    assert remarks(opened(CLEAN)) == ""


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("x,y\n1,2\n2,4\n3,6\n", ["x", "y"], [[1, 2], [2, 4], [3, 6]]),
        ("x,y\n1,2\n", ["x", "y"], [[1, 2]]),
        ("x\n7\n", ["x"], [[7]]),
        ("town\nAba\n", ["town"], [["Aba"]]),
        ("a,b\nAba,big\n", ["a", "b"], [["Aba", "big"]]),
        ("a,b\nAba,\n", ["a", "b"], [["Aba", None]]),
        ("X,ND\n1,2\n3,4\n", ["X", "ND"], [[1, 2], [3, 4]]),
        ("x,g\n1,2\n3,4\n", ["x", "g"], [[1, 2], [3, 4]]),
        ("name,x\na,2\nb,4\n", ["name", "x"], [["a", 2], ["b", 4]]),
        ("price\n1,5\n2,25\n", ["price"], [[1.5], [2.25]]),
        ("full name\nAl Bo\nCy Do\n", ["full name"], [["Al Bo"], ["Cy Do"]]),
        ("1,5;2,5\n3,5;4\n", ["Column 1", "Column 2"], [[1.5, 2.5], [3.5, 4]]),
        ("1,2\n2,4\n3,6\n", ["Column 1", "Column 2"], [[1, 2], [2, 4], [3, 6]]),
        ("a,?\nb,4\nc,6\n", ["Column 1", "Column 2"], [["a", None], ["b", 4], ["c", 6]]),
        ("a b\nr1 1 2\nr2 3 4\n", ["Column 1", "a", "b"], [["r1", 1, 2], ["r2", 3, 4]]),
        ("Title\nx,y\n1,2\n3,4\n", ["x", "y"], [[1, 2], [3, 4]]),
        ("Source,census\nx,y\n1,2\n3,4\n", ["x", "y"], [[1, 2], [3, 4]]),
        ("t,d\ns,m\n1,2\n3,4\n", ["t", "d"], [[1, 2], [3, 4]]),
        ("land,2019,2020\na,1,2\nb,3,5\n", ["land", "2019", "2020"], [["a", 1, 2], ["b", 3, 5]]),
        ("0,1,2\n5,3,9\n4,4,1\n", ["0", "1", "2"], [[5, 3, 9], [4, 4, 1]]),
        ("dose,10,20\n1,3,9\n2,4,1\n", ["dose", "10", "20"], [[1, 3, 9], [2, 4, 1]]),
        ("car name  y\nFord Ka  2\nVW  3\n", ["car name", "y"], [["Ford Ka", 2], ["VW", 3]]),
        ("t,x,y\nTicker,AB,AB\nDate,,\n1,2,3\n4,5,7\n", ["t", "x", "y"], [[1, 2, 3], [4, 5, 7]]),
        ("a;b\n25;1.200\n41;980\n", ["a", "b"], [[25, 1200], [41, 980]]),
        ("#,x\n1,5\n2,7\n", ["#", "x"], [[1, 5], [2, 7]]),
        ("# of cars,x\n1,5\n2,7\n", ["# of cars", "x"], [[1, 5], [2, 7]]),
        ("% fat,y\n1,5\n2,7\n", ["% fat", "y"], [[1, 5], [2, 7]]),
        ("a,a,,a (2)\n1,2,3,5\n", ["a", "a (3)", "Column 3", "a (2)"], [[1, 2, 3, 5]]),
        ("price ($),a.b,it's,![](x)\n1,2,3,7\n", ["price ($)", "a.b", "it's", "![](x)"], [[1, 2, 3, 7]]),
        (
            "town,Men,,Women,\n,n,age,n,age\na,1,2,3,5\nb,5,6,7,9\n",
            ["town", "Men n", "Men age", "Women n", "Women age"],
            [["a", 1, 2, 3, 5], ["b", 5, 6, 7, 9]],
        ),
        (
            "t,x,y\na,,\nb,1,2\nc,3,4\nd,,\n",
            ["t", "x", "y"],
            [["a", None, None], ["b", 1, 2], ["c", 3, 4], ["d", None, None]],
        ),
        ('t,x\n"say ""hi"", Al",1\n5" nail,2\n', ["t", "x"], [['say "hi", Al', 1], ['5" nail', 2]]),
        ('t,x\n"say \\"hi\\", Al",1\n"C:\\",2\n', ["t", "x"], [['say "hi", Al', 1], ["C:\\", 2]]),
        ('t,x\n"two\nlines",1\nb,2\n', ["t", "x"], [["two\nlines", 1], ["b", 2]]),
        ("t,x\na;b,1\nc;d,2\n", ["t", "x"], [["a;b", 1], ["c;d", 2]]),
    ],
)
def test_small_tables(text, names, expected):
    result = opened(text)
    assert (result.table.names, rows(result)) == (names, expected)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,1\n2,2\n3,3\n",
        "x,y\n1,10\n1,10\n2,20\n4,40\n",
        "x,y,z\n1,0,5\n0,1,0\n0,0,0\n0,0,0\n0,0,0\n1,1,5\n",
        "name,x\nAl,1\nBo,2\nMax,9\n",
        "name,text,y\na,b,1\nc,one two three four five six seven,\n",
        "name,a,b\nAl,absent,absent\nBo,3,4\nCy,4,5\nDi,5,1\n",
        "film,x\nUp,1\nHer,2\nTotal Recall,9\n",
        "cut,x\nPart,1\nTotal,2\nPart,4\nTotal,9\n",
        "grade,x\nGood,1\nPoor,2\nGood,4\nAverage,9\n",
    ],
)
def test_no_row_is_taken_for_a_total_a_note_or_a_header_by_coincidence(text):
    assert len(opened(text).table) == text.count("\n") - 1


def test_a_total_is_reported_and_can_be_kept():
    text = CLEAN + "Total,15.75,135\n"
    (note,) = opened(text).notes
    assert "line 6" in note.text
    assert rows(read(text.encode(), note.offer.reading))[-1] == ["Total", 15.75, 135]


def test_a_short_row_is_kept_and_reported():
    result = opened(CLEAN.replace("2.25,30", "2.25"))
    assert rows(result)[1] == ["Bo", 2.25, None]
    assert "line 3" in result.doubts[0].text


@pytest.mark.parametrize(("old", "line"), [("Aba", 2), ("Bo", 3), ("Derby", 5)])
def test_a_long_row_is_reported_with_its_line(old, line):
    result = opened(CLEAN.replace(old, "Hove, Sussex"))
    assert (result.table.names, rows(result)) == (NAMES, [row for row in ROWS if row[0] != old])
    assert f"line {line}" in result.doubts[0].text


@pytest.mark.parametrize("later", ["Derby", '"Derby"'])
def test_an_unclosed_quote_costs_no_row(later):
    result = opened(CLEAN.replace("Bo", '"Bo').replace("Derby", later))
    assert rows(result) == ROWS
    assert "line 3" in result.doubts[0].text


def test_ditto_marks_merge_no_rows():
    assert len(opened(CLEAN.replace("Bo", '"').replace("Cork", '"')).table) == 4


def test_lines_keep_their_numbers_across_stretches(monkeypatch):
    monkeypatch.setattr("core.data.formats.delimited._STRETCH_BYTES", 50)
    lines = [f'"a\nb",{i},1' if i % 9 == 0 else f"c,{i},1" for i in range(200)]
    result = opened("t,x,y\n" + "\n".join([*lines, "d,1,2,3", "e,200,1"]))
    assert result.table["x"].numbers.tolist() == list(range(201))
    assert "line 225" in result.doubts[0].text


def test_decimal_commas_that_collide_with_the_separator_are_pointed_out():
    assert "2 names but the rows have 4 cells" in opened("x,y\n1,5,2,5\n3,5,4,25\n7,1,9,3\n").doubts[0].text


def test_overrides_win():
    assert opened(CLEAN, header_row=2).table.names == ["Aba", "1.5", "10"]
    assert len(opened(CLEAN, header_row=0).table) == 5
    assert opened("a:b\n1:2\n", separator=":").table.names == ["a", "b"]
    with pytest.raises(FileError, match="Line 40"):
        opened(CLEAN, header_row=40)


def test_the_detected_settings_read_the_file_the_same_way():
    text = "Title\n\n" + SAME_TABLE["semicolons and decimal commas"]
    detected = opened(text).detected
    assert detected == Reading(header_row=3, separator=";", decimal=",", encoding="utf-8")
    assert rows(read(text.encode(), detected)) == ROWS


def test_a_total_that_does_not_add_up_stays_and_is_pointed_out():
    result = opened("town,x,y\nTotal,99,500\n" + BODY)
    assert len(result.table) == 5 and "“Total” on line 2" in result.doubts[0].text


def test_a_row_that_adds_up_those_below_and_looks_like_them_is_pointed_out():
    text = "area,x,y\nNation,1061,4637\nAba,113,1009\nBo,297,1128\nCork,342,1204\nDerby,309,1296\n"
    result = opened(text)
    assert len(result.table) == 5 and "line 2 are the sums of the rows below" in result.doubts[0].text
