"""Durations and times of day, as seconds."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

UNIT = "seconds"
DURATION = (
    r"(?P<sign>-?)(?P<first>\d{1,5}):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?P<fraction>[.,]\d+)?"
    r" ?(?P<half>[AaPp]\.?[Mm]\.?)?"
)
_IN_MINUTES = re.compile(r"(?i)pace|lap|split|/\s*(?:km|mi)|mm:ss")


@dataclass(frozen=True)
class Durations:
    seconds: np.ndarray  # NaN where a cell is no duration
    minutes_first: bool | None  # how cells of two parts were read; `None` if there are none
    guessed: bool  # the column does not show that

    def beside(self, others: list["Durations"]) -> "Durations":
        """Returns what was guessed to be hours as minutes, if it resembles a column of minutes among the others.

        It does if its cells are of the same size, or mostly too small for the hours of a waking day.
        """
        minutes = [np.nanmedian(other.seconds) / 60 for other in others if other.minutes_first]
        if self.guessed and not self.minutes_first and minutes:
            hours = np.nanmedian(self.seconds) / 3_600
            if hours < 7 or any(hours / 1.5 < size < 1.5 * hours for size in minutes):
                return replace(self, seconds=self.seconds / 60, minutes_first=True)
        return self


def parse_durations(cells: pa.Array, name: str, minutes_first: bool | None) -> Durations:
    """A time of day becomes the seconds since midnight."""
    found = pc.extract_regex(cells, f"^{DURATION}$")
    parts = {field.name: pc.fill_null(part, "") for field, part in zip(found.type, found.flatten(), strict=True)}

    def number(part: str, before: str = "") -> np.ndarray:
        text = pc.binary_join_element_wise(before, pc.replace_substring(parts[part], ",", "."), "")
        return pc.cast(pc.if_else(pc.equal(parts[part], ""), None, text), pa.float64()).to_numpy(zero_copy_only=False)

    first, second, third, fraction = number("first"), number("second"), number("third"), number("fraction", "0")
    half = pc.utf8_lower(pc.utf8_slice_codeunits(parts["half"], 0, 1)).to_numpy(zero_copy_only=False)
    first = np.where(half == "", first, first % 12 + 12 * (half == "p"))
    short, guessed = ~np.isnan(first) & np.isnan(third) & (half == ""), False
    if minutes_first is None and short.any():
        # Beside 1:02:03, or with a fraction of a second, 5:30 is minutes. A clock pads its hours, and stops at 24.
        shown = bool(np.isfinite(third).any() or np.isfinite(fraction).any())
        padded = pc.min(pc.utf8_length(parts["first"].filter(short))).as_py() > 1
        clock = first[short].max() <= 24 and (padded or first[short].max() > 12) and not _IN_MINUTES.search(name)
        minutes_first, guessed = shown or not clock, not shown and (half == "").all()
    seconds = (60 * first + second) * np.where(short & bool(minutes_first), 1, 60) + np.nan_to_num(third)
    signs = np.where(pc.equal(parts["sign"], "-").to_numpy(zero_copy_only=False), -1, 1)
    return Durations(signs * (seconds + np.nan_to_num(fraction)), minutes_first if short.any() else None, guessed)
