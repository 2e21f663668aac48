"""CSV that is safe to open in a spreadsheet."""

import io
import re
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.threads import map_blocks

# A spreadsheet evaluates a cell that starts with one of these, also after white space.
_FORMULA = r"^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])"
_PLAIN_NUMBER = r"[+-]?[$€£]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+| ?[%€])?"
_BLOCK_CELLS = 500_000


def to_csv(frame: pd.DataFrame, for_excel: bool = False, separator: str = ",", decimal: str = ".") -> bytes:
    """Returns `write_csv`'s text. Excel takes UTF-8 for what it is only if a byte-order mark comes first."""
    file = io.BytesIO()
    if for_excel:
        file.write("\ufeff".encode())
    write_csv(frame, file, separator, decimal)
    return file.getvalue()


def write_csv(frame: pd.DataFrame, file: BinaryIO, separator: str = ",", decimal: str = ".") -> None:
    """Writes UTF-8 without the index, a block of rows at a time.

    Numbers keep every digit, and 4 is 4. Text that would run as a formula gets a leading apostrophe.
    """
    file.write((separator.join(_text(pd.Series(frame.columns, dtype="str"), separator).to_pylist()) + "\r\n").encode())
    # A column of dates shows its times only if some row has one.
    days = [cells.dtype.kind == "M" and cells.dt.normalize().equals(cells) for _, cells in frame.items()]

    def lines_of(rows: slice) -> pa.Buffer:
        block = frame.iloc[rows]
        pairs = zip(block.items(), days, strict=True)
        columns = [_cells(values, whole_days, separator, decimal) for (_, values), whole_days in pairs]
        gap = '""' if len(columns) == 1 else ""  # an empty line would be skipped
        columns[-1] = pc.binary_join_element_wise(pc.fill_null(columns[-1], gap), "", "\r\n")
        return joined(pc.binary_join_element_wise(*columns, separator, null_handling="replace"))

    for lines in map_blocks(lines_of, len(frame), max(1, _BLOCK_CELLS // frame.shape[1])):
        file.write(lines)


def joined(texts: pa.Array) -> pa.Buffer:
    """Returns the bytes of a new array of texts, one after another."""
    return texts.buffers()[2][: pc.sum(pc.binary_length(texts)).as_py()]


def _cells(values: pd.Series, whole_days: bool, separator: str, decimal: str) -> pa.Array:
    if values.dtype.kind in "fiu":
        numbers = pa.array(values).cast(pa.string())
        if decimal == ".":
            return numbers
        numbers = pc.replace_substring(numbers, ".", decimal)
        return pc.binary_join_element_wise('"', numbers, '"', "") if separator == decimal else numbers
    if values.dtype.kind == "M":
        stamps = pa.array(values).cast(pa.date32() if whole_days else pa.timestamp("us"), safe=False).cast(pa.string())
        return pc.replace_substring_regex(stamps, r"\.0+$", "")
    codes, distinct = pd.factorize(values)
    return _text(pd.Series(distinct).astype("str"), separator).take(pa.array(codes, mask=codes < 0))


def _text(text: pd.Series, separator: str) -> pa.Array:
    runs = text.str.contains(_FORMULA) & ~text.str.fullmatch(_PLAIN_NUMBER)
    text = text.mask(runs, "'" + text)
    # A spreadsheet that splits on another separator starts a new cell there, whatever the quotes say.
    others = ";\t" if separator == "," else ",;\t"
    text = text.str.replace(rf"([{others}\r\n])(\s*[=+@]|\s*-[^\d\s.])", r"\1'\2", regex=True)
    text = text.mask(text.str.contains(rf'["{re.escape(separator)}\r\n]'), '"' + text.str.replace('"', '""') + '"')
    return pa.array(text.to_numpy(object), pa.string())
