"""The kinds of term. Each is an `Encoder`, which turns one column of the table into columns of the design.

To add one, write its file and list it below. `base.py` says what an encoder provides, and `polynomial.py` is an
example. Other code asks an encoder, or asks the design for its `numbers` and `categories`; it never tests for a kind.
"""

from core.design.terms.base import Encoder
from core.design.terms.calendar import Month, Weekday
from core.design.terms.levels import Levels
from core.design.terms.missing import MissingIndicator
from core.design.terms.numeric import Numeric
from core.design.terms.polynomial import Polynomial
from core.design.terms.smooth import Smooth
from core.design.terms.spline import Spline

CURVES: dict[str, type[Numeric]] = {kind.basis: kind for kind in (Polynomial, Spline)}
SEASONS = {kind.period: kind for kind in (Month, Weekday)}
# A feature gets an encoder of each kind that applies to it. The first stands for the feature itself.
ENCODERS: tuple[type[Encoder], ...] = (Levels, *CURVES.values(), Smooth, *SEASONS.values(), MissingIndicator)
