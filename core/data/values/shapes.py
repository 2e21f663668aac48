"""What one cell looks like. The patterns suit both Python's `re` and pyarrow's RE2."""

import re
from enum import Enum, auto
from functools import lru_cache

from core.data.values.dates import looks_like_date
from core.data.values.durations import DURATION
from core.data.values.grammar import is_number

_ERRORS = r"#(?:N/?A|DIV/0|VALUE|REF|NAME|NUM|NULL|SPILL|CALC|NV|WERT|ZAHL|BEZUG|VALEUR|N/D|¡?VALOR)[!?]?"
# These mean "no value" in any column.
NEVER_A_LEVEL = rf"|N/A|n/a|NaN|nan|NaT|<NA>|NULL|null|\\N|\?|\.|{_ERRORS}"
# These do among numbers and dates.
MARKER = (
    rf"(?i:{NEVER_A_LEVEL}|[-–—−_.…?*/]+|##+|:(?: ?[a-z]{{1,2}})?|[(\[]?(?:n[./]? ?[ad]\.?|x)[)\]]?|k\. ?a\.|-nan"
    r"|none|nil|missing|unknown|undefined|blank|\(blank\)|not available|not applicable|no data|err:\d+)"
)

_MARKER = re.compile(MARKER)
_NO_NAME = re.compile(f"NA|{NEVER_A_LEVEL}")


class Shape(Enum):
    NOTHING = auto()
    NUMBER = auto()
    DATE = auto()
    WORD = auto()
    WORD_OR_NOTHING = auto()  # such as "x" and "unknown", which also serve as names


def shape(cell: str) -> Shape:
    return Shape.WORD if len(cell) > 50 else _shape(cell)


@lru_cache(4096)
def _shape(cell: str) -> Shape:
    if _MARKER.fullmatch(cell):
        return Shape.WORD_OR_NOTHING if cell.isalpha() and not _NO_NAME.fullmatch(cell) else Shape.NOTHING
    if looks_like_date(cell):
        return Shape.DATE
    return Shape.NUMBER if is_number(cell) or re.fullmatch(DURATION, cell) else Shape.WORD


def is_value(cell: str) -> bool:
    return shape(cell) in (Shape.NUMBER, Shape.DATE)
