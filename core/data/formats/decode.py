"""From bytes in any encoding to UTF-8 with plain line ends."""

import codecs
import re
from contextlib import suppress

from core import words
from core.data.remarks import EVERY_COLUMN, Log
from core.errors import FileError

# By Python's name for each.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 little-endian",
    "utf-16-be": "UTF-16 big-endian",
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp874": "Windows-874 (Thai)",
    "iso8859-1": "ISO 8859-1 (Latin-1)",
    "iso8859-2": "ISO 8859-2 (Latin-2)",
    "mac-roman": "Mac Roman",
    "cp850": "DOS 850",
    "cp1258": "Windows-1258 (Vietnamese)",
    "koi8-r": "KOI8-R (Russian)",
    "cp932": "Shift JIS (Japanese)",
    "euc_jp": "EUC-JP (Japanese)",
    "gbk": "GBK (Simplified Chinese)",
    "gb18030": "GB 18030 (Simplified Chinese)",
    "big5hkscs": "Big5 (Traditional Chinese)",
    "euc_kr": "EUC-KR (Korean)",
    "cp949": "Windows-949 (Korean)",
}
# The encodings that chardet may choose from. A table has too few words to tell the others from Windows-1252: with
# them, it takes £5 for Ł5, Größe for Chinese and °C for Korean.
_GUESSED = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp1253 cp1254 cp1255 cp1256 cp874 koi8-r cp932 "
    "euc_jp gb18030 euc_kr"
).split()
_NO_LETTERS = bytes(range(64)) + b"|"  # digits, spaces and most punctuation
_SAMPLE_BYTES = 1 << 16


def to_utf8(data: bytes, log: Log) -> bytes:
    encoding = _known(log.asked.encoding) if log.asked.encoding else "utf-8" if data.isascii() else _guess(data, log)
    if log.asked.encoding or not data.isascii():
        data = data.decode(encoding, "replace").lstrip("\ufeff").encode()
    log.find(encoding=encoding)
    if len(re.findall(rb"[\x01-\x08\x0e-\x19]", start := data[:_SAMPLE_BYTES])) > 2 + len(start) // 50:
        raise FileError("This file is neither text nor a workbook; save the table as CSV and try again.")
    if not data.isascii() and (place := data.find("\ufffd".encode())) >= 0:
        line = data.count(b"\n", 0, place) + 1
        log.doubt(
            f"Some characters, the first on line {line}, cannot be read as {ENCODINGS.get(encoding, encoding)} "
            "and show as �; another encoding may suit."
        )
    if start.count(b"\0") > len(start) // 4 and b"\0" in start.rstrip(b"\0"):
        log.doubt("This file is full of zero bytes, as unmarked UTF-16 is; if letters look wrong, set the encoding.")
    data = data.replace(b"\0", b"")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removesuffix(b"\x1a")


def _guess(data: bytes, log: Log) -> str:
    import chardet  # slow to import, and plain ASCII needs none

    # Numbers would drown out a table's few words. UTF-16, which shows by its zero bytes, must stay in pairs.
    text = data if b"\0" in data else data.translate(None, _NO_LETTERS)
    found = chardet.detect(text, max_bytes=len(text), include_encodings=_GUESSED, compat_names=False)["encoding"]
    encoding = codecs.lookup(found or "utf-8").name.removesuffix("-sig")  # it names none for a binary file
    if not encoding.startswith("utf"):
        other = "cp1250" if encoding == "cp1252" else "cp1252"
        # The word that shows the choice best is one that the other encoding would spell differently.
        start = max(0, len(data) - len(data.lstrip(bytes(range(128)))) - 30)
        cells = (cell for cell in re.split(rb'[\s,;"]+', data[start : start + _SAMPLE_BYTES]) if not cell.isascii())
        word = min(cells, key=lambda cell: cell.decode(encoding, "replace") == cell.decode(other, "replace"))
        log.doubt(
            f"The text's encoding was guessed to be {ENCODINGS[encoding]}. If "
            f"{words.quoted(word.decode(encoding, 'replace'))} looks wrong, choose another.",
            EVERY_COLUMN,
            quotes=True,
            offer=log.offer(f"Read it as {ENCODINGS[other]}", encoding=other),
        )
    return encoding


def _known(name: str) -> str:
    """Python also has codecs that are no character sets, and a link could name one."""
    with suppress(LookupError, ValueError):
        python_name = codecs.lookup(name).name.removesuffix("-sig")
        if python_name in ENCODINGS or python_name.startswith(
            ("iso8859", "iso2022", "cp", "koi8", "shift_jis", "gb", "big5", "euc")
        ):
            return python_name
    raise FileError(f"The encoding {words.quoted(name)} is not offered; choose one such as utf-8 or cp1252.")
