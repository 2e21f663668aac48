"""From bytes in any encoding to UTF-8 with plain line ends."""

import codecs
import re
from contextlib import suppress

import chardetng_py
import webencodings

from core import words
from core.data.remarks import Log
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
    "koi8-r": "KOI8-R (Russian)",
    "cp932": "Shift JIS (Japanese)",
    "euc_jp": "EUC-JP (Japanese)",
    "gbk": "GBK (Simplified Chinese)",
    "big5hkscs": "Big5 (Traditional Chinese)",
    "cp949": "Windows-949 (Korean)",
}
_SAMPLE_BYTES = 1 << 16


def to_utf8(data: bytes, log: Log) -> bytes:
    if log.asked.encoding:
        encoding = _known(log.asked.encoding)
        data = data.decode(encoding, "replace").lstrip("\ufeff").encode()
    elif data.isascii():
        encoding = "utf-8"
    else:
        # The domain is chardetng's way to say that Western European wins a close call.
        text, used = webencodings.decode(data, chardetng_py.detect(_accented(data), allow_utf8=True, tld=b"fr"))
        encoding, data = used.codec_info.name, text.encode()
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


def _accented(data: bytes) -> bytes:
    """Some whole lines from the first accent on: chardetng would take 20 seconds over 100 MB."""
    at = next(at for at in range(0, len(data), _SAMPLE_BYTES) if not data[at : at + _SAMPLE_BYTES].isascii())
    return data[data.rfind(b"\n", 0, at) + 1 : data.find(b"\n", at + 2 * _SAMPLE_BYTES) + 1 or len(data)]


def _known(name: str) -> str:
    """Python also has codecs that are no character sets, and a link could name one."""
    with suppress(LookupError, ValueError):
        python_name = codecs.lookup(name).name.removesuffix("-sig")
        if python_name in ENCODINGS or python_name.startswith(
            ("iso8859", "iso2022", "cp", "koi8", "shift_jis", "gb", "big5", "euc")
        ):
            return python_name
    raise FileError(f"The encoding {words.quoted(name)} is not offered; choose one such as utf-8 or cp1252.")
