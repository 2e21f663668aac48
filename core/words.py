"""Numbers and lists as they read in a sentence."""

import math
import re
from collections.abc import Iterable

NO_NUMBER = "–"


def number(value: float, digits: int = 3) -> str:
    """Rounded to significant digits, but never to the left of the decimal point."""
    if not math.isfinite(value):
        return NO_NUMBER
    if value == 0:
        return "0"
    size = int(f"{value:.{digits - 1}e}".partition("e")[2])  # once rounded: 9.97 becomes 10, not 10.0
    if not -6 < size < 15:
        return f"{value:.{digits - 1}e}".replace("-", "−")
    return decimals(value, max(0, digits - 1 - size))


def spoken(value: float, digits: int = 3) -> str:
    """As `number`, but for a sentence: 44,946 is 44,900."""
    return number(float(f"{value:.{max(digits, 3)}g}") if abs(value) >= 1_000 else value, digits)


def short(value: float, digits: int = 6) -> str:
    """As `number`, without trailing zeros, and without a thousands mark in what may be a year."""
    text = number(value, digits)
    if "." in text and "e" not in text:
        text = text.rstrip("0").rstrip(".")
    return text.replace(",", "") if 1800 <= value <= 2100 else text


def decimals(value: float, places: int) -> str:
    return f"{value:z,.{places}f}".replace("-", "−") if math.isfinite(value) else NO_NUMBER


def to_interval(width: float, *values: float) -> list[str]:
    """Returns the values rounded to the digits that an interval of this width supports, large ones too."""
    if not 1e-6 * max(map(abs, values)) < width < 1e15:
        return [short(value) for value in values]
    places = 1 - math.floor(math.log10(width))
    return [decimals(round(value, places), max(0, places)) for value in values]


def percent(share: float, places: int = 0) -> str:
    return decimals(100 * share, places) + "%" if math.isfinite(share) else NO_NUMBER


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else decimals(value, 3)


def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], most: int = 6, last: str = "and") -> str:
    """'a, b and c', or 'a, b and 7 more'."""
    names = list(items)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def quoted(name: str) -> str:
    """A user's text inside a message, cut short if it is long."""
    return f"“{name if len(name) <= 60 else name[:59] + '…'}”"


def superscript(exponent: int) -> str:
    return str(exponent).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def sentence_case(phrase: str) -> str:
    """Returns a phrase as the start of a sentence. Unlike `str.capitalize`, it leaves the other letters alone."""
    return phrase[:1].upper() + phrase[1:]


def readable(values: Iterable[float]) -> list[float]:
    """Returns the values with four digits, or as whole numbers if they have more, for a table that can be sorted."""
    return [float(f"{value:.{max(4, len(f'{abs(value):.0f}'))}g}") for value in values]


def name_words(name: str) -> list[str]:
    """Returns the words of a name, in lower case: 'customerID_2' has 'customer' and 'id'."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
