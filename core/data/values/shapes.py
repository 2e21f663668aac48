"""What one cell looks like. The patterns suit both Python's `re` and pyarrow's RE2."""

import re
from enum import Enum, auto
from functools import lru_cache

from core.data.values.dates import looks_like_date

CURRENCY = (
    r"(?:[A-Z]{0,3}[$€£¥₹₽₩₺₪₫₴₦₱฿¢￥]|USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK"
    r"|HUF|RUB|ZAR|TRY|KRW|SGD|HKD|AED|IDR|NGN|KES|[Kk]r\.?|Rs\.?|Rp\.?|Fr\.|zł|Kč|Ft|RM|円|元)"
)
UNITS = (
    r"(?:[kmµμ]?g|[kcmµμn]?m[23²³]?|[mdc]?[lL]|lbs?|oz|ft|in|mi|[mµ]?s|secs?|mins?|h|hrs?|days?|weeks?|months?"
    r"|years?|yrs?|°[CF]?|℃|[kM]?Wh?|[kMG]?Hz|[KMGT]B|k?Pa|hPa|psi|k?cal|km/h|m/s|mph|mpg|kmpl|cc|CC|b?hp|ppm|ha"
    r"|sq\.? ?ft|sqm|%|‰)"
)
_ERRORS = r"#(?:N/?A|DIV/0|VALUE|REF|NAME|NUM|NULL|SPILL|CALC|NV|WERT|ZAHL|BEZUG|VALEUR|N/D|¡?VALOR)[!?]?"
# These mean "no value" in any column.
NEVER_A_LEVEL = rf"|N/A|n/a|NaN|nan|NaT|<NA>|NULL|null|\\N|\?|\.|{_ERRORS}"
# These do among numbers and dates.
MARKER = (
    rf"(?i:{NEVER_A_LEVEL}|[-–—−_.…?*/]+|##+|:(?: ?[a-z]{{1,2}})?|[(\[]?(?:n[./]? ?[ad]\.?|x)[)\]]?|k\. ?a\.|-nan"
    r"|none|nil|missing|unknown|undefined|blank|\(blank\)|not available|not applicable|no data|err:\d+)"
)

_NUMBER = re.compile(
    rf"[-−–+(<>'≤≥ ]*(?:{CURRENCY}[-−( ]*)?"
    r"(?:(?:\d{1,3}(?:[ ,.'’]\d{2,3})+|\d+)(?:[.,]\d*)?|[.,]\d+)(?<!,)(?:[eE][-+]?\d+)?"
    rf" ?(?:{CURRENCY}|{UNITS}|[KkMB]|[*#]+| [a-z]{{1,3}})?[-)]?|[-+]?[Ii]nf(?:inity)?|{CURRENCY} ?-"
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
    return Shape.NUMBER if _NUMBER.fullmatch(cell) else Shape.WORD


def is_value(cell: str) -> bool:
    return shape(cell) in (Shape.NUMBER, Shape.DATE)
