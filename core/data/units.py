"""A column's unit, from how its cells were written or from its header."""

import re
from dataclasses import dataclass

from core.data.table import Column
from core.data.values.grammar import CURRENCY, UNITS

_KNOWN = rf"(?:{CURRENCY}|{UNITS})(?:/(?:{UNITS}))?"
_IN_BRACKETS = re.compile(rf"(.+?)[ _]*[(\[](?:in )?({_KNOWN})[)\]]")
_LAST_WORD = re.compile(rf".*[^\W\d_]{{2}}(?:[_ ,.]+|[_ ]in[_ ])({_KNOWN}|usd|eur|gbp|chf|kwh|pct)")
# As a name's last word these say when or what kind, as in 'birth_year', 'check_in' and 'temp_min'.
_NO_UNIT = re.compile(r"in|min|s|h|l|L|mi|day|week|month|year|yr|hr|ha|cc|CC|RM|Ft")
_WRITTEN = {"m2": "m²", "m3": "m³", "km2": "km²", "cm2": "cm²", "cm3": "cm³", "kwh": "kWh", "pct": "%"}
_SIGN = re.compile(r"[A-Z]{0,3}[$€£¥₹₩₱￥]")  # these stand before the number


@dataclass(frozen=True)
class Measure:
    """What a column is called in a sentence, and how its amounts are written."""

    name: str
    unit: str = ""

    def amount(self, number: str) -> str:
        """Returns '$35,000', '10 m²' or '4%' for a number that is already text."""
        if _SIGN.fullmatch(self.unit):
            sign = number[0] if number.startswith(("−", "+")) else ""
            return sign + self.unit + number.removeprefix(sign)
        if number == "1" and re.fullmatch(r"(?:day|week|month|year)s", self.unit):
            return f"1 {self.unit[:-1]}"
        return number + (self.unit if self.unit in ("", "%", "°") else f" {self.unit}")

    def change(self, number: str) -> str:
        """As `amount`, for a difference: that of two percentages is in points."""
        return f"{number} point{'s' * (number != '1')}" if self.unit == "%" else self.amount(number)

    def bound(self, number: str) -> str:
        """For the end of a range that follows an amount. Only a currency's sign is said again."""
        return self.amount(number) if _SIGN.fullmatch(self.unit) else number


def measure_of(column: Column) -> Measure:
    name, notation = column.name, column.notation
    unit = "s" if notation.duration else notation.unit or "%" * notation.percent
    if found := _IN_BRACKETS.fullmatch(name):
        name, unit = found[1], unit or found[2]
    elif not unit and (found := _LAST_WORD.fullmatch(name)) and not _NO_UNIT.fullmatch(found[1]):
        unit = found[1].upper() if found[1] in ("usd", "eur", "gbp", "chf") else found[1]
    return Measure(name, _WRITTEN.get(unit, unit))
