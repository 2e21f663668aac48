"""A remark's fields say what its text gives away, since sharing goes by them alone."""

from core.data.read import read


def test_columns_behind_and_3_more_are_listed():
    names = [f"price {n}" for n in range(7)]
    (note,) = read("\n".join([",".join(["id", *names]), *(f"{n}" + f",${n}" * 7 for n in range(9))]).encode()).notes
    assert "4 more" in note.text and note.columns == tuple(names)


def test_a_title_and_a_total_touch_every_column():
    result = read(b"Pay at Acme\n\nname,age,pay\nAda,30,5\nBo,41,7\nCy,52,9\nTotal,123,21\n")
    assert [(note.columns, note.quotes_cells) for note in result.notes] == [(("name", "age", "pay"), True)] * 2
    assert result.notes[1].offer.reading.keep_total


def test_a_count_of_empty_rows_touches_no_column():
    (note,) = read(b"x,y\n1,2\n\n3,5\n4,4\n").notes
    assert (note.columns, note.quotes_cells, note.offer) == ((), False, None)
