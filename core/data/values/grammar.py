"""The one grammar of a written number. The patterns suit both Python's `re` and pyarrow's RE2."""

import re

CURRENCY = (
    r"(?:[A-Z]{0,3}[$€£¥₹₽₩₺₪₫₴₦₱฿¢￥]|USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK"
    r"|HUF|RUB|ZAR|TRY|KRW|SGD|HKD|AED|IDR|NGN|KES|[Kk]r\.?|Rs\.?|Rp\.?|Fr\.|zł|Kč|Ft|RM|円|元)"
)
UNITS = (
    r"(?:[kmµμ]?g|[kcmµμn]?m[23²³]?|[mdc]?[lL]|lbs?|oz|ft|in|mi|[mµ]?s|secs?|mins?|h|hrs?|days?|weeks?|months?"
    r"|years?|yrs?|°[CF]?|℃|[kM]?Wh?|[kMG]?Hz|[KMGT]B|k?Pa|hPa|psi|k?cal|km/h|m/s|mph|mpg|kmpl|cc|CC|b?hp|ppm|ha"
    r"|sq\.? ?ft|sqm|%|‰)"
)
PARTS = (
    rf"^(?P<before>[-+(' ]*)(?P<currency>{CURRENCY})?(?P<between>[-+( ]*)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    r"(?P<close> ?\))?(?P<unit> ?[^\d()\-][^\d()]{0,11}?[23]?| ?\([a-z]\))?(?P<after> ?[-)])?$"
)
# The digits that are valid under each decimal mark.
DIGITS = {
    mark: (
        rf"(?:\d+|[1-9]\d{{0,2}}(?:(?:[{group}]\d{{3}})+|(?:[ '’]\d{{3}})+|(?:,\d\d)+[{group}]\d{{3}}))"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?|[{mark}]\d+(?:[eE][-+]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
POWERS = {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9, "T": 12}
FLAG = r" [bcdefnpruz]{1,3}| ?(?:[*†‡#]+|\([a-z]\)|\[[a-z]\])"  # a footnote mark
LIMIT = r"^(?:[<>]=?|[≤≥]) ?"  # as in <6, a value below what could be measured
MINUS = r"[−–]"
ACCOUNTING_ZERO = rf"{CURRENCY} ?-|- ?{CURRENCY}"
INFINITY = r"[-+]?(?i:inf|infinity|∞)"

_PARTS, _DIGITS = re.compile(PARTS), re.compile("|".join(DIGITS.values()))
_SUFFIX = re.compile(rf"| ?(?:{CURRENCY}|{UNITS}|[KkMB])| [a-z]{{1,3}}| \w{{1,4}}/\w{{1,4}}|{FLAG}")
_SPECIAL = re.compile(f"{ACCOUNTING_ZERO}|{INFINITY}")


def is_number(cell: str) -> bool:
    """Returns whether a cell is a number by itself. Its column can make more so, by sharing an unusual unit."""
    cell = re.sub(LIMIT, "", re.sub(MINUS, "-", cell))
    if parts := _PARTS.match(cell):
        return bool(_DIGITS.fullmatch(parts["digits"]) and _SUFFIX.fullmatch(parts["unit"] or ""))
    return bool(_SPECIAL.fullmatch(cell))
