"""A round step for a feature, of about its own spread, and the words for it."""

import math
from dataclasses import dataclass

import numpy as np

from core.data.table import Column
from core.data.units import measure_of
from core.design.terms.numeric import Numeric
from core.spec.reading import Kind
from core.words import short

_DAYS = {"an hour": 1 / 24, "a day": 1.0, "a week": 7.0, "30 days": 30.0, "a year": 365.25, "ten years": 3652.5}


@dataclass(frozen=True)
class Step:
    size: float  # on the raw scale: a log's step is the log of a ratio
    phrase: str  # the subject of a sentence: "1,000 more weight"
    ends: tuple[float, float] | None = None  # of a number that has only two values: the step is from one to the other


def round_step(spread: float) -> float:
    """Returns the nearest of 1, 2 and 5 times a power of ten."""
    decade = 10.0 ** math.floor(math.log10(spread))
    return min((m * decade for m in (1, 2, 5, 10)), key=lambda size: abs(math.log(size / spread)))


def step_for(number: Numeric, values: np.ndarray, column: Column, prefer_one: bool = False) -> Step:
    """Returns the step for a feature whose rows have these positions. `prefer_one` takes 1 if that is near enough."""
    name = (measure := measure_of(column)).name
    # A few wild values must not set the step.
    spread = float(np.std(np.clip(values, *np.quantile(values, [0.01, 0.99]))) or np.std(values)) or 1.0
    if number.log:
        if spread > 0.4:
            return Step(math.log(2), f"doubling {name}")
        share = 10 if spread > 0.03 else 1
        return Step(math.log1p(share / 100), f"{share}% more {name}")
    if column.kind is Kind.DATE:
        phrase = next((phrase for phrase in reversed(_DAYS) if _DAYS[phrase] <= 2 * spread), "an hour")
        return Step(_DAYS[phrase], f"being {phrase} later in {name}")
    if (low := values.min()) < (high := values.max()) and ((values == low) | (values == high)).all():
        ends = f"{measure.amount(short(high))} rather than {measure.amount(short(low))}"
        return Step(float(high - low), f"having {name} at {ends}", (low, high))
    size = round_step(spread)
    size = size if (values != np.rint(values)).any() else max(size, 1.0)
    size = 1.0 if prefer_one and 1 <= size <= 20 else size
    if name.lower() == "year":
        return Step(size, f"being {short(size)} {'year' if size == 1 else 'years'} later")
    if measure.unit:
        return Step(size, f"a rise of {measure.change(f'{size:,g}' if size < 1e6 else short(size))} in {name}")
    # "1,000 more weight" reads well, and "2 more father" does not.
    return Step(size, f"{size:,.0f} more {name}" if 100 <= size < 1e15 else f"a rise of {short(size)} in {name}")
